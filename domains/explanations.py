"""pydantic's errors, in words that say what would be right."""

from collections.abc import Mapping

from pydantic_core import ErrorDetails

from dialogsim.domains.mistakes import Step, advice, shorten, spelling

JOINT = "\0"
"""Joins an unknown key to the keys that were allowed in its place."""

_EXPECTED = {
    "dict_type": "`key: value` pairs",
    "model_type": "`key: value` pairs",
    "list_type": "a list: [a, b], or lines that start with a dash",
    "string_type": "text",
    "string_too_short": "some text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


def explain(details: ErrorDetails, homes: Mapping[str, str]) -> tuple[tuple[Step, ...], str]:
    """The path of the mistake, and its message. `homes` says where each key of the file belongs."""
    path = tuple(step for step in details["loc"] if step != "[key]")
    kind, typed, limits = details["type"], details["input"], details.get("ctx", {})
    if kind == "extra_forbidden":
        key, _, allowed = str(path[-1]).rpartition(JOINT)
        return (*path[:-1], key), _unknown(key, allowed.split(), homes)
    if kind == "missing":
        return path, "this key is missing; add it"
    if kind == "value_error":
        return path, str(limits["error"])
    if kind == "too_short":
        return path, f"needs at least {limits['min_length']}"
    if kind == "too_long":
        return path, f"has more than the limit of {limits['max_length']:,}"
    shapes = {dict: "a mapping", list: "a list", type(None): "nothing"}
    got = shapes.get(type(typed)) or shorten(typed)
    if kind in _EXPECTED:
        return path, f"expected {_EXPECTED[kind]}, not {got}"
    return path, f"{details['msg'].replace('Input should be', 'must be')}, not {got}"


def _unknown(key: str, allowed: list[str], homes: Mapping[str, str]) -> str:
    if spelling(key) in allowed:
        return "this key is given twice; keep one"
    hint = advice(key, allowed)
    if key.isdecimal():
        hint = "if it is the end of a number, write 0.5 or 1000, without a comma"
    elif ":" in key:
        hint = "put a space after the colon"
    elif spelling(key) == "callers" and "users" in allowed:
        hint = "types of caller are listed under `users`"
    elif (home := homes.get(spelling(key))) is not None:
        hint = f"it belongs {'under ' + home if home else 'at the top level'}, or else {hint}"
    return f"unknown key; {hint}"
