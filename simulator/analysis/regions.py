"""Where a study's goals hold (Lin and Lee 2001, sections II-G and III)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dialogsim.configs.axes import is_strategy
from dialogsim.configs.curves import THRESHOLD
from dialogsim.results.metrics import Result

EVERY_GOAL = "every goal"


@dataclass(frozen=True)
class Region:
    """Where a goal holds, over one or two swept numbers, with the other parameters fixed."""

    goal: str
    fixed: dict[str, Any]
    axes: dict[str, list[float]]
    holds: list[list[bool]]
    """By the first axis, and then by the second if there is one."""


@dataclass(frozen=True)
class Thresholds:
    """The thresholds of a front end at which a goal holds."""

    goal: str
    fixed: dict[str, Any]
    inside: list[Any]


def regions_of(results: Sequence[Result]) -> list[Region]:
    axes: dict[str, list[float]] = {}
    for name in results[0].parameters:
        values = [result.parameters[name] for result in results]
        numbers = all(type(value) in (int, float) for value in values)
        is_condition = not is_strategy(name) and name not in ("seed", "dialogues")
        if numbers and is_condition and len(set(values)) > 1 and len(axes) < 2:
            axes[name] = sorted(set(values))
    regions = []
    for fixed, group in _slices(results, list(axes)) if axes else []:
        at = {
            tuple(result.parameters[name] for name in axes): _verdicts(result) for result in group
        }
        first, *second = axes.values()
        for goal in _verdicts(group[0]):
            rests = [(value,) for value in second[0]] if second else [()]
            holds = [[at[value, *rest].get(goal, False) for rest in rests] for value in first]
            regions.append(Region(goal, fixed, axes, holds))
    return regions


def thresholds_of(curve: Sequence[Result], swept: Sequence[str]) -> list[Thresholds]:
    """`swept` names the parameters that come from the sweep rather than from the curve."""
    varied = [name for result in curve for name in result.parameters if name not in swept]
    return [
        Thresholds(
            goal, fixed, [each.parameters[THRESHOLD] for each in group if _verdicts(each).get(goal)]
        )
        for fixed, group in _slices(curve, varied)
        for goal in _verdicts(group[0])
    ]


def _slices(
    results: Sequence[Result], varied: list[str]
) -> list[tuple[dict[str, Any], list[Result]]]:
    def fixed(result: Result) -> dict[str, Any]:
        return {name: value for name, value in result.parameters.items() if name not in varied}

    slices: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        slices[repr(fixed(result))].append(result)
    return [(fixed(group[0]), group) for group in slices.values()]


def _verdicts(result: Result) -> dict[str, bool]:
    each = {goal: verdict.holds for goal, verdict in result.goals.items()}
    return each | {EVERY_GOAL: result.meets_goals} if len(each) > 1 else each
