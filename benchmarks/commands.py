"""Every command and the Python function under it, on a small input and on a large one."""

import contextlib
import dataclasses
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dialogsim
from dialogsim.domains.writing import to_yaml

from inputs import large_domain, large_flow, large_study, rasa_domain, sgd_schema
from timing import Effort, Row, seconds_of

# A process's peak memory counts what it inherits, so a small one starts each command.
_LAUNCHER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def command(arguments: str, **environment: str) -> str:
    """Its time and its peak memory."""
    line = [sys.executable, "-Sc", _LAUNCHER, sys.executable, "-m", "dialogsim", *arguments.split()]
    start = time.perf_counter()
    done = subprocess.run(line, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode > 1 or "Traceback" in done.stderr:  # 1 is a broken property
        raise SystemExit(f"dialogsim {arguments} failed:\n{done.stderr}")
    return f"{time.perf_counter() - start:.1f} s, {float(done.stdout):.0f} MB"


def starting(effort: Effort) -> Iterator[Row]:
    yield "Command", "Takes"
    with tempfile.TemporaryDirectory() as cache:
        for arguments, remark in (
            ("--help", ""),
            (f"run train --dialogues {effort.of(1e3)}", ", nothing cached"),
            (f"run train --dialogues {effort.of(1e5)}", ", nothing cached"),
            (f"run train --dialogues {effort.of(1e5)}", ", again"),
            (f"run bus --dialogues {effort.of(1e5)}", ", after `train`"),
            (f"run train --dialogues {effort.of(1e8)}", ""),
        ):
            yield f"`{arguments}`{remark}", command(arguments, NUMBA_CACHE_DIR=cache)


def write_inputs(effort: Effort, is_large: bool) -> None:
    calls = {"dialogues": effort.of(1e5, least=50)}
    flow = large_flow(effort) if is_large else {"extends": "banking"}
    frame = large_study(effort) if is_large else {"extends": "bus"}
    domain = large_domain(effort if is_large else dataclasses.replace(effort, scale=0))
    callers = {"population": {"callers": effort.of(1e4), "days": effort.of(30, least=2)}}
    Path("rasa").mkdir()
    for name, document in {
        "flow.yaml": flow | calls | callers,
        "frame.yaml": frame | calls,
        "rasa/domain.yml": rasa_domain(domain),
    }.items():
        Path(name).write_text(to_yaml(document), "utf-8")
    Path("sgd.json").write_text(json.dumps(sgd_schema(domain)), "utf-8")


def jobs(effort: Effort, is_large: bool) -> dict[str, tuple[str, Callable[[], Any]]]:
    """Each command's arguments, and the same work in Python. Later ones read earlier files."""
    logged, samples = effort.of(2e4 if is_large else 2e3, least=40), effort.of(1e3)
    simulated, budget, fits = effort.of(1e4), effort.of(1e5), effort.of(10, least=2)
    two = {"sweep": {"manager.ask": [1, "all"]}}
    return {
        "validate": ("flow.yaml", lambda: dialogsim.validate("flow.yaml")),
        "replay": ("flow.yaml 3", lambda: dialogsim.replay("flow.yaml", 3)),
        "run": ("flow.yaml", lambda: dialogsim.run("flow.yaml")),
        "report": ("flow.yaml", lambda: dialogsim.report("flow.yaml").to_html()),
        "paths": ("flow.yaml", lambda: dialogsim.paths("flow.yaml")),
        "population": ("flow.yaml", lambda: dialogsim.population("flow.yaml")),
        "check": (
            f"flow.yaml --budget {budget} --samples {samples}",
            lambda: dialogsim.check("flow.yaml", budget=budget, samples=samples),
        ),
        "optimize": ("frame.yaml", lambda: dialogsim.optimize("frame.yaml")),
        "priorities": ("frame.yaml", lambda: dialogsim.priorities("frame.yaml")),
        "log": (
            f"frame.yaml --dialogues {logged} --out calls.jsonl",
            lambda: list(dialogsim.simulate_logs("frame.yaml", dialogues=logged)),
        ),
        "fit": ("calls.jsonl --out fitted", lambda: dialogsim.fit("calls.jsonl")),
        "compare": (
            f"fitted/study.yaml calls.jsonl --dialogues {simulated}",
            lambda: dialogsim.compare("fitted/study.yaml", "calls.jsonl", dialogues=simulated),
        ),
        "resample": (
            f"frame.yaml calls.jsonl --set sweep={json.dumps(two['sweep'], separators=',:')} "
            f"--fits {fits} --dialogues {simulated}",
            lambda: dialogsim.resample(
                "frame.yaml", "calls.jsonl", two, fits=fits, dialogues=simulated
            ),
        ),
        "track train": ("calls.jsonl --out model", lambda: dialogsim.train_tracker("calls.jsonl")),
        "track apply": (
            "model calls.jsonl --out beliefs.json",
            lambda: dialogsim.apply_tracker("model", "calls.jsonl"),
        ),
        "track score": (
            "model calls.jsonl",
            lambda: dialogsim.score_tracker("model", "calls.jsonl"),
        ),
        "import sgd": ("sgd.json --out a", lambda: dialogsim.import_sgd("sgd.json", "b")),
        "import rasa": ("rasa --out c", lambda: dialogsim.import_rasa("rasa", "d")),
    }


def slider_move(effort: Effort) -> float:
    """The live page's three answers to one move, with a setting pinned."""
    from dialogsim.pages.server import Asked, Page, Setting

    page = Page(dialogsim.load("flow.yaml"), "auto", None)

    def move(lost: float) -> None:
        asked = Asked(now=Setting(values={"channel.lost": lost}), pinned=Setting())
        for part in (page.numbers, page.paths, page.spread):
            part(asked)

    move(0.05)
    return min(seconds_of(move, 0.1 + number / 100) for number in effort.rounds)


def column(effort: Effort, is_large: bool) -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_inputs(effort, is_large)
        for name, (arguments, function) in jobs(effort, is_large).items():
            yield f"`{name}`", command(f"{name} {arguments}"), f"{seconds_of(function):.2f} s"
        yield "`serve`: moving a slider", "", f"{slider_move(effort):.2f} s"


def commands(effort: Effort) -> Iterator[Row]:
    dialogsim.run("train", dialogues=effort.of(1e5))  # so that the engine is compiled
    small = list(column(effort, False))
    large = list(column(effort, True)) if effort.scale >= 0.01 else [("", "", "")] * len(small)
    yield "", "Small: command", "Python", "Large: command", "Python"
    yield from ((*left, *right[1:]) for left, right in zip(small, large, strict=True))
