"""A study's dialogue, with its dice handed over to a steering."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from dialogsim.agents.goals import Goals
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.checking.exchanges import Answer, Exchange, answer_in, exchange_of, open_goals
from dialogsim.checking.parts import parts_of
from dialogsim.checking.scores import Scores
from dialogsim.checking.steered_parts import steer
from dialogsim.checking.steering import Decision, Following, Steering
from dialogsim.domains.acts import Acts, Kind
from dialogsim.domains.mistakes import InputError
from dialogsim.plugins.faults import PluginError
from dialogsim.plugins.plugging import plug_in
from dialogsim.point import Point
from dialogsim.results.transcript import Namer, Transcript, Turn, transcribe


class SteeredCall:
    def __init__(self, point: Point) -> None:
        self.point, self.record = point, point.new_record()
        self.dialogue = dialogue = self.record.dialogue
        self.steering: Steering = Following({})
        self.parts = list(parts_of([dialogue]))
        self.scores, self.scoring = Scores(point, dialogue, self.parts), dialogue.channel.scoring
        self.namer = Namer(point.domain, point.settings.channel.nbest is not None)
        self.errors = 0
        self.listeners: list[Callable[[], None]] = []  # called once an answer is heard
        self.turns: list[list[Decision]] = []
        self.error: PluginError | None = None  # that your own code raised in the last turn
        steer(self)
        plug_in(dialogue, point)
        users = zip(dialogue.shares, point.settings.users, strict=True)
        dialogue.shares = [share * (user.model != "bigram") for share, user in users]
        if not any(dialogue.shares):
            raise InputError(
                f"{point.mistakes.origin}: bigram callers have no goal to check a call against; "
                "add a goal-directed type"
            )

    def play(self, steering: Steering) -> Iterator[Exchange]:
        self.steering, self.turns, self.errors = steering, [], 0
        yield self.step(is_first=True)
        while self.dialogue.ending == Ending.NOT_YET:
            yield self.step()

    def step(self, is_first: bool = False) -> Exchange:
        """From one prompt to the next. Far more calls are alike there than after an answer."""
        dialogue, steering = self.dialogue, self.steering
        steering.start_turn(len(self.turns))
        self.turns.append(steering.decisions)
        self.error, answer = None, Answer()
        cancels = not is_first and steering.cancels()
        try:
            if is_first:
                dialogue.begin(0)
            else:
                answer = self.answer(cancels)
            before = open_goals(dialogue)
            if dialogue.ending == Ending.NOT_YET:
                dialogue.ending = dialogue.ask()
        except PluginError as error:
            self.error, dialogue.ending = error, Ending.DIALOGUE_FAILURE
        self.errors += steering.errors
        if self.error:
            return Exchange(errors=steering.errors, forced_cancel=cancels, crashed=True)
        if dialogue.ending != Ending.NOT_YET:
            dialogue.judge.conclude()
        return exchange_of(dialogue, answer, steering.errors, before, cancels)

    def answer(self, cancels: bool) -> Answer:
        dialogue = self.dialogue
        users: list[Any] = dialogue.users
        caller = users[dialogue.user_type]
        if cancels:
            self.steering.decisions.append(("user", "cancel", 1))
            users[dialogue.user_type] = _Canceller(dialogue.goals)
        try:
            dialogue.ending = dialogue.answer()
        finally:
            users[dialogue.user_type] = caller
        for listener in self.listeners if dialogue.ending == Ending.NOT_YET else ():
            listener()
        return answer_in(dialogue)

    def transcript(self, answered: list[Turn]) -> Transcript:
        """The call so far, given its turns that were heard."""
        dialogue, no_manager = self.dialogue, cast(Any, None)  # a bot would reword one turn alone
        latest = transcribe(self.point, 0, [replace(dialogue, manager=no_manager)])
        if self.error:
            return replace(latest, turns=list(answered), success=False)
        if dialogue.ending == Ending.NOT_YET:
            unanswered = replace(latest.turns[0], meant=None, heard=None, hypotheses=[])
            latest = replace(latest, turns=[unanswered], success=False)
        reword = getattr(dialogue.manager, "reword", list)
        return replace(latest, turns=reword(answered + latest.turns))


@dataclass
class _Canceller:
    goals: Goals

    def reply(self, prompt: Prompt, said: Acts) -> None:
        said.only(Kind.CANCEL)
        self.goals.unmark()
