"""One call, in names and words."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dialogsim.agents.goals import Goal, Progress
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.agents.stopwatch import Stopwatch
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, NONE, Act, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.wording import blanks_in, fill
from dialogsim.point import Point
from dialogsim.results.display import Displayed

REMEMBERED = 20_000  # acts
_REMARKS = (Kind.NO_INPUT, Kind.NO_MATCH, Kind.EXPLAIN, Kind.REPHRASE)  # their value is the attempt


@dataclass(frozen=True)
class NamedAct:
    """An act as people see it, such as `inform(city="Oslo")`. The subject is a slot or a task."""

    kind: str
    subject: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        if self.value is not None:
            return f"{self.kind}({self.subject}={json.dumps(self.value, ensure_ascii=False)})"
        return self.kind if self.subject is None else f"{self.kind}({self.subject})"


@dataclass(frozen=True)
class Utterance:
    acts: list[NamedAct]
    words: str

    def __str__(self) -> str:
        return " ".join(map(str, self.acts))


@dataclass(frozen=True)
class Guess(Utterance):
    score: float


@dataclass(frozen=True)
class Times:
    """In seconds from the start of the call."""

    prompt_start: float
    answer_start: float
    answer_end: float
    barge_in: bool


@dataclass(frozen=True)
class Turn:
    """A prompt, and any answer: what the caller meant and what the manager heard.

    `hypotheses` is the N-best list, which begins with `heard`, if the channel gives one.
    """

    prompt: Utterance
    state: str | None = None
    syntax: str | None = None
    meant: Utterance | None = None
    heard: Utterance | None = None
    hypotheses: list[Guess] = field(default_factory=list)
    times: Times | None = None


@dataclass(frozen=True)
class NamedGoal:
    task: str
    values: dict[str, str]
    achieved: bool
    details: list[str] = field(default_factory=list)  # that a search asks for


@dataclass(frozen=True)
class Transcript(Displayed):
    """A whole call. Its last turn is the manager's farewell, a hang-up, or a prompt cut off."""

    index: int
    user: str
    scenario: str | None
    goals: list[NamedGoal]
    out_of_scope: bool
    turns: list[Turn]
    ending: str
    success: bool
    wrong_transaction: bool


def transcribe(point: Point, index: int, steps: Iterable[Dialogue]) -> Transcript:
    channel = point.settings.channel
    namer = _namer(point.domain, bool(channel.nbest or channel.python))
    turns = []
    for dialogue in steps:
        turns.append(namer.turn(dialogue))
    if reword := getattr(dialogue.manager, "reword", None):  # a bot has words of its own
        turns = reword(turns)
    scenario = dialogue.demand.scenario
    return Transcript(
        index=index,
        user=point.settings.user_names[dialogue.user_type],
        scenario=None if scenario == NONE else point.settings.scenario_names[scenario],
        goals=[namer.goal(goal) for goal in dialogue.goals.all()],
        out_of_scope=dialogue.goals.out_of_scope,
        turns=turns,
        ending=dialogue.ending.name.lower(),
        success=dialogue.judge.success,
        wrong_transaction=dialogue.judge.wrong_transaction,
    )


class _Piece(NamedTuple):
    act: NamedAct
    sentence: str
    is_filled: bool  # or else it waits for the values of other acts


class Namer:
    def __init__(self, domain: Domain, has_scores: bool = False) -> None:
        self.domain, self.has_scores = domain, has_scores
        self.piece = functools.lru_cache(REMEMBERED)(self._piece)

    def goal(self, goal: Goal) -> NamedGoal:
        values = {
            slot.name: slot.values.text(goal.details[slot.index].value) for slot in goal.task.slots
        }
        names = list(self.domain.slots)
        wanted = [slot for slot in goal.task.search.details.slots if goal.quest.facts[slot].wanted]
        achieved = goal.progress == Progress.ACHIEVED
        return NamedGoal(goal.task.name, values, achieved, [names[slot] for slot in wanted])

    def turn(self, dialogue: Dialogue) -> Turn:
        prompt, ending = dialogue.prompt, dialogue.ending
        if prompt.ending != Ending.NOT_YET:
            return Turn(self.utterance(prompt.news.all()))
        answered = ending in (Ending.NOT_YET, Ending.HUNG_UP)
        ranked = ending == Ending.NOT_YET and self.has_scores
        return Turn(
            prompt=self.prompt(prompt),
            state=prompt.state.name,
            syntax=prompt.state.syntax.name,
            meant=self.utterance(dialogue.said.all()) if answered else None,
            heard=self.utterance(dialogue.heard.all()) if ending == Ending.NOT_YET else None,
            hypotheses=[
                Guess(**vars(self.utterance(each.acts.all())), score=each.score)
                for each in (dialogue.hypotheses.all() if ranked else [])
            ],
            times=_times(dialogue.stopwatch) if ending == Ending.NOT_YET else None,
        )

    def prompt(self, prompt: Prompt) -> Utterance:
        news, question = self.utterance(prompt.news.all()), self.utterance(prompt.question())
        keypad = self.utterance([Act(Kind.KEYPAD)] if prompt.keypad else [])
        asked = question.words
        if prompt.state.say is not None:
            asked = fill(prompt.state.say, {"task": prompt.task.name} | _values(question.acts))
        words = " ".join(filter(None, [news.words, asked, keypad.words]))
        return Utterance([*news.acts, *question.acts, *keypad.acts], words)

    def utterance(self, acts: list[Act]) -> Utterance:
        pieces = [self.piece(act.kind, act.subject, act.value) for act in acts]
        named = [piece.act for piece in pieces]
        sentences = [
            piece.sentence if piece.is_filled else self._filled(piece.sentence, named, position)
            for position, piece in enumerate(pieces)
        ]
        return Utterance(named, " ".join(filter(None, sentences)))

    def _piece(self, kind: Kind, subject: int, value: int) -> _Piece:
        named = self.act(Act(kind, subject, value))
        attempt = value if kind in _REMARKS else 1
        sentence = self.domain.wording.template(Intention(kind, subject), attempt)
        own = _own_blanks(named)
        if kind == Kind.DONE or not own.keys() >= set(blanks_in(sentence)):
            return _Piece(named, sentence, False)
        return _Piece(named, fill(sentence, own), True)

    def _filled(self, sentence: str, acts: list[NamedAct], position: int) -> str:
        act = acts[position]
        blanks = _values(acts) | _own_blanks(act)
        if act.kind == "done" and act.subject:  # two tasks can be done in one prompt
            blanks |= _values(acts[position + 1 :][: len(self.domain.tasks[act.subject].slots)])
        return fill(sentence, blanks)

    def act(self, act: Act) -> NamedAct:
        kind = act.kind.name.lower()
        if act.kind not in ABOUT_A_SLOT and act.kind not in ABOUT_A_TASK:
            return NamedAct(kind)
        subject = self.domain.intentions.subject_name(act.kind, act.subject)
        if act.value == NONE:
            return NamedAct(kind, subject)
        return NamedAct(kind, subject, self.domain.slots[subject].values.text(act.value))


_namer = functools.lru_cache(4)(Namer)


def _times(watch: Stopwatch) -> Times | None:
    if not watch.is_on():
        return None
    return Times(
        watch.prompt_start, watch.answer_start, watch.answer_end, watch.interrupted_after >= 0
    )


def _own_blanks(act: NamedAct) -> dict[str, str]:
    return {"slot": act.subject or "", "task": act.subject or "", "value": act.value or "?"}


def _values(acts: list[NamedAct]) -> dict[str, str]:
    return {act.subject: act.value for act in acts if act.subject and act.value is not None}
