"""Boxes and arrows: a manager's states with their traffic, and the transitions of a slot."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import networkx
from matplotlib.axes import Axes
from matplotlib.patches import Arc, FancyArrowPatch
from matplotlib.ticker import MaxNLocator

from dialogsim.charts import style
from dialogsim.charts.style import Chart, as_percent, legend, new_chart, percent, short, styled
from dialogsim.charts.traffic import OUTSIDE, Outcome, Paths
from dialogsim.domains.mistakes import InputError
from dialogsim.results.metrics import Result

MOST_STATES = 24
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
        visits[target] += calls * (target >= 0)
    order = _in_order(paths, [state for state, calls in visits.most_common(MOST_STATES) if calls])
    busy = sum(map(bool, visits.values()))
    some = f" (the busiest {len(order)} of {busy:,} states)" if busy > len(order) else ""
    chart = new_chart(f"The flow: moves for every 100 calls{some}", 1.9 + 0.4 * max(len(order), 3))
    arcs, turns, losses = chart.subplots(1, 3, sharey=True, width_ratios=[3.4, 1, 1])
    rows = {state: row for row, state in enumerate(order)}
    _draw_moves(arcs, paths, rows)
    again = [paths.moves.get((state, state), 0) / paths.calls for state in order]
    entries = [
        (
            turns.barh(
                range(len(order)),
                [visits[each] / paths.calls for each in order],
                0.55,
                color=style.SKY,
            )[0],
            "asked",
        ),
        (turns.barh(range(len(order)), again, 0.55, color=style.GREY)[0], "asked again at once"),
    ]
    left = [0.0] * len(order)
    for outcome, colour in _FAILURES.items():
        shares = [paths.moves.get((state, outcome), 0) / paths.calls for state in order]
        if any(shares):
            bars = losses.barh(range(len(order)), shares, 0.55, left, color=colour)
            entries.append((bars[0], outcome.words))
            left = [before + share for before, share in zip(left, shares, strict=True)]
    for row, share in enumerate(left):
        beside = {"textcoords": "offset points", "va": "center", "size": 8}
        losses.annotate(percent(share) if share else "", (share, row), (3, 0), **beside)
    turns.set_title("prompts in a call")
    losses.set(title="calls that fail after it", xlim=(0, 1.45 * max(left) or 0.01))
    losses.xaxis.set_major_formatter(as_percent)
    for axes in (turns, losses):
        axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.grid(axis="x")
    arcs.set(ylim=(len(order) - 0.4, -0.6), yticks=[])
    legend(chart, entries)
    return chart


def _in_order(paths: Paths, states: list[int]) -> list[int]:
    """Along the heaviest ways into each, depth first, so that a sub-dialogue stays together."""
    graph = networkx.DiGraph()
    graph.add_nodes_from([OUTSIDE, *states])
    for (source, target), calls in sorted(paths.moves.items(), key=lambda move: -move[1]):
        if source in graph and target in graph and source != target:
            graph.add_edge(source, target, weight=calls)
    graph.add_edges_from(
        [(OUTSIDE, state) for state in states if not graph.has_edge(OUTSIDE, state)], weight=0.5
    )
    tree = networkx.maximum_spanning_arborescence(graph)

    def descend(state: int) -> Iterator[int]:
        # A state from which calls end comes last.
        for child in sorted(
            tree[state], key=lambda at: (paths.moves.get((at, Outcome.SUCCESS), 0), at)
        ):
            yield child
            yield from descend(child)

    return list(descend(OUTSIDE))


def _draw_moves(axes: Axes, paths: Paths, rows: dict[int, int]) -> None:
    names = {state: short(paths.states[state], 22) for state in rows}
    edge = 0.08 + 0.0155 * max(map(len, names.values()))  # half a box's width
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
    for rank, (share, first, last) in enumerate(moves):
        side, colour = (1, style.BLUE) if last > first else (-1, style.RED)
        weight = math.sqrt(share / max(moves[0][0], 1))
        reach, middle = (
            (0.93 - edge) * (abs(last - first) / max(longest, 3)) ** 0.8,
            (first + last) / 2,
        )
        look: Any = {"color": colour, "alpha": min(0.25 + weight, 0.9)}
        span = abs(last - first) - 0.24
        axes.add_patch(
            Arc(
                (side * edge, middle),
                2 * reach,
                span,
                theta1=-90 * side,
                theta2=90 * side,
                lw=0.5 + 4.5 * weight,
                **look,
            )
        )
        tip = side * (edge + 0.018), last - 0.12 * side
        axes.plot(
            *tip, marker="<" if side > 0 else ">", ms=6 + 5 * weight, mew=0, color=colour, zorder=5
        )
        x = side * (edge + reach)
        is_clear = all(abs(x - at) > 0.11 or abs(middle - row) > 0.45 for at, row in labelled)
        if rank < MOST_LABELLED and share >= 0.01 and is_clear:
            labelled.append((x, middle))
            paper = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.text(
                x,
                middle,
                f"{share * 100:.0f}",
                ha="center",
                va="center",
                size=8,
                bbox=paper,
                zorder=6,
            )
    for x, words in ((-0.62, "back"), (0.62, "onward")):
        axes.text(x, -0.7, words, ha="center", color=style.GREY)
    axes.set_xlim(-1, 1)
    axes.axis("off")


@styled
def transition_chart(result: Result) -> Chart:
    """How slots move between unknown, known and verified (Lin and Lee 2001, section II-F)."""
    if (found := result.transitions) is None:
        raise InputError("slot transitions were not counted; give the study `transitions: true`")
    chart = new_chart("What a turn does to a slot that it learns or confirms", 3.2)
    axes = chart.add_subplot(xlim=(-0.3, 2.35), ylim=(-0.22, 1.22))
    axes.axis("off")
    places = {
        "unknown": (0, 0.5),
        "known, right": (1, 1),
        "known, wrong": (1, 0),
        "verified, right": (2, 1),
        "verified, wrong": (2, 0),
    }
    boxes = {}
    for name, place in places.items():
        colour = style.RED if "wrong" in name else style.BLUE if "right" in name else style.GREY
        box = {"boxstyle": "round,pad=0.7", "facecolor": "white", "edgecolor": colour, "lw": 1.5}
        boxes[name] = axes.text(*place, name, ha="center", va="center", bbox=box).get_bbox_patch()
    unknown, right, wrong, good, bad = places
    for name, chance, source, target, label_at in (
        ("c", found.c, unknown, right, (0.42, 0.86)),
        ("1 - c", None if found.c is None else 1 - found.c, unknown, wrong, (0.42, 0.12)),
        ("p", found.p, right, wrong, (0.79, 0.5)),
        ("r", found.r, wrong, right, (1.21, 0.5)),
        ("q", found.q, right, good, (1.5, 1.11)),
        ("s", found.s, wrong, bad, (1.5, -0.12)),
    ):
        arrow = FancyArrowPatch(
            places[source],
            places[target],
            patchA=boxes[source],
            patchB=boxes[target],
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={0.22 * (name in 'pr')}",
            mutation_scale=14,
            shrinkB=4,
            lw=0.8 + 3.5 * (chance or 0),
            color=style.RED if "wrong" in target else style.BLUE,
            zorder=4,
        )
        axes.add_patch(arrow)
        text = f"{name} = {'?' if chance is None else f'{chance:.3f}'}"
        axes.text(*label_at, text, ha="center", va="center")
    if found.verified_wrong is not None:
        words = f"{percent(found.verified_wrong)} of verified\nslots are wrong"
        axes.text(2, 0.5, words, ha="center", va="center", color=style.GREY)
    return chart
