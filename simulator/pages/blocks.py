"""What pages are made of: tables, charts and calls. Users' text in them is always escaped."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from dialogsim.charts.groups import worst_first
from dialogsim.charts.style import Chart, short
from dialogsim.results.estimates import Difference, Estimate
from dialogsim.results.formats import cell, label, shown
from dialogsim.results.metrics import Result
from dialogsim.results.transcript import Transcript

MOST_POINTS = 200
MOST_TURNS_SHOWN = 30


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    names: int = 1  # the columns that hold no numbers


@dataclass(frozen=True)
class Told:
    """A call, and why it is shown."""

    why: str
    call: Transcript


@dataclass(frozen=True)
class Tiles:
    """Metrics by name, each perhaps beside a pinned setting's and the change from that."""

    metrics: Mapping[str, Estimate]
    pinned: Mapping[str, Estimate] = field(default_factory=dict)
    changes: Mapping[str, Difference] = field(default_factory=dict)


Block = str | Table | Tiles | Chart | Told


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("dialogsim.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Matplotlib escapes the text in a chart.
    environment.filters["svg"] = lambda chart: Markup(chart.to_svg())
    environment.filters |= {"label": label, "cell": cell, "short": short}
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    sheet = resources.files("dialogsim.pages").joinpath("static/page.css").read_text("utf-8")
    environment.globals |= {"stylesheet": Markup(sheet), "most_turns": MOST_TURNS_SHOWN}
    return environment


def render(template: str, **values: Any) -> str:
    return templates().get_template(template).render(values)


def group_tables(result: Result) -> list[Table]:
    """For the types of caller, the scenarios and the tasks, where there are several."""
    metrics, tables = ["success", "turns", "wrong_transactions", "hang_ups"], []
    for kind, groups in result.breakdowns().items():
        rows = [
            [name, f"{group.dialogues:,}", *(cell(each, group.metrics[each]) for each in metrics)]
            for name, group in worst_first(groups).items()
        ]
        tables.append(Table([f"{kind}, worst first", "calls", *map(label, metrics)], rows))
    return tables


def point_table(results: Sequence[Result], metrics: Sequence[str]) -> Table:
    parameters = list({name: None for result in results for name in result.parameters})
    metrics = list(dict.fromkeys([*metrics, *results[0].goal_figures]))
    has_goals = any(result.goals for result in results)
    rows = [
        [
            *(shown(result.parameters.get(name, "-")) for name in parameters),
            *(cell(name, result.figures.get(name)) for name in metrics),
            *["met" if result.meets_goals else "failed"] * has_goals,
        ]
        for result in results[:MOST_POINTS]
    ]
    header = [*parameters, *map(label, metrics), *["goals"] * has_goals]
    more = len(results) - len(rows)
    rest = f"{more:,} more rows are in what `run --out` saves." * (more > 0)
    return Table(header, rows, rest, len(parameters))
