"""Turns a second on each engine, and with a manager in Python or in Gymnasium."""

import runpy
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import dialogsim
from dialogsim.learning import SLOT_FEATURES, CallEnv, CallVectorEnv, Move

from inputs import large_flow, large_study
from timing import Effort, Row, against_the_yardstick, speed_of

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
VERIFIED = slice(SLOT_FEATURES.index("verified"), 5 * len(SLOT_FEATURES), len(SLOT_FEATURES))


def bus_with(values: int) -> dialogsim.Study:
    """`bus`, with so many stops, each with its own weight."""
    stops = {"values": {f"stop {number}": 1 / (number + 1) for number in range(values)}}
    return dialogsim.load("bus", {"domain.slots.from": stops, "domain.slots.to": stops})


def vector_environment(steps: int) -> float:
    """The policy's time counts, and so do the steps that only commit, or only begin a call."""
    env, turns = CallVectorEnv("train", num_envs=256), 0
    observations, _ = env.reset(seed=1)
    start = time.perf_counter()
    for _ in range(steps):
        moves = np.where(observations[:, VERIFIED], Move.LEAVE, Move.CONFIRM)
        observations, _, terminated, _, info = env.step(moves)
        turns += info["turns"] @ terminated
    return turns / (time.perf_counter() - start)


def scalar_environment(dialogues: int) -> float:
    env, turns = CallEnv("train"), 0
    env.reset(seed=1)
    start = time.perf_counter()
    for _ in range(dialogues):
        (observation, info), over = env.reset(), False
        while not over:
            moves = np.where(observation[VERIFIED], Move.LEAVE, Move.CONFIRM)
            observation, _, terminated, truncated, info = env.step(moves)
            over = terminated or truncated
        turns += info["turns"]
    return turns / (time.perf_counter() - start)


def engines(effort: Effort) -> Iterator[Row]:
    of, careful = effort.of, runpy.run_path(str(EXAMPLES / "careful.py"))["Careful"]
    seated = dialogsim.load("train", {"manager": {"python": careful}})
    stops, flow = bus_with(of(1e5)), dialogsim.load(large_flow(effort))
    frame = dialogsim.load(large_study(effort), {"channel.nbest": None})
    cases = {
        "`train`": lambda: speed_of("train", of(3e6)),
        "`banking`": lambda: speed_of("banking", of(1e6)),
        "`bus`, with its N-best lists and tracker": lambda: speed_of("bus", of(2e5)),
        "`bus` with 100,000 stops": lambda: speed_of(stops, of(5e5)),
        "The large study, without N-best lists": lambda: speed_of(frame, of(2e6)),
        "The large flow": lambda: speed_of(flow, of(5e5)),
        "`train`, with a manager in Python": lambda: speed_of(seated, of(3e4)),
        "`train`, in `CallVectorEnv` of 256": lambda: vector_environment(of(5e3)),
        "`train`, in `CallEnv`": lambda: scalar_environment(of(1e4)),
        "`train`, on the Mesa engine": lambda: speed_of("train", of(5e3), engine="mesa"),
        "`banking`, on the Mesa engine": lambda: speed_of("banking", of(2e3), engine="mesa"),
    }
    speed_of("train", 1), speed_of("train", 1, engine="mesa"), speed_of(seated, 1)  # load each
    return against_the_yardstick(cases, effort)
