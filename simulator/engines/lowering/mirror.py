"""Memory that Python's parts follow, so that Python can read what compiled code has done."""

import bisect
import functools
import struct
from collections.abc import Callable
from typing import Any, get_origin

import numpy as np

from dialogsim.engines.lowering.image import FORMATS, WORD_BYTES, Image, Memory
from dialogsim.engines.lowering.layout import is_flat, item_words, layout_of, members_of


class Mirror(Memory):
    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self.initial, self.reflected = self.words.copy(), self.words.copy()
        self.starts = list(image.objects)
        self.setter_at = functools.cache(self._setter_at)

    def reset(self) -> None:
        self.words[:] = self.initial

    def reflect(self) -> None:
        """Copy each word that has changed into the field or the list that it stands for."""
        changed = np.flatnonzero(self.words != self.reflected)
        self.reflected[changed] = words = self.words[changed]
        for position, word in zip(changed.tolist(), words.tolist(), strict=True):
            self.setter_at(position)(word)

    def _start_of(self, position: int) -> int:
        return self.starts[bisect.bisect_right(self.starts, position) - 1]

    def _holder(self, position: int) -> tuple[Any, Any, int]:
        """The part or list that has this word, a list's type of item, and the word's offset."""
        start = self._start_of(position)
        thing, item = self.image.objects[start]
        if is_flat(item):
            index, offset = divmod(position - start, item_words(item))
            return thing[index], None, offset
        return thing, item, position - start

    def _setter_at(self, position: int) -> Callable[[int], None]:
        thing, item, offset = self._holder(position)
        if item:
            read = self._reader(item)
            return lambda word: thing.__setitem__(offset, read(word))
        fields = reversed(layout_of(thing.__class__).fields.items())
        name, field = next(each for each in fields if each[1].offset <= offset)
        if get_origin(field.annotation) is list:
            start = position - offset + field.offset
            return lambda word: setattr(thing, name, self._list_at(start))
        read = self._reader(field.annotation)
        return lambda word: setattr(thing, name, read(word))

    def _list_at(self, position: int) -> Any:
        """A field may be given another list, or a slice of one."""
        address, length = self.words[position : position + 2].tolist()
        first = (address - self.base) // WORD_BYTES
        start = self._start_of(first)
        whole, item = self.image.objects[start]
        if length == 0 or length == len(whole):
            return whole if length else []
        return whole[(first - start) // item_words(item) :][:length]

    def _reader(self, annotation: Any) -> Callable[[int], Any]:
        if members_of(annotation):
            return lambda word: self._holder((word - self.base) // WORD_BYTES)[0]
        if annotation in FORMATS:
            return lambda word: struct.unpack(FORMATS[annotation], struct.pack("q", word))[0]
        return annotation  # type: ignore[no-any-return]
