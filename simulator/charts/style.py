"""What every chart shares: colours that colour-blind readers can tell apart, type and output."""

from __future__ import annotations

import functools
import io
import itertools
import math
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dialogsim.results.formats import is_rate

# Okabe and Ito's palette. Series differ in their markers too.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
)  # fmt: skip
INK, GREY, FAINT = "#1f2933", "#6b7580", "#e6e9ec"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, GREY)
MARKERS = "os^DvPX*"
MOST_SERIES = len(COLOURS)
WIDTH = 9.6  # inches

_STYLE: Any = {
    "text.parse_math": False,  # a user's dollar sign is a dollar sign
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.1,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "dialogsim",
}
_STYLING = threading.RLock()  # Matplotlib's settings are global

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def styled(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Use the style without changing that of the user's own charts."""

    @functools.wraps(draw)
    def within(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Drawn:
        with _STYLING, matplotlib.rc_context(_STYLE):
            return draw(*arguments, **keywords)

    return within


class Chart(Figure):
    """A Matplotlib figure that shows itself in a notebook."""

    @styled
    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        super().savefig(*arguments, **keywords)

    def to_svg(self) -> str:
        """An element for a page. Its text stays text, so the browser finds the glyphs."""
        buffer = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            self.savefig(buffer, format="svg", metadata=unsigned)
        return "<svg" + buffer.getvalue().partition("<svg")[2]

    def _repr_svg_(self) -> str:
        return self.to_svg()


def new_chart(title: str, height: float, width: float = WIDTH) -> Chart:
    chart = Chart((width, height), layout="constrained")
    lines = textwrap.wrap(short(title, 200), int(width * 10))
    chart.suptitle("\n".join(lines), x=0.01, ha="left", fontsize=11.5, fontweight="bold")
    return chart


def panels(chart: Chart, count: int, across: int, **shared: Any) -> list[Axes]:
    across = min(across, count)
    grid = list(chart.subplots(math.ceil(count / across), across, squeeze=False, **shared).flat)
    for spare in grid[count:]:
        spare.remove()
    return grid[:count]


def short(text: object, most: int = 32) -> str:
    """On one line, with no character that SVG cannot hold. Names often differ at their ends."""
    line = "".join(each if each.isprintable() else " " for each in str(text))
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def looks() -> Iterator[dict[str, Any]]:
    for colour, marker in itertools.cycle(zip(COLOURS, MARKERS, strict=True)):
        yield {"color": colour, "marker": marker}


def legend(chart: Chart, entries: Sequence[tuple[Artist, str]]) -> None:
    if entries:
        names = [short(name, 70) for _, name in entries]
        fitting = int(chart.get_figwidth() * 13 / (max(map(len, names)) + 8))
        columns = math.ceil(len(names) / math.ceil(len(names) / max(fitting, 1)))
        chart.legend(
            [each for each, _ in entries], names, loc="outside lower center", ncols=columns
        )


def as_percent(share: float, position: float) -> str:
    return f"{round(share * 100, 8) + 0:g}%"


def scale(axis: Any, metric: str) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if is_rate(metric):
        axis.set_major_formatter(as_percent)


def percent(share: float) -> str:
    """A share that is not nothing, or not all, does not look it."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"
