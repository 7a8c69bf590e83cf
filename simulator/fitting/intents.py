"""What each logged caller came for, as the log says or else as its words show."""

from collections.abc import Iterator
from dataclasses import replace

from dialogsim.logs.calls import Call, Task
from dialogsim.logs.meaning import has, resolve_this, values_of

SEARCH, ONLY_TASK = "find", "serve"  # for logs that name no task


def with_tasks(call: Call, unnamed: str) -> Call:
    """A call whose tasks all have names."""
    tasks = call.tasks or tuple(_tasks_said(call))
    return replace(call, tasks=tuple(replace(task, name=task.name or unnamed) for task in tasks))


def is_search(calls: list[Call]) -> bool:
    return any(has(turn.prompt, "offer") for call in calls for turn in call.turns)


def values_given(call: Call) -> dict[str, list[str]]:
    """By slot, in order."""
    given: dict[str, list[str]] = {}
    for turn in call.turns:
        for slot, value in values_of(resolve_this(turn.meant or (), turn.prompt), "inform"):
            given.setdefault(slot, []).append(value)
    return given


def _tasks_said(call: Call) -> Iterator[Task]:
    """A task lasts until it is done, or until the caller names another."""
    name: str | None = None
    values: dict[str, str] = {}
    requests: dict[str, None] = {}
    for prompt, meant in [*((turn.prompt, turn.meant) for turn in call.turns), (call.closing, ())]:
        for act in (*prompt, *resolve_this(meant or (), prompt)):
            names_another = act.kind == "also" or (act.kind == "task" and act.subject != name)
            if (act.kind == "done" or names_another) and (name or values or requests):
                done = act.subject if act.kind == "done" else None
                yield Task(name or done, values, tuple(requests))
                name, values, requests = None, {}, {}
            if names_another:
                name = act.subject
            elif act.kind == "inform" and act.subject and act.value is not None:
                values[act.subject] = act.value
            elif act.kind == "request" and act.subject:
                requests[act.subject] = None
    if name or values or requests:
        yield Task(name, values, tuple(requests))
