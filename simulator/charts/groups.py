"""Means and intervals in rows: who or what does well."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from dialogsim.charts import style
from dialogsim.charts.style import Chart, new_chart, panels, short, styled, tick, wrapped
from dialogsim.results.estimates import Estimate
from dialogsim.results.formats import is_rate, label
from dialogsim.results.metrics import Group, Result

if TYPE_CHECKING:
    from dialogsim.tracking.accuracy import Accuracy
    from dialogsim.tracking.scores import TrackerScore

MOST_SLOTS = 8
MOST_ROWS = 24
MOST_OF_A_KIND = 10


@styled
def group_chart(
    groups: Result | Mapping[str, Group],
    metrics: Sequence[str] = ("success", "turns", "wrong_transactions"),
    title: str | None = None,
) -> Chart:
    """Means and 95% intervals, for a result's groups of calls, or for any results by name."""
    if isinstance(groups, Result):
        named, kinds = _groups_of(groups)
    else:
        named, kinds = dict(itertools.islice(groups.items(), MOST_ROWS)), ""
    names = [wrapped(name, 48, 3) for name in named]
    lines = max((name.count("\n") for name in names), default=0)
    chart = new_chart(
        title or f"Means and 95% intervals{kinds}", 1.3 + (0.28 + 0.16 * lines) * len(names)
    )
    grid = panels(chart, len(metrics), len(metrics), sharey=True)
    for axes, metric in zip(grid, metrics, strict=True):
        _draw_rows(axes, (group.metrics.get(metric) for group in named.values()), style.INK)
        axes.set_title(short(label(metric), 20))
        tick(axes.xaxis, 3 if lines else 4, shares=is_rate(metric))
    grid[0].set_yticks(range(len(names)), names)
    grid[0].set_ylim(len(names) - 0.4, -0.6)
    return chart


def worst_first(groups: Mapping[str, Group]) -> dict[str, Group]:
    """Of those that have calls."""
    called = [(name, group) for name, group in groups.items() if group.dialogues]
    return dict(sorted(called, key=lambda pair: pair[1].metrics["success"].mean or 0))


def _groups_of(result: Result) -> tuple[dict[str, Group], str]:
    named: dict[str, Group] = {"all calls": result}
    kinds = []
    for kind, groups in result.breakdowns().items():
        shown = list(worst_first(groups).items())[:MOST_OF_A_KIND]
        named |= {f"{kind.split()[-1]}: {name}": group for name, group in shown}
        kinds.append(
            kind + f" (the worst {len(shown)} of {len(groups):,})" * (len(groups) > MOST_OF_A_KIND)
        )
    return named, f", by {' and '.join(kinds)}" if kinds else ""


@styled
def tracker_chart(scores: Mapping[str, TrackerScore]) -> Chart:
    """Trackers by name: accuracy and 95% interval, for the whole goal and the commonest slots."""
    named = dict(list(scores.items())[:MOST_ROWS])
    turns = {slot: own.turns for each in named.values() for slot, own in each.slots.items()}
    slots = sorted(turns, key=lambda slot: -turns[slot])[:MOST_SLOTS]
    parts = [(slot, [each.slots.get(slot) for each in named.values()]) for slot in slots]
    parts.insert(0, ("the whole goal", [each.joint for each in named.values()]))
    height = 0.5 + math.ceil(len(parts) / 3) * (0.8 + 0.28 * len(named))
    chart = new_chart("Turns tracked right, with 95% intervals", height)
    grid = panels(chart, len(parts), 3, sharey=True)
    for axes, (title, accuracies) in zip(grid, parts, strict=True):
        _draw_rows(axes, (_estimate(own) if own else None for own in accuracies), style.BLUE)
        axes.set_title(short(title))
        tick(axes.xaxis, shares=True)
    grid[0].set_yticks(range(len(named)), [short(name) for name in named])
    grid[0].set_ylim(len(named) - 0.4, -0.6)
    return chart


def _estimate(own: Accuracy) -> Estimate:
    if own.margin is None:
        return Estimate(own.accuracy)
    return Estimate(
        own.accuracy, max(own.accuracy - own.margin, 0), min(own.accuracy + own.margin, 1)
    )


def _draw_rows(axes: Axes, estimates: Iterable[Estimate | None], first_colour: str) -> None:
    for row, estimate in enumerate(estimates):
        colour = style.BLUE if row else first_colour
        if estimate and estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [row, row], color=colour, lw=1.6)
        if estimate and estimate.mean is not None:
            axes.plot(estimate.mean, row, "o", color=colour, ms=5.5)
    axes.grid()
    axes.margins(x=0.12)
