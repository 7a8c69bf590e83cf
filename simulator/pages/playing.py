"""A person in the caller's seat, against any manager (Scheffler and Young, section 2.3.2)."""

from __future__ import annotations

import dataclasses
import random
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from dialogsim.agents.prompt import Prompt
from dialogsim.api import Overrides
from dialogsim.configs.channels import ChannelSettings
from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.configs.sources import Source
from dialogsim.configs.users import UserSettings
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import COMMANDS, NONE, Acts, Kind
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.networks import Syntax
from dialogsim.engines.batch import Batch
from dialogsim.logs.calls import Call
from dialogsim.logs.simulated import from_transcript
from dialogsim.pages.utterances import arrange, can_join, intentions_in
from dialogsim.plugins.codec import Codec, write
from dialogsim.plugins.faults import ActError
from dialogsim.point import Point
from dialogsim.results.transcript import NamedAct, NamedGoal, Namer, Transcript, Turn, transcribe
from dialogsim.study import Study, load

PLAYER = "player"
MOST_LISTED = 25


@dataclass(frozen=True)
class Situation:
    """What the person has to answer."""

    goals: list[NamedGoal]
    turns: list[Turn]
    """The call so far. The last turn has only its prompt."""
    choices: list[NamedAct]
    """The intentions that the syntax has. An `inform` has the goal's value, if there is one."""
    commands: list[NamedAct]
    """What can always be said, alone."""
    suggestion: list[NamedAct]
    """What a plain simulated caller would say."""
    syntax: Syntax = field(repr=False)
    codec: Codec = field(repr=False)

    def checked(self, acts: Sequence[NamedAct]) -> list[NamedAct]:
        """The acts in the syntax's order. Raises InputError if they cannot be said together."""
        try:
            numbers = self.codec.encode(acts)
        except ActError as error:
            raise InputError(str(error)) from None
        said = [
            Intention(Kind(kind), subject)
            for kind, subject in zip(numbers[::3], numbers[1::3], strict=True)
        ]
        if len(said) == 1 and said[0].kind in COMMANDS:
            return list(acts)
        if not said or (order := arrange(self.syntax, said)) is None:
            raise InputError(self._objection(said))
        left = list(zip(said, acts, strict=True))
        return [left.pop([own for own, _ in left].index(each))[1] for each in order]

    def at_hand(self) -> list[int]:
        """The positions of the choices worth listing: of many, those that bear on this call."""
        subjects = {None, *(act.subject for act in self.turns[-1].prompt.acts)}
        subjects.update(*([goal.task, *goal.values, *goal.details] for goal in self.goals))
        is_few = len(self.choices) <= MOST_LISTED
        return [at for at, each in enumerate(self.choices) if is_few or each.subject in subjects]

    def could_add(self, acts: Sequence[NamedAct]) -> list[bool]:
        """For each choice, whether some answer has both it and these acts."""
        keys = ((each.kind, each.subject) for each in self.choices)
        known = dict(zip(keys, intentions_in(self.syntax), strict=True))
        said = [known[act.kind, act.subject] for act in acts if (act.kind, act.subject) in known]
        return [can_join(self.syntax, said, each) for each in known.values()]

    def _objection(self, said: list[Intention]) -> str:
        write = self.codec.domain.intentions.write
        if commands := [each for each in said if each.kind in COMMANDS]:
            return f"{write(commands[0])} is a command, which comes alone"
        known = set(intentions_in(self.syntax))
        if foreign := [each for each in said if each not in known]:
            return f"{write(foreign[0])} is not understood after this prompt"
        if arrange(self.syntax, said, whole=False) is None:
            return "these cannot be said in one answer; leave one out"
        return "the answer needs something more"


Answer = Callable[[Situation], Sequence[NamedAct]]


def play(
    study: Source | Study,
    answer: Answer,
    overrides: Overrides = None,
    *,
    noise: bool = True,
    index: int | None = None,
) -> Transcript:
    """Hold one call in which `answer` speaks for the caller.

    The caller has the goals of the study's call `index`, or of a random one. Without `noise`, all
    that is said is heard.
    """
    return play_point(load(study, overrides).only_point(), answer, noise, index)


def play_point(point: Point, answer: Answer, noise: bool, index: int | None) -> Transcript:
    index = random.randrange(100_000) if index is None else index
    if not 0 <= index < MOST_DIALOGUES:
        raise InputError(f"index: must be from 0 to {MOST_DIALOGUES - 1}, not {index}")
    # What the study says of its own callers, and asks of their calls, has no bearing here.
    own: dict[str, Any] = {"users": [UserSettings(name=PLAYER)], "timing": None, "population": None}
    own |= {"goals": {}, "metrics": {}, "precision": {}, "maximize": [], "minimize": []}
    own |= {} if noise else {"channel": ChannelSettings()}
    point = dataclasses.replace(point, settings=point.settings.model_copy(update=own))
    dialogue = Batch.of(point).dialogue
    person = _Person(point, dialogue, answer)
    seats: Any = dialogue.users
    seats[0] = person
    return transcribe(point, index, person.call(index))


def as_log(played: Transcript) -> Call:
    """With a name of its own, since two people can play the same call."""
    return dataclasses.replace(from_transcript(played), id=f"played-{uuid.uuid4().hex[:12]}")


class _Person:
    """A simulated caller listens in. It suggests answers, and changes a wish that cannot be met."""

    def __init__(self, point: Point, dialogue: Dialogue, answer: Answer) -> None:
        self.dialogue, self.answer, self.companion = dialogue, answer, dialogue.users[0]
        self.codec = Codec.for_caller(point.domain)
        self.namer = Namer(point.domain, point.settings.channel.nbest is not None)
        self.turns: list[Turn] = []

    def call(self, index: int) -> Iterator[Dialogue]:
        self.dialogue.begin(index)
        while self.dialogue.step():
            self.turns.append(self.namer.turn(self.dialogue))
            yield self.dialogue
        yield self.dialogue

    def begin(self) -> None:
        self.companion.begin()

    def reply(self, prompt: Prompt, said: Acts) -> None:
        self.companion.reply(prompt, said)
        turns = [*self.turns, Turn(self.namer.prompt(prompt), prompt.state.name)]
        reword = getattr(self.dialogue.manager, "reword", list)  # a bot has words of its own
        situation = Situation(
            goals=[self.namer.goal(goal) for goal in self.dialogue.goals.all()],
            turns=reword(turns),
            choices=[self.choice(*each) for each in intentions_in(prompt.state.syntax)],
            commands=[NamedAct(kind.name.lower()) for kind in COMMANDS],
            suggestion=self.codec.named(said.all()),
            syntax=prompt.state.syntax,
            codec=self.codec,
        )
        write(self.codec.encode(situation.checked(self.answer(situation))), said)

    def choice(self, kind: Kind, subject: int) -> NamedAct:
        goals, value = self.dialogue.goals, NONE
        if kind == Kind.INFORM:
            values = (goal.details[subject].value for goal in (goals.current, goals.following()))
            value = next((each for each in values if each != NONE), NONE)
        return self.codec.name(kind, subject, value)
