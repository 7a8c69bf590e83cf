"""How well confidence scores tell right from wrong."""

from collections.abc import Iterable, Mapping

from dialogsim.charts.style import Chart, legend, looks, new_chart, short, styled, tick
from dialogsim.logs.calls import Call
from dialogsim.tracking.curves import Roc, roc


def top_hypothesis_roc(calls: Iterable[Call]) -> Roc | None:
    """How well the score tells a right top hypothesis. None without labels, or without scores."""
    turns = [
        each for call in calls for each in call.turns if each.hypotheses and each.meant is not None
    ]
    scores = [turn.hypotheses[0].score for turn in turns]
    right = [set(turn.heard) == set(turn.meant or ()) for turn in turns]
    return roc(scores, right) if len(set(scores)) > 1 else None


@styled
def roc_chart(
    curves: Mapping[str, Roc], title: str = "What a threshold on the score accepts"
) -> Chart:
    """ROC curves by name, such as those in what `track score` finds."""
    chart = new_chart(title, 4.3, 7)
    axes = chart.add_subplot()
    entries = []
    for (name, curve), look in zip(curves.items(), looks(), strict=False):
        xs, ys = [0, *curve.false_accepts], [0, *curve.true_accepts]
        [line] = axes.plot(xs, ys, lw=1.8, ms=4.5, markevery=len(xs) // 8 + 1, **look)
        area = "" if curve.area is None else f" (area {curve.area:.2f})"
        entries.append((line, short(name, 40) + area))
    axes.set(xlabel="wrong and accepted, of all cases", ylabel="right and accepted, of all cases")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.grid()
    for axis in (axes.xaxis, axes.yaxis):
        tick(axis, 6, shares=True)
    legend(chart, entries)
    return chart
