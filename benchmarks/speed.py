"""Measure dialogsim's speed and memory, and print the tables of docs/speed.md.

`--yardstick` names an ordinary Mesa model of the `train` study: a script that takes a number of
dialogues and prints {"dialogues_per_s": ..., "turns": ...}.
"""

import argparse
import os
from pathlib import Path

from bots import bots
from commands import commands, starting
from engines import engines
from studies import studies
from timing import Effort

TABLES = {table.__name__: table for table in (engines, starting, commands, studies, bots)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES, action="append")
    parser.add_argument("--yardstick", type=Path, default=os.environ.get("DIALOGSIM_YARDSTICK"))
    scale = os.environ.get("DIALOGSIM_BENCHMARK_SCALE", "1")
    parser.add_argument("--scale", type=float, default=scale, help="multiplies calls and sizes")
    options = parser.parse_args()
    for name in options.only or TABLES:
        header, *rows = TABLES[name](Effort(options.scale, options.yardstick))
        print(f"\n## {name.title()}\n")
        for row in (header, ["---"] * len(header), *rows):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
