"""The finished points of a run that is under way, so that a kill loses only the rest."""

import contextlib
import hashlib
import inspect
import json
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from dialogsim.configs.code import find_code
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.settings import FORMAT, as_data
from dialogsim.domains.writing import reporting_failure
from dialogsim.engines.digest import digest_of_sources
from dialogsim.engines.jobs import Outcome
from dialogsim.plugins.plugging import code_in
from dialogsim.study import Study

FILE = "unfinished.jsonl"

_TOKENS: dict[int, tuple[Any, str]] = {}  # by identity; the object is held so that none takes it


class Journal:
    """A line of JSON for each finished group of points. Only the same study and code may resume."""

    def __init__(self, folder: Path, study: Study, replace: bool) -> None:
        self.path = folder / FILE
        named = {each: point.trusted for point in study.points for each in code_in(point)}
        code = [_source_of(find_code(*each)) for each in named.items()]
        written = [digest_of_sources(), study.document, as_data(study.document), code]
        self.stamp = hashlib.sha256(json.dumps(written, default=str).encode()).hexdigest()
        self.finished: dict[int, Outcome] = {}
        with reporting_failure(folder):
            if all(stamp == self.stamp for stamp in self._read()):
                return
            if not replace:
                raise InputError(
                    f"{self.path}: is an unfinished run of another study or version; "
                    "finish that, choose another folder, or replace it with --force"
                )
            self.finished.clear()
            self.discard()

    def _read(self) -> Iterator[str]:
        """Take in the lines of this study, and give each line's stamp."""
        with contextlib.suppress(FileNotFoundError), self.path.open("rb") as lines:
            for line in lines:
                # The points of a line that a kill cut short are simply run again.
                with contextlib.suppress(ValueError, KeyError, TypeError):
                    entry = json.loads(line)
                    yield entry["stamp"]
                    self.finished[entry["key"]] = Outcome.from_data(entry["outcome"])

    def add(self, key: int, outcome: Outcome) -> None:
        entry = {"format": FORMAT, "stamp": self.stamp, "key": key, "outcome": outcome.to_data()}
        with reporting_failure(self.path.parent), self.path.open("ab") as file:
            file.write(f"\n{json.dumps(entry, separators=(',', ':'))}".encode())

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def _source_of(factory: Any) -> str:
    """What has no file, as in a notebook, or is no class, is the same only as that very object."""
    file = getattr(inspect.getmodule(factory), "__file__", None)
    if isinstance(factory, type | FunctionType) and file and Path(file).is_file():
        return Path(file).read_bytes().hex()
    return _TOKENS.setdefault(id(factory), (factory, uuid.uuid4().hex))[1]
