"""What pages are made of: tables, charts and calls. Users' text in them is always escaped."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from dialogsim.charts.style import Chart
from dialogsim.results.formats import cell, label, shown
from dialogsim.results.metrics import Group, Result
from dialogsim.results.transcript import Transcript

MOST_ROWS = 200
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
    worded: bool


Block = str | Table | Chart | Told


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block] = field(default_factory=list)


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
    environment.filters |= {"label": label, "svg": lambda chart: Markup(chart.to_svg())}
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    sheet = resources.files("dialogsim.pages").joinpath("static/page.css").read_text("utf-8")
    environment.globals |= {"stylesheet": Markup(sheet), "most_turns": MOST_TURNS_SHOWN}
    return environment


def render(template: str, **values: Any) -> str:
    return templates().get_template(template).render(values)


def group_table(groups: Mapping[str, Group], metrics: Sequence[str], caption: str) -> Table:
    rows = [
        [name, f"{group.dialogues:,}", *(cell(each, group.metrics[each]) for each in metrics)]
        for name, group in list(groups.items())[:MOST_ROWS]
    ]
    return Table([caption, "calls", *map(label, metrics)], rows, _rest(len(groups)))


def metric_table(result: Group) -> Table:
    """In two columns, since there are many."""
    cells = [
        [label(name), cell(name, each)]
        for name, each in result.metrics.items()
        if each.mean is not None
    ]
    half = (len(cells) + 1) // 2
    right = [*cells[half:], ["", ""]]
    rows = [[*first, *second] for first, second in zip(cells[:half], right, strict=False)]
    return Table(["metric", "mean [95% interval]"] * 2, rows, names=4)


def point_table(results: Sequence[Result], metrics: Sequence[str]) -> Table:
    parameters = list({name: None for result in results for name in result.parameters})
    has_goals = any(result.goals for result in results)
    rows = [
        [
            *(shown(result.parameters.get(name, "-")) for name in parameters),
            *(cell(name, result.metrics.get(name)) for name in metrics),
            *["met" if result.meets_goals else "failed"] * has_goals,
        ]
        for result in results[:MOST_ROWS]
    ]
    header = [*parameters, *map(label, metrics), *["goals"] * has_goals]
    return Table(header, rows, _rest(len(results)), len(parameters))


def _rest(rows: int) -> str:
    more = rows - MOST_ROWS
    return f"{more:,} more rows are in what `run --out` saves." if more > 0 else ""
