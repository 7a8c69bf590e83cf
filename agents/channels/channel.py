"""The way from what a caller means to what the manager hears."""

from __future__ import annotations

from dialogsim.agents.channels.parser import Parser
from dialogsim.agents.channels.recurrence import Attempt, Recurrence
from dialogsim.agents.channels.rivals import SLIPS, Rivals
from dialogsim.agents.channels.scoring import Scoring, build_scoring
from dialogsim.agents.channels.slot_noise import SlotNoise, build_slot_noise
from dialogsim.agents.channels.substitution import Substitution
from dialogsim.agents.channels.substitution_building import EvenRates, SubstitutionBuilder
from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.stage import Stage
from dialogsim.configs.channels import ChannelSettings
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.chances import at_most_one
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part

TRIES_FOR_A_RIVAL = 10
LIKELY_TRIES = 3  # after these, the likeliest errors are taken to be on the list already


@part
class Channel:
    speech: Substitution
    keypad: Substitution
    slot_noise: SlotNoise
    recurrence: Recurrence
    parser: Parser
    rivals: Rivals
    scoring: Scoring
    scratch: Acts
    dice: Dice
    error_scale: float = 1.0  # the caller's

    def begin(self, error_scale: float) -> None:
        self.error_scale = error_scale
        self.recurrence.begin()

    def carry(self, prompt: Prompt, said: Acts, heard: Hypotheses) -> None:
        self.distort(prompt, said, heard.top)
        if self.scoring.is_active():
            self.rank(prompt, said, heard)

    def distort(self, prompt: Prompt, said: Acts, heard: Acts) -> None:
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
        recurs = self.recurrence.is_active() and not prompt.keypad
        if recurs:
            self.recurrence.distort(said, heard)
        stays_valid = (
            prompt.task.index != NONE and prompt.task.index == prompt.state.syntax.free_for
        )
        if (substitution.is_active() or not stays_valid) and not heard.equals(said):
            self.parse(prompt, said, heard)
        if heard.size == 0:
            heard.only(Kind.MUMBLE)
        if recurs:
            self.recurrence.remember(said, heard)

    def parse(self, prompt: Prompt, said: Acts, heard: Acts) -> None:
        self.scratch.copy_from(heard)
        self.parser.parse(prompt.state, said, self.scratch, heard)

    def rank(self, prompt: Prompt, said: Acts, heard: Hypotheses) -> None:
        """Put further guesses under the top one, and score them all."""
        heard.size, heard.storage[0].score = 1, 1.0
        if prompt.keypad or said.first().kind == Kind.SILENCE:
            return
        right = heard.top.means(said)
        length = self.scoring.length(right)
        truth = NONE if right else self.scoring.rank_of_truth(length)
        for rank in range(1, length):
            guess = heard.storage[heard.size].acts
            if rank == truth:
                guess.copy_from(said)
                heard.size += 1
            elif self.find_rival(prompt, said, heard, guess):
                heard.size += 1
        self.scoring.score(heard, right, self.rivals.chance_of_no_slip(prompt.state, said))

    def find_rival(self, prompt: Prompt, said: Acts, heard: Hypotheses, rival: Acts) -> bool:
        """A new wrong guess, one error away from the truth or from an earlier guess."""
        for attempt in range(TRIES_FOR_A_RIVAL):
            earlier = self.dice.one_of(2 * heard.size)
            source = heard.storage[earlier].acts if earlier < heard.size else said
            rival.copy_from(said if source.first().kind == Kind.MUMBLE else source)
            if self.rivals.slip(prompt.state, rival, attempt >= LIKELY_TRIES):
                self.parse(prompt, said, rival)
            if rival.size == 0:
                rival.only(Kind.MUMBLE)
            if not rival.means(said) and not heard.has(rival):
                return True
        return False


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
    speech = builder.build(
        EvenRates(settings.substituted, settings.deleted, settings.inserted), rows
    )
    noise = build_slot_noise(settings, stage, dice, mistakes)
    recurs = settings.retry_error or settings.same_wrong_value
    attempts = [Attempt() for _ in stage.domain.slots] if recurs else []
    return Channel(
        speech=speech,
        keypad=builder.build(EvenRates(settings.keypad), {}),
        slot_noise=noise,
        recurrence=Recurrence(
            dice, noise, attempts, settings.retry_error, settings.same_wrong_value
        ),
        rivals=Rivals(speech, noise, dice, [0.0] * SLIPS),
        scoring=build_scoring(settings.nbest, dice, mistakes.at("nbest")),
        parser=Parser(stage.agenda, no_goal),
        scratch=stage.new_utterance(),
        dice=dice,
    )
