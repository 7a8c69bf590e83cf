"""Slots and tasks, as the engines see them."""

from __future__ import annotations

from dataclasses import field
from enum import IntEnum

from dialogsim.domains.acts import NONE
from dialogsim.domains.conditions import Condition
from dialogsim.domains.parts import part
from dialogsim.domains.values import Values


@part
class Slot:
    name: str
    values: Values
    index: int
    size: int
    cumulative: list[float]  # of the values' probabilities; empty when they are even
    covered: list[bool] = field(default_factory=list)  # by listed value; empty when all are

    def covers(self, value: int) -> bool:
        """Whether the service can do anything with the value."""
        return len(self.covered) == 0 or (value < len(self.covered) and self.covered[value])

    def value_at(self, fraction: float) -> int:
        """The value at this fraction of the way through the slot's distribution."""
        if len(self.cumulative) == 0:
            return int(fraction * self.size)
        low, high = 0, self.size - 1
        while low < high:
            middle = (low + high) >> 1
            if self.cumulative[middle] > fraction:
                high = middle
            else:
                low = middle + 1
        return low


@part
class Dependency:
    """Some values of one slot settle another (Lin and Lee, section VII-A)."""

    source: int
    target: int
    implied: list[int]  # by the source's listed value

    def value_for(self, source_value: int) -> int:
        return self.implied[source_value] if 0 <= source_value < len(self.implied) else NONE


@part
class Constraint:
    condition: Condition
    slots: list[int]  # those that it names, and those that they depend on


@part
class SlotValue:
    slot: int
    value: int


@part
class Selection:
    """A random set of slots: one of some given sets, or else each slot by its own chance."""

    slots: list[int]
    chances: list[float]
    sets: list[list[int]]
    shares: list[float]


@part
class Search:
    """What makes a task a search."""

    name_slot: int
    wishes: Selection
    details: Selection
    unmatched: list[float]  # for each of the task's slots
    entries: Slot  # as if they were a slot's values, weighted by their popularity


_NO_SLOTS = Selection([], [], [], [])
NO_SEARCH = Search(NONE, _NO_SLOTS, _NO_SLOTS, [], Slot("", Values((), 1), NONE, 1, []))


class TaskKind(IntEnum):
    TRANSACTION = 0
    ENQUIRY = 1
    IDENTIFICATION = 2
    SEARCH = 3


@part
class Task:
    name: str
    index: int
    kind: TaskKind
    slots: list[Slot]
    slot_indexes: list[int]
    defaults: list[SlotValue]  # of the optional slots
    keeps_default: float
    dependencies: list[Dependency]  # each after those that settle its source
    constraints: list[Constraint]
    search: Search = NO_SEARCH

    def is_search(self) -> bool:
        return self.kind == TaskKind.SEARCH


NO_TASK = Task("", NONE, TaskKind.ENQUIRY, [], [], [], 0.0, [], [])
