"""Boda's (2000) chart: turns across, and semantic units and their verifications up."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from dialogsim.agents.trail import TASK, VERIFIED, Mark, Phase
from dialogsim.charts import style
from dialogsim.charts.ladder import RAREST, Row, rows_of
from dialogsim.charts.style import Chart, legend, new_chart, percent, short, styled, tick
from dialogsim.charts.traffic import START, Outcome, Paths

MOST_LINES = 350
CALLS_IN_VIEW = 0.98
MOST_LABELS = 48


class Stroke(NamedTuple):
    name: str
    colour: str
    dashes: Any = "solid"


# The first that applies to a step is used.
FAILURE = Stroke("call fails", style.INK, (0, (1, 1.4)))
REJECTION = Stroke("rejection", style.RED, (0, (3, 1.3)))
MENU = Stroke("on to the next task", "#a9d3ee")
SKIPPED = Stroke("verification skipped", style.PURPLE)
IMPLICIT = Stroke("implicit verification", style.GREEN)
STANDSTILL = Stroke("no progress", style.GREY)
PROGRESS = Stroke("progress", style.BLUE)
STROKES = (FAILURE, REJECTION, MENU, SKIPPED, IMPLICIT, STANDSTILL, PROGRESS)

Entry = tuple[Artist, str]


@styled
def path_chart(paths: Paths, title: str | None = None) -> Chart:
    """The paths that calls took. The more calls take a step, the thicker and darker it is."""
    rows = rows_of(paths)
    heights = {place: height for height, row in enumerate(rows) for place in row.places}
    lines, last = _lines(paths, heights), _last_turn(paths)
    lines = lines[lines.turn <= last]
    drawn = lines[lines.share >= RAREST].nlargest(MOST_LINES, "share")
    drawn = drawn.iloc[np.lexsort([drawn.share, drawn.stroke != STROKES.index(MENU)])]
    score = "" if paths.score.mean is None else f", path score {paths.score.mean:.2f}"
    chart = new_chart(
        f"{short(title or paths.name, 120)}: {paths.calls:,} calls{score}",
        min(2.3 + 0.24 * max(len(rows), 9), 13),
    )
    axes = chart.add_subplot()
    entries = [
        *_draw_steps(axes, drawn),
        *_draw_places(axes, lines, drawn),
        *_draw_yardsticks(axes, paths, rows, heights),
        *_shade_past_limit(axes, paths, last),
    ]
    _label_rows(axes, paths, rows)
    _label_ends(axes, lines, heights, last)
    shown = drawn.share.sum() * paths.calls / paths.steps.calls.sum()
    notes = [f"the lines hold {percent(shown)} of all steps"] if shown < 0.995 else []
    if (limit := min(paths.limits)) >= last:
        notes.append(f"the trial limit is {limit} turns" + " or more" * (len(paths.limits) > 1))
    if paths.commonest.reference > last:
        notes.append(f"the path that scores 0 takes {paths.commonest.reference}")
    axes.set_xlabel("turn" + (f" ({'; '.join(notes)})" if notes else ""))
    margin = max(len(rows) / 40, 0.9)
    axes.set(xlim=(-0.3, last + 0.5), ylim=(-margin, len(rows) - 1 + margin))
    tick(axes.xaxis, 24, whole=True)
    legend(chart, entries)
    return chart


def _lines(paths: Paths, heights: dict[int, int]) -> pandas.DataFrame:
    steps = paths.steps[paths.steps.source.isin(heights) & paths.steps.target.isin(heights)]
    low, high = steps.source.map(heights), steps.target.map(heights)
    applies = [
        steps.target < Outcome.SUCCESS,
        steps.marks & Mark.REJECTED > 0,
        (steps.source % 2**TASK == Phase.DONE << VERIFIED) & (low != high),
        steps.marks & Mark.SKIPPED > 0,
        steps.marks & Mark.IMPLICIT > 0,
        low == high,
    ]
    share, interrupts = steps.calls / paths.calls, steps.barge_in > 0
    table = pandas.DataFrame(
        {
            "turn": steps.turn,
            "low": low,
            "high": high,
            "stroke": np.select(applies, range(len(applies)), len(applies)),
            "interrupts": interrupts,
            "share": share,
            "chosen": share * (steps.marks & Mark.CHOSEN > 0),
            # The sooner the caller cuts in, the further back the step ends.
            "back": share * interrupts * (0.16 + 0.4 / steps.barge_in.clip(lower=1)),
        }
    )
    lines = table.groupby(list(table.columns[:5]), as_index=False).sum()
    at_a_place = lines.groupby(["turn", "high", "interrupts"])
    back = at_a_place.back.transform("sum") / at_a_place.share.transform("sum")
    return lines.assign(x=lines.turn - back)


def _last_turn(paths: Paths) -> int:
    """The reference and the trial limit are in view, unless that would squeeze the paths."""
    steps = paths.steps
    ongoing = steps.groupby("turn").calls.sum() > (1 - CALLS_IN_VIEW) * paths.calls
    needed = max(int(ongoing.sum()), 3)
    limit = max(paths.limits, key=paths.limits.__getitem__)
    wanted = [turn for turn in (paths.commonest.reference, limit + 2) if turn <= 1.5 * needed + 4]
    return max([needed, *wanted])


def _draw_steps(axes: Axes, drawn: pandas.DataFrame) -> Iterator[Entry]:
    weights = np.sqrt(drawn.share / max(drawn.share.max(), 0.4))
    strokes = [STROKES[number] for number in drawn.stroke]
    widths = 0.45 + 6 * weights * np.where(drawn.stroke < 2, 0.7, 1)
    axes.add_collection(
        LineCollection(
            [[(line.turn - 1, line.low), (line.x, line.high)] for line in drawn.itertuples()],
            colors=[
                to_rgba(stroke.colour, min(0.14 + 1.5 * weight, 0.9))
                for stroke, weight in zip(strokes, weights, strict=True)
            ],
            linewidths=widths.tolist(),
            linestyles=[stroke.dashes for stroke in strokes],
            zorder=3,
        )
    )
    for stroke in reversed(STROKES):
        if stroke in strokes:
            yield Line2D([], [], color=stroke.colour, ls=stroke.dashes, lw=2.2), stroke.name


def _draw_places(axes: Axes, lines: pandas.DataFrame, drawn: pandas.DataFrame) -> Iterator[Entry]:
    def scatter(table: Any, x: str, size: str, **look: Any) -> bool:
        sums = table.groupby([x, "high"], as_index=False)[size].sum()
        sums = sums[sums[size] >= (0.01 if size == "chosen" else 4 * RAREST)]
        area = look.pop("least") + np.sqrt(sums[size]) * min(70, 1400 / lines.turn.max())
        axes.scatter(sums[x], sums.high, area, zorder=5, **look)
        return not sums.empty

    ink, hollow = style.INK, {"facecolors": "white", "edgecolors": style.INK, "linewidths": 0.9}
    if scatter(lines, "turn", "chosen", least=22, **hollow):
        yield Line2D([], [], ls="", marker="o", ms=8, mfc="white", mec=ink), "menu choice"
    scatter(lines, "turn", "share", least=1, color=ink, linewidths=0)
    if scatter(drawn[drawn.interrupts], "x", "share", least=14, marker="<", **hollow):
        yield Line2D([], [], ls="", marker="<", mfc="white", mec=ink), "barge-in"


def _draw_yardsticks(
    axes: Axes, paths: Paths, rows: list[Row], heights: dict[int, int]
) -> Iterator[Entry]:
    """For the commonest list of tasks."""
    usual, start, top = paths.commonest, heights[START], len(rows) - 1
    ideal, neutral, is_even = [start], [start], paths.reference == "neutral"
    for task in usual.tasks:
        own = {at: row for at, row in enumerate(rows) if task in row.tasks and row.is_neutral}
        verified = 2 * len(paths.tasks[task].slots)
        later = [at for at, row in own.items() if row.phase]
        ideal += later or list(own)[-1:]
        neutral += [at for at, row in own.items() if row.level < verified] + later
        # A search's callers have wishes about some of its slots, and no one ladder is theirs.
        is_even &= all(row.phase != Phase.OFFERED for row in own.values())
    name = "neutral path" if paths.reference == "neutral" else "reference path"
    look: Any
    for label, route, turns, look in (
        ("ideal path", ideal, usual.ideal, {"color": style.INK, "lw": 1, "zorder": 4}),
        (
            name,
            neutral if is_even else [start],
            usual.reference,
            {"color": "#d3d8dd", "lw": 9, "zorder": 2},
        ),
    ):
        route = route[:turns]
        xs = [*range(len(route)), turns]
        yield axes.plot(xs, [*route, top], solid_capstyle="round", **look)[0], label


def _shade_past_limit(axes: Axes, paths: Paths, last: int) -> Iterator[Entry]:
    """Calls with more to do have later limits, so the shade can deepen in steps."""
    limits = [limit for limit in sorted(paths.limits) if limit < last]
    passed = itertools.accumulate(paths.limits[limit] / paths.calls for limit in limits)
    for (limit, until), share in zip(itertools.pairwise([*limits, last]), passed, strict=True):
        axes.axvspan(limit + 0.5, until + 0.5, color=style.RED, alpha=0.14 * share, lw=0, zorder=0)
    if limits:
        yield Patch(color=style.RED, alpha=0.14, lw=0), "past the trial limit"


def _label_rows(axes: Axes, paths: Paths, rows: list[Row]) -> None:
    every = -(-len(rows) // MOST_LABELS)
    labelled = [at for at, row in enumerate(rows) if not row.tasks or at % every == 0]
    for at in labelled:
        row = rows[at]
        text, look = row.label, {"color": style.INK if row.places else style.GREY}
        if row.places and row.places[0] < 0:
            text += f": {percent(paths.outcomes[Outcome(row.places[0])] / paths.calls)}"
            look |= {"fontweight": "bold"}
        place = axes.get_yaxis_transform()
        axes.text(-0.008, at, text, transform=place, ha="right", va="center", fontdict=look)
    axes.hlines(labelled, 0, 1, style.FAINT, lw=0.6, transform=axes.get_yaxis_transform(), zorder=1)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    for tasks, group in itertools.groupby(range(len(rows)), lambda at: rows[at].tasks):
        if tasks and len(paths.tasks) > 1:
            own, place = list(group), axes.get_yaxis_transform()
            span = [own[0] - 0.3, own[-1] + 0.3]
            axes.plot([1.008] * 2, span, color=style.GREY, transform=place, clip_on=False)
            name = f"{len(tasks)} tasks" if tasks[1:] else short(paths.tasks[tasks[0]].name, 18)
            axes.text(1.016, sum(span) / 2, name, transform=place, va="center", fontweight="bold")


def _label_ends(axes: Axes, lines: pandas.DataFrame, heights: dict[int, int], last: int) -> None:
    for outcome, offset in ((Outcome.SUCCESS, 11), (Outcome.HANG_UP, -11)):
        shares = lines[lines.high == heights.get(outcome)].groupby("turn").share.sum()
        taken: list[int] = []
        for turn, share in shares[shares >= 0.01].sort_values(ascending=False).items():
            if all(abs(turn - other) > last / 24 for other in taken):
                taken.append(turn)
                look: Any = {"textcoords": "offset points", "ha": "center", "va": "center"}
                axes.annotate(f"{share:.0%}", (turn, heights[outcome]), (0, offset), size=8, **look)
