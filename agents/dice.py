"""Every random decision. Each method says what is being decided, and whether it is an error."""

from __future__ import annotations

import functools
import operator

from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import Word, part
from dialogsim.domains.tables import Slot

# SplitMix64 (Steele, Lea and Flood 2014). Python's integers need the mask to wrap around.
_MASK = 0xFFFFFFFFFFFFFFFF
_STEP = 0x9E3779B97F4A7C15


@part
class Odds:
    """Events of which one happens with the chance `total`. Otherwise none does."""

    chances: list[float]
    total: float

    @staticmethod
    def of(chances: list[float]) -> Odds:
        # Summed as the dice do, so that rounding never leaves a mark past the last event.
        return Odds(chances, functools.reduce(operator.add, chances, 0.0))

    def scaled(self, factor: float) -> Odds:
        """The same proportions, up to certainty."""
        if factor == 1 or not self.total:
            return self
        return Odds.of([chance * min(factor, 1 / self.total) for chance in self.chances])


@part
class Dice:
    """Counter-based: a stream depends on the seed, its own number and the dialogue alone."""

    key: Word
    counter: Word
    error_scale: float = 1.0  # on the chance of every error

    @staticmethod
    def for_stream(seed: int, stream: int) -> Dice:
        dice = Dice(seed, 0)
        dice.begin(0)
        dice.key = dice.counter
        dice.begin(stream)
        return Dice(dice.counter, 0)

    def begin(self, dialogue: int) -> None:
        self.counter = dialogue  # through the field, which makes it unsigned in compiled code
        self.counter = (self.counter * _STEP + self.key) & _MASK
        self.counter = self._bits()

    def happens(self, chance: float) -> bool:
        """A free choice."""
        return chance > 0 and self._fraction() < chance

    def goes_wrong(self, chance: float) -> bool:
        """An error."""
        return chance > 0 and self._fraction() < chance * self.error_scale

    def one_of(self, count: int) -> int:
        """One of so many options, evenly."""
        return int(self._fraction() * count) if count > 1 else 0

    def option(self, weights: list[float]) -> int:
        """One option, in proportion to the weights."""
        if len(weights) == 1:
            return 0
        total = 0.0
        for weight in weights:
            total += weight
        return self._position(weights, 1.0, self._fraction() * total)

    def error(self, odds: Odds) -> int:
        """Which error happens, or NONE."""
        if odds.total == 0:
            return NONE
        fraction, scale = self._fraction(), self.error_scale
        if scale > 1:
            scale = min(scale, 1 / odds.total)
        # Going through a few chances is quicker than a branch that cannot be predicted.
        if len(odds.chances) > 3 and fraction >= odds.total * scale:
            return NONE
        position = self._position(odds.chances, scale, fraction)
        return position if position < len(odds.chances) else NONE

    def value(self, slot: Slot) -> int:
        """A value, as often as callers want it."""
        return slot.value_at(self._fraction())

    def wrong_value(self, slot: Slot, right: int) -> int:
        """Any value but the right one, evenly. NONE if the slot has no other."""
        if right == NONE:
            return self.one_of(slot.size)
        if slot.size == 1:
            return NONE
        value = self.one_of(slot.size - 1)
        return value + 1 if value >= right else value

    def similar_value(self, slot: Slot, right: int, count: int) -> int:
        """One of so many wrong values, which are always the same for this right one."""
        others = slot.size - 1
        count = min(count, others)
        offset = right % 1_000_003 * 7919 + self.one_of(count) * (others // count)
        return (right + 1 + offset % others) % slot.size

    def score(self, quantiles: list[float], usual: float) -> float:
        """A confidence score: the odds of `usual`, times a ratio drawn from even quantiles."""
        place = self._fraction() * (len(quantiles) - 1)
        below = int(place)
        ratio = quantiles[below] + (place - below) * (quantiles[below + 1] - quantiles[below])
        return usual * ratio / (usual * ratio + 1 - usual)

    def _position(self, weights: list[float], scale: float, mark: float) -> int:
        position, running = 0, 0.0
        for weight in weights:
            running += weight
            position += running * scale <= mark
        return position

    def _fraction(self) -> float:
        return (self._bits() >> 11) * 2.0**-53

    def _bits(self) -> Word:
        bits = (self.counter + _STEP) & _MASK
        self.counter = bits
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        return bits ^ (bits >> 31)


@part
class Streams:
    """Each party has its own dice, so that changing one leaves the others' draws as they were."""

    goals: Dice
    user: Dice
    channel: Dice
    manager: Dice

    @staticmethod
    def seeded(seed: int) -> Streams:
        return Streams(*(Dice.for_stream(seed, stream) for stream in range(4)))

    def begin(self, dialogue: int) -> None:
        self.goals.begin(dialogue)
        self.user.begin(dialogue)
        self.channel.begin(dialogue)
        self.manager.begin(dialogue)
