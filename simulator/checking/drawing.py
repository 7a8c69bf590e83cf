"""Steering at random, with errors and rare choices made far likelier than they are."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialogsim.checking.steering import IS_ERROR, Option, Steering, is_drawn
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import Slot

_GRADES = 256  # of chance
_LEAST_CHANCES = (0.3, 0.1, 0.02)  # of anything, however rare it really is; one for each call
_CHANCE_AGAIN = 0.8


class Length(NamedTuple):
    """How long a call is likely to be."""

    turns: int = 8
    occasions: int = 20  # for an error


class Drawing(Steering):
    """`draw` gives a number below a count. Zero, which Hypothesis shrinks toward, stands for no
    error, the likeliest choice and the first value."""

    def __init__(
        self,
        draw: Callable[[int], int],
        errors: int,
        may_cancel: bool = False,
        length: Length = Length(),  # noqa: B008
    ) -> None:
        super().__init__()
        self.draw, self.errors_left, self.occasions = draw, errors, 0
        self.least_chance = _LEAST_CHANCES[self.below(len(_LEAST_CHANCES))]
        self.spared = self.below(length.occasions)  # or errors would be used up at the start
        self.recurs = self.happens(1 / 2)  # many flaws need the same error twice
        self.last_errors: Sequence[Option] = ()
        self.cancels_in = NONE
        if may_cancel and self.happens(1 / 4):
            self.cancels_in = 1 + self.below(length.turns)

    def below(self, count: int) -> int:
        return self.draw(count) if count > 1 else 0

    def happens(self, chance: float) -> bool:
        return self.draw(_GRADES) >= _GRADES * (1 - chance)

    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option:
        allowed = options
        if options[-1][2]:
            self.occasions += 1
            free = bisect.bisect(options, False, key=IS_ERROR)
            allowed, errors = options[:free], options[free:]
            may_err = self.errors_left > 0 and self.occasions > self.spared
            if not allowed or (may_err and self.happens(self.chance_of(errors))):
                allowed = self.last_errors = errors
                self.errors_left -= 1
        return self.one_of(allowed) if len(allowed) > 1 else allowed[0]

    def chance_of(self, errors: Sequence[Option]) -> float:
        if self.recurs and self.last_errors:
            return _CHANCE_AGAIN if errors == self.last_errors else min(_LEAST_CHANCES)
        return min(max(2 * sum(chance for _, chance, _ in errors), self.least_chance), 0.5)

    def one_of(self, options: Sequence[Option]) -> Option:
        options = sorted(options, key=lambda option: -option[1])
        weights = [max(chance, self.least_chance) for _, chance, _ in options]
        grades = _GRADES * len(options)
        mark = self.draw(grades) / grades * sum(weights)
        for option, weight in zip(options, weights, strict=True):
            if (mark := mark - weight) < 0:
                return option
        return options[-1]

    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int:
        if right is None:
            value = self.choose_number(party, slot.size)
            return value if is_drawn(slot, value) else slot.value_at(slot.cumulative[value] % 1)
        value = self.choose_number(party, slot.size - (right != NONE))
        return value + (value >= right != NONE)

    def choose_number(self, party: str, count: int) -> int:
        """Often one at either end, so that values meet each other and their bounds."""
        if count <= 3 or self.happens(1 / 2):
            return self.below(count)
        return (0, 1, count - 1)[self.draw(3)]

    def cancels(self) -> bool:
        return self.turn == self.cancels_in
