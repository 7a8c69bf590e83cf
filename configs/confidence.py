"""What a study may say about N-best lists, and about what its manager makes of them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from dialogsim.configs.plugins import Pluggable
from dialogsim.domains.mistakes import advice, shorten, spelling
from dialogsim.domains.schema import expand_count
from dialogsim.domains.settings import Chance, Name, Settings, read_chance, shorthand
from dialogsim.domains.shorthands import between, keyword, short_for

MOST_HYPOTHESES = 20

TrackerKind = Literal["top", "williams", "adaptive"]
Priors = Literal["domain", "even"] | dict[Name, dict[Name, Chance]]


def _read_separation(typed: Any) -> float:
    if (area := read_chance(typed)) < 0.5:
        raise ValueError(f"must be from 0.5, for scores that say nothing, to 1, not {typed}")
    return area


Lengths = Annotated[
    dict[Annotated[int, between(1, MOST_HYPOTHESES)], Chance],
    shorthand(expand_count, dict[str, Chance] | int),
]


class NBestSettings(Settings):
    """Ranked guesses with confidence scores. A number alone gives the length."""

    length: Lengths = Field(default={5: 1.0})
    """The hypotheses on a list: a number, or a probability for each number."""
    length_if_wrong: Lengths | None = None
    """The same, when the top hypothesis is wrong. If absent, `length`."""
    truth_on_list: Chance = 0.5
    """The chance that the truth is further down, when the top hypothesis is wrong."""
    separation: Annotated[float, shorthand(_read_separation, Chance)] = 0.85
    """The chance that a right top hypothesis scores more than a wrong one, for the same
    utterance: the area under the ROC curve."""
    usual_score: Chance | None = None
    """The score of a top hypothesis with no sign either way. If absent, the chance that the
    utterance is heard right, which makes scores calibrated."""


def _read_priors(typed: Any) -> Any:
    if isinstance(typed, dict):
        return typed
    if spelling(typed) not in ("domain", "even"):
        hint = advice(str(typed), ["domain", "even", "{slot: {value: chance}}"])
        raise ValueError(f"{shorten(typed)} is not allowed; {hint}")
    return spelling(typed)


class TrackerSettings(Pluggable):
    """How beliefs about slots follow what is heard. A word alone gives the kind."""

    kind: Annotated[TrackerKind, keyword(TrackerKind)] = "top"
    """`top` believes the latest top hypothesis. `williams` is his equation 1. `adaptive` also
    allows for changed goals and repeated errors."""
    priors: Annotated[Priors, shorthand(_read_priors, Priors)] = "domain"
    """The `domain`'s weights, `even` ones, or chances by slot and value. Values that are left out
    share what is left, and slots that are left out have the domain's."""
    truthful: Chance = 0.98
    """The chance that a caller's value, yes or no agrees with its goal."""
    changes: Chance = 0.05
    """Adaptive: the chance that the goal has changed, each time a value is given."""
    repeats: Chance = 0.5
    """Adaptive: the chance that an error repeats a value that was heard before."""


class ThresholdSettings(Settings):
    """What lies between the two is confirmed."""

    reject: Chance = 0.0
    """An act with less confidence than this is ignored."""
    accept: Chance | None = None
    """A value with this much confidence needs no confirmation. If absent, none has enough."""


class OverlookSettings(Settings):
    """How often a value that is heard leaves the manager's belief as it was."""

    first: Chance = 0.0
    """When the slot has no value."""
    change: Chance = 0.0
    """When it has another."""


class ClarifySettings(Settings):
    """The clarification expert."""

    utterance: Chance = 0.3
    """Below this score, it has the whole utterance said again."""
    slot: Chance = 0.7
    """Below this confidence, it asks for a slot again."""
    tries: Annotated[int, between(1, 100)] = 2
    """How often it asks for one utterance, or one slot, before it goes on with what it has."""


NBest = Annotated[NBestSettings, short_for("length", NBestSettings | int)]
Tracker = Annotated[TrackerSettings, short_for("kind", TrackerSettings | TrackerKind)]
