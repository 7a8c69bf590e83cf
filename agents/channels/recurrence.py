"""Errors that come back when a value is said again (Williams 2012, section 4.3)."""

from __future__ import annotations

from dialogsim.agents.channels.slot_noise import SlotNoise
from dialogsim.agents.dice import Dice
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part


@part
class Attempt:
    """The last time that a slot was said."""

    said: int = NONE
    heard: int = NONE


@part
class Recurrence:
    dice: Dice
    slot_noise: SlotNoise
    attempts: list[Attempt]  # by slot; empty when errors are independent
    retry_error: float
    same_wrong_value: float

    def is_active(self) -> bool:
        return len(self.attempts) > 0

    def begin(self) -> None:
        for attempt in self.attempts:
            attempt.said = NONE

    def distort(self, said: Acts, heard: Acts) -> None:
        for act in said.all()[: said.end_of_task()]:
            if act.kind == Kind.INFORM:
                attempt = self.attempts[act.subject]
                if attempt.said == act.value and attempt.heard != act.value:
                    self.fail_again(act, attempt, heard)

    def fail_again(self, act: Act, attempt: Attempt, heard: Acts) -> None:
        position = heard.find(Kind.INFORM, act.subject, 0)
        if position == NONE or position >= heard.end_of_task():
            return
        now = heard.storage[position]
        if now.value == act.value and self.dice.goes_wrong(self.retry_error):
            if attempt.heard == NONE:
                heard.remove(position)
                return
            now.value = self.slot_noise.rates[0][act.subject].changed(act.value, self.dice)
        wrong_twice = now.value != act.value and attempt.heard != NONE
        if wrong_twice and self.dice.happens(self.same_wrong_value):
            now.value = attempt.heard

    def remember(self, said: Acts, heard: Acts) -> None:
        for act in said.all()[: said.end_of_task()]:
            if act.kind == Kind.INFORM:
                attempt = self.attempts[act.subject]
                attempt.said, attempt.heard = act.value, heard.value_of(act.subject)
