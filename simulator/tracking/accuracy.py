"""Accuracy, L2 and ROC as the challenge scores them: schedule 2, label scheme a."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import goals_of, resolve_this, values_of
from dialogsim.results.estimates import Estimate
from dialogsim.tracking.beliefs import Belief, Beliefs
from dialogsim.tracking.curves import Calibration, Contest, Roc, calibration, contest, roc
from dialogsim.tracking.generative import top_choices

_NORMAL_95 = 1.96


@dataclass(frozen=True)
class Accuracy:
    """Of one slot, or of the whole goal, beside that of the latest top hypothesis."""

    turns: int
    accuracy: float
    margin: float | None  # of a 95% interval, which allows for a call's turns being alike
    l2: float  # the squared distance from certainty of the truth
    roc: Roc
    calibration: Calibration
    top_accuracy: float
    top_roc: Roc
    against_top: Contest


class _Case(NamedTuple):
    call: int
    right: bool
    chance: float  # of the likeliest
    of_truth: float
    squares: float  # the sum of every chance squared
    top_right: bool
    top_score: float


def accuracies(
    calls: Sequence[Call], beliefs: Beliefs
) -> tuple[Accuracy | None, dict[str, Accuracy]]:
    """Of the whole goal, if any turn is scored, and of each slot."""
    joint, by_slot = _cases(calls, beliefs)
    slots = {slot: _summary(by_slot[slot]) for slot in sorted(by_slot)}
    return _summary(joint) if joint else None, slots


def lead(calls: Sequence[Call], first: Beliefs, second: Beliefs) -> Estimate:
    """The first's accuracy for the whole goal, less the second's on the same turns."""
    pairs = list(zip(_cases(calls, first)[0], _cases(calls, second)[0], strict=True))
    if not pairs:
        return Estimate()
    gains = [one.right - other.right for one, other in pairs]
    mean, margin = _mean_and_margin([one.call for one, _ in pairs], gains)
    return Estimate(mean) if margin is None else Estimate(mean, mean - margin, mean + margin)


def _cases(calls: Sequence[Call], beliefs: Beliefs) -> tuple[list[_Case], dict[str, list[_Case]]]:
    joint: list[_Case] = []
    by_slot: dict[str, list[_Case]] = defaultdict(list)
    for number, call in enumerate(calls):
        turns = zip(beliefs[number], goals_of(call), top_choices(call), _scored(call), strict=True)
        for belief, goal, top, scored in turns:
            if goal is None or not scored:
                continue
            cases = {
                slot: _slot_case(number, belief, slot, goal.get(slot), top.get(slot))
                for slot in sorted({*scored, *goal, *belief.goal})
            }
            joint.append(_joint_case(list(cases.values()), belief, goal))
            for slot in scored:
                by_slot[slot].append(cases[slot])
    return joint, by_slot


def _scored(call: Call) -> Iterator[set[str]]:
    """A slot is scored once a hypothesis or a confirmation has had a value for it."""
    slots: set[str] = set()
    for turn in call.turns:
        slots.update(slot for slot, _ in values_of(turn.prompt, "confirm", "echo"))
        for hypothesis in turn.hypotheses:
            acts = resolve_this(hypothesis.acts, turn.prompt)
            slots.update(slot for slot, _ in values_of(acts, "inform", "deny", "check"))
        yield slots


def _slot_case(
    call: int, belief: Belief, slot: str, truth: str | None, top: tuple[str, float] | None
) -> _Case:
    chances = belief.goal.get(slot, {})
    none = max(1 - sum(chances.values()), 0.0)
    best, chance = belief.best(slot)
    top_value, top_score = top or (None, 1.0)
    of_truth = none if truth is None else chances.get(truth, 0.0)
    squares = none**2 + sum(each**2 for each in chances.values())
    return _Case(call, best == truth, chance, of_truth, squares, top_value == truth, top_score)


def _joint_case(cases: list[_Case], belief: Belief, goal: Mapping[str, str]) -> _Case:
    calls, right, chance, of_truth, squares, top_right, top_score = zip(*cases, strict=True)
    product = _Case(
        *(calls[0], all(right), math.prod(chance), math.prod(of_truth), math.prod(squares)),
        *(all(top_right), math.prod(top_score)),
    )
    if belief.joint is None:
        return product
    listed = [(slots, score) for slots, score in belief.joint if slots]
    listed.append(({}, max(1 - sum(score for _, score in listed), 0.0)))
    best, most = max(listed, key=lambda each: each[1])
    return product._replace(
        right=best == goal,
        chance=most,
        of_truth=sum(score for slots, score in listed if slots == goal),
        squares=sum(score**2 for _, score in listed),
    )


def _mean_and_margin(calls: Sequence[int], by_turn: Sequence[int]) -> tuple[float, float | None]:
    mean, count = sum(by_turn) / len(by_turn), len(set(calls))
    by_call = np.bincount(calls, np.array(by_turn) - mean)
    spread = math.sqrt(by_call @ by_call * count / max(count - 1, 1)) / len(by_turn)
    return mean, _NORMAL_95 * spread if count > 1 else None


def _summary(cases: list[_Case]) -> Accuracy:
    calls, right, chance, of_truth, squares, top_right, top_score = zip(*cases, strict=True)
    accuracy, margin = _mean_and_margin(calls, right)
    return Accuracy(
        turns=len(cases),
        accuracy=accuracy,
        margin=margin,
        l2=1 + (sum(squares) - 2 * sum(of_truth)) / len(cases),
        roc=roc(chance, right),
        calibration=calibration(chance, right),
        top_accuracy=sum(top_right) / len(cases),
        top_roc=roc(top_score, top_right),
        against_top=contest(list(zip(right, top_right, strict=True)), len(cases)),
    )
