"""The one rule that lets a class run on both engines."""

from dataclasses import dataclass, field
from typing import Annotated, TypeVar, cast, dataclass_transform

Class = TypeVar("Class", bound=type)

Word = Annotated[int, "unsigned"]
"""An unsigned 64-bit integer."""

_PARTS: set[type] = set()


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def part(cls: Class) -> Class:
    """Declare a dataclass that the compiled engine can run as well as Python can.

    Its fields hold numbers, booleans, integer enums, other parts (or a union of them) and lists of
    those; fields of any other type are for Python alone. The methods that run during a dialogue
    create no objects, resize no lists, use no negative index, assign to no item of a slice, and
    call only parts' methods, by position.
    """
    declared = cast(Class, dataclass(eq=False, repr=False, slots=True)(cls))
    _PARTS.add(declared)
    return declared


def is_part(cls: object) -> bool:
    return cls in _PARTS
