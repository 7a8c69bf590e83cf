"""The wrong guesses further down an N-best list."""

from __future__ import annotations

from dialogsim.agents.channels.slot_noise import LOST, SlotNoise
from dialogsim.agents.channels.substitution import Substitution
from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import State
from dialogsim.domains.acts import Act, Acts, Kind
from dialogsim.domains.parts import part

CHANGE_VALUE, SUBSTITUTE, SWAP_ANSWER, DROP, INSERT = range(5)
SLIPS = 5
_UNLIKELY = 1e-3  # so that a channel without errors has second guesses too


@part
class Rivals:
    substitution: Substitution
    slot_noise: SlotNoise
    dice: Dice
    weights: list[float]

    def chance_of_no_slip(self, state: State, said: Acts) -> float:
        """For the usual caller, at a first try."""
        chance = 1 - self.substitution.chance_of_insertion(state, said)
        tier = self.slot_noise.tier(said)
        for act in said.all():
            self.weigh(state, act, tier)
            chance *= 1 - self.weights[SUBSTITUTE]
            chance *= (
                1 - self.weights[CHANGE_VALUE] - self.weights[SWAP_ANSWER] - self.weights[DROP]
            )
        return chance

    def weigh(self, state: State, act: Act, tier: int) -> None:
        noise, weights = self.slot_noise, self.weights
        weights[CHANGE_VALUE] = weights[SWAP_ANSWER] = weights[DROP] = 0.0
        weights[SUBSTITUTE] = self.substitution.chance_for(state, act)
        if act.kind == Kind.INFORM:
            rates = noise.rates[tier][act.subject]
            weights[DROP] = rates.odds.chances[LOST]
            weights[CHANGE_VALUE] = rates.chance_of_change(act.value)
        elif act.kind == Kind.YES or act.kind == Kind.NO:
            weights[SWAP_ANSWER] = noise.yes_as_no if act.kind == Kind.YES else noise.no_as_yes

    def slip(self, state: State, acts: Acts, evenly: bool) -> bool:
        """Make one error, of a kind that the channel makes. Say whether the syntax could mind."""
        position = self.dice.one_of(acts.size)
        act, noise, weights = acts.storage[position], self.slot_noise, self.weights
        self.weigh(state, act, 0)
        has_others = act.kind == Kind.INFORM and noise.rates[0][act.subject].slot.size > 1
        weights[CHANGE_VALUE] = weights[CHANGE_VALUE] + 4 * _UNLIKELY if has_others else 0.0
        weights[DROP] += _UNLIKELY
        weights[INSERT] = self.substitution.chance_of_insertion(state, acts) / acts.size
        for kind in range(SLIPS if evenly else 0):
            weights[kind] = 1.0 * (weights[kind] > 0)
        slip = self.dice.option(weights)
        if slip == CHANGE_VALUE:
            act.value = noise.rates[0][act.subject].changed(act.value, self.dice)
            return False
        if slip == INSERT:
            self.substitution.insert(state, acts)
        elif slip == SWAP_ANSWER:
            act.kind = Kind.NO if act.kind == Kind.YES else Kind.YES
        elif slip == DROP or not self.substitution.replace(state, act):
            if act.kind == Kind.ALSO:
                acts.size = position
            else:
                acts.remove(position)
        return True
