"""The axes of a sweep or a search: lists, ranges and named variants."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from dialogsim.configs.analysis import RangeSettings
from dialogsim.configs.schema import MOST_SWEEP_POINTS
from dialogsim.domains.mistakes import Mistakes, Text, key_like, shorten, spelling
from dialogsim.domains.settings import as_data

VARIANT = "variant"


@dataclass(frozen=True)
class Choice:
    """One place along one or more axes. Changes are by dotted path."""

    parameters: dict[str, Any]  # as results show it
    changes: dict[str, Any]
    merged: dict[str, Any] = field(default_factory=dict)  # a variant's, which are made first

    @staticmethod
    def of(path: str, value: Any) -> Choice:
        return Choice({str(path): as_data(value)}, {path: value})

    def __or__(self, other: Choice) -> Choice:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Choice(*(mine | theirs for mine, theirs in pairs))


Axis = list[Choice]


def is_strategy(parameter: str) -> bool:
    """Strategies are compared with each other. Other parameters are the conditions they meet."""
    path = spelling(parameter)
    is_given = path.startswith("manager.backend.failure")
    return path == VARIANT or (path.partition(".")[0] == "manager" and not is_given)


def read_axes(written: Any, mistakes: Mistakes) -> dict[str, Axis]:
    """A sweep's or a search's axes. The schema reports those of the wrong shape."""
    axes = {}
    for path, values in written.items() if isinstance(written, dict) else []:
        listed = _range(path, values, mistakes.at(path)) if isinstance(values, dict) else values
        if isinstance(listed, list) and listed:
            axes[path] = [Choice.of(path, each) for each in listed]
            seen = [repr(choice.parameters) for choice in axes[path]]
            if len(set(seen)) < len(seen):
                mistakes.at(path).add("has a value twice; list each once")
    return axes


def read_variants(written: Any) -> dict[str, Axis]:
    axis = [
        Choice({VARIANT: str(name)}, {}, changes if isinstance(changes, dict) else {})
        for name, changes in (written.items() if isinstance(written, dict) else [])
    ]
    return {VARIANT: axis} if axis else {}


def combinations(axes: Sequence[Axis], mistakes: Mistakes) -> Iterator[Choice]:
    if (points := math.prod(map(len, axes))) > MOST_SWEEP_POINTS:
        mistakes.add(f"has {points:,} points; the limit is {MOST_SWEEP_POINTS:,}")
        mistakes.raise_any()
    return map(joined, itertools.product(*axes))


def joined(choices: Sequence[Choice]) -> Choice:
    return functools.reduce(operator.or_, choices, Choice({}, {}))


def _range(path: str, written: dict[str, Any], mistakes: Mistakes) -> list[Any]:
    if not any(key_like(written, key) for key in RangeSettings.key_names()):
        example = f"{path}.{next(iter(written), 'lost')}: [a, b]"
        mistakes.add(f"expected {{from, to, step}}, or a list under a whole path, as in {example}")
        return []
    settings = RangeSettings.read(written, mistakes)
    start = Decimal(str(settings.start))
    span = Decimal(str(settings.to)) - start
    if bool(settings.step) == bool(settings.points) or span <= 0:
        mistakes.add("needs `to` above `from`, and either a `step` above 0 or `points`")
        return []
    steps = Decimal(settings.points - 1) if settings.points else span / Decimal(str(settings.step))
    if steps >= MOST_SWEEP_POINTS:
        mistakes.add(f"has {int(steps) + 1:,} points; the limit is {MOST_SWEEP_POINTS:,}")
        return []
    if abs(steps - max(round(steps), 1)) > Decimal("1e-9"):
        mistakes.at("step").add(
            f"{shorten(settings.step)} does not lead from `from` to `to` evenly"
        )
        return []
    numbers = (float(start + span * at / round(steps)) for at in range(round(steps) + 1))
    origin, line = (path.origin, path.line) if isinstance(path, Text) else ("sweep", None)
    return [Text.at(f"{number:.12g}", origin, line) for number in numbers]
