"""A graph of parts, copied into one block of memory for compiled code."""

from __future__ import annotations

import itertools
import operator
import struct
from collections.abc import Iterable
from typing import Any, get_args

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
_PADDING = 16  # words, so that two threads' memories never share a cache line


class Image:
    """The words of every part that can be reached from the root, with addresses still relative.

    What can be reached from `shared` comes first, and is not repeated for copies of the root.
    """

    def __init__(self, root: Any, shared: Iterable[Any] = ()) -> None:
        self.positions: dict[int, int] = {}  # of parts and lists, by identity
        self.objects: dict[int, tuple[Any, Any]] = {}  # by position, with a list's type of item
        self._words: list[int] = [0] * _PADDING
        self._addresses: list[int] = []
        self._waiting: list[tuple[Any, Any]] = []
        for thing in shared:
            self._add(thing)
        self.root = self._add(root)
        self.words = np.array(self._words + [0] * _PADDING, np.int64)
        self.addresses = np.array(self._addresses)
        del self._words, self._addresses

    def _add(self, part: Any) -> int:
        position = self._place(part, None)
        while self._waiting:
            self._fill(*self._waiting.pop())
        return position

    def _place(self, thing: Any, item: Any) -> int:
        """The position of a part, or of a list of such items."""
        if id(thing) not in self.positions:
            size = len(thing) * item_words(item) if item else layout_of(thing.__class__).words
            self.positions[id(thing)] = position = len(self._words)
            self.objects[position] = thing, item
            self._words += [0] * max(size, 1)
            self._waiting.append((thing, item))
        return self.positions[id(thing)]

    def _fill(self, thing: Any, item: Any) -> None:
        start = self.positions[id(thing)]
        if item in (int, float):
            self._words[start : start + len(thing)] = np.array(thing, item).view(np.int64).tolist()
        elif is_flat(item):
            tag, fields = class_tag(item), operator.attrgetter(*layout_of(item).fields)
            words = [word for value in thing for word in (tag, *fields(value))]
            self._words[start : start + len(words)] = words
            self.positions.update(zip(map(id, thing), itertools.count(start, item_words(item))))
        elif item:
            for index, value in enumerate(thing):
                self._write(start + index * words_in(item), value, item)
        else:
            self._words[start] = class_tag(thing.__class__)
            for name, (offset, annotation) in layout_of(thing.__class__).fields.items():
                self._write(start + offset, getattr(thing, name), annotation)

    def _write(self, position: int, value: Any, annotation: Any) -> None:
        if isinstance(value, list):
            word = self._place(value, get_args(annotation)[0]) * WORD_BYTES
            self._words[position + 1] = len(value)
            self._addresses.append(position)
        elif members_of(annotation):
            word = self._place(value, None) * WORD_BYTES
            self._addresses.append(position)
        elif annotation in FORMATS:
            [word] = struct.unpack("q", struct.pack(FORMATS[annotation], value))
        else:
            word = int(value)
        self._words[position] = word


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
        for name, array in arrays.items():
            self.attached.append(array)  # the words hold only its address
            at = start + fields[name].offset
            self.words[at : at + 2] = array.ctypes.data, array.size

    def view(self, values: list[int]) -> NDArray[np.int64]:
        """What a list holds here."""
        start = self.image.positions[id(values)]
        return self.words[start : start + len(values)]
