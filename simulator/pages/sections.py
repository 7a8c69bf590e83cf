"""The sections of a report. Each appears if the study has what it shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dialogsim import charts
from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.sweeps import at_text, distinct_names, main_metrics, rivals_in, swept_numbers
from dialogsim.charts.traffic import Paths
from dialogsim.configs.axes import is_strategy
from dialogsim.engines.choice import choose_engine
from dialogsim.pages.blocks import (
    Block,
    Section,
    Table,
    Told,
    group_table,
    metric_table,
    point_table,
)
from dialogsim.pages.material import central_comparison
from dialogsim.point import Point
from dialogsim.results.formats import brief_text, cell, label
from dialogsim.results.metrics import Result
from dialogsim.results.transcript import Transcript, transcribe

if TYPE_CHECKING:
    from dialogsim.fitting.comparing import Resemblance

MOST_CURVE_CHARTS = 2
CALLS_TO_CHOOSE_FROM = 60

_READING_PATHS = (
    "A line is one turn, and it is thicker the more calls take it. A row names what the service "
    "has just learnt, and ✓ marks what is verified; in brackets, that can be skipped. A success "
    "scores 1 on the ideal path, and 0 on the reference path. A failure, or a call past the trial "
    "limit, scores -1. A caller who hangs up with every goal met counts as a success."
)


def of_sweep(run: Run) -> Iterator[Section]:
    metrics = main_metrics(run, 5)
    if run.comparisons:
        yield Section("Strategies", list(_strategies(run, metrics)))
    numbers = swept_numbers(run.results)[:MOST_CURVE_CHARTS]
    if numbers := [name for name in numbers if name == numbers[0] or not is_strategy(name)]:
        yield Section("Sweep", [charts.sweep_chart(run, along) for along in numbers])
    if run.regions:
        curve = [point_table(run.curve, metrics)] if run.curve else []
        yield Section("Operating regions", [charts.region_chart(run), *curve])
    elif run.curve:
        yield Section("The front end's thresholds", [point_table(run.curve, metrics)])
    if len(run.results) > 1:
        yield Section("Every point", [point_table(run.results, metrics)])


def _strategies(run: Run, metrics: list[str]) -> Iterator[Block]:
    rivals, conditions = rivals_in(run.results)
    metric, sign = run.study.points[0].aims.objectives[0]
    rivals = sorted(
        rivals, key=lambda each: (not each.meets_goals, -sign * (each.metrics[metric].mean or 0))
    )
    named = dict(zip(distinct_names([each.parameters for each in rivals]), rivals, strict=True))
    yield charts.group_chart(named, metrics[:3], f"Best first{at_text(conditions)}")
    if len(rivals) > 2 or len(run.study.points[0].aims.objectives) > 1:
        yield charts.front_chart(run)
    comparison = central_comparison(run)
    ends = run.comparisons[0], comparison, run.comparisons[-1]
    yield from (_differences(each) for each in run.comparisons if any(each is end for end in ends))
    rows = [
        [
            name,
            brief_text(own.best),
            brief_text(own.others[0].strategy),
            cell(comparison.metric, own.others[0].differences[comparison.metric]),
        ]
        for name, own in comparison.by_user.items()
    ]
    if rows:
        header = ["type of caller", "best", "runner-up", f"{label(metric)}, runner-up minus best"]
        yield Table(header, rows, names=3)


def _differences(comparison: Comparison) -> Table:
    ranking = comparison.overall
    metrics = list(ranking.others[0].differences)
    rows = [
        [
            brief_text(other.strategy) + " (fails the goals)" * (not other.meets_goals),
            *(cell(name, other.differences[name]) for name in metrics),
        ]
        for other in ranking.others
    ]
    callers = ", on the same callers" * comparison.same_callers
    caption = f"Each minus {brief_text(ranking.best)}{at_text(comparison.conditions)}{callers}."
    return Table(["strategy", *map(label, metrics)], rows, caption)


def of_optimum(optimum: Optimum) -> Section:
    metrics = list(dict.fromkeys([*optimum.objectives, "success", "turns", "wrong_transactions"]))
    # With one objective the results are only the finalists, and no front.
    has_front = optimum.study and len(optimum.objectives) > 1 and len(optimum.results) > 1
    front = [charts.front_chart(optimum)] if has_front else []
    return Section("The search", [*front, point_table(optimum.results, metrics)])


def of_result(result: Result) -> Iterator[Section]:
    blocks: list[Block] = [metric_table(result), charts.distribution_chart(result)]
    if result.parameters:
        blocks.insert(0, f"From here on, the report is about {brief_text(result.parameters)}.")
    yield Section("Metrics", blocks)
    metrics = ["success", "turns", "wrong_transactions", "hang_ups"]
    tables = [group_table(own, metrics, kind) for kind, own in result.breakdowns().items()]
    if tables:
        yield Section("For whom", [charts.group_chart(result), *tables])
    if result.transitions:
        yield Section("Slot transitions", [charts.transition_chart(result)])


def of_paths(title: str, named: Sequence[tuple[str, Paths]]) -> Section:
    drawn = [charts.path_chart(paths, name) for name, paths in named]
    return Section(title, [drawn[0], _READING_PATHS, *drawn[1:]])


def of_resemblance(found: Resemblance) -> Section:
    def figure(number: float | None) -> str:
        return "-" if number is None else f"{number:.3f}"

    rows = [
        [
            label(name),
            figure(each.real)
            + f" [{figure(each.real_low)}, {figure(each.real_high)}]" * (each.real_low is not None),
            figure(each.simulated),
            "off" * each.is_off,
        ]
        for name, each in found.statistics.items()
    ]
    table = Table(["statistic", "real", "simulated", ""], rows)
    return Section("Real beside simulated", [charts.resemblance_chart(found), table])


def of_calls(point: Point, result: Result) -> Section:
    engine = choose_engine("mesa", CALLS_TO_CHOOSE_FROM).for_point(point)

    def call(index: int) -> Transcript:
        return transcribe(point, index, engine.turns(index))

    def oddness(each: Transcript) -> tuple[float, bool]:
        is_clean = all(
            not turn.heard or turn.heard.acts == turn.meant.acts
            for turn in each.turns
            if turn.meant
        )
        return abs(len(each.turns) - 1 - result.percentiles["turns"][50]), is_clean

    first = map(call, range(min(CALLS_TO_CHOOSE_FROM, result.dialogues)))
    typical = sorted((each for each in first if each.success), key=oddness)[:1]
    told = [Told("A typical success", each, point.is_worded) for each in typical]
    for cause, indexes in result.failed.items():
        by_length = sorted(map(call, indexes), key=lambda each: len(each.turns))
        told.append(
            Told(f"A failure: {label(cause)}", by_length[len(by_length) // 2], point.is_worded)
        )
    return Section(
        "Calls",
        ["What was meant and not heard is marked in grey, and what was misheard in orange.", *told],
    )
