"""Writing to the terminal. Users' text stays text there."""

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from dialogsim.domains.mistakes import InputError

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _Redirected(io.FileIO):
    """Output that nobody can take must not stop a command before it has saved its files."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):  # as after `head`, which has all it wants
                self.failure = error
            return len(data)


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Around a command. A name that the terminal cannot encode must not lose the results."""
    files = {}
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed, as by 2>&-
            setattr(sys, name, io.StringIO())
        elif stream is getattr(sys, f"__{name}__"):
            if not stream.isatty():
                files[name] = _Redirected(stream.fileno(), "w", closefd=False)
                stream = io.TextIOWrapper(io.BufferedWriter(files[name]), stream.encoding)
                setattr(sys, name, stream)
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        yield
    finally:
        if "stdout" in files and (failure := files["stdout"].failure):
            raise InputError(f"standard output cannot be written to: {failure.strerror}")


def harmless(text: object) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def say(line: str = "") -> None:
    print(harmless(line))


def note(line: str) -> None:
    print(harmless(line), file=sys.stderr)


@contextlib.contextmanager
def progress_bar(total: int | None) -> Iterator[Callable[[int], None]]:
    """It appears with the first finished calls, and only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda calls: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Calling", total=total)

    def advance(calls: int) -> None:
        bar.start()
        bar.advance(task, calls)

    try:
        yield advance
    except KeyboardInterrupt:
        note("Stopped.")
        raise
    finally:
        if bar.live.is_started:
            bar.stop()
