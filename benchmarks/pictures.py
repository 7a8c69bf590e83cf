"""Time reports, the live page, and what the path score costs. It prints a Markdown table."""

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
from dialogsim.engines.choice import choose_engine
from dialogsim.pages.server import Asked, Page, Setting

SCALE = float(os.environ.get("DIALOGSIM_BENCHMARK_SCALE", 1))
MILLION = max(int(1_000_000 * SCALE), 10)

NAMES = [f"slot{number}" for number in range(10)]
TEN_SLOTS = {
    "domain": {
        "slots": {name: {"size": 50} for name in NAMES},
        "tasks": {"book": {"slots": NAMES}},
    },
    "users": [{"reply": "part", "hang_up": 0.01}],
    "channel": {"lost": 0.1, "misunderstood": 0.1},
    "manager": {"confirm": 3},
}


def least_cpu_time(work: Callable[[int], object], repeats: int) -> float:
    times = []
    for number in range(repeats):
        start = time.process_time()
        work(number)
        times.append(time.process_time() - start)
    return min(times)


def reports(folder: Path) -> Iterator[tuple[str, str]]:
    (folder / "ten.yaml").write_text(to_yaml(TEN_SLOTS), "utf-8")
    for name, study in (
        ("train", "train"),
        ("banking", "banking"),
        ("ten slots", folder / "ten.yaml"),
    ):
        out = folder / f"{name}.html"
        line = ["report", str(study), "--dialogues", str(MILLION), "--out", str(out)]
        before, start = os.times(), time.perf_counter()
        subprocess.run([sys.executable, "-m", "dialogsim", *line], check=True, capture_output=True)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
        size = out.stat().st_size / 1e6
        yield (
            f"`report`, {MILLION:,} calls, {name}",
            f"{wall:.1f} s ({cpu:.1f} s of CPU), {size:.2f} MB",
        )


def move(name: str) -> tuple[str, str]:
    page = Page(dialogsim.load(name), "auto", None)

    def answer(number: int) -> None:
        asked = Asked(now=Setting(values={"channel.lost": 0.1 + number / 100}), pinned=Setting())
        for part in (page.numbers, page.paths, page.spread):
            part(asked)

    return (
        f"A slider, with a pin, {name}, {page.calls:,} calls",
        f"{least_cpu_time(answer, 5):.2f} s of CPU",
    )


def call(what: str, overrides: dict[str, Any]) -> tuple[str, str]:
    engine = choose_engine("compiled", 1).for_point(dialogsim.load("train", overrides).points[0])
    calls = range(max(MILLION // 20, 1))
    seconds = least_cpu_time(lambda _: engine.play(calls), 15)
    return f"A call of train, {what}", f"{seconds / len(calls) * 1e9:.0f} ns"


def main() -> None:
    rows = [
        call("plain", {}),
        call("with `path`", {"path": {}}),
        call("with `timing`", {"timing": {}}),
    ]
    rows += [move("train"), move("banking")]
    with tempfile.TemporaryDirectory() as folder:
        rows += reports(Path(folder))
    print("| What | Takes |\n|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
