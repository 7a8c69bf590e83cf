"""Whether a goal holds, and whether sampling error could change that."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from dialogsim.domains.conditions import Condition, Operation
from dialogsim.results.estimates import Estimate

MOST_FIGURES_VARIED = 8


@dataclass(frozen=True)
class Verdict:
    holds: bool
    """At the means."""
    settled: bool
    """Whether that is so at every end of the intervals of the figures that the goal names."""
    figures: dict[str, Estimate] = field(default_factory=dict)
    """Those figures, as the goal writes them."""


@dataclass(frozen=True)
class _Figures:
    numbers: dict[int, float | None]

    def fact(self, fact: int, subject: int) -> float:
        number = self.numbers[subject]
        return math.nan if number is None else number


def judge_goal(goal: Condition, estimate_of: Callable[[int], Estimate]) -> Verdict:
    """A goal on something that no call measured does not hold."""
    estimates = {subject: estimate_of(subject) for subject in goal.subjects(0)}
    if any(each.mean is None for each in estimates.values()):
        return Verdict(False, False)

    def holds_at(numbers: Iterable[float | None]) -> bool:
        return goal.holds(_Figures(dict(zip(estimates, numbers, strict=True))))

    holds = holds_at(each.mean for each in estimates.values())
    ends = [(each.low, each.high) for each in estimates.values()]
    can_tell = len(ends) <= MOST_FIGURES_VARIED and (None, None) not in ends
    return Verdict(
        holds, can_tell and all(holds_at(corner) == holds for corner in itertools.product(*ends))
    )


def shortfall(goal: Condition, estimate_of: Callable[[int], Estimate]) -> float:
    """How far a goal is from holding: the relative gaps in its comparisons that are false."""
    if goal.holds(_Figures({subject: estimate_of(subject).mean for subject in goal.subjects(0)})):
        return 0.0
    orderings = (
        step for step in goal.steps if step.operation in (Operation.LESS, Operation.AT_MOST)
    )
    sides = [(goal.cells[step.left], goal.cells[step.right]) for step in orderings]
    return sum((left - right) / (abs(left) + abs(right)) for left, right in sides if left > right)
