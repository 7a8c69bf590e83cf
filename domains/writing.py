"""Writing files: whole or not at all, and never silently over others."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from dialogsim.domains.mistakes import InputError, Text

Content = str | Callable[[Path], None]
"""A file's text, or a function that writes it."""

_TAKEN = "exists already; choose another folder, or replace it with --force"


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def represent_data(self, data: Any) -> Any:
        if isinstance(data, str) and not data.isprintable():
            whole = data.encode(errors="replace").decode()  # JSON can hold half a character
            return self.represent_scalar("tag:yaml.org,2002:str", whole, style='"')
        if isinstance(data, Text) and not data.quoted:
            # With the tag that YAML would guess for it, it is written as it was typed.
            tag = self.resolve(yaml.ScalarNode, data, (True, False))
            return self.represent_scalar(tag, str(data))
        if isinstance(data, str) or type(data) not in self.yaml_representers:  # such as a path
            return self.represent_str(str(data))
        items = data if isinstance(data, list) else []
        if any(isinstance(item, str) and item.count(" ") > 2 for item in items):  # sentences
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=False)
        return super().represent_data(data)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def to_yaml(document: Any) -> str:
    return yaml.dump(
        document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def yaml_file_for(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)[:100] + ".yaml"


def check_free(folder: Path, names: Iterable[str], replace: bool) -> None:
    """Refuse, before any work is done, a folder that the files could not go into."""
    with reporting_failure(folder):
        taken = [folder / name for name in dict.fromkeys(names) if os.path.lexists(folder / name)]
        if taken and not replace:
            raise InputError(*(f"{path}: {_TAKEN}" for path in taken))
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def write_files(
    folder: Path, contents: Mapping[str, Content], replace: bool, outdated: Iterable[str] = ()
) -> list[Path]:
    """With `replace`, files that would be `outdated` by these are removed.

    The last file leads: wherever a kill falls, the others that are there belong with it.
    """
    check_free(folder, contents, replace)
    names = list(contents)
    with reporting_failure(folder):
        folder.mkdir(parents=True, exist_ok=True)
        prefix = f".{''.join(names[:1])[:40]}-writing-"
        with tempfile.TemporaryDirectory(dir=folder, prefix=prefix) as staging:
            for name, content in contents.items():
                if isinstance(content, str):
                    Path(staging, name).write_text(content, encoding="utf-8")
                else:
                    content(Path(staging, name))
            for name in (*names, *outdated) if replace else ():
                if [name] != names[-1:]:
                    (folder / name).unlink(missing_ok=True)
            for name in reversed(names):
                if not replace:
                    (folder / name).touch(exist_ok=False)  # another run may have come first
                Path(staging, name).replace(folder / name)
    return [folder / name for name in contents]


@contextlib.contextmanager
def reporting_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise InputError(f"{error.filename}: exists already; choose another folder") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written to: {error.strerror or error}") from None
