"""What a real line does around any strategy: reprompts, commands, the keypad and the operator."""

from __future__ import annotations

from dialogsim.agents.managers.flow import Flow
from dialogsim.agents.managers.form import Form
from dialogsim.agents.managers.frame import SlotFrame
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.parts import part


@part
class Manager:
    strategy: SlotFrame | Flow
    form: Form
    obeys: list[bool]  # by kind of command
    keypad_after: int
    give_up_after: int
    has_operator: bool
    setbacks: int = 0  # no input, no match, denials and refusals, in a row
    on_keypad: bool = False
    # What the last utterance calls for:
    remark: Kind = Kind.NOTHING
    repeats: bool = False
    advanced: bool = False
    wants_operator: bool = False

    def begin(self) -> None:
        self.form.begin()
        self.strategy.begin()
        self.setbacks = 0
        self.remark = Kind.NOTHING
        self.on_keypad = self.repeats = self.advanced = self.wants_operator = False

    def prompt(self, prompt: Prompt) -> None:
        prompt.news.clear()
        prompt.guidance = 0
        prompt.ending = Ending.OPERATOR if self.wants_operator else Ending.NOT_YET
        self.form.outcome = Kind.NOTHING
        if self.remark != Kind.NOTHING:
            prompt.guidance = max(self.setbacks, 1)
            prompt.news.add(self.remark, NONE, prompt.guidance)
        if not self.repeats:
            prompt.clear_question()
            self.strategy.prompt(prompt)
        self.escalate(prompt)
        if prompt.ending != Ending.NOT_YET:
            self.close(prompt)

    def escalate(self, prompt: Prompt) -> None:
        outcome = self.form.outcome
        if outcome == Kind.DONE:
            self.setbacks, self.on_keypad = 0, False
        elif outcome != Kind.NOTHING:
            self.setbacks += 1
        elif self.advanced:
            self.setbacks = 0
        if prompt.ending == Ending.NOT_YET and self.setbacks >= self.give_up_after:
            prompt.ending = Ending.DIALOGUE_FAILURE
        self.on_keypad |= self.setbacks >= self.keypad_after
        prompt.keypad |= self.on_keypad

    def close(self, prompt: Prompt) -> None:
        prompt.clear_question()
        prompt.hands_over = prompt.ending == Ending.OPERATOR or (
            prompt.ending != Ending.COMPLETED and self.has_operator
        )
        prompt.news.add_plain(Kind.HAND_OVER if prompt.hands_over else Kind.GOODBYE)

    def update(self, prompt: Prompt, heard: Acts) -> None:
        self.remark = Kind.NOTHING
        self.repeats = self.advanced = False
        first = heard.first()
        if first.is_command() and not self.strategy.handles(first.kind):
            self.obey(first.kind)
        elif not self.strategy.update(prompt, heard):
            self.apologise(first.kind)
        elif prompt.checks.size > 0 and self.form.answer == Kind.NO:
            self.setbacks += 1
        else:
            self.advanced = True

    def obey(self, command: Kind) -> None:
        self.repeats = True
        if not self.obeys[command]:
            self.apologise(command)
        elif command == Kind.HELP:
            self.remark = Kind.EXPLAIN
        elif command == Kind.OPERATOR:
            self.wants_operator = True
        elif command == Kind.GO_BACK:
            self.repeats = False
            self.strategy.go_back()
        elif command == Kind.CANCEL or command == Kind.START_OVER:
            self.repeats = False
            self.strategy.restart()

    def apologise(self, heard: Kind) -> None:
        self.remark = Kind.NO_INPUT if heard == Kind.SILENCE else Kind.NO_MATCH
        self.setbacks += 1
