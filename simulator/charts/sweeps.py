"""Curves along a swept number."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from dialogsim.analysis.run import Run
from dialogsim.charts import style
from dialogsim.charts.names import at_text, distinct_names, rate_named
from dialogsim.charts.points import best_first, main_metrics, rivals_in, swept_numbers
from dialogsim.charts.style import Chart, legend, looks, new_chart, panels, short, styled, tick
from dialogsim.configs.axes import is_strategy
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.results.estimates import Estimate
from dialogsim.results.formats import is_rate, label
from dialogsim.results.metrics import Result


@styled
def sweep_chart(run: Run, along: str | None = None, metrics: Sequence[str] = ()) -> Chart:
    """Metrics against a swept number, with 95% bands. Each other setting has its own curve."""
    if not (numbers := swept_numbers(run.results)):
        raise InputError(f"{run.study.name}: sweeps no number to draw curves along")
    along, metrics = along or numbers[0], metrics or main_metrics(run)
    mistakes = Mistakes(None, run.study.name)
    mistakes.look_up(along, dict.fromkeys(numbers), "swept number")
    mistakes.look_up_all(metrics, run.results[0].metrics, "metric")
    mistakes.raise_any()
    curves, which = _chosen_curves(run, along)
    chart = new_chart(
        f"Against {rate_named(along) or along}{which}",
        0.9 + sum(min(len(name), 60) for name in curves) / 300 + 2.5 * math.ceil(len(metrics) / 2),
    )
    for axes, metric in zip(panels(chart, len(metrics), 2), metrics, strict=True):
        entries = [
            (_draw_curve(axes, results, along, metric, look), name)
            for (name, results), look in zip(curves.items(), looks(), strict=False)
        ]
        axes.set_title(short(label(metric), 44))
        label_setting(axes.xaxis, along)
        axes.grid()
        tick(axes.yaxis, shares=is_rate(metric))
    legend(chart, entries if len(entries) > 1 else [])
    return chart


def _chosen_curves(run: Run, along: str) -> tuple[dict[str, list[Result]], str]:
    """As many as can be told apart, by name, and words that say which they are."""

    def others(result: Result) -> dict[str, Any]:
        return {path: value for path, value in result.parameters.items() if path != along}

    curves: dict[str, list[Result]] = defaultdict(list)
    for result in sorted(run.results, key=lambda result: result.parameters[along]):
        curves[repr(others(result))].append(result)
    among = chosen = list(curves)
    fixed, which = {}, ""
    if len(curves) > style.MOST_SERIES and run.comparisons and not is_strategy(along):
        fixed = {path: each for path, each in rivals_in(run.results)[1].items() if path != along}
        among = [repr(others(result)) for result in best_first(run)]
        chosen = among[: style.MOST_SERIES]
        which = f" (the best {len(chosen)} of {len(among)} strategies)" * (chosen != among)
    elif len(curves) > style.MOST_SERIES:
        evenly = np.linspace(0, len(curves) - 1, style.MOST_SERIES).round().astype(int)
        chosen, which = [chosen[at] for at in evenly], f" ({len(evenly)} of {len(curves):,} curves)"
    names = dict(zip(among, distinct_names([others(curves[key][0]) for key in among]), strict=True))
    return {names[key]: curves[key] for key in chosen}, at_text(fixed) + which


def _draw_curve(axes: Axes, results: list[Result], along: str, metric: str, look: Any) -> Artist:
    xs = [result.parameters[along] for result in results]
    estimates = [vars(result.metrics.get(metric, Estimate())).values() for result in results]
    means, lows, highs = np.array([list(each) for each in estimates], float).T
    axes.fill_between(xs, lows, highs, color=look["color"], alpha=0.2, lw=0)
    return axes.plot(xs, means, lw=1.5, ms=4, markevery=len(xs) // 20 + 1, **look)[0]


def label_setting(axis: Any, path: str) -> None:
    axis.set_label_text(short(rate_named(path) or path, 36))
    tick(axis, shares=bool(rate_named(path)))
