"""What follows from a run: the best strategy, where its goals hold, and what got worse."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.regions import Region
from dialogsim.analysis.run import Run
from dialogsim.cli.tables import ELSEWHERE, print_table
from dialogsim.cli.terminal import say
from dialogsim.results.formats import cell, label, settings_text, shown

MOST_SECTIONS = 12


def print_conclusions(run: Run) -> None:
    for comparison in run.comparisons[:MOST_SECTIONS]:
        _print_comparison(comparison)
    planes = [region for region in run.regions if len(region.axes) == 2]
    for region in planes[:MOST_SECTIONS]:
        _print_region(region)
    if max(len(run.comparisons), len(planes)) > MOST_SECTIONS:
        say(f"... and more; {ELSEWHERE}.")
    lines = [*_thresholds(run), *_goals(run), *_imprecisions(run), *_regressions(run)]
    for line in ["", *lines] if lines else []:
        say(line)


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
        for name, estimate in verdicts[0].figures.items() if len(verdicts) == 1 else ():
            yield f"  {label(name)} is {cell(name, estimate)}"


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
