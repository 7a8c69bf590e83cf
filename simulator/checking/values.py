"""Which values of a slot a search has to tell apart.

Built-in parts only copy values and compare them, except where a table or a condition singles some
out. Values that nothing tells apart form a group, and renaming them within it changes nothing. So
a search tries those that are in use, and one that is not.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dialogsim.checking.distinctions import Distinctions
from dialogsim.checking.steering import Option, is_drawn
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import Slot, Task

MOST_SORTED = 100_000  # values of a slot that are sorted into groups one by one
MOST_GOALS = 64  # of one task, when its values have to be tried one by one
_SPARES = 1_000  # members of a group: more than any call has in use


class Value(int):
    """A value that knows its group, so that it is found in whatever field it was copied to."""

    group: Group


@dataclass(eq=False)
class Group:
    members: list[int] = field(default_factory=list)  # the first few
    size: int = 0
    wanted: dict[int, float] = field(default_factory=dict)  # its share of goals, by slot


InUse = Mapping[Group, Sequence[int]]


class Groups:
    """`limited` has the values tried of each slot that has more, which are not interchangeable."""

    def __init__(self, slots: list[Slot], tasks: list[Task], distinctions: Distinctions) -> None:
        self.by_slot: dict[int, list[Group]] = {}
        self.limited: dict[str, list[str]] = {}
        pools = [
            [slots[index] for index in sorted(pool)]
            for first, pool in distinctions.pools.items()
            if first == min(pool)
        ]
        irregular = [slot for pool in pools if not _can_sort(pool, distinctions) for slot in pool]
        for pool in pools:
            if pool[0] not in irregular:
                groups = _sort(pool, distinctions)
                for slot in pool:
                    self.by_slot[slot.index] = [g for g in groups if g.members[0] < slot.size]
        most = _most_values(irregular, tasks)
        for slot in irregular:
            tried = sorted(_some_values(slot, most, distinctions))
            self.by_slot[slot.index] = [
                Group([value], 1, {slot.index: _share(slot, value)}) for value in tried
            ]
            if len(tried) < slot.size and any(slot in task.slots for task in tasks):
                self.limited[slot.name] = [slot.values.text(value) for value in tried]

    def options(self, slot: Slot, right: int | None, in_use: InUse) -> list[Option]:
        """The values that callers want or, given the `right` one, the others."""
        if slot.index == NONE:  # the entries of a database
            shares = ((entry, _share(slot, entry), False) for entry in range(slot.size))
            return [option for option in shares if option[1] > 0]
        options: list[Option] = []
        for group in self.by_slot[slot.index]:
            each = group.wanted[slot.index] / group.size
            if right is not None:
                each = 1 / (slot.size - (right >= 0))
            used = in_use.get(group, ())
            if each > 0 and len(used) < group.size:
                spare = next(value for value in group.members if value not in used)
                options.append((spare, each * (group.size - len(used)), False))
            options += [(value, each, False) for value in used if each > 0]
        return [option for option in options if option[0] != right]


def _can_sort(pool: list[Slot], distinctions: Distinctions) -> bool:
    if any(slot.index in distinctions.irregular for slot in pool):
        return False
    tested = len({slot.size for slot in pool}) > 1 or any(
        distinctions.tests[slot.index] or len(slot.values.listed) > MOST_SORTED for slot in pool
    )
    return not tested or max(slot.size for slot in pool) <= MOST_SORTED


def _sort(pool: list[Slot], distinctions: Distinctions) -> list[Group]:
    size = max(slot.size for slot in pool)
    named = {value for slot in pool for value in distinctions.named[slot.index]}
    tests = [test for slot in pool for test in (_basics(slot), *distinctions.tests[slot.index])]
    # Past the listed values, only a test or another slot's size can set one apart.
    last = max(len(slot.values.listed) for slot in pool) + len(named) + _SPARES
    if len(tests) > len(pool) or any(slot.size < size for slot in pool):
        last = size
    sorted_out = sorted(named.union(range(min(last, size))))
    groups: dict[Hashable, Group] = {}
    for value in sorted_out:
        signature = value if value in named else tuple(test(value) for test in tests)
        _add(groups.setdefault(signature, Group()), value, 1, pool)
    if rest := size - len(sorted_out):
        plain = next(value for value in range(size - 1, -1, -1) if value not in named)
        _add(groups[tuple(test(plain) for test in tests)], plain, rest, pool)
    for group in groups.values():
        if group.size > 1:
            group.members = [_tagged(value, group) for value in group.members]
    return list(groups.values())


def _basics(slot: Slot) -> Callable[[int], Hashable]:
    return lambda value: value < slot.size and (is_drawn(slot, value), slot.covers(value))


def _add(group: Group, value: int, count: int, pool: list[Slot]) -> None:
    if len(group.members) < _SPARES:
        group.members.append(value)
    group.size += count
    for slot in pool:
        group.wanted[slot.index] = group.wanted.get(slot.index, 0) + count * _share(slot, value)


def _tagged(number: int, group: Group) -> Value:
    value = Value(number)
    value.group = group
    return value


def _share(slot: Slot, value: int) -> float:
    if value >= slot.size or not slot.cumulative:
        return (value < slot.size) / slot.size
    return slot.cumulative[value] - (slot.cumulative[value - 1] if value else 0)


def _most_values(irregular: list[Slot], tasks: list[Task]) -> dict[Slot, int]:
    """How many values each slot may have, so that no task has too many goals."""
    most = dict.fromkeys(irregular, MOST_GOALS)
    for task in tasks:
        own = [slot for slot in task.slots if slot in most]
        fitting = (
            count
            for count in range(MOST_GOALS, 2, -1)
            if math.prod(_tried(slot, count) for slot in own) <= MOST_GOALS
        )
        count = next(fitting, 2)
        most |= {slot: min(most[slot], _tried(slot, count)) for slot in own}
    return most


def _tried(slot: Slot, count: int) -> int:
    """A slot that cannot be tried whole gains little from more than three values."""
    return slot.size if slot.size <= min(count, 12) else min(count, 3)


def _some_values(slot: Slot, most: Mapping[Slot, int], distinctions: Distinctions) -> set[int]:
    tried = set(distinctions.needed[slot.index])
    candidates: Iterable[int] = itertools.chain(
        sorted(distinctions.named[slot.index]), (0, slot.size - 1), range(slot.size)
    )
    fresh: Iterator[int] = (value for value in candidates if value not in tried)
    while len(tried) < min(most[slot], slot.size):
        tried.add(next(fresh))
    return tried
