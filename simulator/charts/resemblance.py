"""Real calls beside simulated ones."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from dialogsim.charts import style
from dialogsim.charts.style import Chart, legend, new_chart, panels, short, styled, tick
from dialogsim.results.formats import label

if TYPE_CHECKING:
    from dialogsim.fitting.comparing import Resemblance
    from dialogsim.fitting.statistics import Pair

MOST_ROWS = 10


@styled
def resemblance_chart(found: Resemblance) -> Chart:
    """What `compare` found: lengths, recognition, and what each party says."""
    from dialogsim.fitting.statistics import RATES

    rates = {name: pair for name, pair in found.statistics.items() if name in RATES}
    tables: dict[str, Mapping[str, Pair]] = {
        "recognition and goals": rates,
        "turns with each of the callers' acts": found.caller_acts,
        "turns with each of the manager's acts": found.manager_acts,
    }
    title = f"{found.calls:,} real calls beside {found.dialogues:,} simulated ones"
    chart = new_chart(title, 6.4)
    lengths, *others = panels(chart, 4, 2)
    _draw_lengths(lengths, found.lengths)
    for axes, (name, pairs) in zip(others, tables.items(), strict=True):
        _draw_pairs(axes, dict(itertools.islice(pairs.items(), MOST_ROWS)))
        axes.set_title(name)
    real = Line2D([], [], ls="", marker="o", color=style.BLUE)
    simulated = Line2D([], [], ls="", marker="D", mfc="none", mew=1.5, color=style.RED)
    legend(chart, [(real, "real"), (simulated, "simulated")])
    return chart


def _draw_lengths(axes: Axes, lengths: Mapping[int, Pair]) -> None:
    real, simulated = (
        [getattr(each, side) or 0 for each in lengths.values()] for side in ("real", "simulated")
    )
    covered = map(min, itertools.accumulate(real), itertools.accumulate(simulated))
    last = next(
        (turns for turns, share in zip(lengths, covered, strict=True) if share > 0.99), max(lengths)
    )
    axes.bar(list(lengths), real, color=style.BLUE, alpha=0.75)
    axes.plot(list(lengths), simulated, "D-", color=style.RED, mfc="white", ms=4, lw=1.2)
    axes.set(title="calls of each length", xlabel="turns", xlim=(-0.6, last + 0.6))
    tick(axes.xaxis, 8, whole=True)
    tick(axes.yaxis, shares=True)
    axes.grid(axis="y")


def _draw_pairs(axes: Axes, pairs: Mapping[str, Pair]) -> None:
    for row, pair in enumerate(pairs.values()):
        if pair.real is not None and pair.simulated is not None:
            axes.plot([pair.real, pair.simulated], [row, row], color=style.GREY, lw=1)
        if pair.real is not None:
            axes.plot(pair.real, row, "o", color=style.BLUE)
        if pair.simulated is not None:
            axes.plot(pair.simulated, row, "D", color=style.RED, mfc="none", mew=1.5)
    axes.set_yticks(range(len(pairs)), [short(label(name), 24) for name in pairs])
    axes.set_ylim(max(len(pairs), 1) - 0.4, -0.6)
    tick(axes.xaxis, shares=True)
    axes.grid()
