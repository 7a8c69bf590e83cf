"""Putting a report's findings and sections in order."""

from __future__ import annotations

import math

from dialogsim import charts
from dialogsim.charts.logged import logged_paths
from dialogsim.charts.names import distinct_names
from dialogsim.charts.simulated import simulated_paths
from dialogsim.charts.traffic import Outcome, Paths
from dialogsim.configs.paths import PathSettings
from dialogsim.engines.choice import EngineName
from dialogsim.logs.calls import Call
from dialogsim.logs.simulated import simulated_calls
from dialogsim.pages import sections, summary
from dialogsim.pages.blocks import Section
from dialogsim.pages.material import Material, obstacle_to_replay
from dialogsim.plugins.plugging import code_in, needs_python
from dialogsim.point import Point
from dialogsim.results.metrics import Result
from dialogsim.study import load
from dialogsim.tracking.curves import Roc

MOST_FOLLOWED = 1_000_000
MOST_FOLLOWED_IN_PYTHON = 5_000
MOST_COMPARED = 3_000
CALLS_FOR_ROC = 500


class Draft:
    def __init__(self, material: Material, engine: EngineName) -> None:
        self.material, self.engine = material, engine
        self.findings: list[str] = []
        self.sections: list[Section] = []
        self.featured = material.featured()
        self.point = self.featured[0][0] if self.featured else None
        self.curves: dict[str, Roc | None] = {}

    def add_results(self) -> None:
        run, optimum, days = self.material.run, self.material.optimum, self.material.days
        is_sweep = run is not None and len(run.results) + len(run.curve) > 1
        if optimum:
            self.findings += summary.about_optimum(optimum)
            self.sections += [sections.of_optimum(optimum)]
        elif run and is_sweep:
            self.findings += summary.about_run(run)
            self.sections += sections.of_sweep(run)
        for _, result in self.featured[:1]:
            has_won = optimum.passed if optimum else bool(run and run.comparisons)
            self.findings += summary.about_result(result, is_introduced=has_won)
            if run and not optimum and not is_sweep:
                self.findings[1:1] = summary.about_run(run)  # the goals, straight after the lead
            self.sections += sections.of_result(result)
            self.add_replays(result)
        if days is not None:
            self.findings += summary.about_retention(days)
            self.sections += [Section("Retention", [charts.retention_chart(days)])]

    def add_replays(self, result: Result) -> None:
        point, followed = self.point, self.follow(self.point, result)
        if not (point and followed):
            why = obstacle_to_replay(point) or "the study no longer gives these results"
            self.sections += [Section("Paths and calls", [f"These are left out, since {why}."])]
            return
        every = [followed, *(self.follow(*rival) for rival in self.featured[1:])]
        names = distinct_names([own.parameters for _, own in self.featured]) if every[1:] else [""]
        named = [(name, paths) for name, paths in zip(names, every, strict=True) if paths]
        calls = "calls" if followed.calls == result.dialogues else f"first {followed.calls:,} calls"
        self.findings += summary.about_failures(followed, calls)
        self.sections += [
            sections.of_paths("Paths", named),
            Section("Flow", [charts.flow_chart(followed)]),
            sections.of_calls(point, result),
        ]
        if point.settings.channel.nbest or point.settings.channel.python:
            sample = simulated_calls(point, min(CALLS_FOR_ROC, result.dialogues))
            self.curves["simulated"] = charts.top_hypothesis_roc(sample)

    def follow(self, point: Point | None, result: Result) -> Paths | None:
        """None if the calls that the result counted cannot be played again."""
        if point is None or obstacle_to_replay(point):
            return None
        is_slow = self.engine == "mesa" or needs_python(point) or code_in(point)
        count = min(result.dialogues, MOST_FOLLOWED_IN_PYTHON if is_slow else MOST_FOLLOWED)
        paths = simulated_paths(point, count, self.engine, int(max(result.distributions["turns"])))
        return paths if _agree(paths, result) else None

    def add_logs(self, name: str, calls: list[Call], scoring: PathSettings | None) -> None:
        """Without `scoring`, they are scored as the study's calls are."""
        if self.point and not obstacle_to_replay(self.point):
            from dialogsim.fitting.comparing import compare

            study = load(self.point.document, trust=self.point.trusted)
            dialogues = min(self.featured[0][1].dialogues, MOST_COMPARED)
            found = compare(study, calls, dialogues=dialogues, likelihood=False)
            self.findings += summary.about_resemblance(found)
            self.sections += [sections.of_resemblance(found)]
        scoring = scoring or (self.point and self.point.settings.path) or PathSettings()
        paths = logged_paths(name, calls, scoring)
        self.findings += summary.about_logs(paths, sum(call.success is None for call in calls))
        self.sections += [
            sections.of_paths("Real calls' paths", [(name, paths)]),
            Section("Real calls' flow", [charts.flow_chart(paths)]),
        ]
        self.curves["real"] = charts.top_hypothesis_roc(calls)

    def conclude(self) -> None:
        if curves := {name: curve for name, curve in self.curves.items() if curve}:
            title = "What a threshold on the top hypothesis's score accepts"
            self.sections += [Section("Confidence scores", [charts.roc_chart(curves, title)])]
        if (run := self.material.run) and len(run.results) > 1:
            self.sections += [sections.of_points(run)]


def _agree(paths: Paths, result: Result) -> bool:
    """Exactly or, if the paths are of only the first calls, within a wide margin."""
    means = {"success": paths.outcomes[Outcome.SUCCESS] / paths.calls, "turns": paths.turns}
    for name, mean in means.items():
        whole, margin = result.metrics[name], 1e-9
        if paths.calls < result.dialogues:
            width = (whole.high or 0) - (whole.low or 0)
            margin = 0.01 * max(mean, 1) + 2 * width * math.sqrt(result.dialogues / paths.calls)
        if abs(mean - (whole.mean or 0)) > margin:
            return False
    return True
