"""The compiled functions, one for each kind of work, and their cache on disk."""

import contextlib
import functools
import types
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from dialogsim.domains.garbage import without_gc
from dialogsim.engines.digest import digest_of_sources
from dialogsim.engines.lowering.members import method_at

Play = Callable[[int, int, int, bool], None]

_SIGNATURE = "void(int64, int64, int64, boolean)"
_play_at: Any = None  # each entry has its own


def compiled_play(cls: type, before_compiling: Callable[[], None]) -> Play:
    """`cls.play` for the part at an address. The callback runs only if it is not cached."""

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] is play:
                before_compiling()

        def on_end(self, ended: Any) -> None:
            pass

    play = _dispatcher(cls)
    with event.install_listener("numba:compile", Listener()), without_gc():
        try:
            play.compile(_SIGNATURE)
        except OSError:
            if not play.signatures:  # otherwise only the cache could not be written
                raise
    return play.get_overload(_SIGNATURE)  # type: ignore[no-any-return]


@functools.cache
def _dispatcher(cls: type) -> Any:
    sources = digest_of_sources()

    def play(address: int, first: int, stop: int, pausing: bool) -> None:
        # Numba notices edits to this file only, but it does key its cache on a closure's values.
        sources  # noqa: B018
        _play_at(address, (first, stop, pausing))

    # In the closure, the method would give the cache another key in each process.
    names = globals() | {"_play_at": method_at(cls, "play")}
    entry = types.FunctionType(play.__code__, names, closure=play.__closure__)
    entry.__qualname__ = f"play_{cls.__name__}"
    dispatcher = numba.njit(entry, nogil=True, no_cfunc_wrapper=True, _nrt=False)
    with contextlib.suppress(RuntimeError):  # there is nowhere to write
        dispatcher.enable_caching()
    return dispatcher
