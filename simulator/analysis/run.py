"""A finished run, as data and as files."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from dialogsim.analysis import streams
from dialogsim.analysis.baseline import Regression
from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.regions import Region, Thresholds
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.settings import FORMAT
from dialogsim.domains.writing import Content
from dialogsim.measures import extras_of
from dialogsim.plugins.bots.log import BotLog, BotReport, TapedPoint
from dialogsim.point import Point
from dialogsim.results.display import Displayed
from dialogsim.results.files import stamped, to_csv, to_json, to_parquet, to_study_file
from dialogsim.results.folders import RECORDS, RESULTS, STUDY, TRANSCRIPTS, Folder, claim
from dialogsim.results.metrics import Group, Result
from dialogsim.results.transcript import Transcript
from dialogsim.study import Study

if TYPE_CHECKING:
    import pandas

Which = Literal["all", "failed"]


def files_of(records: bool, transcripts: Which | None) -> list[str]:
    if transcripts not in (None, *get_args(Which)):
        raise InputError(f"transcripts: expected all or failed, not {transcripts!r}")
    return [*RESULTS, *[RECORDS] * records, *[TRANSCRIPTS] * bool(transcripts), STUDY]


@dataclass(frozen=True, repr=False)
class Run(Displayed):
    """What a study gave: a result for each of its points, and what follows from them."""

    study: Study
    results: list[Result]
    comparisons: list[Comparison]
    regions: list[Region]
    curve: list[Result]
    thresholds: list[Thresholds]
    regressions: list[Regression] | None  # None if there was no baseline
    bot_logs: Mapping[Point, BotLog] = field(compare=False)
    engine: str = field(compare=False)
    seconds: float = field(compare=False)

    def __repr__(self) -> str:
        gist = f"{len(self.results):,} points" if self.results[1:] else self.results[0].gist
        return f"<Run of {self.study.name}: {gist}>"

    @property
    def passed(self) -> bool:
        """Whether every goal holds at every point, and nothing is worse than the baseline."""
        return all(result.meets_goals for result in self.results) and not self.regressions

    @property
    def bots(self) -> list[BotReport]:
        """For each point with a bot, its failures and the replies that could not be read."""
        return [log.report(point.parameters) for point, log in self.bot_logs.items()]

    def to_json(self) -> str:
        """What `run --json` prints. It is the same on any engine and any number of workers."""
        findings = ["comparisons", "regions", "curve", "thresholds", "regressions"]
        sections = ["passed", "results", *findings, *["bots"] * bool(self.bot_logs)]
        return to_json(stamped(self.study.name) | {name: getattr(self, name) for name in sections})

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def to_frame(self) -> pandas.DataFrame:
        """A row for each point, group and metric."""
        import pandas

        return pandas.DataFrame(self._rows())

    def records(self) -> Iterator[pandas.DataFrame]:
        """A row for each call, a block at a time. They are played again, but no bot is called."""
        extras = {name: None for point in self.study.points for name in extras_of(point.settings)}
        for number, point, dialogues in self._played():
            for block in streams.records(point, dialogues, extras):
                block.insert(0, "point", number)
                yield block

    def transcripts(self, which: Which = "all") -> Iterator[tuple[int, Transcript]]:
        """Each call, or each failed call, with the position of its point in `results`."""
        for number, point, dialogues in self._played():
            for transcript in streams.transcripts(point, dialogues, which == "failed"):
                yield number, transcript

    def save(
        self,
        folder: Folder,
        replace: bool = False,
        *,
        records: bool = False,
        transcripts: Which | None = None,
    ) -> list[Path]:
        """Write the results, and the whole study as one file that gives them again."""
        with claim(folder, files_of(records, transcripts), replace) as save:
            return save(self.files(records, transcripts))

    def files(self, records: bool, transcripts: Which | None) -> dict[str, Content]:
        table = self.to_frame()

        def write_transcripts(path: Path) -> None:
            with path.open("w", encoding="utf-8") as file:
                for number, call in self.transcripts(transcripts or "all"):
                    line = {"format": FORMAT, "point": number} | vars(call)
                    print(to_json(line, indent=None), file=file)

        contents: dict[str, Content] = {
            "results.json": self.to_json() + "\n",
            "results.csv": to_csv(table),
            "results.parquet": lambda path: to_parquet([table], path),
            STUDY: to_study_file(self.study.document),
            RECORDS: lambda path: to_parquet(self.records(), path),
            TRANSCRIPTS: write_transcripts,
        }
        return {name: contents[name] for name in files_of(records, transcripts)}

    def _played(self) -> Iterator[tuple[int, Point, int]]:
        """Each point's position and calls. A bot's replies come from its tape."""
        for number, point in enumerate(self.study.points):
            log = self.bot_logs.get(point)
            again = TapedPoint.of(point, log.tape) if log else point
            yield number, again, self.results[number].dialogues

    def _rows(self) -> Iterator[dict[str, Any]]:
        for result in (*self.results, *self.curve):
            sections: dict[str, Mapping[str, Group]] = {
                "all": {"all": result},
                "user": result.by_user,
                "scenario": result.by_scenario,
                "task": result.by_task,
            }
            for by, groups in sections.items():
                for name, group in groups.items():
                    # A sweep may vary `dialogues`, so the group's own count has another name.
                    shared = result.parameters | {"by": by, "group": name, "calls": group.dialogues}
                    for metric, estimate in group.metrics.items():
                        yield shared | {"metric": metric} | vars(estimate)
