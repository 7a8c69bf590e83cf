"""Probabilities at choice points, by state, with back-off."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from enum import IntEnum

from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.prompt import State
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import ChoicePoint, Option, Syntax
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Slot


@part
class OddsByState:
    usual: Odds
    states: list[int]
    special: list[Odds]

    @staticmethod
    def of(usual: Odds, special: Mapping[State, Odds]) -> OddsByState:
        return OddsByState(usual, [state.index for state in special], list(special.values()))

    def at(self, state: State) -> Odds:
        for position in range(len(self.states)):
            if self.states[position] == state.index:
                return self.special[position]
        return self.usual

    def within(self, situation: int, state: State) -> Odds:
        """A caller's situation in a search comes before the manager's state."""
        for position in range(len(self.states) if situation > 0 else 0):
            if self.states[position] == -situation:
                return self.special[position]
        return self.at(state)


@part
class NoGoalChoices:
    """Choices made by chance alone: the bigram user's, and those after a substitution."""

    by_point: list[OddsByState]
    slots: list[Slot]
    dice: Dice

    def extend(self, acts: Acts, point: ChoicePoint, state: State) -> Option:
        """Take an option at the point, and add what it says."""
        odds = self.by_point[point.index].at(state)
        if point.optional and not self.dice.happens(odds.total):
            return point.null
        option = point.options[self.dice.option(odds.chances)]
        value = self.dice.value(self.slots[option.subject]) if option.kind == Kind.INFORM else NONE
        acts.add(option.kind, option.subject, value)
        return option


class Places:
    """The states of a manager, as files name them: by their own names or by their syntax's."""

    def __init__(self, states: list[State], syntaxes: Iterable[str]) -> None:
        self.states = states
        self.named: dict[str, list[State]] = {name: [] for name in syntaxes}
        for state in states:
            self.named[state.syntax.name].append(state)
        for state in states:
            if state not in self.named.setdefault(state.name, []):
                self.named[state.name].append(state)

    def with_situations(self, situations: Iterable[IntEnum]) -> Places:
        """For callers. A situation is like a state with no syntax, and is numbered below zero."""
        places, unnamed = copy.copy(self), Syntax("", [], frozenset())
        places.named = dict(self.named)
        for each in situations:
            name = each.name.lower()
            places.named[name] = [*self.named.get(name, []), State(name, -each, unnamed)]
        return places

    def check(self, names: Iterable[str], mistakes: Mistakes) -> None:
        for name in names:
            mistakes.at(name).look_up(name, self.named, "state or syntax")

    def among(self, names: Iterable[str]) -> list[State]:
        return list({state: None for name in names for state in self.named.get(name, [])})


def back_off(state: State | None) -> list[str]:
    """The names under which a state's settings are sought, from the general to the particular."""
    return list(filter(None, dict.fromkeys([state.syntax.name, state.name]))) if state else []


def domain_chances(point: ChoicePoint, state: State | None) -> list[float]:
    special = [point.chances_in[name] for name in back_off(state) if name in point.chances_in]
    return special[-1] if special else point.chances


def as_odds(point: ChoicePoint, chances: list[float]) -> Odds:
    """The chance of saying something, and the weights of what is said."""
    spoken = chances[: len(point.options)]
    return Odds(spoken if any(spoken) else [1.0] * len(spoken), sum(spoken))


def domain_odds(point: ChoicePoint, places: Places) -> OddsByState:
    special = {
        state: as_odds(point, domain_chances(point, state))
        for state in places.among(point.chances_in)
    }
    return OddsByState.of(as_odds(point, point.chances), special)
