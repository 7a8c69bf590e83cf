"""The Pareto front of some strategies."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.race import beats
from dialogsim.analysis.run import Run
from dialogsim.charts import style
from dialogsim.charts.names import at_text, distinct_names
from dialogsim.charts.points import rivals_in
from dialogsim.charts.style import Chart, name_points, new_chart, short, styled, tick
from dialogsim.domains.mistakes import Mistakes
from dialogsim.results.estimates import Estimate
from dialogsim.results.formats import is_rate, label
from dialogsim.study import load

MOST_NAMED = 12
LONGEST_LABEL = 22  # longer names go in a key

_ON_THE_FRONT = "o", style.BLUE, "on the front"
_BEATEN = "o", style.GREY, "beaten on both"
_FAILING = "x", style.GREY, "fails the goals"


@styled
def front_chart(found: Run | Optimum, across: str | None = None, up: str | None = None) -> Chart:
    """Strategies by two metrics, and the Pareto front: those that no other beats on both."""
    signs = _signs(found, across, up)
    (across, _), (up, _) = signs
    results, conditions = rivals_in(found.results)
    xs, ys = ([each.metrics[name].mean or 0 for each in results] for name in (across, up))
    scores = [[sign * (each.metrics[name].mean or 0) for name, sign in signs] for each in results]
    allowed = [at for at, result in enumerate(results) if result.meets_goals]
    front = [at for at in allowed if not any(beats(scores[each], scores[at]) for each in allowed)]
    front.sort(key=xs.__getitem__)
    names = distinct_names([result.parameters for result in results])
    is_keyed = max(map(len, names)) > LONGEST_LABEL
    named = list(dict.fromkeys([*front, *range(len(results))]))[:MOST_NAMED]
    named = front[:MOST_NAMED] if is_keyed and front and len(results) > MOST_NAMED else named
    chart = new_chart(f"The Pareto front{at_text(conditions)}", 4.2 + 0.19 * len(named) * is_keyed)
    axes = chart.add_subplot()
    axes.plot([xs[at] for at in front], [ys[at] for at in front], color=style.SKY, lw=2)
    kinds = [
        _ON_THE_FRONT if at in front else _BEATEN if result.meets_goals else _FAILING
        for at, result in enumerate(results)
    ]
    for result, (marker, colour, _) in zip(results, kinds, strict=True):
        _draw_cross(axes, result.metrics[across], result.metrics[up], marker, colour)
    for axis, (name, sign) in zip((axes.xaxis, axes.yaxis), signs, strict=True):
        axis.set_label_text(
            f"{short(label(name), 24)} ({'more' if sign > 0 else 'less'} is better)"
        )
        tick(axis, shares=is_rate(name))
    axes.grid()
    axes.margins(0.14)
    tags = [str(rank) if is_keyed else names[at] for rank, at in enumerate(named, 1)]
    rises = bool(front) and ys[front[0]] < ys[front[-1]]
    name_points(axes, [xs[at] for at in named], [ys[at] for at in named], tags, below=rises)
    handles = [
        Line2D([], [], ls="", marker=marker, color=colour, label=words)
        for marker, colour, words in sorted(set(kinds))
    ]
    axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1))
    if is_keyed:
        key = [f"{tag}:  {short(names[at], 135)}" for tag, at in zip(tags, named, strict=True)]
        chart.supxlabel("\n".join(key), x=0.01, ha="left", fontsize=8.5, linespacing=1.5)
    return chart


def _signs(found: Run | Optimum, across: str | None, up: str | None) -> list[tuple[str, int]]:
    """The two metrics, by default the study's objectives, and whether more of each is better."""
    point = found.study.points[0] if isinstance(found, Run) else load(found.study).points[0]
    signs = {name: metric.sign or 1 for name, metric in point.metrics.items()}
    signs |= dict(point.aims.objectives)
    aims = list(dict.fromkeys([*dict(point.aims.objectives), "success", "turns"]))
    up = up or next(name for name in aims if name != across)
    across = across or next(name for name in aims if name != up)
    mistakes = Mistakes(None, point.settings.name)
    mistakes.look_up_all([across, up], signs, "metric")
    mistakes.raise_any()
    return [(across, signs[across]), (up, signs[up])]


def _draw_cross(axes: Axes, wide: Estimate, high: Estimate, marker: str, colour: str) -> None:
    x, y = wide.mean or 0, high.mean or 0
    axes.plot(np.array([wide.low, wide.high], float), [y, y], color=colour, lw=1)
    axes.plot([x, x], np.array([high.low, high.high], float), color=colour, lw=1)
    axes.plot(x, y, marker, color=colour)
