"""Between acts by name, which your own code uses, and acts by number, which the loop uses."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from dialogsim.domains.acts import (
    ABOUT_A_SLOT,
    ABOUT_A_TASK,
    CALLER_KINDS,
    MANAGER_KINDS,
    NONE,
    Act,
    Acts,
    Kind,
)
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import advice, shorten
from dialogsim.domains.tables import Slot, Task
from dialogsim.plugins.acts import REMEMBERED
from dialogsim.plugins.faults import ActError
from dialogsim.plugins.seat import MOST_TASKS_DONE
from dialogsim.results.transcript import NamedAct, Namer

Code = tuple[int, int, int]
"""An act's kind, subject and value."""

NEEDS_A_VALUE = {Kind.INFORM, Kind.CONFIRM, Kind.ECHO, Kind.NOT_COVERED, Kind.OFFER, Kind.NOT_FOUND}
TAKES_A_VALUE = {*NEEDS_A_VALUE, Kind.RESULT}


class Codec:
    """For the acts of one party: the manager's kinds, or the caller's."""

    def __init__(self, domain: Domain, kinds: Iterable[Kind], most: int) -> None:
        self.domain, self.most = domain, most
        self.kinds = {kind.name.lower(): kind for kind in kinds}
        self.namer = Namer(domain)
        self.name = functools.lru_cache(REMEMBERED)(self._name)
        self.code = functools.lru_cache(REMEMBERED)(self._code)

    @staticmethod
    def for_manager(domain: Domain) -> "Codec":
        return Codec(domain, manager_kinds(domain), 4 * len(domain.slots) + 64)

    @staticmethod
    def for_caller(domain: Domain) -> "Codec":
        """The channel needs the other half of an utterance's room, for stray values."""
        return Codec(domain, CALLER_KINDS, domain.longest_utterance // 2)

    def named(self, acts: Iterable[Act]) -> list[NamedAct]:
        return [self.name(act.kind, act.subject, act.value) for act in acts]

    def encode(self, acts: Any) -> list[int]:
        """Three numbers for each act. `acts` is an act, or a list of acts and lists of acts."""
        numbers: list[int] = []
        code = self.code
        try:
            for act in acts:
                numbers += code(act.kind, act.subject, act.value)
        except (AttributeError, TypeError):
            numbers = [
                number
                for act in _flatten(acts)
                for number in self._code(act.kind, act.subject, act.value)
            ]
        if len(numbers) > 3 * min(self.most, MOST_TASKS_DONE):
            self.check_room(numbers[::3])
        return numbers

    def check_room(self, kinds: list[int]) -> None:
        if len(kinds) > self.most:
            raise ActError(f"said {len(kinds):,} acts at once; the most is {self.most:,}")
        if kinds.count(Kind.DONE) > MOST_TASKS_DONE:
            raise ActError(f"carried out more than {MOST_TASKS_DONE} tasks at once")

    def _name(self, kind: int, subject: int, value: int) -> NamedAct:
        return self.namer.act(Act(Kind(kind), subject, value))

    def _code(self, word: str, name: str | None, text: str | None) -> Code:
        kind = _look_up(word, self.kinds, "act")
        if kind not in ABOUT_A_SLOT | ABOUT_A_TASK and name is not None:
            raise ActError(f"{word} is about nothing; say it without {shorten(name)}")
        if kind not in TAKES_A_VALUE and text is not None:
            raise ActError(f"{word} takes no value; say it without {shorten(text)}")
        if kind in ABOUT_A_TASK:
            task: Task = _look_up(name, self.domain.tasks, "task")
            return kind.value, task.index, NONE
        if kind not in ABOUT_A_SLOT:
            return kind.value, NONE, NONE
        slot: Slot = _look_up(name, self.domain.slots, "slot")
        if kind == Kind.OFFER and slot.index not in (names := name_slots(self.domain)):
            listed = " or ".join(list(self.domain.slots)[index] for index in names)
            raise ActError(f"an offer names its entry by {listed}, not by {name}")
        if text is None and kind in NEEDS_A_VALUE:
            raise ActError(f"{word}({name}) needs a value")
        return kind.value, slot.index, NONE if text is None else self.value(slot, text)

    def value(self, slot: Slot, text: str) -> int:
        if not isinstance(text, str):
            raise ActError(f"values are text, so {slot.name} cannot be {text!r}")
        if (index := slot.values.index(text)) is None:
            raise ActError(slot.values.complaint(text, slot.name))
        return index


def manager_kinds(domain: Domain) -> list[Kind]:
    return [kind for kind in MANAGER_KINDS if domain.searches or kind < Kind.OFFER]


def name_slots(domain: Domain) -> list[int]:
    return [task.search.name_slot for task in domain.tasks.values() if task.is_search()]


def write(numbers: list[int], acts: Acts) -> None:
    acts.clear()
    for start in range(0, len(numbers), 3):
        acts.add(Kind(numbers[start]), numbers[start + 1], numbers[start + 2])


def _look_up(name: Any, known: Mapping[str, Any], what: str) -> Any:
    if not isinstance(name, str) or name not in known:
        raise ActError(f"there is no {what} {shorten(name)}; {advice(str(name), known)}")
    return known[name]


def _flatten(acts: Any) -> list[NamedAct]:
    items = acts if isinstance(acts, list | tuple) else [acts]
    flat = [act for item in items for act in (item if isinstance(item, list | tuple) else [item])]
    for act in flat:
        if not isinstance(act, NamedAct):
            raise ActError(f"must return an act or a list of acts, not {repr(act)[:60]}")
    return flat
