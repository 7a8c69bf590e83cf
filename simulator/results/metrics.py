"""What a study measures, overall and for each group of calls."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialogsim.agents.prompt import Ending
from dialogsim.aims import PERCENTILES, Figure, Objective
from dialogsim.configs.analysis import PriceSettings
from dialogsim.configs.schema import StudySettings
from dialogsim.measures import PATH_METRICS, STEPS_IN_ONE, extras_of
from dialogsim.point import Point
from dialogsim.results.display import Displayed
from dialogsim.results.estimates import Estimate, mean, percentile, rate, ratio
from dialogsim.results.formats import cell, settings_text
from dialogsim.results.tally import (
    EFFICIENCY_BINS,
    EFFICIENCY_UNITS,
    OWN_METRICS,
    RATIO_COLUMNS,
    WRONG_TRANSACTION,
    Column,
)
from dialogsim.results.totals import Totals
from dialogsim.results.transitions import Transitions, transitions_from
from dialogsim.results.verdicts import Verdict, judge_goal


@dataclass(frozen=True, repr=False)
class Group:
    """Some of the calls: how many, and their metrics by name."""

    dialogues: int
    metrics: dict[str, Estimate]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.gist}>"

    @property
    def gist(self) -> str:
        main = (f"{name} {cell(name, self.metrics.get(name))}" for name in ("success", "turns"))
        return f"{self.dialogues:,} calls, {', '.join(main)}"

    def standing(self, objectives: Sequence[Objective]) -> tuple[float, ...]:
        """A key that sorts the best first. Fewer turns break a tie."""
        ranked_by = (*objectives, Objective("turns", -1))
        return tuple(-sign * (self.metrics[name].mean or 0) for name, sign in ranked_by)


@dataclass(frozen=True, repr=False)
class Distributed(Group):
    """A group with, for `turns` and `efficiency`, the calls at each value and the percentiles."""

    distributions: dict[str, dict[float, int]]
    percentiles: dict[str, dict[int, float]]


@dataclass(frozen=True, repr=False)
class Result(Distributed, Displayed):
    """All the calls of one point of a study."""

    parameters: dict[str, Any]
    seed: int
    by_user: dict[str, Distributed]
    by_scenario: dict[str, Group]
    by_task: dict[str, Group]
    endings: dict[str, int]
    failed: dict[str, list[int]]
    """The indexes of the first failed calls, by cause, for `replay`."""
    transitions: Transitions | None
    goals: dict[str, Verdict]

    @property
    def gist(self) -> str:
        return ", ".join(filter(None, [settings_text(self.parameters), super().gist]))

    @property
    def meets_goals(self) -> bool:
        return all(verdict.holds for verdict in self.goals.values())

    def breakdowns(self) -> dict[str, Mapping[str, Group]]:
        """The ways of grouping the calls that give more than one group."""
        kinds: dict[str, Mapping[str, Group]] = {
            "type of caller": self.by_user,
            "scenario": self.by_scenario,
            "task": self.by_task,
        }
        return {kind: groups for kind, groups in kinds.items() if len(groups) > 1}

    @property
    def figures(self) -> dict[str, Estimate]:
        """The metrics, and then whatever else the goals name."""
        return self.metrics | self.goal_figures

    @property
    def goal_figures(self) -> dict[str, Estimate]:
        return {name: each for goal in self.goals.values() for name, each in goal.figures.items()}

    def figure(self, figure: Figure) -> Estimate:
        groups: dict[str, Group] = {**self.by_task, **self.by_scenario, **self.by_user}
        group = self if figure.group is None else groups[figure.group]
        if figure.name in group.metrics:
            return group.metrics[figure.name]
        assert isinstance(group, Distributed)
        name, _, share = figure.name.rpartition("_p")
        return percentile(group.distributions[name], int(share))


def overall_metrics(point: Point, totals: Totals) -> dict[str, Estimate]:
    return _reader(point)(totals.rows[: len(totals.turns)].sum(axis=0).tolist()).metrics


def summarise(point: Point, totals: Totals) -> Result:
    settings, tasks = point.settings, point.domain.tasks
    overall = totals.rows[: len(settings.users)].sum(axis=0)
    read = _reader(point)
    groups = map(read, totals.rows.tolist())
    histograms = zip(settings.user_names, totals.turns, totals.efficiencies, strict=True)
    by_user = {name: _distributed(next(groups), *own) for name, *own in histograms}
    by_scenario, by_task = (
        {name: next(groups) for name in names} for names in (settings.scenario_names, list(tasks))
    )
    endings = {int(ending): ending.name.lower() for ending in Ending if ending != Ending.NOT_YET}
    causes = {WRONG_TRANSACTION: "wrong_transaction"} | endings | {Ending.COMPLETED: "goal_not_met"}
    slots = len(next(iter(tasks.values())).slots) if len(tasks) == 1 else None
    whole = _distributed(
        read(overall.tolist()), totals.turns.sum(axis=0), totals.efficiencies.sum(axis=0)
    )
    result = Result(
        **vars(whole),
        parameters=point.parameters,
        seed=settings.seed,
        by_user=by_user,
        by_scenario=by_scenario,
        by_task=by_task,
        endings={name: overall[Column.ENDINGS + ending] for ending, name in endings.items()},
        failed={
            name: totals.examples[cause] for cause, name in causes.items() if totals.examples[cause]
        },
        transitions=transitions_from(totals.transitions.tolist(), slots)
        if settings.transitions
        else None,
        goals={},
    )
    for name, condition in point.aims.goals.items():
        verdict = judge_goal(condition, lambda at: result.figure(point.aims.figures[at]))
        for figure in (point.aims.figures[at] for at in sorted(condition.subjects(0))):
            found = result.figure(figure)  # a percentile of few calls has no upper bound
            verdict.figures[str(figure)] = found if found.high != math.inf else Estimate(found.mean)
        result.goals[name] = verdict
    return result


def _distributed(group: Group, turns: NDArray[Any], efficiencies: NDArray[Any]) -> Distributed:
    distributions, percentiles = {}, {}
    for name, counts in (("turns", turns), ("efficiency", efficiencies)):
        bins = np.flatnonzero(counts)
        values = (bins if name == "turns" else bins / EFFICIENCY_BINS).tolist()
        distributions[name] = dict(zip(values, counts[bins].tolist(), strict=True))
        found = {share: percentile(distributions[name], share).mean for share in PERCENTILES}
        percentiles[name] = {share: value for share, value in found.items() if value is not None}
    return Distributed(group.dialogues, group.metrics, distributions, percentiles)


def _reader(point: Point) -> Callable[[Sequence[int]], Group]:
    settings = point.settings
    return functools.partial(_group, settings, list(extras_of(settings)), list(point.ratios))


def _group(
    settings: StudySettings, extras: list[str], ratios: list[str], row: Sequence[int]
) -> Group:
    calls = row[Column.CALLS]

    def share(column: int) -> Estimate:
        return rate(row[column], calls)

    efficiency = (
        row[at] / EFFICIENCY_UNITS for at in (Column.EFFICIENCY, Column.EFFICIENCY_SQUARED)
    )
    metrics = {
        "success": share(Column.SUCCESSES),
        "turns": mean(row[Column.TURNS], row[Column.TURNS_SQUARED], calls),
        "turns_per_goal": ratio(
            above=row[Column.GOAL_TURNS],
            below=row[Column.GOALS],
            above_squares=row[Column.GOAL_TURNS_SQUARED],
            below_squares=row[Column.GOALS_SQUARED],
            products=row[Column.GOALS_BY_TURNS],
            count=calls,
        ),
        "turns_to_exit": mean(
            row[Column.EXIT_TURNS], row[Column.EXIT_TURNS_SQUARED], row[Column.EXITS]
        ),
        "efficiency": mean(next(efficiency), next(efficiency), calls, 1.0),
        "confused": share(Column.CONFUSED),
        "contained": rate(calls - row[Column.HANDED_OVER], calls),
        "hang_ups": share(Column.ENDINGS + Ending.HUNG_UP),
        "wrong_transactions": share(Column.WRONG_TRANSACTIONS),
        "dialogue_failures": share(Column.ENDINGS + Ending.DIALOGUE_FAILURE),
        "backend_failures": share(Column.BACKEND_FAILURES),
        "turn_limit": share(Column.ENDINGS + Ending.TURN_LIMIT),
        "acceptable_turns": share(Column.ACCEPTABLE_TURNS),
        "acceptable_efficiency": share(Column.ACCEPTABLE_EFFICIENCY),
        "satisfied": share(Column.SATISFIED),
    }
    if settings.prices:
        metrics["cost"] = _cost(row, settings.prices)
    for number, name in enumerate(extras):
        first, steps = len(row) - 2 * (len(extras) - number), STEPS_IN_ONE[name]
        most, least = (1.0, -1.0) if name in PATH_METRICS else (math.inf, 0.0)
        metrics[name] = mean(row[first] / steps, row[first + 1] / steps**2, calls, most, least)
    for number, name in enumerate(ratios):
        first = OWN_METRICS + len(settings.metrics) + number * RATIO_COLUMNS
        above, above_squares, below, below_squares, products = row[first : first + RATIO_COLUMNS]
        metrics[name] = ratio(above, below, above_squares, below_squares, products, calls)
    own = {name: share(OWN_METRICS + number) for number, name in enumerate(settings.metrics)}
    return Group(calls, metrics | own)


def _cost(row: Sequence[int], prices: PriceSettings) -> Estimate:
    """Cost is linear in turns, hand-over and wrong transaction, so their moments give its own."""
    turn, hand_over, wrong = prices.turn, prices.hand_over, prices.wrong_transaction
    total = (
        turn * row[Column.TURNS]
        + hand_over * row[Column.HANDED_OVER]
        + wrong * row[Column.WRONG_CALLS]
    )
    squares = (
        turn**2 * row[Column.TURNS_SQUARED]
        + hand_over**2 * row[Column.HANDED_OVER]
        + wrong**2 * row[Column.WRONG_CALLS]
        + 2 * turn * hand_over * row[Column.TURNS_IF_HANDED_OVER]
        + 2 * turn * wrong * row[Column.TURNS_IF_WRONG]
        + 2 * hand_over * wrong * row[Column.HANDED_OVER_AND_WRONG]
    )
    return mean(total, squares, row[Column.CALLS])
