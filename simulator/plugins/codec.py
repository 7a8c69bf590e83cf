"""Between acts by name, which your own code uses, and acts by number, which the loop uses."""

import functools
from collections.abc import Iterable, Mapping, Sequence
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
from dialogsim.plugins.acts import act
from dialogsim.plugins.faults import ActError
from dialogsim.plugins.seat import MOST_TASKS_DONE
from dialogsim.results.transcript import NamedAct, Namer

Code = tuple[int, int, int]
"""An act's kind, subject and value."""

FEW_VALUES = 20_000  # in a domain, up to which finding an act is quicker than making it
MOST_RECENT = 2_048  # values of one slot

NEEDS_A_VALUE = {Kind.INFORM, Kind.CONFIRM, Kind.ECHO, Kind.NOT_COVERED, Kind.OFFER, Kind.NOT_FOUND}
TAKES_A_VALUE = {*NEEDS_A_VALUE, Kind.RESULT}


class Codec:
    """For the acts of one party: the manager's kinds, or the caller's."""

    def __init__(self, domain: Domain, kinds: Iterable[Kind], most: int) -> None:
        self.domain, self.most = domain, most
        self.kinds = {kind.name.lower(): kind for kind in kinds}
        self.namer = Namer(domain)
        has_few = sum(slot.size for slot in domain.slots.values()) <= FEW_VALUES
        self.name = functools.cache(self._name) if has_few else self._name
        self.plain = functools.cache(self._plain)
        self.texts = [slot.values.text for slot in domain.slots.values()]
        # Most values that are said were heard a moment ago.
        self.recent: list[dict[str | None, int]] = [{} for _ in domain.slots]
        self.forms: dict[str, dict[str | None, tuple[int, int, dict[str | None, int]]]] = {}

    @staticmethod
    def for_manager(domain: Domain) -> "Codec":
        return Codec(domain, manager_kinds(domain), 4 * len(domain.slots) + 64)

    @staticmethod
    def for_caller(domain: Domain) -> "Codec":
        """The channel needs the other half of an utterance's room, for stray values."""
        return Codec(domain, CALLER_KINDS, domain.longest_utterance // 2)

    def named(self, acts: Iterable[Act]) -> list[NamedAct]:
        return [self.name(each.kind, each.subject, each.value) for each in acts]

    def encode(self, acts: Any) -> list[int]:
        """Three numbers for each act. `acts` is an act, or a list of acts and lists of acts."""
        numbers: list[int] = []
        forms = self.forms
        for each in acts if isinstance(acts, list | tuple) else [acts]:
            try:
                kind, subject, values = forms[each.kind][each.subject]
                numbers += (kind, subject, values[each.value])
            except (AttributeError, KeyError, TypeError):
                numbers += self.encode_new(each)
        if len(numbers) > 3 * min(self.most, MOST_TASKS_DONE):
            self.check_room(numbers[::3])
        return numbers

    def check_room(self, kinds: list[int]) -> None:
        if len(kinds) > self.most:
            raise ActError(f"said {len(kinds):,} acts at once; the most is {self.most:,}")
        if kinds.count(Kind.DONE) > MOST_TASKS_DONE:
            raise ActError(f"carried out more than {MOST_TASKS_DONE} tasks at once")

    def encode_new(self, said: Any) -> Sequence[int]:
        if isinstance(said, list | tuple):
            return self.encode(said)
        if not isinstance(said, NamedAct):
            raise ActError(f"must return an act or a list of acts, not {repr(said)[:60]}")
        kind, subject, value = self.code(said.kind, said.subject, said.value)
        values: dict[str | None, int] = {None: NONE}
        values = self.recent[subject] if kind in TAKES_A_VALUE else values
        self.forms.setdefault(said.kind, {})[said.subject] = kind, subject, values
        if said.value is not None:
            self.remember(subject, said.value, value)
        return kind, subject, value

    def remember(self, slot: int, text: str, value: int) -> None:
        if len(self.recent[slot]) >= MOST_RECENT:
            self.recent[slot].clear()
        self.recent[slot][text] = value

    def _name(self, kind: int, subject: int, value: int) -> NamedAct:
        plain = self.plain(kind, subject)
        if value == NONE or kind not in TAKES_A_VALUE:
            return plain
        text = self.texts[subject](value)
        self.remember(subject, text, value)
        return act(plain.kind, plain.subject, text)

    def _plain(self, kind: int, subject: int) -> NamedAct:
        return self.namer.act(Act(Kind(kind), subject))

    def code(self, word: str, name: str | None, text: str | None) -> Code:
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
