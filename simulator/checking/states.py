"""Saving a call between two turns, going back to it, and telling whether two calls are alike.

Every field of every part counts, unless it is listed here. So a new part is safe from the start.
"""

from __future__ import annotations

import functools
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
_CELLS_AT_ONCE = 1_000  # more take much memory to compile
_GLANCES_IN_A_CELL, _BYTES_IN_A_CELL = 30, 20  # that take as long as a changed cell


class Saved(NamedTuple):
    key: Hashable  # the same for calls that differ only by renaming values within their groups
    changed: dict[int, Any]  # the cells that differ from those of a new dialogue
    in_use: dict[Group, list[int]]


class States:
    """A cell is one field of a part, one item of a list of numbers, or one utterance."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.readers: list[tuple[object, str]] = []  # an object, and what to put after its name
        self.writers: list[Callable[[Any], None]] = []
        self.pickled: list[Pickled] = []
        for part in parts_of(roots, _holds_state):
            self.add_cells(part)
        self.usual: list[Any] = [object()] * len(self.readers)
        self.scanners = list(map(self.scanner, range(0, len(self.readers), _CELLS_AT_ONCE)))
        self.usual[:] = self.scan().values()
        self.known: dict[int, Any] | None = None  # the changed cells, until the call goes on

    def add_cells(self, part: Any) -> None:
        if isinstance(part, Acts):
            self.add(functools.partial(_read_acts, part), "()", _write_acts, part)
        for name in filter(functools.partial(_holds_state, part), field_names(part)):
            if _is_foreign(part, name):
                self.pickled.append(pickled := Pickled(part, name))
                self.add(pickled, ".read()", pickled.write)
                continue
            self.add(part, f".{name}", setattr, part, name)
            held = getattr(part, name)
            if isinstance(held, list) and held and isinstance(held[0], int | float):
                for position in range(len(held)):
                    self.add(held, f"[{position}]", operator.setitem, held, position)

    def add(self, owner: object, reading: str, write: Callable[..., None], *place: Any) -> None:
        self.readers.append((owner, reading))
        self.writers.append(functools.partial(write, *place))

    def scanner(self, first: int) -> Callable[[dict[int, Any], list[Any]], None]:
        """It is written out, a line for each cell, since that is four times as fast as a loop."""
        lines, names = ["def scan(changed, usual):"], dict[str, Any](Value=Value)
        for at, (owner, reading) in enumerate(self.readers[first : first + _CELLS_AT_ONCE], first):
            names[f"owner{at}"] = owner
            lines.append(
                f"if (cell := owner{at}{reading}) is not usual[{at}]"
                f" and (cell != usual[{at}] or type(cell) is Value): changed[{at}] = cell"
            )
        exec("\n ".join(lines), names)
        return names["scan"]  # type: ignore[no-any-return]

    def scan(self) -> dict[int, Any]:
        changed: dict[int, Any] = {}
        for scanner in self.scanners:
            scanner(changed, self.usual)
        return changed

    def save(self) -> Saved:
        self.known = changed = self.scan()
        in_use: dict[Group, list[int]] = {}
        return Saved((*changed, *_renamed(changed.values(), in_use)), changed, in_use)

    def work_of(self, saved: Saved) -> int:
        """What it takes to save and restore, counted in changed cells."""
        copied = sum([each.latest_size for each in self.pickled]) // _BYTES_IN_A_CELL
        return len(saved.changed) + len(self.readers) // _GLANCES_IN_A_CELL + copied

    def restore(self, saved: Saved) -> None:
        now = self.scan() if self.known is None else self.known
        writers, wanted = self.writers, saved.changed
        for at in now.keys() - wanted.keys():
            writers[at](self.usual[at])
        for at, cell in wanted.items():
            if at not in now or now[at] is not cell:
                writers[at](cell)
        self.known = None


def _renamed(cells: Iterable[Any], in_use: dict[Group, list[int]]) -> tuple[Hashable, ...]:
    """The values of each group become its first, second and so on, in the order they are met."""
    renamed = list(cells)
    for at, cell in enumerate(renamed):
        if (kind := type(cell)) is Value:
            used = in_use.setdefault(cell.group, [])
            if cell not in used:
                used.append(cell)
            renamed[at] = cell.group.members[used.index(cell)]
        elif kind is tuple or kind is list:
            renamed[at] = _renamed(cell, in_use)
    return tuple(renamed)


def _holds_state(part: object, name: str) -> bool:
    return not isinstance(part, (Acts, *_STATELESS)) and not any(
        isinstance(part, kind) and name in names for kind, names in _STATELESS_FIELDS.items()
    )


def _is_foreign(part: Any, name: str) -> bool:
    """Whether the field can hold an object of your own, or one that your code can change."""
    held = getattr(part, name)
    is_container = isinstance(held, list | dict | set) and type(held) is not list
    return is_container or any(each.name == name and each.type == "Any" for each in fields(part))


def _read_acts(acts: Acts) -> tuple[int, ...]:
    if not acts.size:
        return ()
    return tuple([number for act in acts.all() for number in (act.kind, act.subject, act.value)])


def _write_acts(acts: Acts, numbers: tuple[Any, ...]) -> None:
    acts.clear()
    for at in range(0, len(numbers), 3):
        acts.add(numbers[at], numbers[at + 1], numbers[at + 2])
