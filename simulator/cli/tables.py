"""Estimates, as tables."""

import shutil
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len

from dialogsim.cli.terminal import harmless, say
from dialogsim.results.formats import cell, is_rate, label, settings_text, shown
from dialogsim.results.metrics import Group

__all__ = ["cell", "is_rate", "label", "print_groups", "print_table", "settings_text", "shown"]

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
