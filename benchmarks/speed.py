"""Measure dialogsim's speed, memory and start-up times, and print them as a Markdown table.

The machine's speed drifts, so things that are compared are timed in turns, and the figure is the
median of the ratios. `--yardstick` names an ordinary Mesa model of the `train` study: a script that
takes a number of dialogues and prints {"dialogues_per_s": ..., "turns": ...}.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dialogsim

Row = tuple[str, str]


def large_study() -> dict[str, Any]:
    """50 tasks of 5 slots among 200, one slot of 100,000 weighted values, and 50 user types."""
    slots: dict[str, Any] = {f"slot{number}": {"size": 1000} for number in range(200)}
    slots["slot0"] = {"values": {f"value {number}": number + 1 for number in range(100_000)}}
    tasks = {
        f"task{task}": {"slots": [f"slot{(4 * task + step) % 200}" for step in range(5)]}
        for task in range(50)
    }
    return {
        "domain": {"slots": slots, "tasks": tasks},
        "users": [{"volunteer": number / 50, "confused": 0.05} for number in range(50)],
        "channel": {"lost": 0.1, "misunderstood": 0.1, "substituted": 0.02},
        "manager": {"initiative": "user"},
    }


def rates(study: Any, dialogues: float, workers: int = 1, engine: Any = "compiled") -> list[float]:
    """Dialogues and turns per second, through the public function."""
    loaded = dialogsim.load(study, {"dialogues": max(int(dialogues), 10)})
    start = time.perf_counter()
    [result] = dialogsim.run(loaded, workers=workers, engine=engine).results
    per_second = result.dialogues / (time.perf_counter() - start)
    return [per_second, per_second * result.metrics["turns"].mean]


def yardstick_rates(script: Path, dialogues: float) -> list[float]:
    command = [sys.executable, script, str(max(int(dialogues), 10))]
    printed = json.loads(subprocess.check_output(command))
    return [printed["dialogues_per_s"], printed["dialogues_per_s"] * printed["turns"]]


def throughput(yardstick: Path | None, scale: float, rounds: int) -> Iterator[Row]:
    large = dialogsim.load(large_study())
    rates("train", 10), rates("train", 10, engine="mesa")  # load both engines
    cases = {
        "`train`, compiled": lambda: rates("train", 3e6 * scale),
        "`banking`, compiled": lambda: rates("banking", 1e6 * scale),
        "50 tasks, 200 slots, 50 user types, compiled": lambda: rates(large, 1e6 * scale),
        "`train`, Mesa engine": lambda: rates("train", 1e4 * scale, engine="mesa"),
        "`banking`, Mesa engine": lambda: rates("banking", 5e3 * scale, engine="mesa"),
    }
    if yardstick:
        cases["An ordinary Mesa model of `train`"] = lambda: yardstick_rates(yardstick, 1e5 * scale)
    measured = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
    for name in cases:
        calls, turns = (statistics.median(each[name][at] for each in measured) for at in (0, 1))
        figure = f"{calls:,.0f} calls/s, {turns:,.0f} turns/s"
        if yardstick:
            floor = list(cases)[-1]
            ratio = statistics.median(each[name][1] / each[floor][1] for each in measured)
            figure += f", {ratio:.3g} times the ordinary model's turns/s"
        yield f"{name}, one core", figure
    gains = [
        rates("train", 6e6 * scale, 2)[0] / rates("train", 3e6 * scale)[0] for _ in range(rounds)
    ]
    yield "`train`, two workers against one", f"{statistics.median(gains):.2f} times"


def command(arguments: str, cache: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "dialogsim", *arguments.split()],
        env=os.environ | {"NUMBA_CACHE_DIR": cache},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"dialogsim {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def commands(scale: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        for arguments, remark in (
            ("--help", ""),
            ("validate banking", ""),
            ("replay banking 0", ""),
            ("run train --dialogues 1000", ", nothing cached"),
            ("run train", ", nothing cached"),
            ("run train", ", again"),
            ("run banking", ", after `train`"),
            (f"run train --dialogues {max(int(1e8 * scale), 1000)}", ""),
        ):
            seconds, megabytes = command(arguments, cache)
            yield f"`dialogsim {arguments}`{remark}", f"{seconds:.2f} s, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, default=os.environ.get("DIALOGSIM_YARDSTICK"))
    scale = os.environ.get("DIALOGSIM_BENCHMARK_SCALE", "1")
    parser.add_argument(
        "--scale", type=float, default=scale, help="multiplies the numbers of calls"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print("| What | Measured |\n|---|---|")
    # A child's peak memory counts what it inherits, so the commands go before the engines load.
    for rows in (
        commands(options.scale),
        throughput(options.yardstick, options.scale, options.rounds),
    ):
        for what, figure in rows:
            print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
