"""A logged call, real or simulated. The annotations are also the JSON Lines format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from dialogsim.domains.mistakes import composed
from dialogsim.logs.notation import read_acts, write_acts
from dialogsim.results.transcript import NamedAct

MOST_TURNS = 100_000  # in one call
MOST_HYPOTHESES = 1_000  # in one list


def _acts(typed: Any) -> tuple[NamedAct, ...]:
    if isinstance(typed, str):
        return read_acts(typed)
    if isinstance(typed, list) and all(isinstance(each, str) for each in typed):
        return read_acts(" ".join(typed))
    raise ValueError('expected acts as text, like: no inform(city="Oslo")')


def _text(typed: Any) -> Any:
    if isinstance(typed, bool):
        return str(typed).lower()
    return composed(typed) if isinstance(typed, str) else typed


def _ranked(content: str) -> BeforeValidator:
    """One hypothesis needs no list, and no score. A list with no scores shares 1 by rank."""

    def expand(typed: Any) -> Any:
        listed = typed if isinstance(typed, list) else [typed]
        items = [{content: each} if isinstance(each, str) else each for each in listed]
        if any(not isinstance(item, dict) or "score" in item for item in items):
            return items
        total = sum(1 / rank for rank in range(1, len(items) + 1))
        return [item | {"score": 1 / rank / total} for rank, item in enumerate(items, 1)]

    return BeforeValidator(expand)


Acts = Annotated[tuple[NamedAct, ...], PlainValidator(_acts), PlainSerializer(write_acts)]
Values = Mapping[str, Annotated[str, BeforeValidator(_text)]]
Score = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(allow_inf_nan=False)] | None


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """One way to understand an answer, and its probability."""

    acts: Acts
    score: Score


@dataclass(frozen=True, slots=True)
class WordHypothesis:
    """One way to hear an answer, and its probability."""

    words: str
    score: Score


@dataclass(frozen=True, slots=True)
class Turn:
    """A prompt and its answer. Lists are in the recogniser's order, and None is not known."""

    prompt: Acts = ()
    prompt_words: str | None = None
    state: str | None = None
    hypotheses: Annotated[
        tuple[Hypothesis, ...], Field(alias="heard", max_length=MOST_HYPOTHESES), _ranked("acts")
    ] = ()
    word_hypotheses: Annotated[
        tuple[WordHypothesis, ...],
        Field(alias="recognised", max_length=MOST_HYPOTHESES),
        _ranked("words"),
    ] = ()

    # Labels, which people add afterwards.
    meant: Acts | None = None
    transcription: str | None = None
    goal: Values | None = None  # as far as it has been stated, this turn included
    requested: tuple[str, ...] | None = None  # details asked for and not yet given
    method: str | None = None  # how the caller is searching, in DSTC2's terms

    # Counted from the start of the call.
    prompt_start: Seconds = None
    prompt_end: Seconds = None
    answer_start: Seconds = None
    answer_end: Seconds = None
    barge_in: bool | None = None

    @property
    def heard(self) -> tuple[NamedAct, ...]:
        """The acts of the top hypothesis."""
        return self.hypotheses[0].acts if self.hypotheses else ()


@dataclass(frozen=True, slots=True)
class Task:
    """What the caller came for: values to give, and details to ask for."""

    name: str | None = None
    constraints: Values = field(default_factory=dict)
    requests: tuple[str, ...] = ()
    text: str | None = None  # the caller's instructions
    achieved: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """`turns` are those that the caller took. A last prompt with no answer is the `closing`."""

    id: str = ""
    caller: str | None = None
    user_type: str | None = None
    system: str | None = None
    conditions: Values = field(default_factory=dict)
    split: str | None = None
    tasks: tuple[Task, ...] = ()
    success: bool | None = None
    ending: str | None = None
    turns: Annotated[tuple[Turn, ...], Field(max_length=MOST_TURNS)]
    closing: Acts = ()
    closing_words: str | None = None
    place: Annotated[str, Field(exclude=True)] = field(default="", compare=False)  # for messages

    @property
    def is_labelled(self) -> bool:
        """Whether it is known what the caller meant in every turn."""
        return all(turn.meant is not None for turn in self.turns)
