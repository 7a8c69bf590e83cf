"""Every call of a study as one graph: its nodes are states, and its edges are turns."""

from __future__ import annotations

import functools
import math
import operator
import pickle
import random
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dialogsim.agents.prompt import Ending
from dialogsim.checking.enumerating import Enumerating, Waiting, new_waiting
from dialogsim.checking.exchanges import Exchange
from dialogsim.checking.forgetting import Forgetting
from dialogsim.checking.limits import Limits
from dialogsim.checking.states import Saved, States
from dialogsim.checking.steering import (
    UNREPEATABLE,
    Decision,
    NotSearchableError,
    Script,
    script_of,
)
from dialogsim.checking.watching import Trial
from dialogsim.domains.acts import NONE

# A turn that handles more counts as several. That bounds time and memory without a clock, so that
# a verdict is the same on every machine. A cell takes about 2 microseconds and 80 bytes.
_CELLS_IN_A_TURN = 100
_TRIED_TWICE = 200  # nodes, to notice code that keeps state outside its object


class OutOfBudgetError(NotSearchableError):
    """What was searched before it still stands."""


class Way(NamedTuple):
    """How a turn is taken."""

    cancelling: bool
    is_last: bool  # that the turn limit allows


class Sight(NamedTuple):
    """What the rules make of a turn."""

    exchange: Exchange
    faults: tuple[str | None, ...]  # by rule


@dataclass(eq=False, slots=True)
class Node:
    saved: Saved
    waiting: dict[Way, Waiting] = field(default_factory=dict)
    edges: dict[tuple[Way, int], list[Edge]] = field(default_factory=dict)  # by way and errors


class Edge(NamedTuple):
    way: Way
    sight: int  # among the graph's
    target: Node | None  # None when the call is over
    surprise: float  # minus the logarithm of its chance


class Graph:
    """It grows as it is searched, for up to `budget` turns."""

    def __init__(self, trial: Trial, budget: int) -> None:
        self.call, self.rules = call, rules = trial.call, trial.rules
        self.budget = budget
        point, dialogue = call.point, call.dialogue
        history = functools.reduce(operator.or_, (rule.history for rule in rules))
        self.forgetting = Forgetting(call, history)
        self.limits = Limits(call, rules, budget)
        self.steering = Enumerating(call, self.limits.groups, max(rule.errors for rule in rules))
        self.states = States([dialogue, *rules])
        self.root = Node(self.states.save())
        self.nodes: dict[Hashable, Node] = {}
        self.surcharge = 0.0  # in turns, for the large ones
        self.sights: list[Sight] = []
        self.numbers: dict[Sight, int] = {}
        self.global_chance = _global_chance()
        self.turn_limit = point.settings.turn_limit

    def edges(self, node: Node, way: Way, errors: int) -> list[Edge]:
        """The turns with exactly so many errors. Those with fewer must have been asked for."""
        if (way, errors) not in node.edges:
            self.require_budget()  # the node may have been left half done
            outcomes = self.outcomes(node, way, node.waiting.setdefault(way, new_waiting()), errors)
            if self.limits.has_own_code and errors == 0 and len(self.nodes) <= _TRIED_TWICE:
                again = self.outcomes(node, way, new_waiting(), 0)
                if again != outcomes:
                    raise NotSearchableError(UNREPEATABLE)
            node.edges[way, errors] = [
                Edge(way, *outcome, -math.log(chance) if chance else math.inf)
                for outcome, chance in outcomes.items()
            ]
        return node.edges[way, errors]

    def outcomes(
        self, node: Node, way: Way, waiting: Waiting, errors: int
    ) -> dict[tuple[int, Node | None], float]:
        """The chance of each sight and next node."""
        chances: dict[tuple[int, Node | None], float] = {}
        for sight, saved in self.turns(node.saved, way, waiting, errors):
            cells = self.states.work_of(saved or node.saved) + self.steering.depth
            self.surcharge += max(cells / _CELLS_IN_A_TURN - 1, 0)
            self.require_budget()
            if (target := self.nodes.get(saved.key) if saved else None) is None and saved:
                target = self.nodes[saved.key] = Node(saved._replace(key=None))
            chances[sight, target] = chances.get((sight, target), 0.0) + self.steering.likelihood
        return chances

    def require_budget(self) -> None:
        if self.steering.runs + self.surcharge > self.budget:
            raise OutOfBudgetError(f"the search used up its --budget of {self.budget:,} turns")

    def vouch(self) -> None:
        """Raise if what was searched may not have been all that can happen."""
        if self.limits.has_own_code and _global_chance() != self.global_chance:
            raise NotSearchableError(UNREPEATABLE)

    def turns(
        self, saved: Saved, way: Way, waiting: Waiting, errors: int
    ) -> Iterator[tuple[int, Saved | None]]:
        self.steering.forces_cancel = way.cancelling
        return self.steering.each(lambda: self.turn(saved, way), saved.in_use, waiting, errors)

    def turn(self, saved: Saved, way: Way) -> tuple[int, Saved | None]:
        call, dialogue = self.call, self.call.dialogue
        self.states.restore(saved)
        # Calls are alike whatever their length, so the search keeps count of the turns.
        dialogue.turn_limit = dialogue.judge.turns + 1 if way.is_last else NONE
        call.turns.clear()
        exchange = call.step(is_first=saved is self.root.saved)
        sight = Sight(exchange, tuple([rule.sees(exchange) for rule in self.rules]))
        if (number := self.numbers.get(sight)) is None:
            number = self.numbers[sight] = len(self.sights)
            self.sights.append(sight)
        if dialogue.ending != Ending.NOT_YET:
            return number, None
        self.forgetting.forget()
        return number, self.states.save()

    def script_along(self, path: list[Edge]) -> Script:
        """Each node has values of its own, so the path is walked again with one set throughout."""
        saved, turns, runs = self.root.saved, [], self.steering.runs
        for edge in path:
            saved, decisions = self.walk(saved, edge)
            turns.append(decisions)
        self.steering.runs = runs
        return script_of(turns)

    def walk(self, saved: Saved, edge: Edge) -> tuple[Saved, list[Decision]]:
        waiting, found = new_waiting(), []
        for errors in range(self.sights[edge.sight].exchange.errors + 1):
            for sight, after in self.turns(saved, edge.way, waiting, errors):
                if sight == edge.sight and (after and self.nodes.get(after.key)) is edge.target:
                    found.append(
                        (self.steering.likelihood, after or saved, self.steering.decisions)
                    )
        if not found:
            raise NotSearchableError(UNREPEATABLE)
        return max(found, key=operator.itemgetter(0))[1:]


def _global_chance() -> bytes:
    """The state of the generators that any code can draw from."""
    return pickle.dumps((random.getstate(), np.random.get_state()))
