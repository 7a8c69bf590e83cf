"""The search by Hypothesis, which draws calls and shrinks what it finds toward no errors."""

from __future__ import annotations

import contextlib
import functools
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
_LEAST_CHANCES = (0.02, 0.1, 0.3)  # of an error, however rare it really is; one for each call
_CHANCE_OF_CANCEL = 0.1


@functools.cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


class Drawing(Steering):
    """Zero, which Hypothesis shrinks toward, is no error, the likeliest choice, the first value."""

    def __init__(
        self, draw: Callable[[st.SearchStrategy[int]], int], errors: int, may_cancel: bool = False
    ) -> None:
        super().__init__()
        self.draw, self.errors_left = draw, errors
        self.least_chance = _LEAST_CHANCES[self.below(len(_LEAST_CHANCES))]
        self.may_cancel = may_cancel and self.happens(1 / 3)

    def below(self, count: int) -> int:
        return self.draw(_below(count)) if count > 1 else 0

    def happens(self, chance: float) -> bool:
        return self.below(_GRADES) >= _GRADES * (1 - chance)

    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option:
        ranked = sorted(options, key=lambda option: -option[1])
        errors = [option for option in ranked if option[2]]
        allowed = [option for option in ranked if not option[2]]
        chance = min(max(2 * sum(option[1] for option in errors), self.least_chance), 0.5)
        if not allowed or (errors and self.errors_left > 0 and self.happens(chance)):
            allowed, self.errors_left = errors, self.errors_left - 1
        return allowed[self.below(len(allowed))]

    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int:
        if right is None:
            value = self.below(slot.size)
            return value if is_drawn(slot, value) else slot.value_at(slot.cumulative[value] % 1)
        value = self.below(slot.size - (right != NONE))
        return value + (value >= right != NONE)

    def choose_number(self, party: str, count: int) -> int:
        return self.below(count)

    def cancels(self) -> bool:
        if self.may_cancel and self.happens(_CHANCE_OF_CANCEL):
            self.may_cancel = False
            return True
        return False


class _EnoughError(BaseException):
    """Leaves Hypothesis at once."""


class Sampling:
    """Each time a property breaks, it is tried again with one error less."""

    def __init__(self, call: SteeredCall, allowed: dict[Rule, int], samples: int) -> None:
        self.call, self.allowed, self.samples = call, dict(allowed), samples
        self.found: dict[Rule, Counterexample] = {}
        self.hunted: Rule | None = None  # whose break is being shrunk
        self.calls = self.shrinks = self.bot_failures = 0

    def run(self) -> None:
        settings = hypothesis.settings(
            max_examples=self.samples,
            database=None,
            deadline=None,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        while self.allowed:
            self.hunted, self.calls, self.shrinks, self.bot_failures = None, 0, 0, 0
            chance = Random(self.call.point.settings.seed)
            with contextlib.suppress(NoSuchExample, Flaky, _EnoughError):
                hypothesis.find(st.composite(self.play)(), bool, settings=settings, random=chance)
            if self.hunted is None:
                return
            fewer = {rule: each.errors - 1 for rule, each in self.found.items()}
            allowed = {rule: fewer.get(rule, errors) for rule, errors in self.allowed.items()}
            self.allowed = {rule: errors for rule, errors in allowed.items() if errors >= 0}

    def play(self, draw: st.DrawFn) -> bool:
        """Whether the call breaks the hunted property. The best break of each is kept here, since a
        bot may never repeat it."""
        self.shrinks += self.hunted is not None
        if self.shrinks > 2 * self.samples:
            raise _EnoughError
        may_cancel = any(rule.tries_cancelling for rule in self.allowed)
        steering = Drawing(draw, max(self.allowed.values()), may_cancel)
        _, found = watch(self.call, self.allowed, steering)
        self.calls += 1
        self.bot_failures += self.call.dialogue.ending == Ending.BOT_FAILURE
        found = {rule: each for rule, each in found.items() if each.errors <= self.allowed[rule]}
        self.hunted = self.hunted or next(iter(found), None)
        if self.hunted not in found:
            return False
        best = self.found.get(self.hunted)
        if best is None or found[self.hunted].size <= best.size:
            self.found[self.hunted] = found[self.hunted]
        return True
