"""What the commands found, in words and tables."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.regions import Region
from dialogsim.analysis.run import Run
from dialogsim.cli.bot_reports import print_bot_report
from dialogsim.cli.tables import (
    cell,
    is_rate,
    label,
    print_groups,
    print_table,
    settings_text,
    shown,
)
from dialogsim.cli.terminal import say
from dialogsim.measures import METRICS
from dialogsim.ratios import RATIOS
from dialogsim.results.metrics import Result

if TYPE_CHECKING:
    import pandas

    from dialogsim.analysis.optimizing import Optimum
    from dialogsim.analysis.priorities import Priority

MOST_ROWS = 100
MOST_SECTIONS = 12
_IN_A_SWEEP = ("success", "turns", "efficiency", "wrong_transactions")
_ONLY_OVERALL = ("turns_to_exit", "acceptable_turns", "acceptable_efficiency")
_ELSEWHERE = "--json and --out have everything"


def print_run(run: Run, replay_command: Callable[[int], str]) -> None:
    first = run.study.points[0]
    if len(run.results) == 1:
        _print_point(run.study.name, run.results[0], replay_command)
    else:
        say(f"{run.study.name}: {len(run.results):,} points. Means, with 95% intervals.")
        _print_points(run.results, [*first.aims.metrics, *first.settings.precision])
        say()
        say(f"{_ELSEWHERE}. --set picks one point to run or replay.")
    if run.curve:
        _print_points(run.curve, first.aims.metrics)
    _print_transitions(run.results[:MOST_ROWS])
    for report in run.bots[:MOST_SECTIONS]:
        print_bot_report(report)
    for comparison in run.comparisons[:MOST_SECTIONS]:
        _print_comparison(comparison)
    planes = [region for region in run.regions if len(region.axes) == 2]
    for region in planes[:MOST_SECTIONS]:
        _print_region(region)
    if max(len(run.comparisons), len(planes)) > MOST_SECTIONS:
        say(f"... and more; {_ELSEWHERE}.")
    lines = [*_thresholds(run), *_goals(run), *_imprecisions(run), *_regressions(run)]
    for line in ["", *lines] if lines else []:
        say(line)


def _print_point(name: str, result: Result, replay_command: Callable[[int], str]) -> None:
    say(f"{name}: {result.dialogues:,} calls, seed {result.seed}. Means, with 95% intervals.")
    measured = [name for name, estimate in result.metrics.items() if estimate.mean is not None]
    print_groups("", {"all calls": result}, measured)
    shares = (5, 50, 95, 99)
    rows = [
        [name, *(f"{own[share]:g}" for share in shares)] for name, own in result.percentiles.items()
    ]
    print_table(["percentile", *map(str, shares)], rows)
    # A rate that never varies says nothing more when it is broken down.
    constant = [
        name for name in measured[1:] if is_rate(name) and result.metrics[name].mean in (0, 1)
    ]
    varying = [name for name in measured if name not in (*constant, *_ONLY_OVERALL)]
    for title, groups in (
        ("user", result.by_user),
        ("scenario", result.by_scenario),
        ("task", result.by_task),
    ):
        if len(groups) > 1:
            print_groups(f"by {title}", groups, varying)
    if result.failed:
        rows = [
            [label(cause), ", ".join(map(str, indexes))] for cause, indexes in result.failed.items()
        ]
        print_table(["some failed calls", ""], rows)
        say(f"See one with: {replay_command(next(iter(result.failed.values()))[0])}")


def _print_points(results: Sequence[Result], wanted: Sequence[str]) -> None:
    own = [name for name in results[0].metrics if name not in METRICS | RATIOS]
    own += [name for name in ("belief_accuracy",) if name in results[0].metrics]
    metrics = list(
        dict.fromkeys(
            [*_IN_A_SWEEP, *(name for name in wanted if name in results[0].metrics), *own]
        )
    )
    columns = {
        name: [shown(each.parameters.get(name, "-")) for each in results]
        for name in results[0].parameters
    }
    if len({result.dialogues for result in results}) > 1:
        columns["calls"] = [f"{result.dialogues:,}" for result in results]
    for name in metrics:
        columns[label(name)] = [
            cell(name, result.metrics.get(name)) for result in results[:MOST_ROWS]
        ]
    if any(result.goals for result in results):
        columns["goals"] = ["met" if result.meets_goals else "FAILED" for result in results]
    print_table(list(columns), zip(*columns.values(), strict=False))
    if len(results) > MOST_ROWS:
        say(f"... and {len(results) - MOST_ROWS:,} more")


def _print_transitions(results: Sequence[Result]) -> None:
    rows = [
        [
            settings_text(result.parameters),
            *("-" if each is None else f"{each:.4f}" for each in vars(result.transitions).values()),
        ]
        for result in results
        if result.transitions
    ]
    if rows:
        header = ["slot transitions", *"cpqrs", "p'", "s'", "P[(v,e)]", "eq. 20", "eq. 21"]
        print_table(header, rows)


def _print_comparison(comparison: Comparison) -> None:
    say()
    under = _at(comparison.conditions)
    if not comparison.overall.meets_goals:
        under += ", though none meets the goals"
    elif not all(other.meets_goals for other in comparison.overall.others):
        under += ", of those that meet the goals"
    say(f"Best for {label(comparison.metric)}{under}: {settings_text(comparison.overall.best)}")
    _print_ranking(comparison)
    rows = [
        [
            name,
            settings_text(ranking.best),
            settings_text(second.strategy),
            cell(comparison.metric, second.differences[comparison.metric]),
        ]
        for name, ranking in comparison.by_user.items()
        for second in ranking.others[:1]
    ]
    if rows:
        print_table(["by user", "best", "runner-up", "runner-up minus best"], rows)
    for name in comparison.dissenters:
        own = settings_text(comparison.by_user[name].best)
        say(f"The best overall is not the best for {name}, who do better with {own}.")


def _print_ranking(comparison: Comparison) -> None:
    metric, ranking = comparison.metric, comparison.overall
    names = list(ranking.others[0].differences)
    rows = [
        [
            settings_text(other.strategy) + " (fails)" * (not other.meets_goals),
            *(cell(name, other.differences[name]) for name in names),
        ]
        for other in ranking.others
    ]
    title = "minus the best" + ", on the same callers" * comparison.same_callers
    print_table([title, *map(label, names)], rows)
    for other in ranking.others:
        difference, name = other.differences[metric], settings_text(other.strategy)
        if needed := difference.dialogues_needed:
            rough = float(f"{needed:.2g}")  # it comes from a difference that is itself in doubt
            say(f"{name} is within noise of it; about {rough:,.0f} calls would settle that.")
        elif not difference.settled:
            say(f"{name} did not differ from it in {label(metric)}.")


def _print_region(region: Region) -> None:
    (down, rows), (across, columns) = region.axes.items()
    say()
    say(f"Where {region.goal} holds (#){_at(region.fixed)}")
    marks = ["".join("#" if holds else "." for holds in row) for row in region.holds]
    even = len({round(right - left, 9) for left, right in itertools.pairwise(columns)}) == 1
    listed = (
        f"{columns[0]:g} to {columns[-1]:g}" if even else " ".join(f"{each:g}" for each in columns)
    )
    header = [down, f"{across}: {listed}"]
    print_table(header, [[f"{value:g}", row] for value, row in zip(rows, marks, strict=True)])


def _thresholds(run: Run) -> Iterator[str]:
    for each in run.thresholds:
        inside = ", ".join(map(shown, each.inside)) or "none"
        yield f"Thresholds for which {each.goal} holds{_at(each.fixed)}: {inside}"


def _goals(run: Run) -> Iterator[str]:
    for goal in dict.fromkeys(goal for result in run.results for goal in result.goals):
        verdicts = [result.goals[goal] for result in run.results if goal in result.goals]
        failed = sum(not verdict.holds for verdict in verdicts)
        close = sum(not verdict.settled for verdict in verdicts)
        line, doubt = f"Goal {'FAILED' if failed else 'met'}", " (within noise)"
        if len(verdicts) > 1:
            line += f" at {failed or len(verdicts):,} of {len(verdicts):,} points"
            doubt = f" (within noise at {close:,})"
        yield f"{line}: {goal}{doubt if close else ''}"


def _imprecisions(run: Run) -> Iterator[str]:
    for point, result in zip(run.study.points, run.results, strict=True):
        for name, wanted in point.settings.precision.items():
            if (result.metrics[name].margin or 0) > wanted:
                yield f"{name} is short of its precision{_at(result.parameters)}; raise `dialogues`"


def _regressions(run: Run) -> Iterator[str]:
    if run.regressions == []:
        yield "Nothing is significantly worse than the baseline."
    for worse in run.regressions or []:
        where = _at(worse.parameters) + (f" for {worse.user}" if worse.user else "")
        before, now = cell(worse.metric, worse.baseline), cell(worse.metric, worse.now)
        yield f"WORSE than the baseline{where}: {label(worse.metric)} was {before}, and is {now}"


def _at(parameters: Mapping[str, Any]) -> str:
    return f" at {settings_text(parameters)}" if parameters else ""


def print_optimum(optimum: Optimum) -> None:
    best, objectives = optimum.results[0], optimum.objectives
    say(f"{optimum.name}: {optimum.strategies:,} strategies, {optimum.dialogues:,} calls.")
    title = "The Pareto front" if len(objectives) > 1 and optimum.passed else "The finalists"
    say(f"{title}, on {best.dialogues:,} fresh calls each. Means, with 95% intervals.")
    _print_points(optimum.results, objectives)
    say()
    if not optimum.passed:
        say("No strategy met the goals; these came nearest.")
        return
    say(f"Best for {label(objectives[0])}: {settings_text(best.parameters)}")
    for goal, verdict in best.goals.items():
        if not verdict.settled:
            say(f"It meets {goal} only within noise; raise --dialogues to be sure.")


def print_priorities(name: str, ranked: list[Priority]) -> None:
    if not ranked:
        say(f"{name}: there are no errors to halve.")
        return
    say(f"{name}: the change if its errors were halved, on the same callers, with 95% intervals.")
    metrics = list(ranked[0].changes)
    rows = [
        [f"{each.kind} {each.name}", *(cell(name, each.changes[name]) for name in metrics)]
        for each in ranked
    ]
    print_table(["", *map(label, metrics)], rows)


def print_population(name: str, days: pandas.DataFrame) -> None:
    last = int(days["day"].max())
    say(f"{name}: returning callers over {last:,} days; {_ELSEWHERE}.")
    sampled = days[days["day"].isin([1, *(round(last * step / 6) for step in range(1, 7))])]
    groups = list(sampled.dropna(subset="retention").groupby(["by", "group"], sort=False))
    for (_, group), table in groups if len(groups) > 2 else groups[:1]:
        rows = [
            [
                f"day {row.day}",
                f"{row.calls:,}",
                *((f"{row.success:.1%}", f"{row.turns:.2f}") if row.calls else "--"),
                f"{row.retention:.1%}",
            ]
            for row in table.itertuples()
        ]
        print_table([group, "calls", "success", "turns", "retention"], rows)
