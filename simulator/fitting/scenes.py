"""Logged turns in a domain's own terms, so that the simulator's parts can go through them."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, CALLER_KINDS, NONE, Acts, Kind
from dialogsim.domains.derived import ASK_TASK
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.tables import NO_TASK, Task
from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import resolve_this
from dialogsim.results.transcript import NamedAct

UNLISTED = -2
"""A value that the domain does not have."""

_SYNONYMS = {"choose": Kind.ASK, "except": Kind.NO_OTHER}
_LEADS = (Kind.ASK_TASK, Kind.ANYTHING_ELSE, Kind.CONFIRM_TASK, Kind.WELCOME, Kind.TOPIC)
_OF_THE_FORM = (Kind.ASK, Kind.CONFIRM, Kind.ECHO)
_TELLS = (Kind.OFFER, Kind.NOT_FOUND, Kind.NO_OTHER)


class Code(NamedTuple):
    kind: Kind
    subject: int = NONE
    value: int = NONE

    @property
    def intention(self) -> Intention:
        return Intention(self.kind, self.subject)


Codes = tuple[Code, ...]
MUMBLE: Codes = (Code(Kind.MUMBLE),)


def fill(acts: Acts, codes: Sequence[Code]) -> None:
    acts.clear()
    for code in codes[: len(acts.storage) - 1]:
        acts.add(*code)


class Question(NamedTuple):
    """A prompt without its values: what a state of a flow would say."""

    texts: tuple[str, ...]
    task: Task
    label: str


@dataclass(frozen=True, slots=True)
class Scene:
    turn: Turn
    news: Codes
    asked: Codes  # lead, checks, asks and tells
    question: Question
    heard: Codes
    meant: Codes
    said: tuple[Intention, ...]  # what was meant, values aside
    is_whole: bool  # whether the domain has all that was meant


@dataclass(frozen=True, slots=True)
class Script:
    call: Call
    scenes: list[Scene]
    closing: Codes


class Translator:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.slots, self.tasks = list(domain.slots.values()), list(domain.tasks.values())
        self.only_task = domain.services[0] if len(domain.services) == 1 else NO_TASK
        self.fillable = {slot for task in self.tasks for slot in task.slot_indexes}
        self.sayable = {each for syntax in domain.syntaxes.values() for each in syntax.intentions}
        self.kinds = {kind.name.lower(): kind for kind in Kind} | _SYNONYMS
        self.folded = [
            {text.casefold(): at for at, text in enumerate(slot.values.listed)}
            for slot in self.slots
        ]
        self.code = functools.cache(self._code)
        self.utterance = functools.cache(self._utterance)
        self.split = functools.cache(self._split)
        self.question = functools.cache(self._question)

    def _code(self, act: NamedAct) -> Code | None:
        kind = self.kinds.get(act.kind)
        if kind in ABOUT_A_SLOT and kind and (slot := self.domain.slots.get(act.subject or "")):
            if act.value is None or kind == Kind.ASK:
                return Code(kind, slot.index)
            return Code(kind, slot.index, self.value(slot.index, act.value))
        if kind in ABOUT_A_TASK and kind:
            task = self.domain.tasks.get(act.subject or "", self.only_task)
            return None if task is NO_TASK else Code(kind, task.index)
        return None if kind is None or kind in ABOUT_A_SLOT else Code(kind)

    def value(self, slot: int, text: str) -> int:
        index = self.slots[slot].values.index(text)
        return self.folded[slot].get(text.casefold(), UNLISTED) if index is None else index

    def _utterance(self, acts: tuple[NamedAct, ...]) -> tuple[Codes, tuple[Intention, ...], bool]:
        """What callers can say of it, with values and without, and whether that is all of it."""
        codes = list(map(self.code, acts))
        known = [code for code in codes if code and self.is_sayable(code)]
        spoken = [code for code in known if code.kind < Kind.SILENCE] or known[:1]
        if all(code.kind != Kind.ALSO for code in spoken):
            spoken = list({code.intention: code for code in reversed(spoken)}.values())[::-1]
        said = tuple(spoken) or MUMBLE
        return said, tuple(code.intention for code in said), len(known) == len(codes)

    def is_sayable(self, code: Code) -> bool:
        if code.kind == Kind.INFORM and code.value == NONE:
            return False
        always = code.kind in CALLER_KINDS and (code.kind >= Kind.SILENCE or code.kind == Kind.ALSO)
        return always or code.intention in self.sayable

    def script(self, call: Call) -> Script:
        scenes: list[Scene] = []
        task = self.only_task
        for turn in call.turns:
            news, asked = self.split(turn.prompt)
            searching = task.is_search() and all(code.kind != Kind.DONE for code in news)
            only_more = searching and asked == (Code(Kind.ANYTHING_ELSE),)
            if scenes and (not asked or only_more):  # the last question stands
                asked = scenes[-1].asked
            question = self.question(asked, task)
            task = self.only_task if question.task is NO_TASK else question.task
            meant = self.utterance(resolve_this(turn.meant or (), turn.prompt))
            heard = self.utterance(resolve_this(turn.heard, turn.prompt))[0]
            scenes.append(Scene(turn, news, asked, question, heard, *meant))
        return Script(call, scenes, self.split(call.closing)[0])

    def _split(self, prompt: tuple[NamedAct, ...]) -> tuple[Codes, Codes]:
        """The news, and the question."""
        codes = [code for act in prompt if (code := self.code(act))]
        offers = any(code.kind == Kind.OFFER for code in codes)
        no_other = any(code.kind == Kind.NO_OTHER for code in codes)
        news, asked, reporting = [], {}, False
        for code in codes:
            reporting = code.kind == Kind.DONE or (reporting and code.kind == Kind.RESULT)
            if code.kind in _OF_THE_FORM:
                if code.subject in self.fillable:
                    asked[Kind.ASK, code.subject] = code
            elif code.kind in _TELLS or (code.kind == Kind.RESULT and offers and not reporting):
                if self.domain.searches and not (no_other and code.kind == Kind.NOT_FOUND):
                    asked[code.kind, code.subject] = code
            elif code.kind in _LEADS:
                asked[Kind.TOPIC, NONE] = code
            else:
                news.append(code)
        return tuple(news), tuple(asked.values())

    def _question(self, asked: Codes, in_hand: Task) -> Question:
        shape = [code.intention for code in asked]
        kinds = {each.kind for each in shape}
        for kind in kinds & {Kind.ASK_TASK, Kind.ANYTHING_ELSE}:
            return Question((kind.name.lower(),), NO_TASK, kind.name.lower())
        named = [self.tasks[each.subject] for each in shape if each.kind in ABOUT_A_TASK]
        if kinds.intersection(_TELLS):
            task = next(
                each for each in (*named, in_hand, *self.domain.searches) if each.is_search()
            )
            told = {each.subject for each in shape if each.kind == Kind.RESULT}
            label = "details" if told - set(task.slot_indexes) else "offer"
            return Question(("offer",), task, "not_found" if Kind.NOT_FOUND in kinds else label)
        about = [each for each in shape if each.kind in _OF_THE_FORM]
        if all(each.kind == Kind.ECHO for each in about):
            about = [Intention(Kind.CONFIRM, each.subject) for each in about]
        slots = {each.subject for each in about}
        candidates = [each for each in (*named, in_hand, *self.tasks) if each is not NO_TASK]
        task = max(candidates, key=lambda each: len(slots.intersection(each.slot_indexes)))
        texts = [
            self.domain.intentions.write(each)
            for each in about
            if each.subject in task.slot_indexes
        ]
        if Kind.CONFIRM_TASK in kinds:
            texts.insert(0, "confirm_task")
        if not texts and not named and in_hand is NO_TASK:
            return Question((ASK_TASK,), NO_TASK, ASK_TASK)
        words = "_".join(texts or ["welcome"]).replace("(", "_").replace(")", "")
        return Question(tuple(texts or ["welcome"]), task, words)
