"""A finished run, as data and as files."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dialogsim.domains.settings import FORMAT
from dialogsim.domains.writing import to_yaml, write_files
from dialogsim.results.metrics import Group, Result
from dialogsim.study import Study

if TYPE_CHECKING:
    import pandas

FILES = ("results.json", "results.csv", "study.yaml")


@dataclass(frozen=True)
class Run:
    """What a study gave: one result for each of its points."""

    study: Study = field(repr=False)
    results: list[Result]
    engine: str
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """What `run --json` prints. It is the same on any engine and any number of workers."""
        return {
            "format": FORMAT,
            "version": version("dialogsim"),
            "study": self.study.name,
            "results": [
                {"parameters": result.parameters, "seed": point.settings.seed}
                | dataclasses.asdict(result)
                for point, result in zip(self.study.points, self.results, strict=True)
            ],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def to_frame(self) -> pandas.DataFrame:
        """A row for each point, group and metric."""
        import pandas

        return pandas.DataFrame(self._records())

    def save(self, folder: str | os.PathLike[str], replace: bool = False) -> list[Path]:
        """Write the results, and the whole study as one file that gives them again."""
        table = self.to_frame().assign(format=FORMAT).map(_inert).rename(columns=_inert)
        study = {"format": FORMAT} | self.study.document
        texts = (
            self.to_json() + "\n",
            table.to_csv(index=False, lineterminator="\n"),
            to_yaml(study),
        )
        return write_files(Path(folder), dict(zip(FILES, texts, strict=True)), replace)

    def _records(self) -> Iterator[dict[str, Any]]:
        for result in self.results:
            # The sweep may vary `dialogues`, so the group's own count has another name.
            sections: dict[str, dict[str, Group]] = {
                "all": {"all": result},
                "user": result.by_user,
                "scenario": result.by_scenario,
                "task": result.by_task,
            }
            for by, groups in sections.items():
                for name, group in groups.items():
                    shared = result.parameters | {"by": by, "group": name, "calls": group.dialogues}
                    for metric, estimate in group.metrics.items():
                        yield shared | {"metric": metric} | vars(estimate)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
