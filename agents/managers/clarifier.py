"""The clarification expert of Jung, Lee and Lee (2008, section 5).

It holds a doubtful utterance back, mends it with questions of its own, and then hands it to the
strategy as if it had been heard so. That is why it needs to know neither domain nor strategy.
"""

from __future__ import annotations

from dialogsim.agents.managers.form import Form
from dialogsim.agents.prompt import Prompt, State
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part

PRIORITY_WEIGHT = 2 / 3


@part
class Clarifier:
    form: Form
    rephrase_below: float
    clarify_below: float
    tries: int
    priorities: list[float]  # by slot
    states: list[State]  # by task
    held: Acts
    held_prompt: Prompt  # the one that `held` answers
    doubts: Acts  # of slots, each with the times that it has been asked for
    confidences: list[float]  # by slot, in the held values
    asking: int = NONE
    rephrases: int = 0  # in a row

    def begin(self) -> None:
        self.asking, self.rephrases = NONE, 0

    def is_busy(self) -> bool:
        return self.asking != NONE

    def wants_rephrase(self, heard: Hypotheses) -> bool:
        doubtful = heard.top_score() < self.rephrase_below and not self.is_busy()
        self.rephrases = self.rephrases + 1 if doubtful and self.rephrases < self.tries else 0
        return self.rephrases > 0

    def hold(self, prompt: Prompt, understood: Acts) -> None:
        """Take over, if any of the utterance's slots needs it."""
        self.doubts.clear()
        for act in understood.all()[: understood.end_of_task()]:
            if act.kind == Kind.INFORM:
                confidence = self.confidences[act.subject] = self.form.confidences[act.subject]
                self.doubts.add_if(confidence < self.clarify_below, Kind.ASK, act.subject, 0)
        if self.doubts.size > 0:
            self.held.copy_from(understood)
            self.held_prompt.copy_question(prompt)
            self.choose_slot()

    def prompt(self, prompt: Prompt) -> None:
        self.form.introduce(prompt)
        prompt.state = self.states[self.form.task.index]
        prompt.asks.add(Kind.ASK, self.asking, NONE)

    def mend(self, understood: Acts) -> None:
        """Take each value that is surer than the one held."""
        for act in understood.all()[: understood.end_of_task()]:
            if act.kind != Kind.INFORM:
                continue
            confidence = self.form.confidences[act.subject]
            if self.held.value_of(act.subject) == NONE:
                self.held.insert(self.held.end_of_task(), act.kind, act.subject, act.value)
            elif confidence >= self.confidences[act.subject]:
                self.held.storage[self.held.find(Kind.INFORM, act.subject, 0)].value = act.value
            else:
                self.form.confidences[act.subject] = self.confidences[act.subject]
                continue
            self.confidences[act.subject] = confidence
        self.choose_slot()

    def choose_slot(self) -> None:
        """Their Table IX."""
        chosen, highest = NONE, -1.0
        for position in range(self.doubts.size):
            doubt = self.doubts.storage[position]
            if doubt.value < self.tries and self.is_doubtful(doubt.subject):
                score = self.order_score(doubt.subject)
                if score > highest and not self.is_settled(doubt.subject):
                    chosen, highest = position, score
        self.asking = NONE
        if chosen != NONE:
            self.asking = self.doubts.storage[chosen].subject
            self.doubts.storage[chosen].value += 1

    def order_score(self, slot: int) -> float:
        doubt = 1 - self.confidences[slot]
        return PRIORITY_WEIGHT * self.priorities[slot] + (1 - PRIORITY_WEIGHT) * doubt

    def is_doubtful(self, slot: int) -> bool:
        return self.confidences[slot] < self.clarify_below

    def is_settled(self, slot: int) -> bool:
        """Whether the form will fill it in from another slot, whatever was heard for it."""
        if self.form.uses_dependencies:
            for dependency in self.form.task.dependencies:
                if dependency.target == slot:
                    return dependency.value_for(self.value_of(dependency.source)) != NONE
        return False

    def value_of(self, slot: int) -> int:
        held = self.held.value_of(slot)
        return self.form.beliefs[slot].value if held == NONE else held
