"""A folder of results. It holds one study's, and one command at a time works in it."""

import contextlib
import functools
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import Content, check_free, reporting_failure, write_files

STUDY, PREVIOUS_STUDY = "study.yaml", "previous-study.yaml"
OPTIMUM, DAYS = "optimum.json", "population.csv"
RESULTS = ("results.json", "results.csv", "results.parquet")
RECORDS, TRANSCRIPTS = "records.parquet", "transcripts.jsonl"

Folder = str | os.PathLike[str]
Save = Callable[[Mapping[str, Content]], list[Path]]


@contextlib.contextmanager
def claim(folder: Folder | None, names: Sequence[str], replace: bool) -> Iterator[Save]:
    """Refuse now a folder that the files could not go into, and keep others out until they have.

    Without a folder, nothing is saved.
    """
    if folder is None:
        yield lambda contents: []
        return
    path = Path(folder)
    with contextlib.ExitStack() as stack:
        with reporting_failure(path):
            is_new = not path.is_dir()
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_locked(path))
            if is_new:
                stack.callback(_remove_if_empty, path)
            outdated = _results_in(path)
            if (path / STUDY).exists() and not _has_saved_study(path, outdated):
                raise InputError(
                    f"{path / STUDY}: has no results of its own beside it, so it may be the only "
                    f"copy of your study; choose another folder, such as {path / 'results'}"
                )
            check_free(path, [*names, *outdated], replace)
            for left_by_a_kill in path.glob(f".{names[0]}-writing-*"):
                shutil.rmtree(left_by_a_kill)
        yield functools.partial(_save, path, replace, outdated)


def _results_in(folder: Path) -> list[str]:
    """What was saved here before. A file that only has such a name may be anybody's."""
    names = [OPTIMUM]
    if (folder / RESULTS[0]).exists():
        names += [*RESULTS, RECORDS, TRANSCRIPTS]
    elif (folder / STUDY).exists() and not (folder / OPTIMUM).exists():
        names += [DAYS]
    return [name for name in names if (folder / name).exists()]


def _has_saved_study(folder: Path, results: list[str]) -> bool:
    """A search that met no goal saved none."""
    if results == [OPTIMUM]:
        return b'"passed": true' in (folder / OPTIMUM).read_bytes()
    return bool(results)


def _save(
    folder: Path, replace: bool, outdated: list[str], contents: Mapping[str, Content]
) -> list[Path]:
    if STUDY in contents or not (folder / STUDY).exists():
        return write_files(folder, contents, replace, outdated)
    # It would pass for the study of these results, and it may be the one that was just run.
    kept = {PREVIOUS_STUDY: (folder / STUDY).read_text("utf-8")}
    return write_files(folder, {**contents, **kept}, replace, [*outdated, STUDY])


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock however the process ends. Windows cannot lock a folder."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            with contextlib.suppress(OSError):  # nor can some network file systems
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InputError(
                        f"{folder}: another run is saving here; wait, or choose another folder"
                    ) from None
        yield
