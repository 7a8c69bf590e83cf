"""A row for each candidate of each slot after each turn, linked to its row of the turn before."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.tracking.linear import Indexes, Numbers
from dialogsim.tracking.mentions import Mentions
from dialogsim.tracking.understanding import Understood

Amounts = NDArray[np.floating[Any]]

MOST_CANDIDATES = 24  # of a slot
_FADING = 0.1  # a turn, of the logarithm of a candidate's claim to its place


class Role(IntEnum):
    NONE = 0  # the caller has given no value
    UNHEARD = 1  # the caller has given a value that is not a candidate
    DONT_CARE = 2
    VALUE = 3


@dataclass(frozen=True)
class Candidates:
    """The rows of a group are in one run, which starts with NONE and UNHEARD."""

    group: Indexes
    starts: Indexes  # of each group
    values: list[str | None]
    roles: Indexes
    previous: Indexes  # -1 for a new candidate
    mention: Indexes  # -1 where this turn has none
    said: Numbers  # the chance that it was given in this turn
    position: Indexes  # of the turn in its call

    def spread(self, by_group: Any) -> Amounts:
        """In single precision, because there are over a hundred such numbers for each row."""
        return np.asarray(by_group, np.float32)[self.group]

    def total(self, amounts: Any) -> Amounts:
        """Over each row's group."""
        return self.spread(np.add.reduceat(amounts, self.starts))

    def most(self, amounts: Any) -> Amounts:
        return self.spread(np.maximum.reduceat(amounts, self.starts))

    def of_role(self, role: Role, amounts: Amounts) -> Amounts:
        return self.spread(amounts[self.starts + role])

    def before(self, amounts: Amounts) -> Amounts:
        return np.where(self.previous < 0, 0, amounts[self.previous])

    def running(self, added: Any, kept: Any = 1.0, combine: Any = np.add) -> Amounts:
        """Through each candidate's turns: what is added now, with the share kept from before."""
        kept, amounts = np.broadcast_to(kept, len(self.roles)), np.zeros(len(self.roles) + 1)
        for rows, previous in self._by_position:
            amounts[rows] = combine(added[rows], kept[rows] * amounts[previous])
        return amounts[:-1].astype(np.float32)

    @functools.cached_property
    def _by_position(self) -> list[tuple[Indexes, Indexes]]:
        order = np.argsort(self.position, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.position[order])) + 1)
        return [(rows, self.previous[rows]) for rows in runs]


def line_up(mentions: Mentions, understood: Understood, most: float = math.inf) -> Candidates:
    """It leaves out the groups that come after `most` rows."""
    sizes: list[int] = []
    values: list[Any] = []
    previous: list[int] = []
    now: dict[int, tuple[int, float]] = {}  # the mention and the chance, by row
    unheard, said = understood.unheard.tolist(), understood.said.tolist()
    bounds = np.searchsorted(mentions.group, np.arange(len(mentions.slots) + 1)).tolist()
    calls = mentions.call_of_turn[mentions.turn_of_group].tolist()
    positions = mentions.position[mentions.turn_of_group]
    slots: dict[tuple[int, str], _Slot] = {}
    for group, position in enumerate(positions.tolist()):
        if len(values) >= most:
            break
        numbers = range(bounds[group], bounds[group + 1])
        own = {mentions.values[number]: (number, said[number]) for number in numbers}
        rest = _share_out(unheard[group], understood.guesses.get(group, {}), own)
        if (key := (calls[group], mentions.slots[group])) not in slots:
            slots[key] = _Slot()
        slot = slots[key]
        slot.admit(own, position)
        previous += slot.rows.values()
        slot.rows = dict(zip(slot.rows, itertools.count(len(values))))
        values += slot.rows
        sizes.append(len(slot.rows))
        now[slot.rows[Role.UNHEARD]] = -1, rest
        now |= {slot.rows[value]: each for value, each in own.items() if value in slot.rows}

    codes = {Role.NONE: Role.NONE, Role.UNHEARD: Role.UNHEARD, DONT_CARE: Role.DONT_CARE}
    roles = np.fromiter(map(codes.get, values, itertools.repeat(Role.VALUE)), np.intp)
    mention, chances = np.full(len(roles), -1), np.zeros(len(roles))
    mention[list(now)], chances[list(now)] = np.array(list(now.values())).reshape(-1, 2).T
    group_of_row = np.repeat(np.arange(len(sizes)), sizes)
    return Candidates(
        group=group_of_row,
        starts=np.flatnonzero(roles == Role.NONE),
        values=[value if isinstance(value, str) else None for value in values],
        roles=roles,
        previous=np.array(previous, np.intp),
        mention=mention,
        said=chances,
        position=positions[group_of_row],
    )


def _share_out(unheard: float, guesses: dict[str, float], own: dict[str, Any]) -> float:
    """Give the guesses their part of the chance that a value was missed, and return the rest."""
    rest = unheard
    for value, guess in guesses.items():
        number, chance = own.get(value, (-1, 0.0))
        share = unheard * guess * (1 - chance)
        own[value], rest = (number, chance + share), rest - share
    return max(rest, 0.0)


class _Slot:
    def __init__(self) -> None:
        self.rows: dict[Any, int] = {Role.NONE: -1, Role.UNHEARD: -1}
        self.claims: dict[str, float] = {}

    def admit(self, own: dict[str, tuple[int, float]], position: int) -> None:
        """When there are too many, those that were heard faintly or long ago make way."""
        for value, (_, chance) in own.items():
            self.rows.setdefault(value, -1)
            claim = math.log(chance + 1e-6) + _FADING * position
            self.claims[value] = max(claim, self.claims.get(value, claim))
        if len(self.claims) > MOST_CANDIDATES:
            for value in sorted(self.claims, key=self.claims.__getitem__)[:-MOST_CANDIDATES]:
                del self.claims[value], self.rows[value]
