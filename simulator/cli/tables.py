"""Estimates, as tables."""

import shutil
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len

from dialogsim.cli.terminal import harmless, say
from dialogsim.measures import METRICS
from dialogsim.ratios import RATIOS
from dialogsim.results.formats import cell, label, shown
from dialogsim.results.metrics import Group, Result

MOST_ROWS = 100
ELSEWHERE = "--json and --out have everything"

_IN_A_SWEEP = ("success", "turns", "efficiency", "wrong_transactions")
_LABEL_WIDTH, _CELL_WIDTH = 22, 26


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """No number is cut short to fit the terminal."""
    lines = [list(map(harmless, row)) for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    say()
    for line in lines:
        padded = (
            text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
        )
        say("  ".join(padded).rstrip())


def print_groups(title: str, groups: Mapping[str, Group], metrics: Sequence[str]) -> None:
    across = max((shutil.get_terminal_size((100, 0)).columns - _LABEL_WIDTH) // _CELL_WIDTH, 1)
    for start in range(0, len(groups), across):
        names = list(groups)[start : start + across]
        rows = [["calls", *(f"{groups[name].dialogues:,}" for name in names)]] if title else []
        for metric in metrics:
            rows.append(
                [label(metric), *(cell(metric, groups[name].metrics[metric]) for name in names)]
            )
        print_table([title, *names], rows)


def print_points(results: Sequence[Result], wanted: Sequence[str]) -> None:
    first, listed = results[0], results[:MOST_ROWS]
    own = [name for name in first.metrics if name not in METRICS | RATIOS]
    columns = {
        name.removeprefix("manager."): [shown(each.parameters.get(name, "-")) for each in listed]
        for name in first.parameters
    }
    if len({result.dialogues for result in results}) > 1:
        columns["calls"] = [f"{each.dialogues:,}" for each in listed]
    for name in (*_IN_A_SWEEP, *wanted, *first.goal_figures, *own, "belief_accuracy"):
        if name in first.figures:
            columns[label(name)] = [cell(name, each.figures.get(name)) for each in listed]
    if first.goals:
        columns["goals"] = ["met" if each.meets_goals else "FAILED" for each in listed]
    print_table(list(columns), zip(*columns.values(), strict=True))
    if len(results) > MOST_ROWS:
        say(f"... and {len(results) - MOST_ROWS:,} more")
