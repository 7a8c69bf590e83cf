"""Parts are steered by changing their classes, which reaches everything that refers to them."""

from __future__ import annotations

from dataclasses import fields, replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, cast

from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.demand import Request
from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal, Goals
from dialogsim.agents.portion import Pick, Portion
from dialogsim.agents.prompt import State
from dialogsim.agents.users.speaker import Speaker
from dialogsim.agents.wishes import Wishes
from dialogsim.checking.steering import Slip, SteeredDice
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Acts
from dialogsim.domains.networks import ChoicePoint, Option

if TYPE_CHECKING:
    from dialogsim.checking.call import SteeredCall


def steer(call: SteeredCall) -> None:
    dialogue = call.dialogue
    for stream in fields(dialogue.streams):
        _recast(getattr(dialogue.streams, stream.name), SteeredDice, call=call, party=stream.name)
    for part in call.parts:
        if isinstance(part, Request):
            _recast(part, SteeredRequest, call=call)
        elif isinstance(part, Portion):
            part.__class__ = _SteeredPortion
        elif isinstance(part, Wishes):
            part.__class__ = _SteeredWishes
    _mark_slips(dialogue, call.parts)
    dialogue.stopwatch.barge_in = []  # interrupting only changes how likely errors are
    _recast(dialogue.channel.parser.no_goal, _Inventing, call=call)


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
            point = replace(point, optional=False)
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
