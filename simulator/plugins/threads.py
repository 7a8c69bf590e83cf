"""Threads for your own code and for bots, which may take any time over a call."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, TypeVar

Result = TypeVar("Result")


class Threads(ThreadPoolExecutor):
    """Python gives Ctrl-C to the main thread alone, which would then wait for the others."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.busy: set[int] = set()

    def submit(self, work: Callable[..., Result], /, *args: Any, **named: Any) -> Future[Result]:
        def run() -> Result:
            self.busy.add(thread := threading.get_ident())
            try:
                return work(*args, **named)
            finally:
                self.busy.discard(thread)

        return super().submit(run)

    def __exit__(self, kind: type[BaseException] | None, *details: Any) -> Literal[False]:
        if kind is KeyboardInterrupt:
            self.shutdown(wait=False, cancel_futures=True)
            for thread in list(self.busy):
                interrupt = ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*interrupt)
        self.shutdown()
        return False
