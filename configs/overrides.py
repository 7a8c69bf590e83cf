"""Changes to a study's document: by another file, by `--set`, or by a sweep."""

import itertools
import re
from collections.abc import Callable, Mapping
from typing import Any

from dialogsim.domains.mistakes import (
    InputError,
    Text,
    advice,
    is_left_out,
    key_like,
    shorten,
    spelling,
)
from dialogsim.domains.reading import MOST_NESTING, parse_yaml
from dialogsim.domains.settings import read_number


def merge(base: Any, changes: Any) -> Any:
    """Mappings are merged key by key. Anything else is replaced, and an empty value unsets."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    merged = dict(base)
    for key, value in changes.items():
        if key in merged and is_left_out(value):
            del merged[key]
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def with_options(overrides: Mapping[str, Any] | None, **options: Any) -> dict[str, Any]:
    """The overrides, and those of a function's options that were given, such as `seed`."""
    given = {key: value for key, value in options.items() if value is not None}
    return {**(overrides or {}), **given}


def read_assignment(text: str) -> tuple[Text, Any]:
    """`channel.lost=0.1`, with the value read as YAML."""
    origin = f"--set {text}"
    path, equals, value = text.partition("=")
    if not equals or not path.strip():
        raise InputError(f"{origin}: expected a path and a value, like channel.lost=0.1")
    found: dict[str, None] = {}
    parsed = parse_yaml(value.encode(errors="replace"), origin, found)
    if found:
        raise InputError(*found)
    return Text.at(path.strip(), origin), parsed


def override_all(
    document: dict[str, Any], changes: Mapping[str, Any], merging: bool
) -> dict[str, Any]:
    """A copy with each value at its dotted path. With `merging`, mappings are merged."""
    changed = document
    for path, value in changes.items():
        changed = _override(changed, path, value, merging)
    for key in ("users", "scenarios"):
        if any(re.fullmatch(rf"{key}\..+\.share", spelling(path)) for path in changes):
            changed[key] = _rebalanced(document.get(key), changed.get(key))
    return changed


def _rebalanced(before: Any, after: Any) -> Any:
    """When a share is changed, the others make room for it in proportion."""
    try:
        shares = [float(read_number(item["share"])) for item in after]
        kept = [old.get("share") is new["share"] for old, new in zip(before, after, strict=True)]
    except (AttributeError, KeyError, TypeError, ValueError):
        return after  # a share is left out and takes up the slack, or is a mistake for the schema
    others = sum(itertools.compress(shares, kept))
    left = 1 - (sum(shares) - others)
    if left < 0 or not any(kept):
        return after
    scaled = (left * share / others if others else left / sum(kept) for share in shares)
    return [
        item | {"share": share} if keep else item
        for item, share, keep in zip(after, scaled, kept, strict=True)
    ]


def _override(document: dict[str, Any], path: str, value: Any, merging: bool) -> dict[str, Any]:
    """In a list, a step is a name, a position or `*`."""
    placed = path if isinstance(path, Text) else Text.at(path, f"override {path}")
    steps = [Text.at(step, placed.origin, placed.line) for step in _steps(document, path)]
    if len(steps) > MOST_NESTING:
        raise InputError(f"{placed.place}: nested more than {MOST_NESTING} deep")
    if spelling(steps[0]) == "extends":
        raise InputError(f"{placed.place}: `extends` works only in a file; run that study instead")
    if steps[0] == "users" and len(steps) > 1 and key_like(document, "users") is None:
        document = document | {"users": [{"name": "plain"}]}
    changed: dict[str, Any] = _with(
        document, steps, lambda old: merge(old, value) if merging else value
    )
    return changed


def _steps(document: dict[str, Any], path: str) -> list[str]:
    """An axis is named by a whole path, so `sweep.channel.lost` has two steps."""
    section, _, axis = path.partition(".")
    if spelling(section) not in ("sweep", "search") or not axis:
        return path.split(".")
    axes, (above, _, last) = document.get(spelling(section)), axis.rpartition(".")
    is_within = isinstance(axes, dict) and key_like(axes, above) and not key_like(axes, axis)
    return [section, above, last] if is_within else [section, axis]


def _with(node: Any, steps: list[Text], change: Callable[[Any], Any]) -> Any:
    if not steps:
        return change(node)
    step, rest = steps[0], steps[1:]
    if isinstance(node, list):
        chosen = _positions(node, step)
        return [_with(item, rest, change) if at in chosen else item for at, item in enumerate(node)]
    if node is not None and not isinstance(node, dict):
        raise InputError(f"{step.place}: {shorten(node)} has no {shorten(step)}; set it as a whole")
    mapping = node or {}
    key = key_like(mapping, step)
    return mapping | {step if key is None else key: _with(mapping.get(key), rest, change)}


def _positions(items: list[Any], step: Text) -> set[int]:
    names = {
        str(item[key]): position
        for position, item in enumerate(items)
        if isinstance(item, dict) and (key := key_like(item, "name"))
    }
    known = {str(position): position for position in range(len(items))} | names
    if step == "*":
        return set(range(len(items)))
    if step not in known:
        hint = advice(step, [*(names or known), "*"])
        raise InputError(f"{step.place}: the list has no item {shorten(step)}; {hint}")
    return {known[step]}
