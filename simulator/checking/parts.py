"""Finding the parts of a dialogue by their fields, whatever kinds they are."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def is_ours(thing: object) -> bool:
    """Whether it is an instance of one of the package's own dataclasses."""
    own = type(thing).__module__.startswith("dialogsim.")
    return own and dataclasses.is_dataclass(thing)


def field_names(part: Any) -> list[str]:
    """Without those that are not compared, or that a subclass has made a property."""
    names = (field.name for field in dataclasses.fields(part) if field.compare)
    return [name for name in names if not isinstance(getattr(type(part), name, None), property)]


def parts_of(
    roots: Iterable[object], leads_on: Callable[[object, str], bool] = lambda part, name: True
) -> Iterator[Any]:
    """Each part that can be reached from the roots, once, in the same order every time."""
    waiting, seen = list(roots), set()
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        if type(thing) is list:
            waiting += thing if thing and not isinstance(thing[0], int | float | str) else []
        elif is_ours(thing):
            yield thing
            waiting += [
                getattr(thing, name) for name in field_names(thing) if leads_on(thing, name)
            ]
