"""What the benchmarks share.

The machine's speed drifts, so things that are compared are timed in turns, and the figure is the
median of the ratios.
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dialogsim

Row = tuple[str, ...]


@dataclass(frozen=True)
class Effort:
    scale: float  # on the numbers of calls, and the sizes of inputs
    yardstick: Path | None

    @property
    def rounds(self) -> range:
        return range(5 if self.scale >= 1 else 1)

    def of(self, count: float, least: int = 10) -> int:
        return max(int(count * self.scale), least)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Or a second core would prepare the next point while the first simulates."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds_of(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def speed_of(study: Any, dialogues: int, workers: int = 1, engine: Any = "compiled") -> float:
    """Turns a second, through the public function."""
    start = time.perf_counter()
    results = dialogsim.run(study, dialogues=dialogues, workers=workers, engine=engine).results
    seconds = time.perf_counter() - start
    return sum(each.dialogues * each.metrics["turns"].mean for each in results) / seconds


def against_the_yardstick(cases: dict[str, Callable[[], float]], effort: Effort) -> Iterator[Row]:
    """Each case returns its turns a second."""

    def ordinary() -> float:
        command = [sys.executable, str(effort.yardstick), str(effort.of(3e4))]
        printed = json.loads(subprocess.check_output(command))
        return float(printed["dialogues_per_s"] * printed["turns"])

    yield "On one core", "Turns a second", "Times the ordinary model"
    timed = cases | ({"The ordinary model": ordinary} if effort.yardstick else {})
    with one_core():
        rounds = [[case() for case in timed.values()] for _ in effort.rounds]
    for position, name in enumerate(timed):
        speed = statistics.median(each[position] for each in rounds)
        ratio = statistics.median(each[position] / each[-1] for each in rounds)
        yield name, f"{float(f'{speed:.3g}'):,.0f}", f"{ratio:.3g}" if effort.yardstick else ""
