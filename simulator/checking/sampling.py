"""The search by Hypothesis, which draws calls and shrinks what it finds toward no errors."""

from __future__ import annotations

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from dialogsim.agents.prompt import Ending
from dialogsim.checking.call import SteeredCall
from dialogsim.checking.findings import Counterexample
from dialogsim.checking.rule import Rule
from dialogsim.checking.steering import Option, Steering, is_drawn
from dialogsim.checking.watching import watch
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import Slot

_GRADES = 64  # of chance
_LEAST_CHANCES = (0.3, 0.1, 0.02)  # of an error, however rare it really is; one for each call
_MOST_SHRINKS = 500  # calls in one round
_CHANCE_AGAIN = 0.8
_LATEST_START = 16  # turns


@functools.cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


def drawing_with(draw: Callable[[st.SearchStrategy[int]], int]) -> Callable[[int], int]:
    return lambda count: draw(_below(count))


class Drawing(Steering):
    """Zero, which Hypothesis shrinks toward, is no error, the likeliest choice, the first value."""

    def __init__(self, draw: Callable[[int], int], errors: int, may_cancel: bool = False) -> None:
        super().__init__()
        self.draw, self.errors_left = draw, errors
        self.least_chance = _LEAST_CHANCES[self.below(len(_LEAST_CHANCES))]
        # Or errors would be used up in the first turns.
        self.first_turn = self.some_turn()
        self.recurs = self.happens(1 / 2)  # many flaws need the same error twice
        self.last_errors: list[Option] = []
        self.cancels_in = 1 + self.some_turn() if may_cancel and self.happens(1 / 2) else NONE

    def below(self, count: int) -> int:
        return self.draw(count) if count > 1 else 0

    def some_turn(self) -> int:
        """Mostly an early one, since most calls are short."""
        return self.below(1 + self.below(_LATEST_START))

    def happens(self, chance: float) -> bool:
        return self.below(_GRADES) >= _GRADES * (1 - chance)

    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option:
        ranked = sorted(options, key=lambda option: -option[1])
        errors = [option for option in ranked if option[2]]
        allowed = [option for option in ranked if not option[2]]
        may_err = errors and self.errors_left > 0 and self.turn >= self.first_turn
        if not allowed or (may_err and self.happens(self.chance_of(errors))):
            allowed = self.last_errors = errors
            self.errors_left -= 1
        return allowed[self.below(len(allowed))]

    def chance_of(self, errors: list[Option]) -> float:
        if self.recurs and self.last_errors:
            return _CHANCE_AGAIN if errors == self.last_errors else min(_LEAST_CHANCES)
        return min(max(2 * sum(chance for _, chance, _ in errors), self.least_chance), 0.5)

    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int:
        if right is None:
            value = self.below(slot.size)
            return value if is_drawn(slot, value) else slot.value_at(slot.cumulative[value] % 1)
        value = self.below(slot.size - (right != NONE))
        return value + (value >= right != NONE)

    def choose_number(self, party: str, count: int) -> int:
        return self.below(count)

    def cancels(self) -> bool:
        return self.turn == self.cancels_in


class _EnoughError(BaseException):
    """Leaves Hypothesis at once."""


class Sampling:
    """`allowed` has the most errors for each rule. Once one breaks, a smaller call is sought."""

    def __init__(self, call: SteeredCall, allowed: dict[Rule, int], samples: int) -> None:
        self.call, self.allowed, self.samples = call, dict(allowed), samples
        self.found: dict[Rule, Counterexample] = {}
        # Of the round in progress:
        self.hunted: Rule | None = None  # whose break is being shrunk
        self.to_beat: dict[Rule, Counterexample] = {}
        self.calls: Counter[Rule] = Counter()
        self.bot_failures: Counter[Rule] = Counter()
        self.shrinks = 0

    def run(self) -> None:
        settings = hypothesis.settings(
            max_examples=self.samples,
            database=None,
            deadline=None,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        while True:
            self.hunted, self.to_beat, self.shrinks = None, dict(self.found), 0
            self.calls, self.bot_failures = Counter(), Counter()
            chance = Random(self.call.point.settings.seed)
            with contextlib.suppress(NoSuchExample, Flaky, _EnoughError):
                hypothesis.find(st.data(), self.play, settings=settings, random=chance)
            if self.hunted is None:
                return
            self.allowed[self.hunted] = self.found[self.hunted].errors

    def play(self, data: st.DataObject) -> bool:
        """Whether the call breaks the hunted rule. It is kept here, as a bot may not repeat it."""
        self.shrinks += self.hunted is not None
        if self.shrinks > _MOST_SHRINKS:
            raise _EnoughError
        call, allowed = self.call, self.allowed
        may_cancel = any(rule.tries_cancelling for rule in allowed)
        steering = Drawing(drawing_with(data.draw), max(allowed.values()), may_cancel)
        _, found = watch(call, allowed, steering)
        cancelled = 0 < steering.cancels_in <= steering.turn
        for rule, errors in allowed.items():
            if call.errors <= errors and (rule.tries_cancelling or not cancelled):
                self.calls[rule] += 1
                self.bot_failures[rule] += call.dialogue.ending == Ending.BOT_FAILURE
        found = {rule: each for rule, each in found.items() if self.is_news(rule, each)}
        self.hunted = self.hunted or next(iter(found), None)
        if self.hunted not in found:
            return False
        best = self.found.get(self.hunted)
        if best is None or found[self.hunted].size <= best.size:
            self.found[self.hunted] = found[self.hunted]
        return True

    def is_news(self, rule: Rule, broken: Counterexample) -> bool:
        if rule in self.to_beat:
            return broken.size < self.to_beat[rule].size
        return broken.errors <= self.allowed[rule]
