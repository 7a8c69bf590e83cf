"""What a study may say about measuring, and about its population of returning callers."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from dialogsim.domains.settings import Chance, Name, Number, Settings, Weight
from dialogsim.domains.shorthands import between

MOST_CALLERS = 1_000_000
MOST_DAYS = 10_000


class RangeSettings(Settings):
    """Evenly spaced numbers, both ends included."""

    start: Number = Field(alias="from")
    """The first."""
    to: Number
    """The last."""
    step: Weight | None = None
    """The distance between two."""
    points: Annotated[int, between(2, 10**6)] | None = None
    """How many there are, in place of `step`."""


class QualitySettings(Settings):
    """What callers find acceptable (Lin and Lee, sections II-G and VI-B)."""

    turns: Weight = 5
    """`acceptable_turns` counts calls with fewer turns than this."""
    efficiency: Chance = 0.5
    """`acceptable_efficiency` counts calls with a higher efficiency than this."""
    satisfying: Chance = 0.7
    """`satisfied` counts successful calls with a higher efficiency than this."""


class PriceSettings(Settings):
    """What a call costs."""

    turn: Weight = 0.0
    """For each turn."""
    hand_over: Weight = 0.0
    """If it goes to an operator."""
    wrong_transaction: Weight = 0.0
    """If it has a wrong transaction."""


class ErrorScaleSettings(Settings):
    """Factors on the chances of errors, for asking what an improvement would bring."""

    slots: dict[Name, Weight] = Field(default_factory=dict)
    """For the errors that sending a slot can cause."""
    states: dict[Name, Weight] = Field(default_factory=dict)
    """For the recognition errors and the confused turns after a state's prompt."""


class PopulationSettings(Settings):
    """Callers who call again, learn, and leave."""

    callers: Annotated[int, between(1, MOST_CALLERS)] = 1_000
    """How many there are."""
    days: Annotated[int, between(1, MOST_DAYS)] = 30
    """How long they are followed."""
    call_chance: Chance = 1.0
    """The chance that a caller who has not left calls on a day."""
    error_spread: Annotated[Weight, Field(le=5)] = 0.5
    """The standard deviation of the logarithm of a caller's own factor on recognition errors. The
    factors' mean is 1."""
    patience_spread: Annotated[Weight, Field(le=5)] = 0.3
    """The same for a caller's factor on its type's `patience`."""
    learning: Chance = 0.1
    """How much of the way to volunteering every detail each call takes a caller."""
    bad_call: Name = "not success"
    """A condition on a call's record."""
    leaves_after: Annotated[int, between(1, MOST_DAYS)] = 2
    """The bad calls in a row after which a caller stops calling."""
