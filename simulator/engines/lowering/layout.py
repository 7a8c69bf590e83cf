"""Where a part's fields lie in memory: a word for its class, then its fields in order."""

import dataclasses
import functools
import types
import zlib
from enum import IntEnum
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from dialogsim.domains.parts import Word, is_part


class Field(NamedTuple):
    offset: int
    annotation: Any


class Layout(NamedTuple):
    fields: dict[str, Field]
    words: int


@functools.cache
def members_of(annotation: Any) -> tuple[type, ...]:
    """The classes of part that an annotation allows, if it allows only parts."""
    members = get_args(annotation) if isinstance(annotation, types.UnionType) else (annotation,)
    return members if all(map(is_part, members)) else ()


@functools.cache
def words_in(annotation: Any) -> int:
    """Zero for what only Python can use."""
    if get_origin(annotation) is list:
        return 2 if words_in(get_args(annotation)[0]) else 0
    is_enum = isinstance(annotation, type) and issubclass(annotation, IntEnum)
    return int(annotation in (int, float, bool, Word) or is_enum or bool(members_of(annotation)))


@functools.cache
def layout_of(cls: type) -> Layout:
    annotations = get_type_hints(cls, include_extras=True)
    fields, offset = {}, 1
    for field in dataclasses.fields(cls):
        if words := words_in(annotations[field.name]):
            fields[field.name] = Field(offset, annotations[field.name])
            offset += words
    return Layout(fields, offset)


@functools.cache
def is_flat(annotation: Any) -> bool:
    """A list holds parts that are several integers in place, which saves following an address."""
    fields = layout_of(annotation).fields.values() if is_part(annotation) else ()
    kinds = [field.annotation for field in fields]
    return len(kinds) > 1 and all(
        isinstance(kind, type) and issubclass(kind, int) for kind in kinds
    )


@functools.cache
def item_words(item: Any) -> int:
    return layout_of(item).words if is_flat(item) else words_in(item)


@functools.cache
def class_tag(cls: type) -> int:
    """The same in every process, because cached machine code holds it."""
    return zlib.crc32(cls.__qualname__.encode())
