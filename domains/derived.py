"""The syntaxes that a domain has without writing any, in the form that a file would give them."""

from typing import Any

from dialogsim.domains.schema import DomainSettings, OptionSettings, slots_in
from dialogsim.domains.searches import searches_of

ASK_TASK, ANYTHING_ELSE, ANY_SLOT = "ask_task", "anything_else", "any_slot"
SYNTAX_NAMES = (ASK_TASK, ANYTHING_ELSE, ANY_SLOT)
POINT_NAMES = ("yes_or_no", "which_task", "more_or_not", "next_task")

Points = dict[str, dict[str, OptionSettings]]


def derive(settings: DomainSettings) -> tuple[Points, dict[str, list[str]]]:
    """Choice points and syntaxes that allow any of a task's details with any answer."""
    slots = {
        name: [
            slot for slot in dict.fromkeys([*task.slots, *task.optional]) if slot in settings.slots
        ]
        for name, task in settings.tasks.items()
    }
    points: Points = {
        slot: {f"inform({slot})": _then(), "nothing": _then()} for slot in settings.slots
    }
    details = dict(slots)
    for name, task in settings.tasks.items():
        if others := [other for other in task.together_with if other in slots]:
            seconds = {f"also({other})": _then(*slots[other]) for other in others}
            points[f"after_{name}"] = seconds | {"nothing": _then()}
            details[name] = [*slots[name], f"after_{name}"]
    services = {
        f"task({name})": _then(*details[name])
        for name, task in settings.tasks.items()
        if task.kind != "identification"
    }
    points |= {
        "yes_or_no": {"yes": _then(), "no": _then(), "nothing": _then()},
        "which_task": services,
        "more_or_not": {"yes": _then("next_task"), "no": _then()},
        "next_task": services | {"nothing": _then()},
    }
    syntaxes = {name: ["yes_or_no", *details[name]] for name in settings.tasks}
    for name, task in searches_of(settings).items():
        requests = [f"request_{slot}" for slot in slots_in(task.details)]
        syntaxes[name] = [
            "hello",
            "ack",
            "yes_or_no",
            "another",
            *slots[name],
            *requests,
            "bye",
            "thanks",
        ]
    return points | search_points(settings), syntaxes | {
        ASK_TASK: ["which_task"],
        ANYTHING_ELSE: ["more_or_not"],
        ANY_SLOT: ["yes_or_no", *settings.slots],
    }


def search_points(settings: DomainSettings) -> Points:
    searches = searches_of(settings).values()
    options = {word: word for word in ("hello", "ack", "another", "bye", "thanks") if searches} | {
        f"request_{slot}": f"request({slot})"
        for task in searches
        for slot in slots_in(task.details)
    }
    return {name: {option: _then(), "nothing": _then()} for name, option in options.items()}


def _then(*points: str) -> OptionSettings:
    written: dict[str, Any] = {"chance": None, "within": {}, "then": list(points)}
    return OptionSettings.model_construct(**written)
