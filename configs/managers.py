"""What a study may say about its dialogue strategy."""

from __future__ import annotations

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from dialogsim.configs.confidence import (
    ClarifySettings,
    OverlookSettings,
    ThresholdSettings,
    Tracker,
    TrackerSettings,
)
from dialogsim.configs.plugins import Bot, Pluggable
from dialogsim.domains.schema import MOST_ENTRIES
from dialogsim.domains.settings import Chance, Limit, Name, Names, Settings, shorthand
from dialogsim.domains.shorthands import between, keyword, word_or

MOST_STATES = 2_000
MOST_RETRIES = 100

Verify = Literal[
    "slot-consistency", "individual-slot-consistency", "yes-detection", "slot-and-logic-consistency"
]
Initiative = Literal["system", "user"]
Confirmation = Literal["explicit", "implicit", "none"]
Command = Literal["repeat", "help", "cancel", "go-back", "start-over"]
End = Literal["goodbye", "operator", "failure"]
AfterFailure = Literal["end", "continue"]


def _how_many(words: Any, least: int) -> Any:
    def read(count: int) -> str | int:
        if count < least:
            raise ValueError(f"must be at least {least}, not {count}")
        return min(count, 10**9) or "none"

    return word_or(words, read, "a number")


def _expand_to(typed: Any) -> Any:
    return {typed: 1} if isinstance(typed, str | int) else typed


class TransitionSettings(Settings):
    """A way out of a state."""

    condition: Name | None = Field(None, alias="if")
    """Its guard. The first transition whose guard holds is taken."""
    do: Names = Field(default_factory=list)
    """Actions, in order."""
    to: Annotated[dict[Name, Chance], shorthand(_expand_to, dict[Name, Chance] | Name)] = Field(
        min_length=1
    )
    """The next state, or a probability for each of several."""


def _expand_next(typed: Any) -> Any:
    way = {"to": typed} if isinstance(typed, str) else typed
    return [way] if isinstance(way, dict) else way


Transitions = list[TransitionSettings]


class StateSettings(Settings):
    """A state of a flow. One without a prompt only routes the call onward."""

    prompt: Names = Field(default_factory=list)
    """What it says: `ask(slot)`, `confirm(slot)`, `echo(slot)`, `ask_task`, `confirm_task`,
    `anything_else`, `welcome` or `offer`."""
    say: str | None = None
    """The prompt's words, for transcripts. `{slot}` stands for a slot's value."""
    task: Name | None = None
    """The task that entering it begins. If absent, the only task that has the prompt's slots."""
    syntax: Name | None = None
    """What it understands. If absent, the syntax of its task or question."""
    keypad: bool = False
    """Whether the answer is typed."""
    next: Annotated[
        Transitions, shorthand(_expand_next, Transitions | TransitionSettings | Name)
    ] = Field(default_factory=list)
    """Its transitions, or the name of the next state."""
    end: Annotated[End, keyword(End)] | None = None
    """How the call ends here."""


class FlowSettings(Settings):
    """A finite-state manager."""

    start: Name | None = None
    """Where calls begin. If absent, the first state."""
    home: Name | None = None
    """Where cancel and start over lead. If absent, the start."""
    states: dict[Name, StateSettings] = Field(min_length=1, max_length=MOST_STATES)
    """The states, by name."""


class SlotPolicySettings(Settings):
    """How a manager treats one slot."""

    confirmation: Annotated[Confirmation, keyword(Confirmation)] | None = None
    """How the slot frame confirms it."""
    default: Name | None = None
    """A value that it starts with, right or wrong."""
    profile: Chance | None = None
    """It starts with a value from the caller's profile, which is right with this chance."""
    mention: Chance = 0.0
    """The chance that an offer tells it, though it was neither looked for nor asked about."""
    priority: Chance | None = None
    """How early it is clarified, from 0 to 1. If absent, 1 if it settles another slot, or 0.5."""


class BackendSettings(Settings):
    """The system that carries tasks out."""

    failure: Chance = 0.0
    """The chance that one attempt fails."""
    retries: Annotated[int, between(0, MOST_RETRIES)] = 0
    """Further attempts, which the caller does not notice."""
    then: Annotated[AfterFailure, keyword(AfterFailure)] = "end"
    """Whether the call ends when every attempt has failed, or goes on without the task."""


class ManagerSettings(Pluggable):
    """The strategy: a slot frame, unless `flow` is given."""

    ask: Annotated[str | int, _how_many(Literal["all", "part"], least=1)] = "all"
    """Frame: how many unknown slots a prompt asks for: `all`, a number, or a random `part`."""
    confirm: Annotated[str | int, _how_many(Literal["all", "part", "none"], least=0)] = "all"
    """Frame: how many known slots a prompt confirms: `all`, a number, a random `part` or `none`."""
    confirmation: Annotated[Confirmation, keyword(Confirmation)] = "explicit"
    """Frame: `implicit` echoes values while it asks for others, and asks outright when nothing
    else is left."""
    verify: Annotated[Verify, keyword(Verify)] = "slot-consistency"
    """Frame: when a confirmed slot counts as verified."""
    initiative: Annotated[Initiative, keyword(Initiative)] = "system"
    """Frame: with `user`, it also takes slots that the prompt did not mention."""
    order: Names = Field(default_factory=list)
    """Frame: slots that come first, in this order."""
    script: list[Names] = Field(default_factory=list)
    """Frame: slots, or lists of them, each settled before the next is asked for."""
    anything_else: bool | None = None
    """Frame: whether it offers another task after each. If absent, it does when the domain has
    several or a caller can bring several."""
    offer_within: Annotated[int, between(0, MOST_ENTRIES)] = 1
    """Frame: in a search, it stops asking and makes an offer once no more entries than this fit."""
    flow: FlowSettings | None = None
    """A finite-state flow, in place of the frame."""
    bot: Bot | None = None
    """A bot behind HTTP, in place of the frame."""
    slots: dict[Name, SlotPolicySettings] = Field(default_factory=dict)
    """Choices for particular slots."""
    dependencies: bool = True
    """Whether it fills in the slots that others settle."""
    announce: bool = True
    """Whether prompts mention the task in hand, where there are several."""
    commands: list[Annotated[Command, keyword(Command)]] = Field(default=list(get_args(Command)))
    """The global commands that it obeys. Any other is a no match."""
    keypad_after: Limit = None
    """Setbacks in a row after which the rest of the task is typed."""
    give_up_after: Limit = None
    """Setbacks in a row after which it ends the call, as a dialogue failure."""
    operator: bool = True
    """Whether there is an operator, for callers who ask and for calls that fail."""
    barge_in: bool = True
    """Whether callers can interrupt its prompts."""
    backend: BackendSettings = Field(default_factory=BackendSettings)
    """The system that carries tasks out."""
    tracker: Tracker = Field(default_factory=TrackerSettings)
    """How beliefs about slots follow what is heard."""
    thresholds: ThresholdSettings = Field(default_factory=ThresholdSettings)
    """The confidence at which it rejects, and at which it accepts without confirming."""
    overlooks: OverlookSettings = Field(default_factory=OverlookSettings)
    """The chances of not acting on a value that it has heard, as `fit` finds in real systems."""
    clarify: ClarifySettings | None = None
    """A clarification expert. `{}` gives the usual one."""

    @property
    def weighs_confidence(self) -> bool:
        states = self.flow.states.values() if self.flow else []
        guards = [way.condition or "" for state in states for way in state.next]
        aids = self.changed(["tracker", "thresholds", "overlooks", "clarify"])
        return bool(aids) or any("confidence" in guard.lower() for guard in guards)


FRAME_ONLY = (
    *("ask", "confirm", "confirmation", "verify", "initiative"),
    *("order", "script", "anything_else", "offer_within"),
)
