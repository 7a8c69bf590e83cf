"""A manager's states, with their traffic and drop-outs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import networkx
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Arc

from dialogsim.charts import style
from dialogsim.charts.style import Chart, legend, new_chart, percent, short, styled, tick, width_of
from dialogsim.charts.traffic import OUTSIDE, Outcome, Paths

MOST_STATES = 24
MOST_FOR_DROP_OUTS = 6  # of those, however seldom they are visited
MOST_ARCS = 60
MOST_LABELLED = 14
_FAILURES = {
    Outcome.HANG_UP: style.INK,
    Outcome.BROKEN_OFF: style.ORANGE,
    Outcome.GOAL_NOT_MET: style.PURPLE,
}


@styled
def flow_chart(paths: Paths) -> Chart:
    """The states that ask, in the order in which calls reach them, with traffic and drop-outs.

    States stand in a column, with moves onward on the right and moves back on the left, so no
    arrow crosses a name however tangled the flow is.
    """
    visits: Counter[int] = Counter()
    for (_, target), calls in paths.moves.items():
        if target >= 0:
            visits[target] += calls
    lossy = [paths.states.index(name) for name, _ in paths.drop_outs().most_common()]
    wanted = [*lossy[:MOST_FOR_DROP_OUTS], *(state for state, _ in visits.most_common())]
    order = _in_order(paths, list(dict.fromkeys(wanted))[:MOST_STATES])
    some = f" ({len(order)} of {len(visits):,} states: the busiest, and those that lose most)"
    chart = new_chart(
        "The flow: moves for every 100 calls" + some * (len(visits) > len(order)),
        1.9 + 0.4 * max(len(order), 3),
    )
    arcs, turns, losses = chart.subplots(1, 3, sharey=True, width_ratios=[3.4, 1, 1])
    _draw_moves(arcs, paths, {state: row for row, state in enumerate(order)})
    asked = np.array([(visits[each], paths.moves.get((each, each), 0)) for each in order])
    entries = [
        (turns.barh(range(len(order)), calls / paths.calls, 0.55, color=colour)[0], words)
        for calls, colour, words in zip(
            asked.T, (style.SKY, style.GREY), ("asked", "asked again at once"), strict=True
        )
    ]
    turns.set_title("prompts in a call")
    tick(turns.xaxis, 3)
    turns.grid(axis="x")
    arcs.set(ylim=(len(order) - 0.4, -0.6), yticks=[])
    legend(chart, [*entries, *_draw_losses(losses, paths, order)])
    return chart


def _draw_losses(axes: Axes, paths: Paths, order: list[int]) -> Iterator[tuple[Artist, str]]:
    left = np.zeros(len(order))
    for outcome, colour in _FAILURES.items():
        shares = np.array([paths.moves.get((state, outcome), 0) for state in order]) / paths.calls
        if shares.any():
            yield axes.barh(range(len(order)), shares, 0.55, left, color=colour)[0], outcome.words
            left = left + shares
    beside: Any = {"textcoords": "offset points", "va": "center", "size": 8}
    for row in np.flatnonzero(left).tolist():
        axes.annotate(percent(left[row]), (left[row], row), (3, 0), **beside)
    axes.set(title="calls that fail after it", xlim=(0, 1.45 * left.max() or 0.01))
    tick(axes.xaxis, 3, shares=True)
    axes.grid(axis="x")


def _in_order(paths: Paths, states: list[int]) -> list[int]:
    """Along the heaviest ways into each, depth first, so that a sub-dialogue stays together.

    The state from which most calls succeed comes last.
    """
    graph = networkx.DiGraph()
    graph.add_nodes_from([OUTSIDE, *states])
    for (source, target), calls in sorted(paths.moves.items(), key=lambda move: -move[1]):
        if source in graph and target in graph and source != target:
            graph.add_edge(source, target, weight=calls)
    graph.add_edges_from(
        [(OUTSIDE, state) for state in states if not graph.has_edge(OUTSIDE, state)], weight=0.5
    )
    tree = networkx.DiGraph(sorted(networkx.maximum_spanning_arborescence(graph).edges))
    order = list(networkx.dfs_preorder_nodes(tree, OUTSIDE))[1:]
    way_out = max(reversed(order), key=lambda state: paths.moves.get((state, Outcome.SUCCESS), 0))
    return sorted(order, key=lambda state: state == way_out != order[0])


def _draw_moves(axes: Axes, paths: Paths, rows: dict[int, int]) -> None:
    names = {state: short(paths.states[state], 22) for state in rows}
    edge = 0.08 + 0.0155 * max(map(width_of, names.values()))  # half a box's width
    for state, row in rows.items():
        axes.barh(row, 2 * edge, 0.62, -edge, color="white", edgecolor=style.GREY, zorder=3)
        axes.text(0, row, names[state], ha="center", va="center", zorder=4)
    moves = [
        (calls / paths.calls, rows[source], rows[target])
        for (source, target), calls in paths.moves.items()
        if source != target and source in rows and target in rows and calls >= paths.calls / 500
    ]
    moves = sorted(moves, reverse=True)[:MOST_ARCS]
    longest = max([abs(last - first) for _, first, last in moves], default=1)
    labelled: list[tuple[float, float]] = []
    paper: Any = {"ha": "center", "va": "center", "size": 8, "bbox": {"color": "white", "pad": 1}}
    for rank, (share, first, last) in enumerate(moves):
        side, colour = (1, style.BLUE) if last > first else (-1, style.RED)
        weight, span = math.sqrt(share / max(moves[0][0], 1)), abs(last - first)
        reach, middle = (0.93 - edge) * (span / max(longest, 3)) ** 0.8, (first + last) / 2
        arc = Arc((side * edge, middle), span - 0.24, 2 * reach, angle=-90 * side, theta2=180)
        arc.set(color=colour, alpha=min(0.25 + weight, 0.9), linewidth=0.5 + 4.5 * weight)
        axes.add_patch(arc)
        tip, marker = (side * (edge + 0.018), last - 0.12 * side), "<" if side > 0 else ">"
        axes.plot(*tip, marker=marker, ms=6 + 5 * weight, mew=0, color=colour, zorder=5)
        x = side * (edge + reach)
        is_clear = all(abs(x - at) > 0.11 or abs(middle - row) > 0.45 for at, row in labelled)
        if rank < MOST_LABELLED and share >= 0.01 and is_clear:
            labelled.append((x, middle))
            axes.text(x, middle, f"{share * 100:.0f}", zorder=6, **paper)
    for x, words in ((-0.62, "back"), (0.62, "onward")):
        axes.text(x, -0.7, words, ha="center", color=style.GREY)
    axes.set_xlim(-1, 1)
    axes.axis("off")
