"""Operating regions: where goals hold, and where a front end lies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from dialogsim.analysis.regions import Region
from dialogsim.analysis.run import Run
from dialogsim.charts import style
from dialogsim.charts.names import in_words
from dialogsim.charts.style import Chart, legend, name_points, new_chart, panels, styled, wrapped
from dialogsim.charts.sweeps import label_setting
from dialogsim.configs.curves import THRESHOLD
from dialogsim.domains.mistakes import InputError
from dialogsim.results.formats import shown

MOST_REGIONS = 6


@styled
def region_chart(run: Run) -> Chart:
    """Where each goal holds, with the front end's operating curve if the study has one."""
    if not (regions := run.regions[:MOST_REGIONS]):
        raise InputError(f"{run.study.name}: has no regions; give it goals, and sweep a number")
    some = f" ({len(regions)} of {len(run.regions):,})" if len(run.regions) > len(regions) else ""
    across = 2 if len(regions) == 4 else 3
    tall = (3.6 if len(regions) < 3 else 3.0) if len(regions[0].axes) == 2 else 1.1
    tall += 0.16 * max(_title(region).count("\n") for region in regions)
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
    axes.set_title(_title(region), pad=16, size=9)
    label_setting(axes.xaxis, across)
    if second:
        label_setting(axes.yaxis, up)
    else:
        axes.set_yticks([])


def _title(region: Region) -> str:
    return f"{wrapped(region.goal, 32, 2)}\n{wrapped(in_words(region.fixed), 32, 3)}".strip()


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
    name_points(axes, xs, ys, names)
    return True
