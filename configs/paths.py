"""What a study may say about Boda's (2000) path score, and about time."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from dialogsim.domains.settings import Name, Settings, Weight
from dialogsim.domains.shorthands import between, word_or

MOST_SECONDS = 600
MOST_REFERENCE_TURNS = 10_000

Reference = Literal["neutral", "unverified", "grouped"]
Seconds = Annotated[Weight, Field(le=MOST_SECONDS)]


def _read_turns(turns: int) -> int:
    if not 1 <= turns <= MOST_REFERENCE_TURNS:
        raise ValueError(f"must be from 1 to {MOST_REFERENCE_TURNS:,} turns, not {turns}")
    return turns


class PathSettings(Settings):
    """How the length of a call is scored."""

    reference: Annotated[str | int, word_or(Reference, _read_turns, "a number of turns")] = (
        "neutral"
    )
    """The path that scores 0. `neutral` gives and verifies each slot in turns of their own,
    `unverified` only gives each, and `grouped` gives all and then verifies all. Or a number of
    turns."""
    trials: Annotated[int, between(1, 100)] = 3
    """A call scores -1 if it is longer than so many neutral paths."""
    limit: Annotated[int, between(1, MOST_REFERENCE_TURNS)] | None = None
    """The turns past which a call scores -1, in place of `trials`."""


class TimingSettings(Settings):
    """How long things take, in seconds."""

    prompt: Seconds = 2.5
    """Each act of a prompt. A `result` or a `topic` is part of another's sentence, and takes
    none."""
    prompts: dict[Name, Seconds] = Field(default_factory=dict)
    """Particular acts, such as `explain` or `ask(pin)`."""
    states: dict[Name, Seconds] = Field(default_factory=dict)
    """The whole question of particular states."""
    answer: Seconds = 1.0
    """Each act of an answer."""
    silence: Seconds = 4.0
    """The wait for a caller who says nothing."""
    pause: Seconds = 0.5
    """From the end of an answer to the next prompt."""
    barge_in_errors: Weight = 1.0
    """A factor on the chance of every recognition error in an answer that interrupts."""
