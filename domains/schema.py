"""What a domain file may say."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, WrapValidator

from dialogsim.domains.mistakes import is_left_out
from dialogsim.domains.settings import (
    Chance,
    FileSettings,
    Name,
    Names,
    Sentences,
    Settings,
    Weight,
    listed,
    shorthand,
    shown_as,
)
from dialogsim.domains.shorthands import between, keyword, short_for

MOST_SLOTS = 1_000
MOST_TASKS = 500
MOST_VALUES = 10**15
MOST_CHOICE_POINTS = 2_000
MOST_TASKS_PER_CALL = 50
MOST_ENTRIES = 50_000

TaskKindName = Literal["transaction", "enquiry", "identification", "search"]
TaskCount = Annotated[int, between(1, MOST_TASKS_PER_CALL)]


class DependencySettings(Settings):
    """Values of another slot that settle this one."""

    slot: Name
    """The slot that this one depends on."""
    values: dict[Name, Name]
    """For each value of that slot that settles this one, the value that follows."""


class SlotSettings(Settings):
    """A detail that a caller has in mind."""

    description: str = ""
    """A line about it, for people."""
    values: Annotated[list[Name], shown_as(list[Name] | dict[str, Weight])] = Field(
        default_factory=list
    )
    """Its values, as text: a list, or a mapping to their weights."""
    weights: list[Weight] | None = None
    """How often callers want each listed value. Evenly, if absent."""
    size: Annotated[int, between(1, MOST_VALUES)] | None = None
    """How many values there are, listed or not. With none listed, they are 1 to `size`."""
    covered: Names = Field(default_factory=list)
    """The only values that the service can deal with, though it recognises all. If absent, all."""
    depends_on: DependencySettings | None = None
    """Values of another slot that settle this one."""


def _expand_slot(typed: Any) -> Any:
    if isinstance(typed, str | int) and not is_left_out(typed):
        raise ValueError("expected its values, as in [x, y], or their number, as in {size: 100}")
    if isinstance(typed, list):
        return {"values": typed}
    if isinstance(typed, dict) and isinstance(weighted := typed.get("values"), dict):
        if "weights" in typed:
            raise ValueError("has weights both under `values` and under `weights`; keep one")
        return typed | {"values": list(weighted), "weights": list(weighted.values())}
    return typed


class SlotSetSettings(Settings):
    """Slots that come together."""

    slots: Names = Field(default_factory=list)
    """The slots."""
    share: Chance | None = None
    """The share of callers with just these. Sets without one share what is left."""


def _expand_slot_sets(typed: Any, handler: Callable[[Any], Any]) -> Any:
    """The shape decides, so that a mistake is reported for that shape alone."""
    sets = listed(typed)
    if isinstance(sets, list) and all(isinstance(each, str) for each in sets):
        sets = dict.fromkeys(sets, 0.5)
    shape = list[SlotSetSettings] if isinstance(sets, list) else dict[Name, Chance]
    return TypeAdapter(shape).validate_python(sets)


SlotSets = dict[Name, Chance] | list[SlotSetSettings]
_SlotSets = Annotated[
    SlotSets, WrapValidator(_expand_slot_sets, json_schema_input_type=SlotSets | Names)
]


def slots_in(sets: SlotSets) -> list[str]:
    slots = sets if isinstance(sets, dict) else (slot for each in sets for slot in each.slots)
    return list(dict.fromkeys(slots))


class TaskSettings(Settings):
    """Something that a caller wants done."""

    description: str = ""
    """A line about it, for people."""
    slots: Names = Field(default_factory=list)
    """The slots that it needs."""
    optional: dict[Name, Name] = Field(default_factory=dict)
    """Further slots, each with the value that the service assumes until it is told otherwise."""
    keeps_default: Chance = 0.5
    """The chance that a caller leaves an optional slot to the service."""
    frequency: Weight = 1.0
    """How often it is wanted, relative to the other tasks."""
    kind: Annotated[TaskKindName, keyword(TaskKindName)] = "transaction"
    """A `transaction` changes the world, an `enquiry` only informs, an `identification` comes
    first and is checked by the back end, and a `search` looks an entry up in the database."""
    constraints: Names = Field(default_factory=list)
    """Conditions that its slots must meet, such as `from != to`."""
    together_with: Names = Field(default_factory=list)
    """Tasks that a caller may add to this one in the same utterance."""
    offers: Name = "name"
    """Search: the column that names an entry."""
    wishes: _SlotSets = Field(default_factory=dict)
    """Search: the slots that a caller cares about. A chance for each, or a list of sets. If absent,
    all."""
    details: _SlotSets = Field(default_factory=dict)
    """Search: the columns that a caller asks for. A chance for each, or a list of sets. Names alone
    have the chance 0.5."""
    unmatched: dict[Name, Chance] = Field(default_factory=dict)
    """Search: for a slot, the chance that a caller who cares about it first wants a value that
    matches nothing."""
    popularity: Name | None = None
    """Search: a column of weights, for how often callers' wishes are those of each entry."""


class OptionSettings(Settings):
    """One way on from a choice point."""

    chance: Chance | None = None
    """Its probability. Options without one share what is left."""
    within: dict[Name, Chance] = Field(default_factory=dict, alias="in")
    """Its probability in particular states or syntaxes."""
    then: Names = Field(default_factory=list)
    """The choice points that follow it."""


class WordingSettings(Settings):
    """Sentences for transcripts."""

    prompts: dict[Name, Sentences] = Field(default_factory=dict)
    """For each of the manager's acts. Reprompts escalate through a list."""
    replies: dict[Name, Sentences] = Field(default_factory=dict)
    """For each of the caller's acts. A caller who speaks to a bot picks one of a list."""


def expand_count(typed: Any) -> Any:
    return typed if isinstance(typed, dict) else {typed: 1} if isinstance(typed, str | int) else []


Slot = Annotated[SlotSettings, shorthand(_expand_slot, SlotSettings | list[Name])]
Option = Annotated[OptionSettings, short_for("chance", OptionSettings | Chance | None)]
ChoicePoint = Annotated[dict[Name, Option], Field(min_length=1)]


class DomainSettings(FileSettings):
    """What callers can want, and how they can say it."""

    name: Name = "domain"
    """What results call it."""
    slots: dict[Name, Slot] = Field(default_factory=dict, max_length=MOST_SLOTS)
    """The slots, by name. A list alone gives a slot's values."""
    tasks: dict[Name, TaskSettings] = Field(min_length=1, max_length=MOST_TASKS)
    """The tasks, by name."""
    database: Annotated[list[dict[Name, str]], shown_as(list[dict[str, Any]] | str)] = Field(
        default_factory=list, max_length=MOST_ENTRIES
    )
    """The entries that searches look up: the path of a CSV or JSON file, or a list."""
    constraints: Names = Field(default_factory=list)
    """Conditions for every task that has the slots they name."""
    tasks_per_call: Annotated[
        dict[TaskCount, Chance], shorthand(expand_count, dict[str, Chance] | int)
    ] = Field(default={1: 1.0})
    """How many tasks a caller brings: a number, or a probability for each number."""
    choice_points: dict[Name, ChoicePoint] = Field(
        default_factory=dict, max_length=MOST_CHOICE_POINTS
    )
    """Choice points by name, each with its options by intention."""
    syntaxes: dict[Name, Names] = Field(default_factory=dict, max_length=MOST_CHOICE_POINTS)
    """Syntaxes by name, each a sequence of choice points."""
    groups: list[Names] = Field(default_factory=list)
    """Intentions that can be misheard as one another."""
    wording: WordingSettings = Field(default_factory=WordingSettings)
    """Sentences for transcripts."""
