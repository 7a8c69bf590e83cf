"""What a study may say about its callers."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from dialogsim.configs.plugins import Pluggable
from dialogsim.domains.mistakes import is_left_out
from dialogsim.domains.schema import MOST_TASKS_PER_CALL
from dialogsim.domains.settings import Chance, Limit, Name, Settings, Weight, read_chance, shorthand
from dialogsim.domains.shorthands import keyword

Model = Literal["goal-directed", "bigram"]
Reply = Literal["all", "part", "one"]
Recovery = Literal["correct", "go-back", "start-over"]
GivingUp = Literal["hang-up", "operator"]


class ConfusionSettings(Settings):
    """The chance, on each turn, of each kind of confused turn."""

    silence: Chance = 0.0
    """Says nothing."""
    mumble: Chance = 0.0
    """Says something with no meaning for the service."""
    help: Chance = 0.0
    """Asks for help."""
    repeat: Chance = 0.0
    """Asks to hear the prompt again."""
    go_back: Chance = 0.0
    """Asks to undo the last answer."""
    start_over: Chance = 0.0
    """Asks to begin again."""


def _expand_confusion(typed: Any) -> Any:
    if isinstance(typed, dict | ConfusionSettings):
        return typed
    return dict.fromkeys(("silence", "mumble", "help", "repeat"), read_chance(typed) / 4)


Confusion = Annotated[ConfusionSettings, shorthand(_expand_confusion, ConfusionSettings | Chance)]


class ChoiceSettings(Settings):
    """How a caller chooses, in general or in one state."""

    confused: Confusion | None = None
    """The chance of a confused turn: one number, shared by silence, mumble, help and repeat, or a
    chance for each kind."""
    choices: dict[Name, dict[Name, Chance]] = Field(default_factory=dict)
    """For a choice point, chances of its options that replace the domain's."""
    omits: dict[Name, Chance] = Field(default_factory=dict)
    """For an optional choice point, the chance of saying nothing there though something is due."""
    needless: dict[Name, Chance] = Field(default_factory=dict)
    """For an optional choice point, the chance of saying something that is not called for, such as
    a value that it has given already."""


class UserSettings(Pluggable, ChoiceSettings):
    """A type of caller."""

    name: Name = ""
    """What results call it."""
    share: Chance | None = None
    """Its share of the calls. Types without one share what is left."""
    model: Annotated[Model, keyword(Model)] = "goal-directed"
    """A `bigram` caller ignores its goal and picks options by their chances alone."""
    within: dict[Name, ChoiceSettings] = Field(default_factory=dict, alias="in")
    """`confused`, `choices`, `omits` and `needless` in particular states or syntaxes, or situations
    of a search."""
    reply: Annotated[Reply, keyword(Reply)] = "all"
    """How many of the asked slots it gives: `all`, `one`, or a random non-empty `part`."""
    volunteer: Chance | None = None
    """The chance of adding each detail that was not asked for. If absent, the domain's, or 0."""
    carry_on: Chance | None = None
    """The chance of naming the next task with its yes to "anything else?". If absent, the
    domain's, or 0.5."""
    combine: Chance | None = None
    """The chance of adding its next task to an utterance, where the syntax allows. If absent, the
    domain's, or 0.5."""
    another: Chance = 0.0
    """The chance, in a search, of asking for another entry than the first that would do."""
    relents: Chance = 0.0
    """The chance, each time it repeats a wish that will match nothing, of giving its fallback
    instead, before it is told."""
    attention: Limit = None
    """How many confirmations and questions it takes in from one prompt. It misses the rest."""
    false_denial: Chance = 0.0
    """The chance of saying no to a right confirmation."""
    recovery: Annotated[Recovery, keyword(Recovery)] = "correct"
    """What it does when an implicit confirmation gets its words wrong."""
    out_of_scope: Chance = 0.0
    """The share of these callers who want something that the service does not offer."""
    error_scale: Weight = 1.0
    """A factor on the chance of every recognition error, as for an accent or a bad line."""
    barge_in: Chance | None = None
    """The chance of answering before a prompt is over. If absent, 0."""
    helped: Chance = 0.0
    """How much of its confusion help, or each reprompt in a row, takes away."""
    patience: Limit = None
    """The turns after which it gives up."""
    gives_up: Annotated[GivingUp, keyword(GivingUp)] = "hang-up"
    """How it gives up: it hangs up, or asks for an operator."""
    hang_up: Chance = 0.0
    """The chance, on each turn, of hanging up."""
    operator: Chance = 0.0
    """The chance, on each turn, of asking for an operator."""


GOAL_DIRECTED_ONLY = (
    *("reply", "attention", "false_denial", "recovery", "out_of_scope"),
    *("another", "relents", "omits", "needless"),
)


def _expand_request(typed: Any) -> Any:
    if isinstance(typed, dict):
        if len(typed) != 1:
            raise ValueError("expected one task, like `book` or `book: {date: 12}`")
        return {task: {} if is_left_out(values) else values for task, values in typed.items()}
    return {typed: {}} if isinstance(typed, str) else typed


Request = dict[Name, dict[Name, Name]]


class ScenarioSettings(Settings):
    """A fixed list of tasks."""

    name: Name = ""
    """What results call it."""
    share: Chance | None = None
    """Its share of the calls. Scenarios without one share what is left."""
    tasks: list[Annotated[Request, shorthand(_expand_request, Request | Name)]] = Field(
        min_length=1, max_length=MOST_TASKS_PER_CALL
    )
    """Each a task's name, or `name: {slot: value}`. Values that are left out are drawn."""
