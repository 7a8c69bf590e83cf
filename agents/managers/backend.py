"""The system behind the line, which holds callers' records and can fail."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goals
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Slot, Task


@part
class Backend:
    dice: Dice
    goals: Goals
    failure: float  # of every attempt, retries included
    failure_ends_call: bool

    def fails(self) -> bool:
        return self.dice.happens(self.failure)

    def on_record(self, task: Task, slot: Slot) -> int:
        """The caller's true value, or NONE."""
        return self.goals.for_task(task).details[slot.index].value

    def from_profile(self, task: Task, slot: Slot, accuracy: float) -> int:
        truth = self.on_record(task, slot)
        if truth != NONE and (slot.size == 1 or self.dice.happens(accuracy)):
            return truth
        return self.dice.wrong_value(slot, truth)
