"""Copying and comparing the objects of your own code. The bytes never leave this process."""

from __future__ import annotations

import io
import pickle
import random
import types
from collections.abc import Hashable
from typing import Any

import numpy as np

from dialogsim.checking.steering import NotSearchableError
from dialogsim.plugins.call import Call
from dialogsim.results.transcript import NamedAct

MOST_BYTES = 300_000_000  # of all the different states

_BY_VALUE = (str, NamedAct)  # so that equal ones give equal bytes
_PLAIN = frozenset({int, float, bool, list, dict, set, tuple, type(None)})
_UNCOPIED = "your code's state cannot be copied ({})"


class Pickled:
    """One field that holds such an object."""

    def __init__(self, owner: object, name: str) -> None:
        self.owner, self.name = owner, name
        self.shared: list[Any] = []  # what copies have in common with the original
        self.numbers: dict[Hashable, int] = {}
        self.states: dict[bytes, bytes] = {}
        self.size = self.latest_size = 0

    def read(self) -> bytes:
        buffer = io.BytesIO()
        try:
            _Pickler(buffer, self).dump(getattr(self.owner, self.name))
        except Exception as error:  # pickling runs the object's own methods
            raise NotSearchableError(_UNCOPIED.format(error)) from error
        if (pickled := buffer.getvalue()) not in self.states:
            self.size += len(pickled)
        self.latest_size = len(pickled)
        if self.size > MOST_BYTES or len(pickled) > MOST_BYTES // 1_000:
            raise NotSearchableError("your code's state is too large to copy")
        return self.states.setdefault(pickled, pickled)

    def write(self, pickled: bytes) -> None:
        try:
            setattr(self.owner, self.name, _Unpickler(io.BytesIO(pickled), self).load())
        except Exception as error:
            raise NotSearchableError(_UNCOPIED.format(error)) from error

    def number_of(self, thing: Any) -> int | None:
        """Its place among the shared things, or None if it is to be copied."""
        if type(thing) in _PLAIN:
            return None
        key: Hashable = thing
        if isinstance(thing, Call):
            key = Call, *thing.records.items()
        elif isinstance(thing, random.Random | np.random.Generator | np.random.RandomState):
            raise NotSearchableError("your code has random numbers of its own")
        elif isinstance(thing, types.FunctionType) and thing.__closure__:
            raise NotSearchableError("your code keeps state in a closure, which cannot be copied")
        elif type(thing) not in _BY_VALUE and not isinstance(
            thing, type | types.FunctionType | types.ModuleType
        ):
            return None
        if key not in self.numbers:
            self.numbers[key] = len(self.shared)
            self.shared.append(thing)
        return self.numbers[key]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, field: Pickled) -> None:
        self.persistent_id = field.number_of  # type: ignore[method-assign]
        super().__init__(file)


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, field: Pickled) -> None:
        self.persistent_load = field.shared.__getitem__  # type: ignore[method-assign]
        super().__init__(file)
