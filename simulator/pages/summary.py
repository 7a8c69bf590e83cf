"""The finding in words: which strategy wins, by how much, for whom, and where calls fail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.style import percent
from dialogsim.charts.sweeps import at_text
from dialogsim.charts.traffic import Outcome, Paths
from dialogsim.pages.material import central_comparison
from dialogsim.results.estimates import Difference
from dialogsim.results.formats import brief_text, cell, is_rate, label, shown
from dialogsim.results.metrics import Group, Result

if TYPE_CHECKING:
    import pandas

    from dialogsim.fitting.comparing import Resemblance

MOST_OF_A_KIND = 4

_FAILURES = {
    Outcome.GOAL_NOT_MET: "end with a wrong or unmet goal",
    Outcome.HANG_UP: "hang up",
    Outcome.BROKEN_OFF: "are handed over or cut off",
}


def about_run(run: Run) -> Iterator[str]:
    if run.comparisons:
        yield from _winners(run.comparisons, central_comparison(run))
    elif len(run.results) > 1:
        low, high = (
            f"{percent(_success(each))} at {brief_text(each.parameters)}"
            for each in (min(run.results, key=_success), max(run.results, key=_success))
        )
        yield f"Over {len(run.results):,} points, success runs from {high} down to {low}."
    yield from _goals(run.results)
    for each in run.thresholds[:MOST_OF_A_KIND]:
        inside = ", ".join(map(shown, each.inside))
        where = f"at the thresholds {inside}" if inside else "at none of its thresholds"
        yield f"The front end meets “{each.goal}” {where}{at_text(each.fixed)}."
    if run.regressions == []:
        yield "Nothing is significantly worse than the baseline."
    for worse in (run.regressions or [])[:MOST_OF_A_KIND]:
        before, now = cell(worse.metric, worse.baseline), cell(worse.metric, worse.now)
        whose = at_text(worse.parameters) + (f" for {worse.user}" if worse.user else "")
        yield f"Worse than the baseline{whose}: {label(worse.metric)} was {before}, and is {now}."


def _goals(results: list[Result]) -> Iterator[str]:
    for goal in list(results[0].goals)[: 2 * MOST_OF_A_KIND]:
        verdicts = [result.goals[goal] for result in results]
        held = sum(verdict.holds for verdict in verdicts)
        if len(verdicts) > 1:
            yield f"The goal “{goal}” holds at {held:,} of {len(verdicts):,} points."
        else:
            doubt = "" if verdicts[0].settled else ", though within noise"
            yield f"The goal “{goal}” is {'met' if held else 'not met'}{doubt}."


def _winners(comparisons: list[Comparison], middle: Comparison) -> Iterator[str]:
    metric, ranking = middle.metric, middle.overall
    best, second = _named(ranking.best), ranking.others[0]
    rival, gap = _named(second.strategy), second.differences[metric]
    aim = f"{label(metric)}{at_text(middle.conditions)}"
    if ranking.meets_goals and not second.meets_goals:
        yield f"{best} wins{at_text(middle.conditions)}: no other strategy meets the goals."
    elif gap.settled:
        yield f"{best} wins on {aim}, by {_lead(metric, gap)} over {rival}."
    else:
        calls = gap.dialogues_needed
        remedy = f" About {float(f'{calls:.2g}'):,.0f} calls would settle it." if calls else ""
        yield f"There is no clear winner on {aim}: {rival} is within noise of {best}.{remedy}"
    if not ranking.meets_goals:
        yield "No strategy meets the goals there."
    if metric != "turns" and (turns := second.differences["turns"]).settled:
        length = "shorter" if turns.mean > 0 else "longer"
        yield f"Calls with {best} are {abs(turns.mean):.2f} turns {length} than with {rival}."
    for name in middle.dissenters[:MOST_OF_A_KIND]:
        own = middle.by_user[name]
        lead = next(each for each in own.others if each.strategy == ranking.best)
        gain = _lead(metric, lead.differences[metric])
        yield f"Callers of type {name} do better with {_named(own.best)}, by {gain}."
    if middle.by_user and not middle.dissenters:
        yield f"No type of caller does clearly better with another strategy than {best}."
    if len(comparisons) > 1:
        wins = Counter(_named(each.overall.best) for each in comparisons)
        leads = ", ".join(
            f"{name} in {count:,}" for name, count in wins.most_common(MOST_OF_A_KIND)
        )
        leads = f"{best} in all" if len(wins) == 1 else leads
        yield f"The lead goes to {leads} of the {len(comparisons):,} conditions."


def _lead(metric: str, gap: Difference) -> str:
    """The size of a settled difference, whichever way it points."""
    scale, unit = (100, " points") if is_rate(metric) else (1, "")
    low, high = sorted(abs(end or 0) * scale for end in (gap.low, gap.high))
    digits = 1 if low >= 1 and is_rate(metric) else 2 if low >= 0.005 else 4
    mean = abs(gap.mean) * scale
    return f"{mean:.{digits}f}{unit} (95% interval {low:.{digits}f} to {high:.{digits}f})"


def about_optimum(optimum: Optimum) -> Iterator[str]:
    best, aim = optimum.results[0], optimum.objectives[0]
    if optimum.passed:
        proviso = " that meets the goals" if best.goals else ""
        yield (
            f"Of {optimum.strategies:,} strategies, the best for {label(aim)}{proviso} is "
            f"{_named(best.parameters)}, with {cell(aim, best.metrics[aim])}."
        )
        if len(optimum.objectives) > 1:
            yield f"The Pareto front has {len(optimum.results)} of them."
    else:
        yield f"None of {optimum.strategies:,} strategies meets the goals."
    yield from _goals([best])


def about_result(result: Result) -> Iterator[str]:
    opening = f"With {_named(result.parameters)}, " if result.parameters else ""
    seconds = result.metrics.get("call_time")
    time = f" and {seconds.mean:.0f} seconds" if seconds else ""
    yield (
        f"{opening}{percent(_success(result))} of {result.dialogues:,} calls succeed, and a call "
        f"takes {result.metrics['turns'].mean:.1f} turns{time} on average."
    )
    if wrong := result.metrics["wrong_transactions"].mean:
        yield f"One call in {1 / wrong:,.0f} has a wrong transaction."
    for kind, groups in result.breakdowns().items():
        ranked = sorted((_success(each), name) for name, each in groups.items() if each.dialogues)
        if len(ranked) > 1:
            (low, worst), (high, best) = ranked[0], ranked[-1]
            ends = groups[worst].metrics["success"].high, groups[best].metrics["success"].low
            if (ends[0] or 0) < (ends[1] or 0):
                yield (
                    f"The {kind} that fares worst is {worst}, with {percent(low)} success against "
                    f"{percent(high)} for {best}."
                )


def about_failures(paths: Paths, calls: str = "calls") -> Iterator[str]:
    causes = sorted(
        ((paths.outcomes[end], words) for end, words in _FAILURES.items()), reverse=True
    )
    if not (failed := sum(count for count, _ in causes)):
        return
    ways = ", ".join(f"{percent(count / failed)} {words}" for count, words in causes if count)
    yield f"Of the {calls} that fail, {ways}."
    lost = paths.drop_outs()
    for state, count in lost.most_common(1):
        share = percent(count / lost.total())
        yield f"Callers drop out most at “{state}”, which has {share} of the drop-outs."


def about_logs(paths: Paths, unjudged: int) -> Iterator[str]:
    """`unjudged` calls do not say whether they succeeded."""
    unknown = paths.outcomes[Outcome.NOT_LOGGED]
    if known := paths.calls - unknown:
        success = percent(paths.outcomes[Outcome.SUCCESS] / known)
        score = cell("path_score", paths.score)
        yield f"Of {known:,} logged calls, {success} succeed, and their path score is {score}."
    if unknown:
        yield f"{unknown:,} logged calls do not say how they ended, so they have no score."
    if unjudged > unknown:
        yield f"For {unjudged - unknown:,} of them, a proper end stands in for success."
    if rate := paths.barge_in_rate:
        yield f"Their callers interrupt {percent(rate)} of the prompts."
    yield from about_failures(paths, "logged calls")


def about_resemblance(found: Resemblance) -> Iterator[str]:
    # Only two are named, and a gap in success matters most.
    if not (off := sorted(found.off, key=lambda line: not line.startswith("success "))):
        yield "The simulation is close to the logs in everything that was compared."
        return
    more = f"; and {len(off) - 2} more figures differ" * (len(off) > 2)
    yield f"The simulation is off: {'; '.join(off[:2])}{more}."


def about_retention(days: pandas.DataFrame) -> Iterator[str]:
    last = days[days["by"] == "all"].iloc[-1]
    yield f"After {last.day:,} days, {percent(last.retention)} of the callers have not left."


def _success(group: Group) -> float:
    return group.metrics["success"].mean or 0.0


def _named(parameters: Mapping[str, Any]) -> str:
    return f"“{brief_text(parameters)}”"
