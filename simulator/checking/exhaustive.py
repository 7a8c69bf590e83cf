"""The search of every call: those with the fewest errors first, and among them the likeliest."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from dialogsim.checking.graph import Edge, Graph, Node, OutOfBudgetError, Way
from dialogsim.checking.rule import Broken, Rule
from dialogsim.checking.steering import NotSearchableError, Script

_STEPS_FOR_EACH_TURN = 30  # of the budget: following an edge costs far less than making it


@dataclass(frozen=True)
class Proof:
    """No call within the bounds breaks the property with `errors` errors or fewer."""

    errors: int = -1
    bounds: tuple[str, ...] = ()
    script: Script | None = None  # of a call that breaks it
    obstacle: str | None = None  # to going further
    has_own_code: bool = False
    meets_errors: bool = True


class _Path(NamedTuple):
    """A call so far. In order, these fields say which to go on with first."""

    errors: int  # with those of the turn that it is to take next
    surprise: float
    turns: int
    number: int
    next_errors: int
    node: Node | None  # None once the property is broken
    memory: Hashable
    edges: _Edges


_Edges = tuple["_Edges", Edge] | None


def search_all(graph: Graph) -> dict[str, Proof]:
    """All rules go to one error before any goes to two, so that none uses up the others' budget."""
    searches = [_Search(graph, rule) for rule in graph.rules]
    try:
        for errors in range(max(rule.errors for rule in graph.rules) + 1):
            for search in searches:
                search.go_to(errors)
        graph.vouch()
    except NotSearchableError as error:  # only the breaks stand, since they are played again
        return {each.rule.name: Proof(script=each.script, obstacle=str(error)) for each in searches}
    return {search.rule.name: search.proof() for search in searches}


class _Search:
    """Dijkstra's algorithm, over the graph's nodes together with the rule's memory."""

    def __init__(self, graph: Graph, rule: Rule) -> None:
        self.graph, self.rule, self.position = graph, rule, graph.rules.index(rule)
        self.paths: list[_Path] = []
        self.numbers = itertools.count()
        self.fewest_turns: dict[Hashable, int] = {}
        self.memories: dict[tuple[Hashable, int], list[Hashable] | None] = {}
        self.steps = 0
        self.errors = -1  # no call with so many breaks it
        self.script: Script | None = None
        self.obstacle: str | None = None
        self.add(0, 0.0, -1, graph.root, rule.first_memory, None)

    def proof(self) -> Proof:
        limits, meets_errors = self.graph.limits, self.graph.steering.met_an_error
        found = self.errors, tuple(limits.bounds), self.script, self.obstacle
        return Proof(*found, limits.has_own_code, meets_errors)

    def go_to(self, errors: int) -> None:
        if errors > self.rule.errors or self.script is not None or self.obstacle:
            return
        try:
            if broken := self.likeliest_break(errors):
                self.script = self.graph.script_along(_listed(broken.edges))
            else:
                self.errors = errors
        except OutOfBudgetError as error:
            self.obstacle = str(error)

    def likeliest_break(self, errors: int) -> _Path | None:
        while self.paths and self.paths[0].errors == errors:
            path = heapq.heappop(self.paths)
            if path.node is None:
                return path
            if path.next_errors or self.is_new(path):
                self.extend(path, path.node)
            if self.steps > _STEPS_FOR_EACH_TURN * self.graph.budget:
                raise OutOfBudgetError("the calls are too many for the search's --budget")
        return None

    def is_new(self, path: _Path) -> bool:
        """A later path has more errors or is less likely, but with fewer turns it goes further."""
        place = self.place_of(path.node, path.memory, path.turns)
        if self.fewest_turns.get(place, math.inf) <= path.turns:
            return False
        self.fewest_turns[place] = path.turns
        return True

    def place_of(self, node: Node | None, memory: Hashable, turns: int) -> Hashable:
        return node, memory, turns if self.rule.minds_the_limit else None

    def extend(self, path: _Path, node: Node) -> None:
        graph, turns = self.graph, path.turns + 1
        is_last = turns == graph.turn_limit
        following = graph.edges(node, Way(False, is_last), path.next_errors)
        if self.rule.tries_cancelling and turns and not path.next_errors:
            following = following + graph.edges(node, Way(True, is_last), 0)
        self.steps += len(following)
        for edge in following:
            surprise, edges = path.surprise + edge.surprise, (path.edges, edge)
            memories = self.next_memories(path.memory, edge.sight)
            if memories is None:
                self.add(path.errors, surprise, turns, None, None, edges)
            elif edge.target:
                for memory in memories:
                    place = self.place_of(edge.target, memory, turns)
                    if self.fewest_turns.get(place, math.inf) > turns:
                        self.add(path.errors, surprise, turns, edge.target, memory, edges)
        if path.errors < self.rule.errors:  # turns with one more error wait until they are needed
            later = path._replace(errors=path.errors + 1, next_errors=path.next_errors + 1)
            heapq.heappush(self.paths, later)

    def next_memories(self, memory: Hashable, sight: int) -> list[Hashable] | None:
        """None if the turn breaks the property."""
        if (memory, sight) not in self.memories:
            exchange, faults = self.graph.sights[sight]
            try:
                following = self.rule.next_memories(memory, exchange, faults[self.position])
            except Broken:
                self.memories[memory, sight] = None
            else:
                self.memories[memory, sight] = following
        return self.memories[memory, sight]

    def add(
        self,
        errors: int,
        surprise: float,
        turns: int,
        node: Node | None,
        memory: Hashable,
        edges: _Edges,
    ) -> None:
        path = _Path(errors, surprise, turns, next(self.numbers), 0, node, memory, edges)
        heapq.heappush(self.paths, path)


def _listed(edges: _Edges) -> list[Edge]:
    listed = []
    while edges:
        edges, last = edges
        listed.append(last)
    return listed[::-1]
