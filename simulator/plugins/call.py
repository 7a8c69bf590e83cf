"""What your own code is given: the call that it is in, and what was said."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from dialogsim.agents.dice import Dice
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.results.transcript import NamedAct, NamedGoal

Option = TypeVar("Option")


class Hypothesis(NamedTuple):
    """One of the recogniser's guesses."""

    acts: Heard
    score: float


class Heard(list[NamedAct]):
    """The acts of one utterance, with short ways to ask about them."""

    ranked: Sequence[Hypothesis] = ()

    @property
    def values(self) -> dict[str, str]:
        """The slots' values, up to any second task."""
        values = {}
        for act in self:
            if act.value is not None:
                values[act.subject] = act.value
            elif act.kind == "also":
                break
        return values  # type: ignore[return-value]

    @property
    def task(self) -> str | None:
        """The task that the caller named, if any."""
        for act in self:
            if act.kind == "task":
                return act.subject
        return None

    @property
    def hypotheses(self) -> Sequence[Hypothesis]:
        """The recogniser's guesses, from the best down. The first has these acts."""
        return self.ranked or [Hypothesis(self, 1.0)]

    def has(self, kind: str, subject: str | None = None) -> bool:
        for act in self:
            if act.kind == kind and (subject is None or act.subject == subject):
                return True
        return False

    def subjects(self, kind: str) -> list[str]:
        """What the acts of a kind are about: `subjects("ask")` are the slots asked for."""
        return [act.subject for act in self if act.kind == kind and act.subject is not None]

    def confidence(self, slot: str, value: str) -> float:
        """The sum of the scores of the hypotheses that give this value."""
        return sum(score for acts, score in self.hypotheses if acts.values.get(slot) == value)

    @staticmethod
    def best_of(ranked: Sequence[Hypothesis]) -> Heard:
        heard = Heard(ranked[0].acts)
        heard.ranked = ranked
        return heard


class Setting:
    """What all the calls of a study share."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.tasks = {
            name: tuple(slot.name for slot in task.slots) for name, task in domain.tasks.items()
        }
        self.identifications = tuple(task.name for task in domain.identifications)

    @functools.cached_property
    def database(self) -> list[dict[str, str]]:
        catalogue, slots = self.domain.catalogue, self.domain.slots.values()
        return [
            {
                slot.name: slot.values.text(cell)
                for slot in slots
                if (cell := catalogue.cell(entry, slot.index)) != NONE
            }
            for entry in catalogue.everything
        ]

    def find(self, values: Mapping[str, str]) -> list[dict[str, str]]:
        catalogue, wishes = self.domain.catalogue, Acts.with_room(len(values))
        for name, text in values.items():
            slot = self.domain.slots[name]
            if (value := slot.values.index(text)) is None or not catalogue.columns:
                return []
            wishes.add_if(catalogue.constrains(slot.index, value), Kind.INFORM, slot.index, value)
        fitting = (entry for entry in catalogue.shortlist(wishes) if catalogue.fits(entry, wishes))
        return [dict(self.database[entry]) for entry in fitting]


class Call:
    """One call. Draw at random only through it, so that the call can be replayed and searched."""

    __slots__ = ("__weakref__", "_dice", "_goal", "_setting", "index", "records", "tasks")

    def __init__(
        self,
        setting: Setting,
        index: int,
        dice: Callable[[], Dice],
        records: Mapping[str, str],
        goal: Callable[[], NamedGoal | None] | None = None,
    ) -> None:
        self._setting, self._dice, self._goal = setting, dice, goal
        self.index = index
        """Which call of the study it is, as `replay` counts them."""
        self.tasks: Mapping[str, Sequence[str]] = setting.tasks
        """The slots of each task."""
        self.records = records
        """What a back end knows of this caller: the right values for the identifications."""

    @property
    def identifications(self) -> Sequence[str]:
        """The tasks that come first, such as asking for a PIN."""
        return self._setting.identifications

    @property
    def goal(self) -> NamedGoal | None:
        """What the caller is after now, or None when it wants nothing more."""
        if self._goal is None:
            raise AttributeError("only a user knows its goal")
        return self._goal()

    def values(self, slot: str) -> Sequence[str]:
        """The slot's listed values."""
        return self._setting.domain.slots[slot].values.listed

    def find(self, values: Mapping[str, str]) -> list[dict[str, str]]:
        """The database's entries that have these values, in order. `dontcare` fits any."""
        return self._setting.find(values)

    def happens(self, chance: float) -> bool:
        """A free choice."""
        return self._dice().happens(chance)

    def goes_wrong(self, chance: float) -> bool:
        """An error, which `check` counts, and which a channel's error scales make likelier."""
        return self._dice().goes_wrong(chance)

    def choose(self, options: Sequence[Option]) -> Option:
        if not options:
            raise ValueError("there is nothing to choose from")
        return options[self._dice().one_of(len(options))]

    def wrong_value(self, slot: str, right: str) -> str:
        """Any other value of the slot, evenly, or this one if it has no other."""
        table = self._setting.domain.slots[slot]
        index = table.values.index(right)
        wrong = self._dice().wrong_value(table, NONE if index is None else index)
        return right if wrong == NONE else table.values.text(wrong)

    def __repr__(self) -> str:
        return f"<Call {self.index}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of your object is still in the same call."""
        _COPIED[id(self)] = self
        return _call_at, (id(self),)


_COPIED: weakref.WeakValueDictionary[int, Call] = weakref.WeakValueDictionary()


def _call_at(key: int) -> Call:
    return _COPIED[key]
