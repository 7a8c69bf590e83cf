"""Charts of many points: curves, operating regions and the Pareto front."""

from __future__ import annotations

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from dialogsim.analysis.comparisons import conditions_of
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.race import beats
from dialogsim.analysis.regions import Region
from dialogsim.analysis.run import Run
from dialogsim.charts import style
from dialogsim.charts.style import Chart, legend, looks, new_chart, panels, scale, short, styled
from dialogsim.configs.axes import is_strategy
from dialogsim.configs.curves import THRESHOLD
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.results.estimates import Estimate
from dialogsim.results.formats import brief_text, label, shown
from dialogsim.results.metrics import Result
from dialogsim.study import load

MOST_REGIONS = 6
MOST_NAMED = 12


def swept_numbers(results: Sequence[Result]) -> list[str]:
    """The parameters that curves can be drawn along: conditions first, and the finest of those."""
    values = {
        name: [each.parameters.get(name) for each in results] for name in results[0].parameters
    }
    sizes = {
        name: len(set(own))
        for name, own in values.items()
        if all(type(value) in (int, float) for value in own) and name != "seed"
    }
    varied = [name for name in sizes if sizes[name] > 1]
    return sorted(varied, key=lambda name: (is_strategy(name), -sizes[name]))


def main_metrics(run: Run, most: int = 4) -> list[str]:
    """What the study aims at, and then the usual ones."""
    extras = ("path_score", "call_time", "cost", "belief_accuracy")
    wanted = [*run.study.points[0].aims.metrics, "success", "turns", *extras]
    wanted += ["efficiency", "wrong_transactions"]
    return [
        name for name in dict.fromkeys(wanted) if all(name in each.metrics for each in run.results)
    ][:most]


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
    fixed: dict[str, Any] = {}
    if len(curves := _curves(run.results, along, fixed)) > style.MOST_SERIES and run.comparisons:
        fixed = {name: each for name, each in rivals_in(run.results)[1].items() if name != along}
        curves = _curves(run.results, along, fixed)
    picks = np.unique(np.linspace(0, len(curves) - 1, style.MOST_SERIES).round().astype(int))
    names = [list(curves)[at] for at in picks]
    some = f" ({len(names)} of {len(curves):,} curves)" if len(names) < len(curves) else ""
    chart = new_chart(
        f"Against {along}{at_text(fixed)}{some}",
        0.9 + len(names) / 10 + 2.5 * math.ceil(len(metrics) / 2),
    )
    for axes, metric in zip(panels(chart, len(metrics), 2), metrics, strict=True):
        entries = [
            (_draw_curve(axes, curves[name], along, metric, look), name)
            for name, look in zip(names, looks(), strict=False)
        ]
        axes.set(title=label(metric), xlabel=short(along, 50))
        axes.grid()
        scale(axes.yaxis, metric)
    legend(chart, entries if len(entries) > 1 else [])
    return chart


def _curves(results: list[Result], along: str, fixed: dict[str, Any]) -> dict[str, list[Result]]:
    curves: dict[str, list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.parameters[along]):
        others = {name: value for name, value in result.parameters.items() if name != along}
        if all(others.pop(name) == value for name, value in fixed.items()):
            curves[brief_text(others)].append(result)
    return curves


def _draw_curve(axes: Axes, results: list[Result], along: str, metric: str, look: Any) -> Artist:
    xs = [result.parameters[along] for result in results]
    estimates = [vars(result.metrics.get(metric, Estimate())).values() for result in results]
    means, lows, highs = np.array([list(each) for each in estimates], float).T
    axes.fill_between(xs, lows, highs, color=look["color"], alpha=0.2, lw=0)
    return axes.plot(xs, means, lw=1.5, ms=4, markevery=len(xs) // 20 + 1, **look)[0]


@styled
def region_chart(run: Run) -> Chart:
    """Where each goal holds, with the front end's operating curve if the study has one."""
    if not (regions := run.regions[:MOST_REGIONS]):
        raise InputError(f"{run.study.name}: has no regions; give it goals, and sweep a number")
    some = f" ({len(regions)} of {len(run.regions):,})" if len(run.regions) > len(regions) else ""
    across = 2 if len(regions) == 4 else 3
    tall = (3.6 if len(regions) < 3 else 3.2) if len(regions[0].axes) == 2 else 1.1
    chart = new_chart(f"Where the goals hold{some}", 0.9 + tall * math.ceil(len(regions) / across))
    has_curve = False
    for axes, region in zip(panels(chart, len(regions), across), regions, strict=True):
        _draw_region(axes, region)
        has_curve |= _draw_front_end(axes, region, run)
    entries: list[tuple[Artist, str]] = [
        (Patch(color=style.SKY), "holds"),
        (Patch(color=style.FAINT), "does not hold"),
    ]
    for fill, words in ((style.INK, "meets it"), ("white", "does not")) if has_curve else ():
        handle = Line2D([], [], color=style.INK, marker="o", mfc=fill)
        entries.append((handle, f"front end, at a threshold that {words}"))
    legend(chart, entries)
    return chart


def _draw_region(axes: Axes, region: Region) -> None:
    (across, xs), *second = region.axes.items()
    up, ys = second[0] if second else ("", [0.0, 1.0])
    holds = np.array(region.holds, float).T
    colours = ListedColormap([style.FAINT, style.SKY])
    edges = _edges(xs), _edges(ys) if second else ys
    axes.pcolormesh(
        *edges, holds, cmap=colours, vmin=0, vmax=1, ec="face", rasterized=holds.size > 400
    )
    texts = region.goal, brief_text(region.fixed)
    lines = [line for text in texts for line in textwrap.wrap(short(text, 75), 28)]
    axes.set_title("\n".join(lines), pad=16, size=9)
    axes.set(xlabel=short(across), ylabel=short(up))
    if not second:
        axes.set_yticks([])


def _edges(values: Sequence[float]) -> Any:
    """Each point's verdict reaches half way to the next."""
    return np.concatenate([values[:1], np.convolve(values, [0.5, 0.5], "valid"), values[-1:]])


def _draw_front_end(axes: Axes, region: Region, run: Run) -> bool:
    def lies_here(parameters: dict[str, Any]) -> bool:
        agrees = all(parameters.get(name, value) == value for name, value in region.fixed.items())
        return agrees and region.axes.keys() <= parameters.keys()

    curve = [result for result in run.curve if lies_here(result.parameters)]
    if not curve or len(region.axes) < 2:
        return False
    xs, ys = ([result.parameters[name] for result in curve] for name in region.axes)
    meets = [
        result.goals[region.goal].holds if region.goal in result.goals else result.meets_goals
        for result in curve
    ]
    axes.plot(xs, ys, color=style.INK, lw=1.2)
    fills = [style.INK if holds else "white" for holds in meets]
    axes.scatter(xs, ys, 30, fills, edgecolors=style.INK, zorder=3, clip_on=False)
    names = [shown(result.parameters[THRESHOLD]) for result in curve]
    _name_points(axes, xs, ys, names)
    return True


@styled
def front_chart(found: Run | Optimum, across: str | None = None, up: str | None = None) -> Chart:
    """Strategies by two metrics, and the Pareto front: those that no other beats on both."""
    point = found.study.points[0] if isinstance(found, Run) else load(found.study).points[0]
    signs = {name: metric.sign or 1 for name, metric in point.metrics.items()}
    signs |= dict(point.aims.objectives)
    aims = list(dict.fromkeys([*dict(point.aims.objectives), "success", "turns"]))
    up = up or next(name for name in aims if name != across)
    across = across or next(name for name in aims if name != up)
    mistakes = Mistakes(None, point.settings.name)
    mistakes.look_up_all([across, up], signs, "metric")
    mistakes.raise_any()
    results, conditions = rivals_in(found.results)
    xs, ys = ([each.metrics[name].mean or 0 for each in results] for name in (across, up))
    scores = [(signs[across] * x, signs[up] * y) for x, y in zip(xs, ys, strict=True)]
    allowed = [at for at, result in enumerate(results) if result.meets_goals]
    front = [at for at in allowed if not any(beats(scores[each], scores[at]) for each in allowed)]
    front.sort(key=xs.__getitem__)
    named = [*front, *(at for at in range(len(results)) if at not in front)][:MOST_NAMED]
    names = distinct_names([result.parameters for result in results])
    is_keyed = max(map(len, names)) > 22
    chart = new_chart(
        f"The Pareto front{at_text(conditions)}",
        4.2 + 0.19 * len(named) * is_keyed,
    )
    axes = chart.add_subplot()
    axes.plot([xs[at] for at in front], [ys[at] for at in front], color=style.SKY, lw=2)
    for at, result in enumerate(results):
        colour = style.BLUE if at in front else style.GREY
        wide, high = (result.metrics[name] for name in (across, up))
        axes.plot(np.array([wide.low, wide.high], float), [ys[at]] * 2, color=colour, lw=1)
        axes.plot([xs[at]] * 2, np.array([high.low, high.high], float), color=colour, lw=1)
        axes.plot(xs[at], ys[at], "o" if at in allowed else "x", color=colour)
    for axis, name in ((axes.xaxis, across), (axes.yaxis, up)):
        axis.set_label_text(f"{label(name)} ({'more' if signs[name] > 0 else 'less'} is better)")
        scale(axis, name)
    axes.grid()
    axes.margins(0.14)
    tags = [str(rank) if is_keyed else names[at] for rank, at in enumerate(named, 1)]
    _name_points(
        axes,
        [xs[at] for at in named],
        [ys[at] for at in named],
        tags,
        ys[front[0]] < ys[front[-1]] if front else False,
    )
    kinds = [("o", style.BLUE, "on the front")] * bool(front)
    kinds += [("o", style.GREY, "beaten on both")] * (len(front) < len(allowed))
    kinds += [("x", style.GREY, "fails the goals")] * (len(allowed) < len(results))
    handles = [Line2D([], [], ls="", marker=marker, color=colour) for marker, colour, _ in kinds]
    axes.legend(handles, [words for *_, words in kinds], loc="upper left", bbox_to_anchor=(1, 1))
    if is_keyed:
        key = [f"{tag}:  {short(names[at], 120)}" for tag, at in zip(tags, named, strict=True)]
        chart.supxlabel("\n".join(key), x=0.01, ha="left", fontsize=8.5, linespacing=1.5)
    return chart


def rivals_in(results: Sequence[Result]) -> tuple[list[Result], dict[str, Any]]:
    """The strategies that met conditions of middling difficulty, and those conditions."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[repr(conditions_of(result.parameters))].append(result)
    ranked = sorted(
        groups.values(), key=lambda own: sum(each.metrics["success"].mean or 0 for each in own)
    )
    middle = ranked[len(ranked) // 2]
    return middle, conditions_of(middle[0].parameters)


def at_text(conditions: dict[str, Any]) -> str:
    return f" at {brief_text(conditions)}" if conditions else ""


def distinct_names(settings: Sequence[dict[str, Any]]) -> list[str]:
    """Each by the parameters in which they differ."""
    names = {name: None for each in settings for name in each}
    varied = [name for name in names if len({repr(each.get(name)) for each in settings}) > 1]
    return [brief_text({name: each.get(name) for name in varied or names}) for each in settings]


def _name_points(
    axes: Axes, xs: Sequence[float], ys: Sequence[float], names: list[str], below: bool = False
) -> None:
    """Points that nearly coincide share a label."""
    wide, high = (abs(last - first) or 1 for first, last in (axes.get_xlim(), axes.get_ylim()))
    labels: dict[tuple[float, float], list[str]] = {}
    for x, y, name in zip(xs, ys, names, strict=True):
        near = (at for at in labels if abs(at[0] - x) < wide / 22 and abs(at[1] - y) < high / 20)
        labels.setdefault(next(near, (x, y)), []).append(name)
    for place, shared in labels.items():
        axes.annotate(
            short(", ".join(shared), 48),
            place,
            (5, -13 if below else 5),
            textcoords="offset points",
            size=8.5,
        )
