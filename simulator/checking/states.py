"""Saving a call between two turns, going back to it, and telling whether two calls are alike.

Every field of every part counts, unless it is listed here. So a new part is safe from the start.
"""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import fields
from typing import Any, NamedTuple

from dialogsim.agents.channels.channel import Channel
from dialogsim.agents.channels.parser import Parser
from dialogsim.agents.channels.rivals import Rivals
from dialogsim.agents.channels.scoring import Scoring
from dialogsim.agents.channels.slot_noise import SlotNoise
from dialogsim.agents.channels.substitution import Substitution
from dialogsim.agents.choices import NoGoalChoices, OddsByState
from dialogsim.agents.demand import Request
from dialogsim.agents.dice import Dice, Streams
from dialogsim.agents.goals import Goals
from dialogsim.agents.managers.desk import Desk
from dialogsim.agents.managers.flow import Action, Flow, Node
from dialogsim.agents.managers.form import Default, Form
from dialogsim.agents.managers.frame import Plan
from dialogsim.agents.managers.listener import Listener
from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.meter import Meter
from dialogsim.agents.portion import Portion
from dialogsim.agents.prompt import State
from dialogsim.agents.stopwatch import Stopwatch
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.agents.trail import Trail
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.agents.users.speaker import Speaker
from dialogsim.checking.parts import field_names, parts_of
from dialogsim.checking.pickles import Pickled
from dialogsim.checking.values import Group, Value
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Acts
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.networks import Agenda
from dialogsim.domains.tables import Slot, Task
from dialogsim.plugins.seat import Seat

# After a prompt, nothing reads what these hold: they never change, or are written first.
_STATELESS = (
    *(Action, Agenda, Default, Dice, Evidence, Hypotheses, Meter, NoGoalChoices, Node),
    *(OddsByState, Parser, Plan, Portion, Request, Rivals, Scoring, Slot, SlotNoise, Speaker),
    *(State, Stopwatch, Streams, Substitution, Task, Trail, Catalogue),
)
_STATELESS_FIELDS = {
    Channel: {"scratch"},
    Desk: {"wishes"},
    Dialogue: {"heard", "turn_limit"},
    Flow: {"commits"},
    Form: {"outcome", "answer"},
    GoalDirectedUser: {"answering"},
    Goals: {"wishes"},
    Listener: {"understood"},
    Manager: {"obeys", "remark", "gap_slot", "gap_value", "repeats", "advanced"},
    Seat: {"acts"},
}


class Saved(NamedTuple):
    key: Hashable  # the same for calls that differ only by renaming values within their groups
    changed: dict[int, Any]  # the cells that differ from those of a new dialogue
    in_use: dict[Group, list[int]]


class States:
    """A cell is one field of a part, one item of a list of numbers, or one utterance."""

    def __init__(self, roots: Iterable[object]) -> None:
        attributes: list[tuple[object, str]] = []
        items: list[tuple[list[Any], int]] = []
        self.utterances: list[Acts] = []
        self.pickled: list[Pickled] = []
        for part in parts_of(roots, _holds_state):
            if isinstance(part, Acts):
                self.utterances.append(part)
                continue
            for name in filter(functools.partial(_holds_state, part), field_names(part)):
                held = getattr(part, name)
                if _is_foreign(part, name):
                    self.pickled.append(Pickled(part, name))
                    continue
                attributes.append((part, name))
                if isinstance(held, list) and held and isinstance(held[0], int | float):
                    items += [(held, position) for position in range(len(held))]
        self.owners, self.names = zip(*attributes, strict=True)
        self.lists, self.positions = zip(*items, strict=True)
        self.writers: list[Callable[[Any], None]] = [
            *(functools.partial(setattr, *attribute) for attribute in attributes),
            *(functools.partial(operator.setitem, *item) for item in items),
            *(functools.partial(_write_acts, acts) for acts in self.utterances),
            *(each.write for each in self.pickled),
        ]
        self.usual = self.read()
        self.known: dict[int, Any] | None = None  # the changed cells, until the call goes on

    def read(self) -> list[Any]:
        return [
            *map(getattr, self.owners, self.names),
            *map(operator.getitem, self.lists, self.positions),
            *map(_read_acts, self.utterances),
            *map(Pickled.read, self.pickled),
        ]

    def changed(self) -> dict[int, Any]:
        cells, usual = self.read(), self.usual
        return {
            at: cells[at]
            for at in itertools.compress(itertools.count(), map(operator.is_not, cells, usual))
            if cells[at] != usual[at] or type(cells[at]) is Value
        }

    def save(self) -> Saved:
        self.known = changed = self.changed()
        in_use: dict[Group, list[int]] = {}
        contents = [
            _renamed(cell, in_use) if type(cell) in _COMPOUND else cell for cell in changed.values()
        ]
        return Saved((*changed, *contents), changed, in_use)

    def restore(self, saved: Saved) -> None:
        now = self.changed() if self.known is None else self.known
        writers, wanted = self.writers, saved.changed
        for at in now.keys() - wanted.keys():
            writers[at](self.usual[at])
        for at, cell in wanted.items():
            writers[at](cell)
        self.known = None


_COMPOUND = frozenset({Value, tuple, list})


def _renamed(cell: Any, in_use: dict[Group, list[int]]) -> Hashable:
    """A value becomes its group, and its place among that group's values as they are first met."""
    if type(cell) is not Value:
        return tuple([_renamed(item, in_use) if type(item) in _COMPOUND else item for item in cell])
    used = in_use.setdefault(cell.group, [])
    if cell not in used:
        used.append(cell)
    return cell.group, used.index(cell)


def _holds_state(part: object, name: str) -> bool:
    return not isinstance(part, (Acts, *_STATELESS)) and not any(
        isinstance(part, kind) and name in names for kind, names in _STATELESS_FIELDS.items()
    )


def _is_foreign(part: Any, name: str) -> bool:
    """Whether the field can hold an object of your own, or one that your code can change."""
    held = getattr(part, name)
    is_container = isinstance(held, list | dict | set) and type(held) is not list
    return is_container or any(each.name == name and each.type == "Any" for each in fields(part))


def _read_acts(acts: Acts) -> tuple[Any, ...]:
    return tuple([(act.kind, act.subject, act.value) for act in acts.all()]) if acts.size else ()


def _write_acts(acts: Acts, written: tuple[Any, ...]) -> None:
    acts.clear()
    for act in written:
        acts.add(*act)
