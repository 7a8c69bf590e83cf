"""A folder of results. It holds one study's, and one command at a time works in it."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import Content, check_free, reporting_failure, write_files

RESULTS = (
    *("results.json", "results.csv", "results.parquet", "records.parquet", "transcripts.jsonl"),
    *("optimum.json", "population.csv"),
)
"""What any command saves beside the study. A new study in the folder outdates them all."""
STUDY = "study.yaml"

Folder = str | os.PathLike[str]
Save = Callable[[Mapping[str, Content]], list[Path]]


@contextlib.contextmanager
def claim(
    folder: Folder | None, names: Sequence[str], replace: bool, source: str = ""
) -> Iterator[Save]:
    """Refuse now a folder that the files could not go into, and keep others out until they have.

    `source` is the file that the study was read from. Without a folder, nothing is saved.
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
            _spare(Path(source), path)
            check_free(path, [*names, *RESULTS], replace)
            for left_by_a_kill in path.glob(f".{names[0]}-writing-*"):
                shutil.rmtree(left_by_a_kill)
        yield lambda contents: write_files(path, contents, replace, outdated=(*RESULTS, STUDY))


def _spare(source: Path, folder: Path) -> None:
    """A saved study has results beside it. One that has none may be its author's only copy."""
    is_saved = any((folder / name).exists() for name in RESULTS)
    if source.resolve() == (folder / STUDY).resolve() and not is_saved:
        raise InputError(
            f"{source}: is your study, which the results' copy would replace; "
            f"choose another folder, such as {folder / 'results'}"
        )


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
