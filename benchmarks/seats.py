"""Measure the open seat: a Python manager, the Gymnasium environments, and a bot behind HTTP.

Each is timed in turn with `--yardstick`, as in speed.py, and a figure is the median of its rounds.
"""

import argparse
import contextlib
import os
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from speed import Row, one_core, yardstick_rates

import dialogsim
from dialogsim.learning import SLOT_FEATURES, CallEnv, CallVectorEnv, Move

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
VERIFIED = slice(SLOT_FEATURES.index("verified"), 5 * len(SLOT_FEATURES), len(SLOT_FEATURES))


def turns_of(run: dialogsim.Run) -> float:
    [result] = run.results
    return result.dialogues * (result.metrics["turns"].mean or 0)


def python_manager(dialogues: float) -> float:
    """Turns a second, as for the next two."""
    careful = runpy.run_path(str(EXAMPLES / "careful.py"))["Careful"]
    study = dialogsim.load("train", {"manager": {"python": careful}})
    start = time.perf_counter()
    run = dialogsim.run(study, dialogues=max(int(dialogues), 10), engine="compiled", workers=1)
    return turns_of(run) / (time.perf_counter() - start)


def vector_environment(steps: float) -> float:
    """The policy's time counts, and so do the steps that only commit, or only begin a call."""
    env, turns = CallVectorEnv("train", num_envs=256), 0
    observations, _ = env.reset(seed=1)
    start = time.perf_counter()
    for _ in range(max(int(steps), 10)):
        moves = np.where(observations[:, VERIFIED], Move.LEAVE, Move.CONFIRM)
        observations, _, terminated, _, info = env.step(moves)
        turns += info["turns"] @ terminated
    return turns / (time.perf_counter() - start)


def scalar_environment(dialogues: float) -> float:
    env, turns = CallEnv("train"), 0
    env.reset(seed=1)
    start = time.perf_counter()
    for _ in range(max(int(dialogues), 10)):
        (observation, info), over = env.reset(), False
        while not over:
            moves = np.where(observation[VERIFIED], Move.LEAVE, Move.CONFIRM)
            observation, _, terminated, truncated, info = env.step(moves)
            over = terminated or truncated
        turns += info["turns"]
    return turns / (time.perf_counter() - start)


def in_process(yardstick: Path | None, scale: float, rounds: int) -> Iterator[Row]:
    cases = {
        "The tutorial's Python manager": lambda: python_manager(1e5 * scale),
        "`CallVectorEnv`, 256 calls at once": lambda: vector_environment(1e4 * scale),
        "`CallEnv`": lambda: scalar_environment(2e4 * scale),
    }
    python_manager(0), vector_environment(0)  # load the engines
    if yardstick:
        cases["An ordinary Mesa model"] = lambda: yardstick_rates(yardstick, 1e5 * scale)[1]
    with one_core():
        measured = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
    for name in cases:
        figure = f"{statistics.median(each[name] for each in measured):,.0f} turns/s"
        if yardstick:
            ratio = statistics.median(each[name] / each[list(cases)[-1]] for each in measured)
            figure += f", {ratio:.2f} times the ordinary model's"
        yield f"{name}, one core", figure


@contextlib.contextmanager
def bot(thinking: float) -> Iterator[str]:
    command = [sys.executable, str(EXAMPLES / "bot.py"), "0", str(thinking)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def over_http(scale: float) -> Iterator[Row]:
    """A bot that takes t seconds, with c conversations at once, can give c / t replies a second."""
    for thinking, concurrency, dialogues in ((0.02, 8, 600), (0.05, 64, 2000), (0, 8, 3000)):
        with bot(thinking) as url:
            changes = {"manager": {"bot": {"url": url, "concurrency": concurrency}}}
            study = dialogsim.load("train", changes, trust=True)
            dialogsim.run(study, dialogues=1)
            start = time.process_time()
            run = dialogsim.run(study, dialogues=max(int(dialogues * scale), 2))
            own, replies = time.process_time() - start, run.bots[0].replies
        figure = f"{replies / run.seconds:,.0f} replies/s"
        if thinking:
            figure += f", {replies / run.seconds * thinking / concurrency:.0%} of what it can give"
        figure += f"; {own / replies * 1000:.2f} ms of dialogsim's time each"
        yield f"A bot that takes {thinking * 1000:g} ms, {concurrency} calls at once", figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, default=os.environ.get("DIALOGSIM_YARDSTICK"))
    scale = float(os.environ.get("DIALOGSIM_BENCHMARK_SCALE", 1))
    yardstick = parser.parse_args().yardstick
    print("| What | Measured |\n|---|---|")
    for rows in (in_process(yardstick, scale, 5 if scale >= 1 else 1), over_http(scale)):
        for what, figure in rows:
            print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
