"""The time that a call takes, and the prompts that its caller interrupts."""

from __future__ import annotations

from collections.abc import Sequence

from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.configs.paths import TimingSettings
from dialogsim.configs.schema import StudySettings
from dialogsim.domains.acts import MANAGER_KINDS, NONE, Act, Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part

NOT_INTERRUPTED = -1.0
_MOMENTS = 100  # of a prompt, at which it can be interrupted
_STREAM = 4  # its own, so that timing a study leaves its calls as they were


@part
class Length:
    """Of one kind of act."""

    usual: float
    by_subject: list[float]  # empty if all are usual

    def of(self, act: Act) -> float:
        return self.by_subject[act.subject] if len(self.by_subject) > 0 else self.usual


@part
class Stopwatch:
    dice: Dice
    barge_in: list[float]  # by user type; empty when the study is not timed
    lengths: list[Length]  # by kind
    questions: list[float]  # by state; below 0 if its acts are added up
    answer: float
    silence: float
    pause: float
    barge_in_errors: float
    chance: float = 0.0
    usual_errors: float = 1.0
    seconds: float = 0.0
    barge_ins: int = 0
    # Of the last turn:
    interrupted_after: float = NOT_INTERRUPTED
    prompt_start: float = 0.0
    answer_start: float = 0.0
    answer_end: float = 0.0

    def is_on(self) -> bool:
        return len(self.barge_in) > 0

    def begin(self, index: int, user_type: int, error_scale: float) -> None:
        self.dice.begin(index)
        self.chance, self.usual_errors = self.barge_in[user_type], error_scale
        self.seconds, self.barge_ins = 0.0, 0

    def time_turn(self, prompt: Prompt, said: Acts) -> float:
        """Return the factor on this answer's errors."""
        playing, speaking = self.length_of(prompt), self.answer * said.size
        self.interrupted_after, errors = NOT_INTERRUPTED, self.usual_errors
        if said.first().kind == Kind.SILENCE:
            speaking = self.silence
        elif self.dice.happens(self.chance):
            playing *= (self.dice.one_of(_MOMENTS) + 0.5) / _MOMENTS
            self.interrupted_after, errors = playing, errors * self.barge_in_errors
            self.barge_ins += 1
        self.prompt_start = self.seconds
        self.answer_start = self.prompt_start + playing
        self.answer_end = self.answer_start + speaking
        self.seconds = self.answer_end + self.pause
        return errors

    def time_last_prompt(self, prompt: Prompt) -> None:
        self.seconds += self.length_of(prompt)

    def length_of(self, prompt: Prompt) -> float:
        news, question = self.total(prompt.news), self.questions[prompt.state.index]
        if prompt.ending != Ending.NOT_YET:
            return news
        if question < 0:
            question = self.lengths[prompt.lead.kind].of(prompt.lead)
            question += (
                self.total(prompt.tells) + self.total(prompt.checks) + self.total(prompt.asks)
            )
        return news + question + prompt.keypad * self.lengths[Kind.KEYPAD].usual

    def total(self, acts: Acts) -> float:
        seconds = 0.0
        for act in acts.all():
            seconds += self.lengths[act.kind].of(act)
        return seconds


def build_stopwatch(
    settings: StudySettings, domain: Domain, states: Sequence[State], on: bool, mistakes: Mistakes
) -> Stopwatch:
    timing = settings.timing or TimingSettings()
    named = {state.name: state for state in states} if timing.states else {}
    for name in timing.states:
        mistakes.at("states", name).look_up(name, named, "state")
    chances = [(user.barge_in or 0.0) * settings.manager.barge_in for user in settings.users]
    return Stopwatch(
        dice=Dice.for_stream(settings.seed, _STREAM),
        barge_in=chances if on else [],
        lengths=_lengths(timing, domain, mistakes.at("prompts")) if on else [],
        questions=[timing.states.get(state.name, -1.0) for state in states] if on else [],
        answer=timing.answer,
        silence=timing.silence,
        pause=timing.pause,
        barge_in_errors=timing.barge_in_errors,
    )


def _lengths(timing: TimingSettings, domain: Domain, mistakes: Mistakes) -> list[Length]:
    unspoken = (Kind.NOTHING, Kind.RESULT, Kind.TOPIC)
    lengths = [Length(0.0 if kind in unspoken else timing.prompt, []) for kind in sorted(Kind)]
    written = {
        intention: seconds
        for text, seconds in timing.prompts.items()
        if (intention := domain.intentions.read(text, MANAGER_KINDS, mistakes.at(text), True))
    }
    subjects = max(len(domain.slots), len(domain.tasks))
    for (kind, subject), seconds in sorted(written.items()):  # a kind comes before its subjects
        length = lengths[kind]
        if subject == NONE:
            length.usual = seconds
        else:
            length.by_subject = length.by_subject or [length.usual] * subjects
            length.by_subject[subject] = seconds
    return lengths
