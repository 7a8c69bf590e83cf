"""How slots move between unknown, known and verified (Lin and Lee 2001, section II-F)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from dialogsim.agents.managers.beliefs import Belief, Status
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part


class Standing(IntEnum):
    UNKNOWN = 0
    RIGHT = 1
    WRONG = 2
    VERIFIED_RIGHT = 3
    VERIFIED_WRONG = 4


STANDINGS = len(Standing)


@part
class TransitionCounter:
    counts: list[int]  # by where a slot was, and where it went

    def watch(self, dialogue: Dialogue) -> None:
        """Count what the turn just taken did to the slots that it confirmed or learnt."""
        form, goal = dialogue.manager.form, dialogue.goals.current
        if form.task.index != goal.task.index:
            return
        for check in dialogue.prompt.checks.all():
            truth = goal.details[check.subject].value
            before = Standing.RIGHT if check.value == truth else Standing.WRONG
            self.count(before, form.beliefs[check.subject], truth)
        for slot in form.task.slot_indexes:
            belief = form.beliefs[slot]
            if belief.learnt_at == form.clock and not dialogue.heard.first().is_command():
                self.count(Standing.UNKNOWN, belief, goal.details[slot].value)

    def count(self, before: Standing, belief: Belief, truth: int) -> None:
        if belief.value != NONE:
            after = 1 + (belief.value != truth) + 2 * (belief.status == Status.VERIFIED)
            self.counts[before.value * STANDINGS + after] += 1


@dataclass(frozen=True)
class Transitions:
    """Their probabilities, each None if it was never put to the test.

    A slot is learnt right with the chance `c`. In a turn that confirms it, a right slot turns wrong
    (`p`) or is verified (`q`), and a wrong one is corrected (`r`) or verified (`s`).
    """

    c: float | None
    p: float | None
    q: float | None
    r: float | None
    s: float | None
    p_prime: float | None
    s_prime: float | None
    verified_wrong: float | None
    """P[(v,e)], as simulated: the share of the verified slots that were wrong."""
    equation_20: float | None
    """P[(v,e)], as c, p' and s' predict it."""
    equation_21: float | None
    """The success rate, if the slots were independent. It needs a domain with one task."""


def transitions_from(counts: Sequence[int], slots: int | None) -> Transitions:
    def share(
        before: Standing, after: Standing, among: Sequence[Standing] = tuple(Standing)
    ) -> float | None:
        total = sum(counts[before * STANDINGS + other] for other in among)
        return counts[before * STANDINGS + after] / total if total else None

    unknown, right, wrong, verified_right, verified_wrong = Standing
    learnt = share(unknown, right)
    spoiled = share(right, wrong, (wrong, verified_right))
    missed = share(wrong, verified_wrong, (right, verified_wrong))
    good, bad = (
        counts[right * STANDINGS + verified_right],
        counts[wrong * STANDINGS + verified_wrong],
    )
    predicted = None
    if (
        learnt is not None
        and spoiled is not None
        and missed is not None
        and spoiled * (1 - missed) < 1
    ):
        predicted = (learnt * spoiled + 1 - learnt) * missed / (1 - spoiled * (1 - missed))
    return Transitions(
        c=learnt,
        p=share(right, wrong),
        q=share(right, verified_right),
        r=share(wrong, right),
        s=share(wrong, verified_wrong),
        p_prime=spoiled,
        s_prime=missed,
        verified_wrong=bad / (good + bad) if good + bad else None,
        equation_20=predicted,
        equation_21=None if predicted is None or slots is None else (1 - predicted) ** slots,
    )
