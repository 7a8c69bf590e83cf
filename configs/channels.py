"""What a study may say about its recogniser."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from dialogsim.configs.confidence import NBest
from dialogsim.configs.plugins import Pluggable
from dialogsim.domains.schema import MOST_SLOTS
from dialogsim.domains.settings import Chance, Limit, Name, Number, Settings
from dialogsim.domains.shorthands import between

MOST_COUNTS = 20

Substitutions = dict[Name, dict[Name, Chance]]


class RateSettings(Settings):
    """What can happen to each slot that is sent. A rate that is left out is inherited."""

    lost: Chance = 0.0
    """The chance that a slot does not arrive."""
    misunderstood: Chance = 0.0
    """The chance that a wrong value arrives, on any of the task's slots."""
    covariance: Number = 0.0
    """The covariance of those two events."""
    wrong_value: Chance = 0.0
    """The chance that, if a slot arrives, its own value is wrong."""
    confusable: Limit = None
    """How many wrong values each value can be heard as: always the same ones. If absent, any."""


class SlotRateSettings(RateSettings):
    """Rates for one slot. A rate that is left out is inherited."""

    confusions: dict[Name, dict[Name, Chance]] = Field(default_factory=dict)
    """For a listed value, the chance of hearing each other value in its place."""


class ChannelSettings(Pluggable, RateSettings):
    """The errors between what a caller means and what the manager hears."""

    no_as_yes: Chance = 0.0
    """The chance that a no is heard as a yes."""
    yes_as_no: Chance = 0.0
    """The chance that a yes is heard as a no."""
    by_count: dict[Annotated[int, between(1, MOST_SLOTS)], RateSettings] = Field(
        default_factory=dict, max_length=MOST_COUNTS
    )
    """Rates for utterances with at least so many slots."""
    slots: dict[Name, SlotRateSettings] = Field(default_factory=dict)
    """Rates for particular slots. They win over `by_count`."""
    substituted: Chance = 0.0
    """The chance that an intention is heard as another of its group, evenly."""
    deleted: Chance = 0.0
    """The chance that an intention is not heard."""
    inserted: Chance = 0.0
    """The chance that an utterance gains an intention that its syntax has, evenly."""
    substitutions: Substitutions = Field(default_factory=dict)
    """For an intention, the chance of each substitute, or of `nothing`. It replaces `substituted`
    and `deleted` for that intention. The row for `nothing` gives insertions. The path of a CSV file
    gives a confusion matrix."""
    within: dict[Name, Substitutions] = Field(default_factory=dict, alias="in")
    """`substitutions` in particular states or syntaxes."""
    keypad: Chance = 0.0
    """The chance that an intention is mistyped. On the keypad, no other error happens."""
    retry_error: Chance = 0.0
    """The further chance that a lost or wrong value fails so again when it is repeated."""
    same_wrong_value: Chance = 0.0
    """The chance that a value which is wrong twice running is the same wrong value."""
    nbest: NBest | None = None
    """N-best lists with confidence scores. If absent, there is one hypothesis, with the score 1."""
