"""An answer and the prompt that follows it, without their values: all that most properties need."""

from __future__ import annotations

from typing import NamedTuple

from dialogsim.agents.goals import Progress
from dialogsim.agents.prompt import Ending
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.agents.users.temper import TIMES_TO_INSIST
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Act, Kind

Intentions = tuple[tuple[Kind, int], ...]
"""Each act's kind and subject."""

_LEAVING = (Kind.HANG_UP, Kind.OPERATOR, Kind.OUT_OF_SCOPE)
_REFUSALS = (Kind.UNAVAILABLE, Kind.NOT_COVERED)


class Answer(NamedTuple):
    asked: Intentions = ()
    said: Intentions = ()
    heard: Intentions = ()
    leaves: bool = False  # for reasons of the caller's own


class Exchange(NamedTuple):
    asked: Intentions = ()
    said: Intentions = ()
    heard: Intentions = ()
    news: Intentions = ()
    question: Intentions = ()
    errors: int = 0
    ending: Ending = Ending.NOT_YET
    progress: bool = False  # the news closes one of the caller's goals
    wants_more: bool = False
    is_excused: bool = False  # the caller leaves, or cannot be served by any strategy
    forced_cancel: bool = False
    crashed: bool = False  # your own code raised


def subjects(acts: Intentions, *kinds: Kind) -> frozenset[int]:
    return frozenset(subject for kind, subject in acts if kind in kinds)


def open_goals(dialogue: Dialogue) -> int:
    return sum([goal.progress == Progress.OPEN for goal in dialogue.goals.all()])


def answer_in(dialogue: Dialogue) -> Answer:
    user, leaves = dialogue.users[dialogue.user_type], dialogue.said.first().kind in _LEAVING
    if leaves and isinstance(user, GoalDirectedUser) and user.last_move != Kind.NOTHING:
        leaves = user.times_made <= TIMES_TO_INSIST  # or the manager ignored it once too often
    return Answer(
        _intentions(dialogue.prompt.question()),
        _intentions(dialogue.said.all()),
        _intentions(dialogue.heard.all()) if dialogue.ending == Ending.NOT_YET else (),
        leaves,
    )


def exchange_of(
    dialogue: Dialogue, answer: Answer, errors: int, open_before: int, forced_cancel: bool
) -> Exchange:
    prompt, prompts = dialogue.prompt, dialogue.ending != Ending.HUNG_UP
    news = _intentions(prompt.news.all()) if prompts else ()
    return Exchange(
        *answer[:3],
        news,
        _intentions(prompt.question()) if prompts else (),
        errors,
        dialogue.ending,
        open_goals(dialogue) < open_before,
        dialogue.judge.wants_more(),
        answer.leaves or dialogue.goals.out_of_scope or bool(news and subjects(news, *_REFUSALS)),
        forced_cancel,
    )


def _intentions(acts: list[Act]) -> Intentions:
    return tuple([(act.kind, act.subject) for act in acts])
