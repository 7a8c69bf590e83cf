"""The turns in which a caller does not get on with its goal."""

from __future__ import annotations

from dialogsim.agents.choices import OddsByState
from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.traits import Traits
from dialogsim.domains.acts import Kind
from dialogsim.domains.parts import part

TIMES_TO_INSIST = 3
MOST_GUIDANCE = 10  # reprompts in a row that still help


@part
class Temper:
    """Giving up, and Scheffler and Young's "Initial" and "Confused" choice points."""

    dice: Dice
    traits: Traits
    confusion: OddsByState
    confused_kinds: list[Kind]
    helped: float
    patience: float
    prefers_operator: bool
    hang_up: float
    operator: float
    turns: int = 0
    operator_requests: int = 0

    def begin(self) -> None:
        self.turns = self.operator_requests = 0

    def interruption(self, prompt: Prompt, satisfied: bool, situation: int) -> Kind:
        """A command to say in place of an answer, or NOTHING."""
        self.turns += 1
        if not satisfied:
            if self.turns > self.patience * self.traits.patience_scale + 0.5:
                return self.give_up()
            if self.operator_requests > 0 or self.dice.happens(self.operator):
                return self.ask_for_operator()
            if self.dice.happens(self.hang_up):
                return Kind.HANG_UP
        odds = self.confusion.within(situation, prompt.state)
        chance = odds.total * prompt.state.error_scale
        for _ in range(min(prompt.guidance, MOST_GUIDANCE)):
            chance *= 1 - self.helped
        if self.dice.goes_wrong(chance):
            return self.confused_kinds[self.dice.option(odds.chances)]
        return Kind.NOTHING

    def give_up(self) -> Kind:
        return self.ask_for_operator() if self.prefers_operator else Kind.HANG_UP

    def ask_for_operator(self) -> Kind:
        self.operator_requests += 1
        return Kind.OPERATOR if self.operator_requests <= TIMES_TO_INSIST else Kind.HANG_UP
