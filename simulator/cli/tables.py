"""A run's results, as tables."""

import json
import math
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from dialogsim.cli.terminal import harmless, say
from dialogsim.results.estimates import Estimate
from dialogsim.results.metrics import Group, Result
from dialogsim.results.run import Run

_LABELS = {"hang_ups": "hang-ups", "backend_failures": "back-end failures"}
_IN_A_SWEEP = ("success", "turns", "efficiency", "wrong_transactions")
_LABEL_WIDTH, _CELL_WIDTH = 20, 26


def print_run(run: Run, replay_command: Callable[[int], str]) -> None:
    if len(run.results) > 1:
        say(f"{run.study.name}: {len(run.results):,} points. Means, with 95% intervals.")
        _print_sweep(run.results)
        return
    [result] = run.results
    seed = run.study.only_point().settings.seed
    say(f"{run.study.name}: {result.dialogues:,} calls, seed {seed}. Means, with 95% intervals.")
    measured = [name for name, estimate in result.metrics.items() if estimate.mean is not None]
    _print_groups("", {"all calls": result}, measured)
    # A rate that never varies says nothing more when it is broken down.
    varying = [name for name in measured if name == "success" or not _is_constant(name, result)]
    sections = {"user": result.by_user, "scenario": result.by_scenario, "task": result.by_task}
    for title, groups in sections.items():
        if len(groups) > 1:
            _print_groups(f"by {title}", groups, varying)
    if result.failed:
        say()
        say("Some failed calls")
        for cause, indexes in result.failed.items():
            say(f"  {_label(cause):<18} {', '.join(map(str, indexes))}")
        say(f"See one with: {replay_command(next(iter(result.failed.values()))[0])}")


def _print_groups(title: str, groups: Mapping[str, Group], metrics: Sequence[str]) -> None:
    across = max((shutil.get_terminal_size((100, 0)).columns - _LABEL_WIDTH) // _CELL_WIDTH, 1)
    for start in range(0, len(groups), across):
        names = list(groups)[start : start + across]
        rows = [["calls", *(f"{groups[name].dialogues:,}" for name in names)]] if title else []
        for metric in metrics:
            rows.append(
                [_label(metric), *(_cell(metric, groups[name].metrics[metric]) for name in names)]
            )
        _print_table([title, *names], rows)


def _print_sweep(results: list[Result]) -> None:
    rows = [
        [
            *(
                each if isinstance(each, str) else json.dumps(each)
                for each in result.parameters.values()
            ),
            *(_cell(metric, result.metrics[metric]) for metric in _IN_A_SWEEP),
        ]
        for result in results
    ]
    _print_table([*results[0].parameters, *map(_label, _IN_A_SWEEP)], rows)
    say()
    say("--json and --out have every metric and group. --set picks one point to run or replay.")


def _print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    table = Table(box=None, pad_edge=False)
    for title in header:
        table.add_column(Text(harmless(title)))
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    say()
    Console(width=10_000).print(table)  # never cut a number short to fit


def _is_constant(metric: str, result: Result) -> bool:
    return _is_rate(metric) and result.metrics[metric].mean in (0, 1)


def _is_rate(metric: str) -> bool:
    return not metric.startswith("turns") and metric != "efficiency"


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " "))


def _cell(metric: str, estimate: Estimate) -> str:
    """As many decimals as it takes to tell the interval's ends apart."""
    scale, unit = (100, "%") if _is_rate(metric) else (1, "")
    if estimate.mean is None:
        return "-"
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean * scale:.2f}{unit}"
    width = (estimate.high - estimate.low) * scale
    decimals = max(-math.floor(math.log10(width / 2)), 1) if width > 1e-6 else 2
    mean, low, high = (f"{value * scale:.{decimals}f}" for value in vars(estimate).values())
    return f"{mean}{unit} [{low}, {high}]"
