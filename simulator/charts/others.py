"""Charts of returning callers, and of confidence scores."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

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
from dialogsim.logs.calls import Call
from dialogsim.tracking.curves import Roc, roc

if TYPE_CHECKING:
    import pandas


@styled
def retention_chart(days: pandas.DataFrame) -> Chart:
    """From the table that `population` returns: who is left, and how their calls go."""
    groups = list(days.dropna(subset="retention").groupby(["by", "group"], sort=False))
    groups = groups[: style.MOST_SERIES] if len(groups) > 2 else groups[:1]
    chart = new_chart("Returning callers", 3.3)
    titles = {"retention": "callers who have not left", "success": "success", "turns": "turns"}
    for axes, (measure, title) in zip(panels(chart, 3, 3), titles.items(), strict=True):
        entries = []
        for ((_, name), table), look in zip(groups, looks(), strict=False):
            every = len(table) // 8 + 1
            [line] = axes.plot(table.day, table[measure], lw=1.5, ms=4, markevery=every, **look)
            entries.append((line, name))
        axes.set(title=title, xlabel="day")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid()
        scale(axes.yaxis, measure)
    legend(chart, entries if len(entries) > 1 else [])
    return chart


def top_hypothesis_roc(calls: Iterable[Call]) -> Roc | None:
    """How well the score tells a right top hypothesis. None without labels, or without scores."""
    turns = [
        each for call in calls for each in call.turns if each.hypotheses and each.meant is not None
    ]
    scores = [turn.hypotheses[0].score for turn in turns]
    right = [set(turn.heard) == set(turn.meant or ()) for turn in turns]
    return roc(scores, right) if len(set(scores)) > 1 else None


@styled
def roc_chart(
    curves: Mapping[str, Roc], title: str = "What a threshold on the score accepts"
) -> Chart:
    """ROC curves by name, such as those in what `track score` finds."""
    chart = new_chart(title, 4.3, 7)
    axes = chart.add_subplot()
    entries = []
    for (name, curve), look in zip(curves.items(), looks(), strict=False):
        xs, ys = [0, *curve.false_accepts], [0, *curve.true_accepts]
        [line] = axes.plot(xs, ys, lw=1.8, ms=4.5, markevery=len(xs) // 8 + 1, **look)
        area = "" if curve.area is None else f" (area {curve.area:.2f})"
        entries.append((line, short(name, 40) + area))
    axes.set(xlabel="wrong and accepted, of all cases", ylabel="right and accepted, of all cases")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.grid()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(as_percent)
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    legend(chart, entries)
    return chart
