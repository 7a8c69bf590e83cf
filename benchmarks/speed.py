"""Measure dialogsim's speed, memory and start-up times, and print them as a Markdown table.

The machine's speed drifts, so things that are compared are timed in turns, and the figure is the
median of the ratios. `--yardstick` names an ordinary Mesa model of the `train` study: a script that
takes a number of dialogues and prints {"dialogues_per_s": ..., "turns": ...}.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, get_args

import dialogsim
from dialogsim.configs.managers import Verify

Row = tuple[str, str]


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


def bus_with(values: int) -> dialogsim.Study:
    """`bus`, with so many stops, each with its own weight."""
    stops = {"values": {f"stop {number}": 1 / (number + 1) for number in range(values)}}
    return dialogsim.load("bus", {"domain.slots.from": stops, "domain.slots.to": stops})


def rates(study: Any, dialogues: float, workers: int = 1, engine: Any = "compiled") -> list[float]:
    """Dialogues and turns per second, through the public function."""
    loaded = dialogsim.load(study, {"dialogues": max(int(dialogues), 10)})
    start = time.perf_counter()
    result = dialogsim.run(loaded, workers=workers, engine=engine).results[0]
    per_second = loaded.dialogues / (time.perf_counter() - start)
    return [per_second, per_second * result.metrics["turns"].mean]


def yardstick_rates(script: Path, dialogues: float) -> list[float]:
    command = [sys.executable, script, str(max(int(dialogues), 10))]
    printed = json.loads(subprocess.check_output(command))
    return [printed["dialogues_per_s"], printed["dialogues_per_s"] * printed["turns"]]


def throughput(yardstick: Path | None, scale: float, rounds: int) -> Iterator[Row]:
    large = dialogsim.load(large_study())
    few, many = bus_with(100), bus_with(max(int(1e5 * scale), 100))
    rates("train", 10), rates("train", 10, engine="mesa")  # load both engines
    cases = {
        "`train`, compiled": lambda: rates("train", 3e6 * scale),
        "`banking`, compiled": lambda: rates("banking", 1e6 * scale),
        "`bus`, compiled": lambda: rates("bus", 5e5 * scale),
        "`bus` with 100 stops, compiled": lambda: rates(few, 1e6 * scale),
        "`bus` with 100,000 stops, compiled": lambda: rates(many, 1e6 * scale),
        "50 tasks, 200 slots, 50 user types, compiled": lambda: rates(large, 1e6 * scale),
        "`train`, Mesa engine": lambda: rates("train", 1e4 * scale, engine="mesa"),
        "`banking`, Mesa engine": lambda: rates("banking", 5e3 * scale, engine="mesa"),
    }
    if yardstick:
        cases["An ordinary Mesa model of `train`"] = lambda: yardstick_rates(yardstick, 1e5 * scale)
    with one_core():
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


def seconds_of(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def sweep_of(scale: float) -> dict[str, Any]:
    """2,500 points close to `train`'s own, so that their calls are as long as its."""
    side = max(round(50 * scale**0.5), 2)
    return {
        "channel.lost": {"from": 0.09, "to": 0.11, "points": side},
        "channel.misunderstood": {"from": 0.19, "to": 0.21, "points": side},
    }


def studies(scale: float, rounds: int) -> Iterator[Row]:
    def single(**changes: Any) -> float:
        return rates(dialogsim.load("train", changes), 3e6 * scale)[0]

    # The sweep goes in slices, each beside a single run, so that drift cancels.
    sweep, ratios = sweep_of(scale), []
    side = sweep["channel.lost"]["points"]
    for lost in range(side):
        row = sweep | {"channel.lost": [0.09 + 0.02 * lost / side]}
        with one_core():
            seconds = seconds_of(dialogsim.run, "train", {"sweep": row}, workers=1)
            ratios.append(side * 1e5 / seconds / single())
    yield (
        f"A sweep of {side**2:,} points of 100,000, one core",
        f"{statistics.median(ratios):.0%} of a single run's speed",
    )
    compared = {"sweep": {"manager.initiative": ["system", "user"], "manager.ask": ["all", 5]}}
    ratios = [
        rates(dialogsim.load("train", compared), 1e6 * scale)[0] / single() for _ in range(rounds)
    ]
    yield (
        "Four strategies compared in pairs",
        f"{statistics.median(ratios):.0%} of a single run's speed",
    )
    own = {
        "smooth": "success and efficiency > 0.7",
        "slow": "turns > 5 or not success",
        "wasteful": "slots_sent - slots_needed >= 3",
    }
    ratios = [single() / single(metrics=own) - 1 for _ in range(rounds)]
    yield "Three metrics of your own", f"{statistics.median(ratios):+.0%} time"
    callers = max(int(1e4 * scale), 10)
    seconds = seconds_of(dialogsim.population, "banking", {"population.callers": callers})
    yield f"`banking`, {callers:,} returning callers for 30 days", f"{seconds:.1f} s"


def searches(scale: float) -> Iterator[Row]:
    """`optimize` against a full sweep of the same strategies, on a seed that it did not use."""
    space = {
        "manager.ask": ["all", 1, 2, 3],
        "manager.confirm": ["all", 1, 2, 3],
        "manager.confirmation": ["explicit", "implicit", "none"],
        "manager.verify": list(get_args(Verify)),
        "manager.initiative": ["system", "user"],
    }
    study = {
        "extends": "train",
        "dialogues": max(int(1e5 * scale), 200),
        "users": [{"volunteer": 0.5}, {"reply": "part", "confused": 0.1, "patience": 12}],
        "channel": {"no_as_yes": 0.01, "yes_as_no": 0.02},
    }

    def standing(result: dialogsim.Result, metric: str, sign: int) -> tuple[bool, float]:
        too_wrong = metric == "turns" and result.metrics["wrong_transactions"].mean >= 0.001
        return too_wrong, -sign * result.metrics[metric].mean

    everything = dialogsim.run(study | {"sweep": space, "seed": 99}).results
    for metric, sign, aims in (
        ("turns", -1, {"minimize": "turns", "goals": "wrong_transactions < 0.001"}),
        ("success", 1, {"maximize": "success"}),
    ):
        optimum = dialogsim.optimize(study | aims | {"search": space})
        best = min(everything, key=lambda each: standing(each, metric, sign))
        # Whichever was picked from many owes something to luck, so both are measured afresh.
        again = {"dialogues": 20 * study["dialogues"], "seed": 7}
        found, swept = (
            dialogsim.run(study | again, each.parameters).results[0].metrics[metric].mean
            for each in (optimum.results[0], best)
        )
        share = optimum.dialogues / sum(each.dialogues for each in everything)
        yield (
            f"`optimize` for {metric}, among {len(everything)} strategies",
            f"{share:.1%} of a sweep's calls; its pick has {found:.4f}, the sweep's {swept:.4f}",
        )


def command(arguments: str, cache: str) -> str:
    """Its time and its peak memory."""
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
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{time.perf_counter() - start:.2f} s, {megabytes:.0f} MB"


def commands(scale: float) -> Iterator[Row]:
    usual = f"--dialogues {max(int(1e5 * scale), 10)}"
    with tempfile.TemporaryDirectory() as cache:
        for arguments, remark in (
            ("--help", ""),
            ("validate banking", ""),
            ("replay banking 0", ""),
            ("run train --dialogues 1000", ", nothing cached"),
            (f"run train {usual}", ", nothing cached"),
            (f"run train {usual}", ", again"),
            (f"run banking {usual}", ", after `train`"),
            (f"run train --dialogues {max(int(1e8 * scale), 1000)}", ""),
        ):
            yield f"`dialogsim {arguments}`{remark}", command(arguments, cache)
        Path(cache, "sweep.yaml").write_text(
            json.dumps({"extends": "train", "sweep": sweep_of(scale)})
        )
        for dialogues in (max(int(each * scale), 10) for each in (1e3, 1e5)):
            figure = command(f"run {cache}/sweep.yaml --dialogues {dialogues}", cache)
            yield f"`dialogsim run` on the sweep below, with {dialogues:,} calls a point", figure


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
        studies(options.scale, options.rounds),
        searches(options.scale),
    ):
        for what, figure in rows:
            print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
