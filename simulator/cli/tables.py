"""Estimates, as tables."""

import json
import math
import shutil
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from dialogsim.cli.terminal import harmless, say
from dialogsim.ratios import RATIOS
from dialogsim.record import METRICS
from dialogsim.results.estimates import Difference, Estimate
from dialogsim.results.metrics import Group

_LABELS = {"hang_ups": "hang-ups", "backend_failures": "back-end failures"}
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


def is_rate(metric: str) -> bool:
    known = METRICS.get(metric) or RATIOS.get(metric)
    return known.is_rate if known else metric != "cost"


def label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))


def shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def settings_text(parameters: Mapping[str, Any]) -> str:
    named = (
        shown(value) if name == "variant" else f"{name}={shown(value)}"
        for name, value in parameters.items()
    )
    return " ".join(named)


def cell(metric: str, estimate: Estimate | Difference | None) -> str:
    """As many decimals as it takes to tell the interval's ends apart."""
    if estimate is None or estimate.mean is None:
        return "-"
    scale, unit = (100, "%") if is_rate(metric) else (1, "")
    sign = "+" if isinstance(estimate, Difference) else ""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean * scale:{sign}.2f}{unit}"
    width = (estimate.high - estimate.low) * scale
    decimals = max(-math.floor(math.log10(width / 2)), 1) if width > 1e-6 else 2
    mean, low, high = (
        f"{each * scale:{sign}.{decimals}f}"
        for each in (estimate.mean, estimate.low, estimate.high)
    )
    return f"{mean}{unit} [{low}, {high}]"
