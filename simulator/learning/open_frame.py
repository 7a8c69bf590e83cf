"""The slot frame, with the choice of each question left to a learner."""

from __future__ import annotations

import dataclasses
from enum import IntEnum

from dialogsim.agents.managers.beliefs import Status
from dialogsim.agents.managers.frame import Plan, SlotFrame
from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.prompt import Prompt
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.parts import part


class Move(IntEnum):
    """What a prompt does about one slot. To leave every slot is to carry the task out."""

    LEAVE = 0
    ASK = 1
    CONFIRM = 2
    ECHO = 3


@part
class History:
    """What has happened to a slot since it got this value."""

    value: int = NONE
    kept: int = 0  # the times that it was read back and not changed
    agreed: int = 0  # those of them with a yes
    score: float = 1.0  # the recogniser's, when it was last heard

    def follow(self, value: int) -> None:
        if value != self.value:
            self.value, self.kept, self.agreed, self.score = value, 0, 0, 1.0


@part
class OpenFrame(SlotFrame):
    moves: list[int] = dataclasses.field(default_factory=list)  # by slot
    histories: list[History] = dataclasses.field(default_factory=list)
    has_moves: bool = False

    usual_question = SlotFrame.ask_about_task
    usual_update = SlotFrame.update

    @staticmethod
    def like(frame: SlotFrame) -> OpenFrame:
        fields = {each.name: getattr(frame, each.name) for each in dataclasses.fields(frame)}
        slots = frame.form.beliefs
        return OpenFrame(**fields, moves=[0] * len(slots), histories=[History() for _ in slots])

    def ask_about_task(self, prompt: Prompt, plan: Plan) -> bool:
        """The moves are for one question. What follows a commit in the same prompt is as usual."""
        if not self.has_moves:
            return self.usual_question(prompt, plan)
        self.has_moves = False
        if self.form.desk.has_heard(Kind.BYE) or (self.offers_more and self.is_thanked()):
            return self.usual_question(prompt, plan)
        self.list_moves(prompt, plan)
        if prompt.asks.size == 0 and prompt.checks.size == 0:
            return self.carry_out(prompt, plan)
        self.form.introduce(prompt)
        for act in prompt.checks.all():
            act.kind = act.kind if prompt.asks.size > 0 else Kind.CONFIRM
        prompt.state = plan.confirming if prompt.checks.size > 0 else plan.asking
        return True

    def carry_out(self, prompt: Prompt, plan: Plan) -> bool:
        """Say whether that takes a question, as an offer is."""
        if self.form.task.is_search():
            self.form.introduce(prompt)
            self.form.present(prompt)
            prompt.state = plan.offering
            return True
        if not self.form.is_complete():
            return self.usual_question(prompt, plan)
        for history in self.histories:
            history.follow(NONE)
        return False

    def list_moves(self, prompt: Prompt, plan: Plan) -> None:
        for item in plan.items:
            belief, move = self.form.beliefs[item.slot], self.moves[item.slot]
            is_open = self.form.user_initiative and belief.status != Status.VERIFIED
            belief.listening = move != Move.LEAVE or is_open
            if move == Move.ASK or (move != Move.LEAVE and belief.value == NONE):
                prompt.asks.add(Kind.ASK, item.slot, NONE)
            elif move != Move.LEAVE:
                kind = Kind.CONFIRM if move == Move.CONFIRM else Kind.ECHO
                prompt.checks.add(kind, item.slot, belief.value)

    def update(self, prompt: Prompt, heard: Acts) -> bool:
        useful = self.usual_update(prompt, heard)
        for check in prompt.checks.all():
            history, value = self.histories[check.subject], self.form.beliefs[check.subject].value
            history.follow(value)
            history.kept += value == check.value
            history.agreed += value == check.value and self.form.answer == Kind.YES
        return useful


@part
class OpenManager(Manager):
    strategy: OpenFrame

    def awaits_moves(self) -> bool:
        """Whether the next prompt is a new question about a task."""
        is_settled = self.repeats or self.wants_operator or self.clarifier.is_busy()
        return self.form.is_busy() and not is_settled


@part
class OpenDialogue(Dialogue):
    """The same loop, compiled for the open frame."""

    manager: OpenManager
