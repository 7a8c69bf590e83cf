"""Strategies and conditions in words, for readers who have not seen the study's file."""

from collections.abc import Mapping, Sequence
from typing import Any

from dialogsim.charts.style import short
from dialogsim.domains.mistakes import spelling
from dialogsim.results.formats import brief_text

LONGEST = 60  # of one setting

_RATES = {
    "channel.lost": "slots lost",
    "channel.misunderstood": "slots misunderstood",
    "channel.wrong_value": "values misheard",
    "channel.no_as_yes": "noes heard as yes",
    "channel.yes_as_no": "yeses heard as no",
    "manager.backend.failure": "back-end attempts failing",
}

# By value. The entry under `int` is for any number.
_STRATEGIES: dict[str, dict[Any, str]] = {
    "manager.ask": {
        "all": "ask all at once",
        "part": "ask some at random",
        int: "ask {} at a time",
    },
    "manager.confirm": {
        "all": "confirm all at once",
        "part": "confirm some at random",
        "none": "never confirm",
        int: "confirm {} at a time",
    },
    "manager.confirmation": {"explicit": "confirm outright", "implicit": "confirm in passing"},
    "manager.verify": {
        "slot-consistency": "accept all unless corrected",
        "individual-slot-consistency": "accept each unless corrected",
        "yes-detection": "accept on any yes",
        "slot-and-logic-consistency": "accept on a plain yes",
    },
    "manager.initiative": {"system": "take only what is asked", "user": "take extra details"},
    "manager.keypad_after": {"never": "no keypad", int: "keypad at setback {}"},
    "manager.give_up_after": {"never": "never give up", int: "give up at setback {}"},
}


def in_words(parameters: Mapping[str, Any]) -> str:
    return ", ".join(_phrase(path, value) for path, value in parameters.items())


def at_text(conditions: Mapping[str, Any]) -> str:
    return f" at {in_words(conditions)}" if conditions else ""


def changes_from(best: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    return {path: value for path, value in other.items() if best.get(path) != value}


def distinct_names(settings: Sequence[Mapping[str, Any]]) -> list[str]:
    """Each by the parameters in which they differ."""
    paths = {path: None for each in settings for path in each}
    varied = [path for path in paths if len({repr(each.get(path)) for each in settings}) > 1]
    names = [in_words({path: each.get(path) for path in varied or paths}) for each in settings]
    if len(set(names)) < len(names):  # they differ only where they were shortened
        return [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return names


def rate_named(path: str) -> str | None:
    """What it is a share of, if the setting is an error rate or a part of the caller mix."""
    match path.split("."):
        case ["users", name, "share"] if not name.isdecimal():
            return f"{name} callers"
    return _RATES.get(spelling(path))


def _phrase(path: str, value: Any) -> str:
    if type(value) in (int, float) and (rate := rate_named(path)):
        return short(f"{value * 100:.6g}% {rate}", LONGEST)
    phrase = _STRATEGIES.get(spelling(path), {}).get(int if type(value) is int else str(value))
    return phrase.format(value) if phrase else short(brief_text({path: value}), LONGEST)
