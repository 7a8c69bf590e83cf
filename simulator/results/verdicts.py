"""Whether a goal holds, and whether sampling error could change that."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from dialogsim.domains.conditions import Condition
from dialogsim.results.estimates import Estimate

MOST_FIGURES_VARIED = 8


@dataclass(frozen=True)
class Verdict:
    holds: bool
    """At the means."""
    settled: bool
    """Whether that is so at every end of the intervals of the figures that the goal names."""


@dataclass(frozen=True)
class _Figures:
    numbers: dict[int, float]

    def fact(self, fact: int, subject: int) -> float:
        return self.numbers[subject]


def judge_goal(goal: Condition, estimate_of: Callable[[int], Estimate]) -> Verdict:
    estimates = {subject: estimate_of(subject) for subject in goal.subjects(0)}

    def holds_at(numbers: tuple[float | None, ...]) -> bool:
        known = (math.nan if number is None else number for number in numbers)
        return goal.holds(_Figures(dict(zip(estimates, known, strict=True))))

    holds = holds_at(tuple(each.mean for each in estimates.values()))
    ends = [
        (each.mean,) if each.low is None else (each.low, each.high) for each in estimates.values()
    ]
    few = len(ends) <= MOST_FIGURES_VARIED
    return Verdict(
        holds, few and all(holds_at(corner) == holds for corner in itertools.product(*ends))
    )
