"""Boxes and arrows for the transitions of a slot."""

from matplotlib.patches import FancyArrowPatch

from dialogsim.charts import style
from dialogsim.charts.style import Chart, new_chart, percent, styled
from dialogsim.domains.mistakes import InputError
from dialogsim.results.metrics import Result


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
