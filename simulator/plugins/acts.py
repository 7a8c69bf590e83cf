"""Acts by name, for your own code to say."""

import functools
from collections.abc import Mapping

from dialogsim.results.transcript import NamedAct


def act(kind: str, subject: str | None = None, value: str | None = None) -> NamedAct:
    """Any act, such as `act("no_match")` or `act("rejected", "identify")`."""
    made = object.__new__(NamedAct)
    fields = made.__dict__  # a frozen class's own constructor takes twice as long
    fields["kind"], fields["subject"], fields["value"] = kind, subject, value
    return made


@functools.lru_cache(4096)
def ask(slot: str) -> NamedAct:
    """Ask for the slot's value."""
    return act("ask", slot)


def confirm(slot: str, value: str) -> NamedAct:
    """Ask whether the value is right."""
    return act("confirm", slot, value)


def echo(slot: str, value: str) -> NamedAct:
    """Mention the value while asking for something else. Callers object if it is wrong."""
    return act("echo", slot, value)


def ask_task() -> NamedAct:
    """Ask what the caller wants."""
    return act("ask_task")


def confirm_task(task: str) -> NamedAct:
    """Ask whether this is the task."""
    return act("confirm_task", task)


def topic(task: str) -> NamedAct:
    """Mention the task in hand. Callers cancel if it is wrong."""
    return act("topic", task)


def anything_else() -> NamedAct:
    """Ask whether there is another task."""
    return act("anything_else")


def done(task: str, values: Mapping[str, str] | None = None) -> list[NamedAct]:
    """Carry the task out with these values. This is what a call's success is judged by."""
    return [act("done", task), *_each("result", values)]


def offer(name: str, details: Mapping[str, str] | None = None, by: str = "name") -> list[NamedAct]:
    """Offer an entry of the database, and tell these details. `by` is the slot that names it."""
    return [act("offer", by, name), *_each("result", details)]


def not_found(values: Mapping[str, str]) -> list[NamedAct]:
    """No entry has these values."""
    return _each("not_found", values)


def goodbye() -> NamedAct:
    """End the call."""
    return act("goodbye")


def hand_over() -> NamedAct:
    """End the call by passing it to an operator."""
    return act("hand_over")


def inform(slot: str, value: str) -> NamedAct:
    """A caller gives a value."""
    return act("inform", slot, value)


def _each(kind: str, values: Mapping[str, str] | None) -> list[NamedAct]:
    return [act(kind, slot, value) for slot, value in (values or {}).items()]
