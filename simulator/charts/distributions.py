"""How calls are spread over lengths and efficiencies."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist

from dialogsim.charts import style
from dialogsim.charts.style import Chart, legend, looks, new_chart, panels, short, styled, tick
from dialogsim.results.estimates import percentile
from dialogsim.results.metrics import Distributed, Result

MOST_TYPES = 4  # more would hide each other
EFFICIENCY_BINS = 20


@styled
def distribution_chart(groups: Result | Mapping[str, Distributed]) -> Chart:
    """Turns and efficiency, for a result's types of caller, or for any results by name."""
    named: Mapping[str, Distributed]
    if isinstance(groups, Result):
        users = {name: group for name, group in groups.by_user.items() if group.dialogues}
        named = {"all calls": groups, **(users if 1 < len(users) <= MOST_TYPES else {})}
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
    drawn: Artist
    for number, ((name, group), look) in enumerate(zip(named.items(), looks(), strict=False)):
        for axes, measure in ((turns, "turns"), (efficiency, "efficiency")):
            values, calls = zip(*group.distributions[measure].items(), strict=True)
            shares = np.histogram(values, edges[measure], weights=calls)[0] / group.dialogues
            middles = (edges[measure][1:] + edges[measure][:-1]) / 2
            if number == 0:
                bar = 0.85 * (middles[1] - middles[0])
                drawn = axes.bar(middles, shares, bar, color=style.SKY).patches[0]
            else:
                [drawn] = axes.plot(middles, shares, lw=1.3, ms=3.5, **look)
        entries.append((drawn, short(name)))
    for axes, measure in ((turns, "turns"), (efficiency, "efficiency")):
        axes.set_xlabel(measure)
        tick(axes.yaxis, shares=True)
        axes.grid(axis="y")
    turns.set_ylabel("share of calls")
    tick(turns.xaxis, 12, whole=True)
    legend(chart, entries if len(entries) > 1 else [])
    return chart
