"""Returning callers, day by day."""

import pandas

from dialogsim.charts import style
from dialogsim.charts.style import Chart, legend, looks, new_chart, panels, short, styled, tick

FASTEST_TO_LEAVE = 4


@styled
def retention_chart(days: pandas.DataFrame) -> Chart:
    """From the table that `population` returns: who is left, and how their calls go."""
    groups = list(days.dropna(subset="retention").groupby(["by", "group"], sort=False))
    types, title = groups[1:] if len(groups) > 2 else [], "Returning callers"
    if len(types) >= style.MOST_SERIES:
        types = sorted(types, key=lambda group: group[1].retention.iloc[-1])[:FASTEST_TO_LEAVE]
        title += f", and the {len(types)} of {len(groups) - 1} types that leave most"
    groups, chart = [groups[0], *types], new_chart(title, 3.3)
    titles = {"retention": "callers who have not left", "success": "success", "turns": "turns"}
    for axes, (measure, title) in zip(panels(chart, 3, 3), titles.items(), strict=True):
        entries = []
        for ((_, name), table), look in zip(groups, looks(), strict=False):
            every = len(table) // 8 + 1
            [line] = axes.plot(table.day, table[measure], lw=1.5, ms=4, markevery=every, **look)
            entries.append((line, short(name)))
        axes.set(title=title, xlabel="day")
        tick(axes.xaxis, 6, whole=True)
        axes.grid()
        tick(axes.yaxis, shares=measure != "turns")
    legend(chart, entries if len(entries) > 1 else [])
    return chart
