"""The paths that many calls took. Simulated and logged calls come to the same form."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import pandas

from dialogsim.results.display import Displayed
from dialogsim.results.estimates import Estimate

OUTSIDE = -9  # where calls come from, among states
START = 0  # the place before any task


class Outcome(IntEnum):
    """The places at which paths end."""

    NOT_LOGGED = -1
    SUCCESS = -2
    GOAL_NOT_MET = -3
    BROKEN_OFF = -4
    HANG_UP = -5

    @property
    def words(self) -> str:
        # Not "hang-up": the metric `hang_ups` also counts callers who leave with every goal met.
        failures = "caller gave up", "handed over or cut off", "wrong or unmet goal"
        return (*failures, "success", "end, outcome not logged")[self]


class Outline(NamedTuple):
    """A task, as the chart needs it."""

    name: str
    slots: list[str]
    on_a_menu: bool


class Errand(NamedTuple):
    """What a call came for, and the turns that its ideal and its reference path take."""

    tasks: list[int]
    ideal: int
    reference: int


@dataclass(frozen=True, repr=False, eq=False)
class Paths(Displayed):
    """The paths that some calls took, and Boda's score for them."""

    name: str
    calls: int
    score: Estimate
    turns: float
    """In a call, on average."""
    outcomes: dict[Outcome, int]
    tasks: list[Outline]
    states: list[str]
    steps: pandas.DataFrame
    """The `calls` for each `turn`, `source` and `target` place, `marks` and `barge_in`."""
    moves: dict[tuple[int, int], int]
    """The calls from a state to a state or an outcome. They come in from OUTSIDE."""
    limits: dict[int, int]
    """The calls with each trial limit."""
    commonest: Errand
    reference: str | int

    @property
    def barge_in_rate(self) -> float:
        """The share of the steps drawn in which the caller interrupted."""
        steps = self.steps[self.steps.target != Outcome.HANG_UP]
        return float(steps.calls[steps.barge_in > 0].sum() / max(steps.calls.sum(), 1))

    def drop_outs(self) -> Counter[str]:
        """The calls that were hung up or broken off, by the last state that they were in."""
        found: Counter[str] = Counter()
        for (state, target), calls in self.moves.items():
            if target < Outcome.GOAL_NOT_MET and state != OUTSIDE:
                found[self.states[state]] += calls
        return found
