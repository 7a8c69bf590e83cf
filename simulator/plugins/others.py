"""Users, channels and trackers of your own."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

from dialogsim.agents.prompt import Prompt
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.domains.acts import COMMANDS, NONE, Acts, Kind
from dialogsim.domains.chances import TOLERANCE
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.tables import Slot
from dialogsim.plugins.call import Heard, Hypothesis
from dialogsim.plugins.codec import write
from dialogsim.plugins.faults import ActError
from dialogsim.plugins.occupant import Occupant, name_prompt
from dialogsim.results.transcript import NamedGoal


@dataclass
class OwnUser:
    occupant: Occupant = field(compare=False)
    own: Any = None

    def begin(self) -> None:
        self.own = self.occupant.new("user", self.goal)

    def goal(self) -> NamedGoal | None:
        dialogue = self.occupant.dialogue
        goals = dialogue.goals
        # Before the first prompt, no goal is in hand yet.
        goal = goals.current if goals.current.exists() else goals.following()
        return self.occupant.codec.namer.goal(goal) if goal.exists() else None

    def reply(self, prompt: Prompt, said: Acts) -> None:
        codec = self.occupant.codec
        try:
            _write_utterance(codec.encode(self.own.reply(name_prompt(prompt, codec))), said)
        except (Exception, SystemExit) as error:
            raise self.occupant.blame(error) from error
        if said.size == 0:
            said.only(Kind.SILENCE)


@dataclass
class OwnChannel:
    occupant: Occupant = field(compare=False)
    own: Any = None
    error_scale: float = 1.0  # the caller's

    def begin(self, error_scale: float) -> None:
        self.error_scale, self.own = error_scale, self.occupant.new("channel")

    def carry(self, prompt: Prompt, said: Acts, heard: Hypotheses) -> None:
        codec, dice = self.occupant.codec, self.occupant.dialogue.streams.channel
        dice.error_scale = prompt.state.error_scale * self.error_scale
        try:
            result = self.own.carry(name_prompt(prompt, codec), Heard(codec.named(said.all())))
            is_ranked = isinstance(result, list) and result and isinstance(result[0], Hypothesis)
            self.rank(result if is_ranked else [(result, 1.0)], heard)
        except (Exception, SystemExit) as error:
            raise self.occupant.blame(error, is_answered=True) from error

    def rank(self, guesses: list[Any], heard: Hypotheses) -> None:
        if len(guesses) > len(heard.storage):
            raise ActError(f"gave {len(guesses)} hypotheses; the most is {len(heard.storage)}")
        check_chances([score for _, score in guesses], "scores")
        heard.size = len(guesses)
        best_first = sorted(guesses, key=lambda guess: -guess[1])
        for (acts, score), hypothesis in zip(best_first, heard.all(), strict=True):
            hypothesis.score = float(score)
            _write_utterance(self.occupant.codec.encode(acts), hypothesis.acts)
            if hypothesis.acts.size == 0:
                hypothesis.acts.only(Kind.MUMBLE)


class SlotEvidence(NamedTuple):
    """What one turn says about one slot."""

    slot: str
    scores: dict[str, float]
    """For each value that was heard, the sum of the scores of the hypotheses that have it."""
    checked: str | None
    """The value that the prompt asked about, if any."""
    yes: float
    no: float


@dataclass
class OwnTracker:
    """For one slot."""

    occupant: Occupant = field(compare=False)
    slot: Slot = field(compare=False)
    own: Any = None
    belief: dict[int, float] = field(default_factory=dict)

    def begin(self) -> None:
        self.own, self.belief = self.occupant.new("manager"), {}

    def update(self, evidence: Evidence) -> bool:
        if evidence.is_empty():
            return False
        text = self.slot.values.text
        scores = {text(mention.value): mention.score for mention in evidence.mentions()}
        checked = None if evidence.checked == NONE else text(evidence.checked)
        try:
            belief = self.own.update(
                SlotEvidence(self.slot.name, scores, checked, evidence.yes, evidence.no)
            )
            if not isinstance(belief, Mapping):
                raise ActError(f"must return a chance for each value, not {repr(belief)[:60]}")
            check_chances(list(belief.values()), "chances")
            index = self.occupant.codec.value
            self.belief = {index(self.slot, value): chance for value, chance in belief.items()}
        except (Exception, SystemExit) as error:
            raise self.occupant.blame(error, is_answered=True) from error
        return True

    def best(self) -> int:
        value = max(self.belief, key=self.chance_of, default=NONE)
        return value if self.chance_of(value) > 0 else NONE

    def chance_of(self, value: int) -> float:
        return self.belief.get(value, 0.0)


def _write_utterance(numbers: list[int], acts: Acts) -> None:
    commands = [kind for kind in COMMANDS if kind in numbers[::3]]
    if commands and len(numbers) > 3:
        raise ActError(f"{commands[0].name.lower()} is a command, which comes alone")
    write(numbers, acts)


def check_chances(chances: list[Any], what: str) -> None:
    are_numbers = all(isinstance(chance, Real) and float(chance) >= 0 for chance in chances)
    if not are_numbers or math.fsum(chances) > 1 + TOLERANCE:
        raise ActError(f"{what} must be 0 or more, and add up to 1 at most, not {chances[:10]}")
