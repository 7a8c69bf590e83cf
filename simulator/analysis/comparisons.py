"""Which strategy is best, by how much and for whom, from calls that are paired."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dialogsim.configs.axes import is_strategy
from dialogsim.measures import extras_of
from dialogsim.point import Point
from dialogsim.results.estimates import Difference, paired
from dialogsim.results.metrics import Group, Result
from dialogsim.results.pairs import MOST_PAIRED, Pairs, unit_of

_ALWAYS_COMPARED = ("success", "turns", "efficiency", "wrong_transactions", "cost")


@dataclass(frozen=True)
class Contrast:
    """A strategy's metrics minus the best strategy's."""

    strategy: dict[str, Any]
    meets_goals: bool
    differences: dict[str, Difference]


@dataclass(frozen=True)
class Ranking:
    best: dict[str, Any]
    meets_goals: bool
    others: list[Contrast]  # from the runner-up on


@dataclass(frozen=True)
class Comparison:
    """Strategies under the same conditions, ranked by one metric."""

    conditions: dict[str, Any]
    metric: str
    same_callers: bool
    overall: Ranking
    by_user: dict[str, Ranking]
    dissenters: list[str]
    """The user types for which another strategy is better than the overall best, beyond noise."""


def strategy_of(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if is_strategy(name)}


def conditions_of(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if not is_strategy(name)}


def rivals(points: Sequence[Point]) -> list[list[Point]]:
    """The points in groups that differ in their strategies alone."""
    groups: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        groups[repr(conditions_of(point.parameters))].append(point)
    if all(len(group) <= MOST_PAIRED for group in groups.values()):
        return list(groups.values())
    logging.getLogger("dialogsim").warning(
        f"More than {MOST_PAIRED} strategies are not compared in pairs; `optimize` searches many."
    )
    return [[point] for point in points]


def compared_metrics(points: Sequence[Point]) -> list[str]:
    if len(points) == 1:
        return []
    wanted = [*(objective.metric for objective in points[0].aims.objectives), *_ALWAYS_COMPARED]
    wanted += [name for name in extras_of(points[0].settings) if name != "barge_ins"]
    return [
        name for name in dict.fromkeys(wanted) if all(name in point.metrics for point in points)
    ]


class Paired:
    """Differences between points that were simulated together."""

    def __init__(self, points: Sequence[Point], results: Sequence[Result], pairs: Pairs) -> None:
        self.points, self.results, self.pairs = points, results, pairs
        self.metrics = compared_metrics(points)
        self.units = {
            name: None if points[0].metrics[name].is_rate else unit_of(name, points)
            for name in self.metrics
        }

    def group(self, position: int, user: int | None) -> Group:
        result = self.results[position]
        return result if user is None else list(result.by_user.values())[user]

    def differences(self, one: int, other: int, user: int | None = None) -> dict[str, Difference]:
        found, groups = {}, (self.group(one, user), self.group(other, user))
        for number, (name, unit) in enumerate(self.units.items()):
            first, second = (group.metrics[name].mean or 0 for group in groups)
            moments = self.pairs.moments(user, number, one, other)
            found[name] = paired(first - second, *moments, unit)
        return found

    def compare(self) -> Comparison:
        metric = self.metrics[0]
        order, overall = self.ranking(None)
        by_user, dissenters = {}, []
        # Under other shares or seeds, the same index is not the same type of caller.
        mixes = {
            (settings.seed, *((user.name, user.share) for user in settings.users))
            for settings in (point.settings for point in self.points)
        }
        users = self.results[0].by_user if len(mixes) == 1 else {}
        for user, (name, group) in enumerate(users.items() if len(users) > 1 else []):
            if group.dialogues:
                own, by_user[name] = self.ranking(user)
                if own[0] != order[0] and self.differences(own[0], order[0], user)[metric].settled:
                    dissenters.append(name)
        return Comparison(
            conditions_of(self.points[0].parameters),
            metric,
            len(mixes) == 1,
            overall,
            by_user,
            dissenters,
        )

    def ranking(self, user: int | None) -> tuple[list[int], Ranking]:
        """Strategies that meet the goals come first."""
        objectives = self.points[0].aims.objectives

        def standing(at: int) -> tuple[bool, tuple[float, ...]]:
            return not self.results[at].meets_goals, self.group(at, user).standing(objectives)

        order = sorted(range(len(self.points)), key=standing)
        strategies = [strategy_of(point.parameters) for point in self.points]
        others = [
            Contrast(
                strategies[at], self.results[at].meets_goals, self.differences(at, order[0], user)
            )
            for at in order[1:]
        ]
        return order, Ranking(strategies[order[0]], self.results[order[0]].meets_goals, others)
