"""A graph of parts, copied into one block of memory for compiled code."""

from __future__ import annotations

import array
import functools
import itertools
import operator
import struct
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from dialogsim.domains.parts import Word
from dialogsim.engines.lowering.layout import (
    class_tag,
    is_flat,
    item_words,
    layout_of,
    members_of,
    words_in,
)

WORD_BYTES = 8
FORMATS: dict[Any, str] = {float: "d", Word: "Q"}
_PADDING = bytes(128)  # so that two threads' memories never share a cache line


class _Mould(NamedTuple):
    """How one class's parts are written: all their numbers at once, with gaps for addresses."""

    pack: Callable[..., bytes]
    numbers: Callable[[Any], Iterable[Any]]
    references: list[tuple[str, int, Any]]  # a field, its offset, and its items if it is a list


@functools.cache
def _mould_of(cls: type) -> _Mould:
    formats, numbers, references = "q", [], []
    for name, (offset, annotation) in layout_of(cls).fields.items():
        if (item := _item_of(annotation)) or members_of(annotation):
            formats += f"{words_in(annotation) * WORD_BYTES}x"
            references.append((name, offset, item))
        else:
            formats += FORMATS.get(annotation, "q")
            numbers.append(name)
    pack = functools.partial(struct.Struct(formats).pack, class_tag(cls))
    if len(numbers) > 1:
        return _Mould(pack, operator.attrgetter(*numbers), references)
    return _Mould(pack, lambda part: [getattr(part, name) for name in numbers], references)


@functools.cache
def _item_of(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) is list else None


class Image:
    """The words of every part that can be reached from the root, with addresses still relative.

    What can be reached from `shared` comes first, and is not repeated for copies of the root.
    """

    def __init__(self, root: Any, shared: Iterable[Any] = ()) -> None:
        self.positions: dict[int, int] = {}  # of parts and lists, by identity
        self.objects: dict[int, tuple[Any, Any]] = {}  # by position, with a list's type of item
        self._words = array.array("q", _PADDING)
        self._gaps: list[tuple[int, Any, Any]] = []  # for the address of a part or a list
        self._addresses: list[int] = []
        for thing in shared:
            self._add(thing)
        self.root = self._add(root)
        self.words = np.frombuffer(self._words.tobytes() + _PADDING, np.int64)
        self.addresses = np.array(self._addresses)
        del self._words, self._addresses

    def forget_all_but(self, *things: Any) -> None:
        """Let go of Python's objects. Only these parts and lists can then be found in a memory."""
        self.positions = {id(thing): self.positions[id(thing)] for thing in things}
        self.objects = {at: self.objects[at] for at in self.positions.values()}

    def _add(self, part: Any) -> int:
        words, positions, gaps = self._words, self.positions, self._gaps
        position = positions.get(id(part)) or self._append(part, None)
        while gaps:
            gap, thing, item = gaps.pop()
            if item:
                words[gap + 1] = len(thing)
            words[gap] = (positions.get(id(thing)) or self._append(thing, item)) * WORD_BYTES
            self._addresses.append(gap)
        return position

    def _append(self, thing: Any, item: Any) -> int:
        """Write a part, or a list of such items, and return its position."""
        words = self._words
        self.positions[id(thing)] = start = len(words)
        self.objects[start] = thing, item
        if not item:
            pack, numbers, references = _mould_of(thing.__class__)
            words.frombytes(pack(*numbers(thing)))
            for name, offset, inner in references:
                if target := getattr(thing, name):  # an empty list needs no address
                    self._gaps.append((start + offset, target, inner))
        elif not thing:
            words.append(0)  # or it would share its position with the next
        elif is_flat(item):
            pack, numbers, _ = _mould_of(item)
            words.frombytes(b"".join(itertools.starmap(pack, map(numbers, thing))))
            self.positions.update(zip(map(id, thing), itertools.count(start, item_words(item))))
        elif (inner := _item_of(item)) or members_of(item):
            words.frombytes(bytes(len(thing) * words_in(item) * WORD_BYTES))
            gaps = range(start, len(words), words_in(item))
            self._gaps += zip(gaps, thing, itertools.repeat(inner))
        else:
            words.frombytes(array.array(FORMATS.get(item, "q"), thing).tobytes())
        return start


class Memory:
    """A copy of an image that one thread can run on. The root may be in it several times."""

    def __init__(self, image: Image, copies: int = 1) -> None:
        self.image = image
        self.attached: list[NDArray[Any]] = []
        size = len(image.words) - image.root
        self.words = np.empty(image.root + copies * size, np.int64)
        self.base = self.words.ctypes.data
        self.words[: len(image.words)] = image.words
        self.words[image.addresses] += self.base
        self.root = self.base + image.root * WORD_BYTES
        shifts = np.arange(copies) * size * WORD_BYTES
        self.roots = self.root + shifts
        if copies > 1:
            rows = self.words[image.root :].reshape(copies, size)
            rows[1:] = rows[0]
            inward = image.addresses[self.words[image.addresses] >= self.root]
            rows[:, inward - image.root] += shifts[:, None]

    def address(self, part: Any) -> int:
        return self.base + self.image.positions[id(part)] * WORD_BYTES

    def attach(self, part: Any, **arrays: NDArray[Any]) -> None:
        """Let a part's lists be these contiguous arrays of 64-bit numbers."""
        start, fields = self.image.positions[id(part)], layout_of(part.__class__).fields
        for name, numbers in arrays.items():
            self.attached.append(numbers)  # the words hold only its address
            at = start + fields[name].offset
            self.words[at : at + 2] = numbers.ctypes.data, numbers.size

    def view(self, values: list[int]) -> NDArray[np.int64]:
        """What a list holds here."""
        start = self.image.positions[id(values)]
        return self.words[start : start + len(values)]
