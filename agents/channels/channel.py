"""The way from what a caller means to what the manager hears."""

from __future__ import annotations

from dialogsim.agents.channels.parser import Parser
from dialogsim.agents.channels.slot_noise import SlotNoise, build_slot_noise
from dialogsim.agents.channels.substitution import Substitution
from dialogsim.agents.channels.substitution_building import SubstitutionBuilder
from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.stage import Stage
from dialogsim.configs.channels import ChannelSettings
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.chances import at_most_one
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part


@part
class Channel:
    speech: Substitution
    keypad: Substitution
    slot_noise: SlotNoise
    parser: Parser
    scratch: Acts
    dice: Dice
    error_scale: float = 1.0  # the caller's

    def carry(self, prompt: Prompt, said: Acts, heard: Acts) -> None:
        self.dice.error_scale = prompt.state.error_scale * (
            1.0 if prompt.keypad else self.error_scale
        )
        substitution = self.keypad if prompt.keypad else self.speech
        substituted = said
        if substitution.is_active():
            substituted = self.scratch
            substitution.distort(prompt.state, said, substituted)
        if prompt.keypad:
            heard.copy_from(substituted)
        else:
            self.slot_noise.distort(prompt, substituted, heard)
        stays_valid = (
            prompt.task.index != NONE and prompt.task.index == prompt.state.syntax.free_for
        )
        if (substitution.is_active() or not stays_valid) and not heard.equals(said):
            self.scratch.copy_from(heard)
            self.parser.parse(prompt.state, said, self.scratch, heard)
        if heard.size == 0:
            heard.only(Kind.MUMBLE)


def build_channel(
    settings: ChannelSettings, stage: Stage, dice: Dice, mistakes: Mistakes
) -> Channel:
    at_most_one([settings.substituted, settings.deleted], mistakes.at("substituted"))
    stage.places.check(settings.within, mistakes.at("in"))
    builder = SubstitutionBuilder(stage, dice)
    rows = {None: builder.read(settings.substitutions, None, mistakes.at("substitutions"))} | {
        place: builder.read(written, place, mistakes.at("in", place))
        for place, written in settings.within.items()
    }
    no_goal = NoGoalChoices(stage.domain_odds, builder.slots, dice)
    return Channel(
        speech=builder.build(settings.substituted, settings.deleted, rows),
        keypad=builder.build(settings.keypad, 0.0, {}),
        slot_noise=build_slot_noise(settings, stage, dice, mistakes),
        parser=Parser(stage.agenda, no_goal),
        scratch=stage.new_utterance(),
        dice=dice,
    )
