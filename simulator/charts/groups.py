"""Charts that set groups side by side: how calls are spread, and who or what does well."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dialogsim.charts import style
from dialogsim.charts.style import (
    Chart,
    as_percent,
    legend,
    looks,
    new_chart,
    panels,
    scale,
    short,
    styled,
)
from dialogsim.results.estimates import Estimate, percentile
from dialogsim.results.formats import label
from dialogsim.results.metrics import Distributed, Group, Result

if TYPE_CHECKING:
    from dialogsim.tracking.api import TrackerScore

MOST_SLOTS = 8
MOST_ROWS = 24
MOST_OUTLINES = 4
EFFICIENCY_BINS = 20

Sized = TypeVar("Sized", bound=Group)


@styled
def distribution_chart(groups: Result | Mapping[str, Distributed]) -> Chart:
    """Turns and efficiency, for a result's types of caller, or for any results by name."""
    named: Mapping[str, Distributed]
    if isinstance(groups, Result):
        users = _first(groups.by_user, MOST_OUTLINES, lambda group: -group.dialogues)
        named = {"all calls": groups, **(users if len(users) > 1 else {})}
    else:
        named = groups
    chart = new_chart("How long calls take, and how much of what is said is needed", 3.3)
    turns, efficiency = panels(chart, 2, 2)
    last = max(percentile(each.distributions["turns"], 99).mean or 0 for each in named.values())
    width = int(last // 60) + 1
    edges = {
        "turns": np.arange(-0.5, last + 2 * width, width),
        "efficiency": (np.arange(EFFICIENCY_BINS + 2) - 0.5) / EFFICIENCY_BINS,
    }
    entries = []
    for number, ((name, group), look) in enumerate(zip(named.items(), looks(), strict=False)):
        for axes, measure in ((turns, "turns"), (efficiency, "efficiency")):
            values, calls = zip(*group.distributions[measure].items(), strict=True)
            shares = np.histogram(values, edges[measure], weights=calls)[0] / group.dialogues
            middles = (edges[measure][1:] + edges[measure][:-1]) / 2
            if number == 0:
                bar = 0.85 * (middles[1] - middles[0])
                drawn = axes.bar(middles, shares, bar, color=style.SKY).patches[0]
            else:
                [drawn] = axes.plot(middles, shares, lw=1.3, ms=3.5, **look)  # type: ignore[assignment]
        entries.append((drawn, name))
    for axes, measure in ((turns, "turns"), (efficiency, "efficiency")):
        axes.set_xlabel(measure)
        axes.yaxis.set_major_formatter(as_percent)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
    turns.set_ylabel("share of calls")
    turns.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
    legend(chart, entries if len(entries) > 1 else [])
    return chart


@styled
def group_chart(
    groups: Result | Mapping[str, Group],
    metrics: Sequence[str] = ("success", "turns", "wrong_transactions"),
    title: str = "By type of caller, scenario and task",
) -> Chart:
    """Means and 95% intervals, for a result's groups of calls, or for any results by name."""
    named: dict[str, Group] = {}
    if isinstance(groups, Result):
        named["all calls"] = groups
        for kind, own in groups.breakdowns().items():
            shown = _first(own, MOST_ROWS // 2, lambda group: group.metrics["success"].mean or 0)
            title += f" ({kind}: the {len(shown)} that fare worst)" * (len(own) > MOST_ROWS // 2)
            named |= {f"{kind.split()[-1]}: {name}": group for name, group in shown.items()}
    else:
        named = dict(list(groups.items())[:MOST_ROWS])
    chart = new_chart(title, 1.3 + 0.28 * len(named))
    grid = panels(chart, len(metrics), len(metrics), sharey=True)
    for axes, metric in zip(grid, metrics, strict=True):
        estimates = [group.metrics.get(metric, Estimate()) for group in named.values()]
        for row, estimate in enumerate(estimates):
            _draw_estimate(axes, row, estimate, style.BLUE if row else style.INK)
        axes.set_title(label(metric))
        axes.grid()
        axes.margins(x=0.12)
        scale(axes.xaxis, metric)
    grid[0].set_yticks(range(len(named)), [short(name, 44) for name in named])
    grid[0].set_ylim(len(named) - 0.4, -0.6)
    return chart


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
        for row, own in enumerate(accuracies):
            if own:
                _draw_estimate(axes, row, _bounded(own.accuracy, own.margin), style.BLUE)
        axes.set_title(short(title))
        axes.grid()
        axes.margins(x=0.12)
        scale(axes.xaxis, "success")
    grid[0].set_yticks(range(len(named)), [short(name) for name in named])
    grid[0].set_ylim(len(named) - 0.4, -0.6)
    return chart


def _bounded(share: float, margin: float | None) -> Estimate:
    if margin is None:
        return Estimate(share)
    return Estimate(share, max(share - margin, 0), min(share + margin, 1))


def _draw_estimate(axes: Axes, row: float, estimate: Estimate, colour: str) -> None:
    if estimate.low is not None and estimate.high is not None:
        axes.plot([estimate.low, estimate.high], [row, row], color=colour, lw=1.6)
    if estimate.mean is not None:
        axes.plot(estimate.mean, row, "o", color=colour, ms=5.5)


def _first(
    groups: Mapping[str, Sized], most: int, rank: Callable[[Group], float]
) -> dict[str, Sized]:
    """Of those with calls, and in their own order."""
    called = [name for name in groups if groups[name].dialogues]
    kept = sorted(called, key=lambda name: rank(groups[name]))[:most]
    return {name: groups[name] for name in called if name in kept}
