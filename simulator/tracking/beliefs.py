"""What a tracker gives, and the challenge's file format for it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

import pydantic_core
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from dialogsim.domains.mistakes import InputError, shorten
from dialogsim.domains.settings import FORMAT
from dialogsim.logs.calls import Call
from dialogsim.logs.problems import Problems, at, explained

LEAST_CHANCE = 1e-4  # that is reported
THIN = 0.02  # the chance given to a value for which there is no evidence
_SLACK = 1e-3  # by which rounded chances may pass 1

Chances = dict[str, float]


@dataclass(frozen=True, slots=True)
class Belief:
    """What is believed after a turn. The chance that a slot's values leave is that of none."""

    goal: dict[str, Chances]
    requested: Chances = field(default_factory=dict)
    method: Chances = field(default_factory=dict)
    # Whole goals with their chances, from a tracker for which the slots are not independent.
    joint: list[tuple[dict[str, str], float]] | None = None

    def best(self, slot: str) -> tuple[str | None, float]:
        """The likeliest value, or None, and its chance."""
        chances = self.goal.get(slot, {})
        none = max(1 - sum(chances.values()), 0.0)
        value = max(chances, key=chances.__getitem__, default=None)
        return (None, none) if value is None or chances[value] < none else (value, chances[value])


Beliefs = list[list[Belief]]
"""For each call, for each turn."""


def with_unheard(heard: Chances, unheard: float, known: Iterable[str]) -> Chances:
    """What a belief leaves over counts for none, so the chance of an unheard value goes elsewhere.

    It is spread thinly over the first other known values or, failing those, over all the rest.
    """
    unlisted = (value for value in known if value not in heard)
    if others := list(itertools.islice(unlisted, round(unheard / THIN))):
        heard, unheard = heard | dict.fromkeys(others, unheard / len(others)), 0.0
    kept = max(1 - unheard, LEAST_CHANCE)
    return {value: chance / kept for value, chance in heard.items() if chance > LEAST_CHANCE}


def to_output(calls: Sequence[Call], beliefs: Beliefs, dataset: str, seconds: float) -> str:
    def rounded(chances: Chances) -> Chances:
        """Downward, so that no sum passes 1."""
        return {name: int(each * 1e6) / 1e6 for name, each in chances.items() if each >= 1e-6}

    def turn(belief: Belief) -> dict[str, Any]:
        return {
            "goal-labels": {slot: rounded(each) for slot, each in belief.goal.items() if each},
            "method-label": rounded(belief.method),
            "requested-slots": rounded(belief.requested),
        }

    sessions = [
        {"session-id": call.id, "turns": list(map(turn, own))}
        for call, own in zip(calls, beliefs, strict=True)
    ]
    output = {"format": FORMAT, "dataset": dataset, "wall-time": seconds, "sessions": sessions}
    return pydantic_core.to_json(output, ensure_ascii=True).decode() + "\n"


_Chance = Annotated[float, Field(ge=0, le=1 + _SLACK)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), defer_build=True)


class _Joint(_Part):
    slots: dict[str, str]
    score: _Chance


class _Turn(_Part):
    goal_labels: dict[str, dict[str, _Chance]]
    goal_labels_joint: list[_Joint] | None = None

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        sums = [sum(chances.values()) for chances in self.goal_labels.values()]
        most = max([*sums, sum(each.score for each in self.goal_labels_joint or ())])
        if most > 1 + _SLACK:
            raise ValueError(f"the chances add up to {most:.3f}, which is over 1")
        return self


class _Session(_Part):
    session_id: str
    turns: list[_Turn]


class _Output(_Part):
    sessions: list[_Session]


def from_output(document: Any, name: str, calls: Sequence[Call]) -> Beliefs:
    """The goals that any tracker wrote for these calls. It may have tracked others too."""
    try:
        listed = _Output.model_validate(document).sessions
    except ValidationError as error:
        raise InputError(*(at(name, *each) for each in explained(error))) from None
    sessions: dict[str, _Session] = {}
    problems = Problems()
    for each in listed:
        if sessions.setdefault(each.session_id, each) is not each:
            problems.add(f"{name}: has the call {shorten(each.session_id)} twice; keep one")
    for call in calls:
        if call.id not in sessions:
            problems.add(
                f"{name}: lacks the call {shorten(call.id)}; give the logs that it tracked"
            )
        elif (count := len(sessions[call.id].turns)) != len(call.turns):
            problems.add(f"{name}: has {count} turns of {shorten(call.id)}, not {len(call.turns)}")
    problems.raise_any()
    return [list(map(_belief, sessions[call.id].turns)) for call in calls]


def _belief(turn: _Turn) -> Belief:
    listed = turn.goal_labels_joint
    joint = None if listed is None else [(each.slots, each.score) for each in listed]
    return Belief(turn.goal_labels, joint=joint)
