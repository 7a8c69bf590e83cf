"""The finding in words: which strategy wins, by how much, for whom, and where calls fail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from scipy.special import chdtrc

from dialogsim.analysis.comparisons import Comparison, conditions_of, strategy_of
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.groups import worst_first
from dialogsim.charts.names import LONGEST, at_text, changes_from, in_words
from dialogsim.charts.points import central_comparison
from dialogsim.charts.style import percent, short
from dialogsim.charts.traffic import Outcome, Paths
from dialogsim.results.estimates import Difference
from dialogsim.results.formats import cell, is_rate, label, shown
from dialogsim.results.metrics import Group, Result

if TYPE_CHECKING:
    import pandas

    from dialogsim.fitting.comparing import Resemblance

MOST_OF_A_KIND = 4
BY_CHANCE = 0.01  # groups that are alike seem to differ this often

_FAILURES = {
    Outcome.GOAL_NOT_MET: "end with a wrong or unmet goal",
    Outcome.HANG_UP: "are given up by the caller",
    Outcome.BROKEN_OFF: "are ended by the service or handed to an operator",
}


def about_run(run: Run) -> Iterator[str]:
    if run.comparisons:
        yield from _winners(run.comparisons, central_comparison(run))
    elif len(run.results) > 1:
        low, high = (
            f"{percent(_success(each))} ({in_words(each.parameters)})"
            for each in (min(run.results, key=_success), max(run.results, key=_success))
        )
        yield f"Over {len(run.results):,} points, success runs from {high} down to {low}."
    yield from _goals(run.results)
    for each in run.thresholds[:MOST_OF_A_KIND]:
        inside = ", ".join(map(shown, each.inside))
        where = f"at the thresholds {inside}" if inside else "at none of its thresholds"
        yield f"The front end meets {_quoted(each.goal)} {where}{at_text(each.fixed)}."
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
            yield f"The goal {_quoted(goal)} holds at {held:,} of {len(verdicts):,} points."
        else:
            doubt = "" if verdicts[0].settled else ", though within noise"
            figures = list(verdicts[0].figures.items())[:MOST_OF_A_KIND]
            at = "".join(f"; {label(name)} is {cell(name, each)}" for name, each in figures)
            yield f"The goal {_quoted(goal)} is {'met' if held else 'not met'}{doubt}{at}."


def _winners(comparisons: list[Comparison], middle: Comparison) -> Iterator[str]:
    metric, ranking = middle.metric, middle.overall
    best, second = _named(ranking.best), ranking.others[0]
    rival, gap = _named(second.strategy, ranking.best), second.differences[metric]
    aim = f"{short(label(metric), LONGEST)}{at_text(middle.conditions)}"
    if ranking.meets_goals and not second.meets_goals:
        yield f"{best} wins{at_text(middle.conditions)}: no other strategy meets the goals."
    elif gap.settled:
        yield f"{best} wins on {aim}, by {_lead(metric, gap)} over {rival}."
    else:
        calls = gap.dialogues_needed
        remedy = f" About {float(f'{calls:.2g}'):,.0f} calls would settle it." if calls else ""
        yield f"There is no clear winner on {aim}: {best} is within noise of {rival}.{remedy}"
    if not ranking.meets_goals:
        yield "No strategy meets the goals there."
    if metric != "turns" and (turns := second.differences["turns"]).settled:
        length = "shorter" if turns.mean > 0 else "longer"
        yield f"The best one's calls are {abs(turns.mean):.2f} turns {length} than the runner-up's."
    for name in middle.dissenters[:MOST_OF_A_KIND]:
        own = middle.by_user[name]
        lead = next(each for each in own.others if each.strategy == ranking.best)
        gain = _lead(metric, lead.differences[metric])
        other = _named(own.best, ranking.best)
        yield f"Callers of type {_quoted(name)} do better with {other}, by {gain}."
    if middle.by_user and not middle.dissenters:
        yield "No type of caller does clearly better with another strategy."
    if len(comparisons) > 1:
        losses = Counter(
            _named(each.overall.best, ranking.best)
            for each in comparisons
            if each.overall.best != ranking.best
        )
        wins = len(comparisons) - losses.total()
        others = "".join(f", and {name} in {count:,}" for name, count in losses.most_common(1))
        yield f"The best one is ahead in {wins:,} of the {len(comparisons):,} conditions{others}."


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
            f"{_named(best.parameters)}, with {label(aim)} at {cell(aim, best.metrics[aim])}."
        )
        if len(optimum.objectives) > 1:
            yield f"The Pareto front has {len(optimum.results)} of them."
    else:
        yield f"None of {optimum.strategies:,} strategies meets the goals."
    yield from _goals([best])


def about_result(result: Result, is_introduced: bool = False) -> Iterator[str]:
    """`is_introduced` if an earlier sentence has named it as the best."""
    strategy, conditions = strategy_of(result.parameters), conditions_of(result.parameters)
    whose = f"with {_named(strategy)}" * bool(strategy) + at_text(conditions)
    whose = "with the best strategy" if is_introduced else whose.strip()
    opening = f"{whose[0].upper()}{whose[1:]}, " if whose else ""
    seconds = result.metrics.get("call_time")
    time = f" and {seconds.mean:.0f} seconds" if seconds else ""
    yield (
        f"{opening}{percent(_success(result))} of {result.dialogues:,} calls succeed, and a call "
        f"takes {result.metrics['turns'].mean:.1f} turns{time} on average."
    )
    if wrong := result.metrics["wrong_transactions"].mean:
        yield f"{_some_calls(wrong, 'has', 'have')} a wrong transaction."
    for kind, groups in result.breakdowns().items():
        ranked = worst_first(groups)
        if _differ(list(ranked.values())):
            (worst, low), *_, (best, high) = ranked.items()
            yield (
                f"The {kind} that fares worst is {_quoted(worst)}, with {percent(_success(low))} "
                f"success against {percent(_success(high))} for {_quoted(best)}."
            )


def _differ(groups: list[Group]) -> bool:
    """In success, by Pearson's test: among many groups, the two extremes differ by chance alone."""
    calls = sum(group.dialogues for group in groups)
    pooled = sum(_success(group) * group.dialogues for group in groups) / calls
    if len(groups) < 2 or not 0 < pooled < 1:
        return False
    squares = sum(group.dialogues * (_success(group) - pooled) ** 2 for group in groups)
    return bool(chdtrc(len(groups) - 1, squares / (pooled * (1 - pooled))) < BY_CHANCE)


def _some_calls(share: float, singular: str, plural: str) -> str:
    if share > 0.1:
        return f"{percent(share)} of the calls {plural}"
    return f"One call in {float(f'{1 / share:.2g}'):,.0f} {singular}"


def about_failures(paths: Paths, calls: str = "calls") -> Iterator[str]:
    causes = Counter({words: paths.outcomes[end] for end, words in _FAILURES.items()})
    ways = [
        f"{percent(count / causes.total())} {words}" for words, count in (+causes).most_common()
    ]
    if len(ways) == 1:
        yield f"All the {calls} that fail {causes.most_common()[0][0]}."
    elif ways:
        yield f"Of the {calls} that fail, {', '.join(ways[:-1])}, and {ways[-1]}."
    for state, count in paths.drop_outs().most_common(1):
        some = _some_calls(count / paths.calls, "drops", "drop")
        yield f"{some} out at {_quoted(state)}, the prompt that loses most."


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


def _named(strategy: Mapping[str, Any], beside: Mapping[str, Any] | None = None) -> str:
    """Beside one that has been named, only what differs."""
    own = changes_from(beside, strategy) if beside else strategy
    return f"“{in_words(own)}”" if own == strategy else f"the variation “{in_words(own)}”"


def _quoted(name: str) -> str:
    return f"“{short(name, LONGEST)}”"
