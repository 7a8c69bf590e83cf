"""What every class of your own has in common: how it is made for a call, and blamed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from dialogsim.agents.prompt import Prompt
from dialogsim.configs.code import find_code
from dialogsim.configs.plugins import Pluggable
from dialogsim.configs.plugins_checking import takes_arguments
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Act, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.settings import as_data
from dialogsim.domains.tables import TaskKind
from dialogsim.plugins.call import Call, Heard, Hypothesis, Setting
from dialogsim.plugins.codec import Codec
from dialogsim.plugins.faults import PluginError, blame
from dialogsim.point import Point
from dialogsim.results.transcript import NamedGoal


class Occupant:
    """A class of your own, in one dialogue."""

    def __init__(self, settings: Pluggable, point: Point, dialogue: Dialogue, codec: Codec) -> None:
        self.code, self.dialogue, self.codec = str(settings.python), dialogue, codec
        self.setting = Setting(point.domain)
        factory = find_code(settings.python, point.trusted)
        self.make: Callable[[Call], Any] = lambda call: factory()
        if takes_arguments(factory):
            self.make = functools.partial(factory, **as_data(settings.options))

    def new(self, stream: str, goal: Callable[[], NamedGoal | None] | None = None) -> Any:
        """An instance for the call that is beginning. It draws from this stream of the dice."""
        dialogue = self.dialogue
        dice = functools.partial(getattr, dialogue.streams, stream)
        call = Call(self.setting, dialogue.index, dice, records_of(dialogue), goal)
        try:
            return self.make(call)
        except (Exception, SystemExit) as error:
            raise blame(self.code, dialogue.index, 1, error) from error

    def blame(self, error: BaseException, is_answered: bool = False) -> PluginError:
        turn = self.dialogue.judge.turns + (not is_answered)
        return blame(self.code, self.dialogue.index, turn, error)


def records_of(dialogue: Dialogue) -> dict[str, str]:
    return {
        slot.name: slot.values.text(goal.details[slot.index].value)
        for goal in dialogue.goals.all()
        if goal.task.kind == TaskKind.IDENTIFICATION
        for slot in goal.task.slots
    }


def name_prompt(prompt: Prompt, codec: Codec) -> Heard:
    keypad = [Act(Kind.KEYPAD)] if prompt.keypad else []
    return Heard(codec.named([*prompt.news.all(), *prompt.question(), *keypad]))


def name_heard(heard: Hypotheses, codec: Codec) -> Heard:
    if heard.size == 1 and heard.top_score() == 1:
        return Heard(codec.named(heard.top.all()))
    return Heard.best_of(
        [Hypothesis(Heard(codec.named(each.acts.all())), each.score) for each in heard.all()]
    )
