"""What a real line does around any strategy: reprompts, commands, the keypad and the operator."""

from __future__ import annotations

from dialogsim.agents.managers.clarifier import Clarifier
from dialogsim.agents.managers.flow import Flow
from dialogsim.agents.managers.form import Form
from dialogsim.agents.managers.frame import SlotFrame
from dialogsim.agents.managers.listener import Listener
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Slot


@part
class Manager:
    strategy: SlotFrame | Flow
    form: Form
    listener: Listener
    clarifier: Clarifier
    weighs_confidence: bool
    slots: list[Slot]  # empty if the service covers every value
    obeys: list[bool]  # by kind of command
    keypad_after: int
    give_up_after: int
    has_operator: bool
    setbacks: int = 0  # no input, no match, denials and refusals, in a row
    on_keypad: bool = False
    # What the last utterance calls for:
    remark: Kind = Kind.NOTHING
    gap_slot: int = NONE
    gap_value: int = NONE
    repeats: bool = False
    advanced: bool = False
    wants_operator: bool = False

    def begin(self) -> None:
        self.form.begin()
        self.strategy.begin()
        self.clarifier.begin()
        self.setbacks = 0
        self.remark = Kind.NOTHING
        self.on_keypad = self.repeats = self.advanced = self.wants_operator = False

    def prompt(self, prompt: Prompt) -> None:
        prompt.news.clear()
        prompt.guidance = 0
        prompt.ending = Ending.OPERATOR if self.wants_operator else Ending.NOT_YET
        self.form.outcome = Kind.NOTHING
        if self.remark == Kind.NOT_COVERED:
            prompt.news.add(self.remark, self.gap_slot, self.gap_value)
        elif self.remark != Kind.NOTHING:
            prompt.guidance = max(self.setbacks, 1)
            prompt.news.add(self.remark, NONE, prompt.guidance)
        if not self.repeats:
            prompt.clear_question()
            if self.clarifier.is_busy():
                self.clarifier.prompt(prompt)
            else:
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

    def update(self, prompt: Prompt, heard: Hypotheses) -> None:
        self.remark = Kind.NOTHING
        self.repeats = self.advanced = False
        understood = heard.top
        if self.weighs_confidence:
            if self.clarifier.wants_rephrase(heard):
                self.remark, self.repeats = Kind.REPHRASE, True
                return
            understood = self.listener.understand(prompt, heard)
            if not self.clarifier.is_busy():
                self.clarifier.hold(prompt, understood)
            elif self.clarify(understood):
                prompt, understood = self.clarifier.held_prompt, self.clarifier.held
            else:
                return
            if self.clarifier.is_busy():
                return
        self.act_on(prompt, understood)
        if self.weighs_confidence:
            self.listener.accept(understood)

    def clarify(self, understood: Acts) -> bool:
        """Give the expert its answer, unless that is a command. Say whether it got it."""
        command = understood.first().kind
        if not understood.first().is_command() or command == Kind.MUMBLE:
            self.clarifier.mend(understood)
            return True
        if command == Kind.GO_BACK and self.obeys[command]:
            self.clarifier.begin()  # the strategy has not heard the last answer yet
        else:
            self.obey(command)
        return False

    def act_on(self, prompt: Prompt, heard: Acts) -> None:
        first = heard.first()
        if first.is_command() and not self.strategy.handles(first.kind):
            self.obey(first.kind)
        elif len(self.slots) > 0 and self.finds_gap(heard):
            self.remark = Kind.NOT_COVERED
            self.setbacks += 1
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
            self.clarifier.begin()
            self.strategy.restart()

    def finds_gap(self, heard: Acts) -> bool:
        for act in heard.all():
            if act.kind == Kind.INFORM and not self.slots[act.subject].covers(act.value):
                self.gap_slot, self.gap_value = act.subject, act.value
                return True
        return False

    def apologise(self, heard: Kind) -> None:
        self.remark = Kind.NO_INPUT if heard == Kind.SILENCE else Kind.NO_MATCH
        self.setbacks += 1
