"""Writing to the terminal. Users' text stays text there."""

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterator

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def prepare() -> None:
    """A name that the terminal cannot encode must not lose the results."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def harmless(text: object) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def say(line: str = "") -> None:
    print(harmless(line))


def note(line: str) -> None:
    sys.stdout.flush()
    print(harmless(line), file=sys.stderr)


@contextlib.contextmanager
def progress_bar(total: int | None) -> Iterator[Callable[[int], None]]:
    """It appears with the first finished calls, and only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Calling", total=total)

    def advance(calls: int) -> None:
        if sys.stderr.isatty():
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
