"""The finished points of a run that is under way, so that a kill loses only the rest."""

import contextlib
import hashlib
import json
from pathlib import Path

from dialogsim.configs.code import file_of
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.settings import FORMAT, as_data
from dialogsim.domains.writing import reporting_failure
from dialogsim.engines.digest import digest_of_sources
from dialogsim.engines.jobs import Outcome
from dialogsim.plugins.plugging import code_in
from dialogsim.study import Study

FILE = "unfinished.jsonl"


class Journal:
    """A line of JSON for each finished group of points. Only the same study and code may resume."""

    def __init__(self, folder: Path, study: Study, replace: bool) -> None:
        self.path = folder / FILE
        files = {file_of(each) for point in study.points for each in code_in(point)}
        code = sorted(path.read_bytes().hex() for path in files if path and path.is_file())
        written = json.dumps(
            [digest_of_sources(), study.document, as_data(study.document), code], default=str
        )
        self.stamp = hashlib.sha256(written.encode()).hexdigest()
        self.finished: dict[int, Outcome] = {}
        with (
            reporting_failure(folder),
            contextlib.suppress(FileNotFoundError),
            self.path.open("rb") as lines,
        ):
            for line in lines:
                self._read(line, replace)

    def _read(self, line: bytes, replace: bool) -> None:
        try:
            entry = json.loads(line)
            stamp, key, outcome = entry["stamp"], entry["key"], entry["outcome"]
        except (ValueError, KeyError, TypeError):
            return  # a line that a kill cut short, whose points are simply run again
        if stamp == self.stamp:
            self.finished[key] = Outcome.from_data(outcome)
        elif not replace:
            raise InputError(
                f"{self.path}: is an unfinished run of another study or version; "
                "finish that, choose another folder, or replace it with --force"
            )

    def add(self, key: int, outcome: Outcome) -> None:
        entry = {"format": FORMAT, "stamp": self.stamp, "key": key, "outcome": outcome.to_data()}
        with reporting_failure(self.path.parent):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(f"\n{json.dumps(entry, separators=(',', ':'))}".encode())

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
