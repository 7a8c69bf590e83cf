"""One HTML file that tells what a study found, and needs nothing else."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dialogsim import api, charts
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.api import Folder, Overrides, Progress
from dialogsim.charts.api import name_of, path_settings
from dialogsim.charts.logged import logged_paths
from dialogsim.charts.traffic import Outcome, Paths, simulated_paths
from dialogsim.configs.paths import PathSettings
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import check_free, write_files
from dialogsim.engines.choice import EngineName
from dialogsim.logs.calls import Call
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.simulated import simulated_calls
from dialogsim.pages import sections, summary
from dialogsim.pages.blocks import Section, render
from dialogsim.pages.material import STUDY, Material, holds_results, obstacle_to_replay, read_folder
from dialogsim.plugins.plugging import code_in, needs_python
from dialogsim.point import Point
from dialogsim.results.display import Displayed
from dialogsim.results.formats import brief_text
from dialogsim.results.metrics import Result
from dialogsim.study import Study, load
from dialogsim.tracking.curves import Roc

MOST_FOLLOWED = 1_000_000
MOST_FOLLOWED_IN_PYTHON = 5_000
MOST_COMPARED = 3_000
CALLS_FOR_ROC = 500


@dataclass(repr=False)
class Report(Displayed):
    name: str
    findings: list[str] = field(default_factory=list)
    """The sentences that it opens with."""
    sections: list[Section] = field(default_factory=list)
    run: Run | None = None

    def to_html(self) -> str:
        return render("report.html", report=self, version=version("dialogsim"))

    def save(self, path: Folder, replace: bool = False) -> Path:
        return write_files(Path(path).parent, {_file_name(path): self.to_html()}, replace)[0]


def report(
    study: Source | Study | Run | Optimum | None = None,
    overrides: Overrides = None,
    *,
    out: Folder | None = None,
    replace: bool = False,
    logs: Logs | None = None,
    split: str | None = None,
    trust: bool = False,
    dialogues: int | None = None,
    seed: int | None = None,
    baseline: Folder | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    scheduler: str | None = None,
    progress: Progress = None,
) -> Report:
    """Report on a study, which is run, or on finished results, or on a folder of saved ones.

    `logs` adds real calls, and can stand alone. With `out`, the report is written there.
    """
    if study is None and logs is None:
        raise InputError("give a study, a folder of saved results, or --logs")
    if out:
        check_free(Path(out).parent, [_file_name(out)], replace)
    counts = {"dialogues": dialogues, "seed": seed}
    changes = {
        **(overrides or {}),
        **{key: each for key, each in counts.items() if each is not None},
    }
    calls = calls_in(logs, split) if logs is not None else []
    resources = {"workers": workers, "engine": engine, "scheduler": scheduler, "progress": progress}
    name = name_of(logs) if logs is not None else ""
    material = (
        Material(name) if study is None else _gather(study, changes, trust, baseline, resources)
    )
    writer = _Writer(material, engine)
    writer.add_results()
    if calls:
        writer.add_logs(name, calls, path_settings(changes) if study is None else writer.scoring)
    writer.add_scores()
    if out:
        writer.report.save(out, replace)
    return writer.report


def _file_name(path: Folder) -> str:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is one HTML file; end the name with .html")
    return Path(path).name


def _is_saved(source: Folder) -> bool:
    """Whether it is a folder to read. One with no results may hold a study, or share its name."""
    folder = Path(source)
    is_study = (folder / STUDY).is_file() or source in api.bundled()["studies"]
    return folder.is_dir() and (holds_results(folder) or not is_study)


def _gather(
    source: Source | Study | Run | Optimum,
    changes: dict[str, Any],
    trust: bool,
    baseline: Folder | None,
    resources: dict[str, Any],
) -> Material:
    is_saved = isinstance(source, str | os.PathLike) and _is_saved(source)
    if (is_saved or isinstance(source, Run | Optimum)) and (changes or baseline):
        raise InputError("finished results cannot be changed; report on their study instead")
    if isinstance(source, Run):
        return Material(source.study.name, run=source)
    if isinstance(source, Optimum):
        return Material(source.name, optimum=source, trusted=trust)
    if is_saved:
        return read_folder(Path(str(source)), trust)
    study = load(source, changes, trust=trust)
    trusted = study.points[0].trusted
    material = Material(study.name, api.run(study, baseline=baseline, **resources), trusted=trusted)
    if study.plan.search and len(study.points) == 1:
        material.optimum = api.optimize(study, **resources)
    point, _ = material.featured()[0]
    if point and point.settings.population:
        own = load(point.document, trust=trusted)
        material.days = api.population(own, engine=resources["engine"])
    return material


class _Writer:
    def __init__(self, material: Material, engine: EngineName) -> None:
        self.material, self.engine = material, engine
        self.report = Report(material.name, run=material.run)
        self.featured = material.featured()
        self.point = self.featured[0][0] if self.featured else None
        self.scoring = (self.point and self.point.settings.path) or PathSettings()
        self.curves: dict[str, Roc | None] = {}

    def add(self, findings: Iterable[str], more: Iterable[Section]) -> None:
        self.report.findings += findings
        self.report.sections += more

    def add_results(self) -> None:
        run, optimum, days = self.material.run, self.material.optimum, self.material.days
        if optimum:
            self.add(summary.about_optimum(optimum), [sections.of_optimum(optimum)])
        elif run and len(run.results) + len(run.curve) > 1:
            self.add(summary.about_run(run), sections.of_sweep(run))
        if self.featured:
            result = self.featured[0][1]
            self.add(summary.about_result(result), sections.of_result(result))
            if run and not optimum and len(run.results) + len(run.curve) == 1:
                self.add(summary.about_run(run), [])
            self.add_replays(result)
        if days is not None:
            retention = Section("Retention", [charts.retention_chart(days)])
            self.add(summary.about_retention(days), [retention])

    def add_replays(self, result: Result) -> None:
        point, obstacle = self.point, obstacle_to_replay(self.point)
        followed = self.follow(point, result) if point and not obstacle else None
        if not (point and followed):
            why = obstacle or "the study no longer gives these results"
            self.add([], [Section("Paths and calls", [f"These are left out, since {why}."])])
            return
        named = [(brief_text(result.parameters) or self.report.name, followed)]
        for rival, own in self.featured[1:]:
            if rival and not obstacle_to_replay(rival) and (paths := self.follow(rival, own)):
                named.append((brief_text(own.parameters), paths))
        calls = "calls" if followed.calls == result.dialogues else f"first {followed.calls:,} calls"
        self.add(summary.about_failures(followed, calls), [sections.of_paths("Paths", named)])
        self.add(
            [], [Section("Flow", [charts.flow_chart(followed)]), sections.of_calls(point, result)]
        )
        if point.settings.channel.nbest or point.settings.channel.python:
            sample = simulated_calls(point, min(CALLS_FOR_ROC, result.dialogues))
            self.curves["simulated"] = charts.top_hypothesis_roc(sample)

    def follow(self, point: Point, result: Result) -> Paths | None:
        """None if these are not the calls that the result counted."""
        is_slow = self.engine == "mesa" or needs_python(point) or code_in(point)
        count = min(result.dialogues, MOST_FOLLOWED_IN_PYTHON if is_slow else MOST_FOLLOWED)
        paths = simulated_paths(point, count, self.engine, result)
        success = paths.outcomes[Outcome.SUCCESS] / count
        return (
            None
            if count == result.dialogues and success != result.metrics["success"].mean
            else paths
        )

    def add_logs(self, name: str, calls: list[Call], scoring: PathSettings) -> None:
        if self.point and not obstacle_to_replay(self.point):
            from dialogsim.fitting.comparing import compare

            study = load(self.point.document, trust=self.point.trusted)
            found = compare(
                study, calls, dialogues=min(self.featured[0][1].dialogues, MOST_COMPARED)
            )
            self.add(summary.about_resemblance(found), [sections.of_resemblance(found)])
        paths = logged_paths(name, calls, scoring)
        unjudged = sum(call.success is None for call in calls)
        self.add(
            summary.about_logs(paths, unjudged),
            [sections.of_paths("Real calls' paths", [(name, paths)])],
        )
        self.add([], [Section("Real calls' flow", [charts.flow_chart(paths)])])
        self.curves["real"] = charts.top_hypothesis_roc(calls)

    def add_scores(self) -> None:
        if curves := {name: curve for name, curve in self.curves.items() if curve}:
            chart = charts.roc_chart(
                curves, "What a threshold on the top hypothesis's score accepts"
            )
            self.add([], [Section("Confidence scores", [chart])])
