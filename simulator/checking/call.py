"""A study's dialogue, with its dice handed over to a steering."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, ClassVar, cast

from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.demand import Request
from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal, Goals
from dialogsim.agents.portion import Pick, Portion
from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.agents.users.speaker import Speaker
from dialogsim.agents.wishes import Wishes
from dialogsim.checking.exchanges import Answer, Exchange, answer_in, exchange_of, open_goals
from dialogsim.checking.parts import parts_of
from dialogsim.checking.scores import Scores
from dialogsim.checking.steering import Decision, Following, Slip, SteeredDice, Steering
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Acts, Kind
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.networks import ChoicePoint, Option
from dialogsim.plugins.faults import PluginError
from dialogsim.plugins.plugging import plug_in
from dialogsim.point import Point


class SteeredCall:
    """Parts are steered by changing their classes, which reaches everything that refers to them."""

    def __init__(self, point: Point) -> None:
        self.point, self.record = point, point.new_record()
        self.dialogue = dialogue = self.record.dialogue
        self.steering: Steering = Following({})
        self.parts = list(parts_of([dialogue]))
        self.scores, self.scoring = Scores(point, dialogue, self.parts), dialogue.channel.scoring
        self.errors = 0
        self.listeners: list[Callable[[], None]] = []  # called once an answer is heard
        self.turns: list[list[Decision]] = []
        self.error: PluginError | None = None  # that your own code raised in the last turn
        for stream in dataclasses.fields(dialogue.streams):
            _recast(
                getattr(dialogue.streams, stream.name), SteeredDice, call=self, party=stream.name
            )
        for part in self.parts:
            if isinstance(part, Request):
                _recast(part, SteeredRequest, call=self)
            elif isinstance(part, Portion):
                part.__class__ = _SteeredPortion
            elif isinstance(part, Wishes):
                part.__class__ = _SteeredWishes
        _mark_slips(dialogue, self.parts)
        dialogue.stopwatch.barge_in = []  # interrupting only changes how likely errors are
        _recast(dialogue.channel.parser.no_goal, _Inventing, call=self)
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
            self.steering.decisions.append(Decision("user", "cancel", 1))
            users[dialogue.user_type] = _Canceller(dialogue.goals)
        try:
            dialogue.ending = dialogue.answer()
        finally:
            users[dialogue.user_type] = caller
        for listener in self.listeners if dialogue.ending == Ending.NOT_YET else ():
            listener()
        return answer_in(dialogue)


def _recast(part: object, steered: type, **shared: Any) -> None:
    """Parts have no room for more fields, so each gets a class that holds what it needs."""
    part.__class__ = type(steered.__name__, (steered,), {"__slots__": (), **shared})


def _mark_slips(dialogue: Dialogue, parts: list[Any]) -> None:
    """Or a caller could leave its answer out for ever, and a manager overlook it, with no error."""
    listener = dialogue.manager.listener
    listener.overlooks_first = Slip(listener.overlooks_first)
    listener.overlooks_change = Slip(listener.overlooks_change)
    for speaker in (part for part in parts if isinstance(part, Speaker)):
        for table in speaker.omissions + speaker.needless:
            for odds in (table.usual, *table.special):
                odds.total = Slip(odds.total)


class SteeredRequest(Request):
    """Notes a goal's decisions under the goal's own name, so that they can be made in any turn."""

    __slots__ = ()
    call: ClassVar[SteeredCall]

    def draw(self, goals: Goals, dice: Dice) -> None:
        if self.task.is_search():
            with self.call.steering.drawing(f"goal {goals.size + 1}"):
                return Request.draw(self, goals, dice)
        goal = goals.add(self.task)
        if not self.call.steering.postpones(self, goal):
            self.fill(goal, goals.size)

    def fill(self, goal: Goal, number: int) -> None:
        dice, steering = self.call.dialogue.demand.dice, self.call.steering
        with steering.drawing(f"goal {number}"):
            steering.until(self, lambda: self.try_to_draw(goal, dice))


class _Inventing(NoGoalChoices):
    """Each act that fills in a substitute's branch was never said, so it is an error of its own."""

    __slots__ = ()
    call: ClassVar[SteeredCall]

    def extend(self, acts: Acts, point: ChoicePoint, state: State) -> Option:
        if acts is self.call.dialogue.heard:  # rather than a further guess
            chance = self.by_point[point.index].at(state).total if point.optional else 1
            if not cast(SteeredDice, self.dice).errs(chance):
                return point.null
            point = dataclasses.replace(point, optional=False)
        return NoGoalChoices.extend(self, acts, point, state)


class _SteeredWishes(Wishes):
    __slots__ = ()

    def wish_in_vain(self, goal: Goal, position: int, dice: Dice) -> None:
        """Drawing once can give the same goals as drawing again and again."""
        value = dice.value(goal.task.slots[position])
        Wishes.wish_in_vain(
            self, goal, position, cast(Dice, SimpleNamespace(value=lambda _: value))
        )


class _SteeredPortion(Portion):
    __slots__ = ()

    def trim(self, acts: Acts, dice: Dice) -> None:
        """The same even choice among non-empty parts, without tossing again after an empty one."""
        if self.pick != Pick.PART:
            return Portion.trim(self, acts, dice)
        count = acts.size
        acts.clear()
        for position in range(count):
            chance = 0.5 if acts.size else 0.5 / (1 - 0.5 ** (count - position))
            if dice.happens(chance):
                acts.add_copy(acts.storage[position])


@dataclasses.dataclass
class _Canceller:
    goals: Goals

    def reply(self, prompt: Prompt, said: Acts) -> None:
        said.only(Kind.CANCEL)
        self.goals.unmark()
