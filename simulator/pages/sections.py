"""The sections of a report. Each appears if the study has what it shows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from dialogsim import charts
from dialogsim.analysis.comparisons import Comparison, Ranking, conditions_of
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.names import at_text, changes_from, distinct_names, in_words
from dialogsim.charts.points import best_first, central_comparison, main_metrics, swept_numbers
from dialogsim.charts.traffic import Paths
from dialogsim.configs.axes import is_strategy
from dialogsim.engines.batch import Batch
from dialogsim.pages.blocks import Block, Section, Table, Tiles, Told, group_tables, point_table
from dialogsim.point import Point
from dialogsim.results.formats import cell, label
from dialogsim.results.metrics import Result
from dialogsim.results.transcript import Transcript, transcribe

if TYPE_CHECKING:
    from dialogsim.fitting.comparing import Resemblance

MOST_CURVE_CHARTS = 2
MOST_CONDITIONS = 50
CALLS_TO_CHOOSE_FROM = 60
TURNS_TO_READ = 3_000

_READING_METRICS = (
    "A call succeeds if every task is done right. A turn is a prompt and its answer. Efficiency is "
    "the share of the details given that were needed. A caller is confused if a prompt reads back "
    "several wrong values, and contained unless handed to an operator. Hang-ups include callers "
    "who had what they came for. The study sets the bounds for acceptable and satisfied."
)
_READING_PATHS = (
    "A line is one turn, and it is thicker the more calls take it. A row names what the service "
    "has just learnt, and ✓ marks what is verified; in brackets, that can be skipped. A success "
    "scores 1 on the ideal path, and 0 on the reference path. A failure, or a call past the trial "
    "limit, scores -1. A caller who hangs up with every goal met has not given up."
)


def of_sweep(run: Run) -> Iterator[Section]:
    metrics = main_metrics(run, 5)
    if len(rivals := best_first(run)) > 1:
        yield Section("Strategies", list(_strategies(run, rivals, metrics)))
    curve = [point_table(run.curve, metrics)] if run.curve else []
    if run.regions:
        yield Section("Operating regions", [charts.region_chart(run), *curve])
    elif curve:
        yield Section("The front end's thresholds", curve)
    numbers = swept_numbers(run.results)[:MOST_CURVE_CHARTS]
    if numbers := [name for name in numbers if name == numbers[0] or not is_strategy(name)]:
        yield Section("Sweep", [charts.sweep_chart(run, along) for along in numbers])


def of_points(run: Run) -> Section:
    return Section("Every point", [point_table(run.results, main_metrics(run, 5))])


def _strategies(run: Run, rivals: list[Result], metrics: list[str]) -> Iterator[Block]:
    named = dict(zip(distinct_names([each.parameters for each in rivals]), rivals, strict=True))
    title = f"Best first{at_text(conditions_of(rivals[0].parameters))}"
    yield charts.group_chart(named, metrics[:3], title)
    if len(rivals) > 2 or len(run.study.points[0].aims.objectives) > 1:
        yield charts.front_chart(run)
    if not run.comparisons:
        return
    yield _differences(middle := central_comparison(run))
    if middle.by_user:
        yield _leaders("type of caller", middle.metric, middle.by_user.items())
    if len(run.comparisons) > 1:
        some = run.comparisons[:: math.ceil(len(run.comparisons) / MOST_CONDITIONS)]
        rankings = [(in_words(each.conditions), each.overall) for each in some]
        yield _leaders(
            "some conditions" if len(some) < len(run.comparisons) else "conditions",
            middle.metric,
            rankings,
        )


def _leaders(kind: str, metric: str, rankings: Iterable[tuple[str, Ranking]]) -> Table:
    rows = [
        [
            name,
            in_words(own.best),
            in_words(changes_from(own.best, own.others[0].strategy)),
            cell(metric, own.others[0].differences[metric]),
        ]
        for name, own in rankings
    ]
    return Table(
        [kind, "best", "the runner-up differs by", f"{label(metric)}, runner-up minus best"],
        rows,
        names=3,
    )


def _differences(comparison: Comparison) -> Table:
    ranking = comparison.overall
    metrics = list(ranking.others[0].differences)
    rows = [
        [
            in_words(changes_from(ranking.best, other.strategy))
            + " (fails the goals)" * (not other.meets_goals),
            *(cell(name, other.differences[name]) for name in metrics),
        ]
        for other in ranking.others
    ]
    callers = ", on the same callers" * comparison.same_callers
    caption = f"Each minus “{in_words(ranking.best)}”{at_text(comparison.conditions)}{callers}."
    return Table(["what differs", *map(label, metrics)], rows, caption)


def of_optimum(optimum: Optimum) -> Section:
    metrics = list(dict.fromkeys([*optimum.objectives, "success", "turns", "wrong_transactions"]))
    # With one objective the results are only the finalists, and no front.
    has_front = optimum.study and len(optimum.objectives) > 1 and len(optimum.results) > 1
    front = [charts.front_chart(optimum)] if has_front else []
    return Section("The search", [*front, point_table(optimum.results, metrics)])


def of_result(result: Result) -> Iterator[Section]:
    blocks: list[Block] = [
        Tiles(result.metrics),
        _READING_METRICS,
        charts.distribution_chart(result),
    ]
    if result.parameters:
        blocks.insert(0, f"From here on, the report is about “{in_words(result.parameters)}”.")
    yield Section("Metrics", blocks)
    if tables := group_tables(result):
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
    batch = Batch.of(point)

    def call(index: int) -> Transcript:
        return transcribe(point, index, batch.turns(index))

    usual, told = result.percentiles["turns"][50], []
    candidates = min(CALLS_TO_CHOOSE_FROM, result.dialogues, int(TURNS_TO_READ // (usual + 1)) + 1)
    successes = []
    for each in filter(lambda each: each.success, map(call, range(candidates))):
        successes.append((_oddness(each, usual), each.index, each))
        if successes[-1][0] == (0, False):  # none could be more typical
            break
    if successes:
        told.append(Told("A typical success", min(successes)[2]))
    for cause, indexes in result.failed.items():
        middling = sorted(map(call, indexes), key=lambda each: len(each.turns))[len(indexes) // 2]
        told.append(Told(f"A failure: {label(cause)}", middling))
    return Section(
        "Calls",
        ["What was meant and not heard is marked in grey, and what was misheard in orange.", *told],
    )


def _oddness(call: Transcript, usual_turns: float) -> tuple[float, bool]:
    """A call of the usual length comes first, and then one with an error to show."""
    answered = [(turn.meant, turn.heard) for turn in call.turns if turn.meant and turn.heard]
    return abs(len(answered) - usual_turns), all(one.acts == other.acts for one, other in answered)
