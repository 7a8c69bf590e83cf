"""Logged turns in a domain's own terms, so that the simulator's parts can go through them."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, CALLER_KINDS, NONE, Kind
from dialogsim.domains.derived import ANYTHING_ELSE, ASK_TASK
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.networks import ChoicePoint, Option, Syntax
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
_NO_WORDS = (Kind.MUMBLE, Kind.SILENCE)


class Code(NamedTuple):
    kind: Kind
    subject: int = NONE
    value: int = NONE

    @property
    def intention(self) -> Intention:
        return Intention(self.kind, self.subject)


Codes = tuple[Code, ...]
MUMBLE: Codes = (Code(Kind.MUMBLE),)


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
    meant: Codes
    heard: Codes
    is_whole: bool  # whether the domain has all that was meant


@dataclass(frozen=True, slots=True)
class Script:
    call: Call
    scenes: list[Scene]
    closing: Codes


class Step(NamedTuple):
    """A choice point that an utterance went through."""

    point: ChoicePoint
    option: Option
    position: int  # of the act that it gave, or NONE
    parent: int  # the position of the act that led to the point, or NONE


class Translator:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.slots, self.tasks = list(domain.slots.values()), list(domain.tasks.values())
        self.only_task = domain.services[0] if len(domain.services) == 1 else NO_TASK
        self.fillable = {slot for task in self.tasks for slot in task.slot_indexes}
        self.sayable = {each for syntax in domain.syntaxes.values() for each in syntax.intentions}
        self.kinds = {kind.name.lower(): kind for kind in Kind} | _SYNONYMS
        self.code = functools.cache(self._code)
        self.question = functools.cache(self._question)

    def _code(self, act: NamedAct) -> Code | None:
        kind = self.kinds.get(act.kind)
        if kind in ABOUT_A_SLOT and kind and (slot := self.domain.slots.get(act.subject or "")):
            value = (
                NONE if act.value is None or kind == Kind.ASK else self.value(slot.index, act.value)
            )
            return Code(kind, slot.index, value)
        if kind in ABOUT_A_TASK and kind:
            task = self.domain.tasks.get(act.subject or "", self.only_task)
            return None if task is NO_TASK else Code(kind, task.index)
        return None if kind is None or kind in ABOUT_A_SLOT else Code(kind)

    def value(self, slot: int, text: str) -> int:
        index = self.slots[slot].values.index(text)
        return self.folded(slot).get(text.casefold(), UNLISTED) if index is None else index

    @functools.cache  # noqa: B019 (a translator lives as long as its fit)
    def folded(self, slot: int) -> dict[str, int]:
        return {text.casefold(): at for at, text in enumerate(self.slots[slot].values.listed)}

    def utterance(self, acts: Sequence[NamedAct], turn: Turn) -> tuple[Codes, bool]:
        """What callers can say of it, and whether that is all of it."""
        codes = [self.code(act) for act in resolve_this(acts, turn.prompt)]
        known = [code for code in codes if code and self.is_sayable(code)]
        spoken = [code for code in known if code.kind < Kind.SILENCE] or known[:1]
        if all(code.kind != Kind.ALSO for code in spoken):
            spoken = list({code.intention: code for code in reversed(spoken)}.values())[::-1]
        return tuple(spoken) or MUMBLE, len(known) == len(codes)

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
            shape = tuple(code.intention for code in asked)
            question = self.question(shape, task)
            task = self.only_task if question.task is NO_TASK else question.task
            meant, is_whole = self.utterance(turn.meant or (), turn)
            heard = self.utterance(turn.heard, turn)[0]
            scenes.append(Scene(turn, news, asked, question, meant, heard, is_whole))
        return Script(call, scenes, self.split(call.closing)[0])

    def split(self, prompt: Iterable[NamedAct]) -> tuple[Codes, Codes]:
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

    def _question(self, shape: tuple[Intention, ...], in_hand: Task) -> Question:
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


class Place(NamedTuple):
    """The state that a question is taken to be asked in."""

    name: str
    syntax: Syntax


def places_of(scripts: list[Script], domain: Domain) -> dict[Question, Place]:
    """A question keeps its logged state's name if the two go together always."""
    names: dict[Question, set[str | None]] = defaultdict(set)
    utterances: dict[Question, Counter[tuple[Intention, ...]]] = defaultdict(Counter)
    for scene in (scene for script in scripts for scene in script.scenes):
        names[scene.question].add(scene.turn.state)
        utterances[scene.question][tuple(code.intention for code in scene.meant)] += 1
    owners = Counter(name for own in names.values() for name in own)
    places: dict[Question, Place] = {}
    taken: set[str] = set()
    for question, own in names.items():
        logged = next(iter(own))
        name = logged if logged and len(own) == owners[logged] == 1 else question.label
        while name in taken:
            name = f"{name}_{question.task.name or 2}"
        taken.add(name)
        places[question] = Place(name, _syntax(question, utterances[question], domain))
    return places


def _syntax(question: Question, said: Counter[tuple[Intention, ...]], domain: Domain) -> Syntax:
    """The usual one, unless the domain has a stricter one that explains as much."""
    opening = ANYTHING_ELSE if question.texts == (ANYTHING_ELSE,) else ASK_TASK
    usual = domain.syntaxes[question.task.name or opening]
    needed = {text.replace("ask(", "inform(") for text in question.texts if text.startswith("ask(")}
    needed |= {"yes", "no"} if any(text.startswith("confirm") for text in question.texts) else set()
    stricter = [
        syntax
        for name, syntax in domain.syntaxes.items()
        if name in domain.settings.syntaxes
        and needed
        and syntax.intentions <= usual.intentions
        and needed <= set(map(domain.intentions.write, syntax.intentions))
    ]

    def looseness(syntax: Syntax) -> tuple[int, int, int]:
        unexplained = sum(count for acts, count in said.items() if parse(syntax, acts) is None)
        return unexplained, len(syntax.intentions), sum(point.optional for point in syntax.points)

    return min([usual, *stricter], key=looseness)


@functools.lru_cache(maxsize=100_000)
def parse(syntax: Syntax, acts: tuple[Intention, ...]) -> tuple[Step, ...] | None:
    """The walk that gives these intentions, in any order, or None."""
    if len(acts) == 1 and acts[0].kind >= Kind.SILENCE:
        return ()
    agenda = [(point, NONE) for point in reversed(syntax.points)]
    second = next((at for at, act in enumerate(acts) if act.kind == Kind.ALSO), len(acts))
    left = {act: at for at, act in enumerate(acts[: second + 1])}
    steps = []
    while agenda:
        point, parent = agenda.pop()
        option = next((each for each in point.options if each.intention() in left), point.null)
        if option is point.null and not point.optional:
            return None
        position = left.pop(option.intention(), NONE)
        steps.append(Step(point, option, position, parent))
        if option.kind == Kind.ALSO:
            left = {act: at for at, act in enumerate(acts) if at > second}
        leader = parent if position == NONE else position
        agenda += [(each, leader) for each in reversed(option.then)]
    whole = sum(step.position != NONE for step in steps) == len(acts)
    return tuple(steps) if whole else None


def has_no_words(codes: Codes) -> bool:
    return codes[0].kind in _NO_WORDS
