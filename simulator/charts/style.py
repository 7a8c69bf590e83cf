"""What every chart shares: colours that colour-blind readers can tell apart, type and output."""

from __future__ import annotations

import functools
import io
import itertools
import logging
import math
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's palette. Series differ in their markers too.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
)  # fmt: skip
INK, GREY, FAINT = "#1f2933", "#6b7580", "#e6e9ec"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, GREY)
MARKERS = "os^DvPX*"
MOST_SERIES = len(COLOURS)
WIDTH = 9.6  # inches

NO_GLYPH = "Glyph|Matplotlib currently does not support"  # how its warnings begin

# Matplotlib's own font lacks the scripts of Asia. These come with Linux, macOS and Windows.
_WIDER_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Droid Sans Fallback"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
)
logging.getLogger("matplotlib.font_manager").addFilter(  # it notes each that has no bold
    lambda record: not any(name in record.getMessage() for name in _WIDER_FONTS)
)
_STYLE: Any = {
    "font.family": ["sans-serif", *sorted({*_WIDER_FONTS} & {*fontManager.get_font_names()})],
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "text.usetex": False,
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

    @styled
    def to_svg(self) -> str:
        """An element for a page. Its text stays text, so the browser finds the glyphs."""
        buffer, canvas, dpi = io.StringIO(), self.canvas, self.dpi
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", NO_GLYPH)
            # savefig would draw it twice.
            FigureCanvasSVG(self).print_svg(buffer, metadata=unsigned)  # type: ignore[no-untyped-call]
        self.set_canvas(canvas)
        self.set_dpi(dpi)
        return "<svg" + buffer.getvalue().partition("<svg")[2]

    def _repr_svg_(self) -> str:
        return self.to_svg()


def new_chart(title: str, height: float, width: float = WIDTH) -> Chart:
    chart = Chart((width, height), layout="constrained")
    lines = wrapped(title, int(width * 10), 2)
    chart.suptitle(lines, x=0.01, ha="left", fontsize=11.5, fontweight="bold")
    return chart


def panels(chart: Chart, count: int, across: int, **shared: Any) -> list[Axes]:
    across = min(across, count)
    grid = list(chart.subplots(math.ceil(count / across), across, squeeze=False, **shared).flat)
    for spare in grid[count:]:
        spare.remove()
    return grid[:count]


def short(text: object, most: int = 32) -> str:
    """On one line, about as wide as so many letters at most. Names often differ at their ends."""
    # SVG cannot hold control characters. The two joiners are part of Persian and Indic spelling.
    line = "".join(
        each if each.isprintable() or each in "\u200c\u200d" else " " for each in str(text)
    )
    most = _fitting(line, most)
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def wrapped(text: object, width: int, most_lines: int) -> str:
    line = short(text, width * most_lines)
    return "\n".join(textwrap.wrap(line, _fitting(line, width)))


def width_of(line: str) -> float:
    """In ordinary letters, roughly."""
    return sum(
        2 if unicodedata.east_asian_width(each) in "WF" else 1.7 if each.isupper() else 1
        for each in line
    )


def _fitting(line: str, letters: int) -> int:
    """How many of its characters take the room of so many ordinary letters."""
    return round(letters * len(line) / width_of(line)) if line else letters


def looks() -> Iterator[dict[str, Any]]:
    for colour, marker in itertools.cycle(zip(COLOURS, MARKERS, strict=True)):
        yield {"color": colour, "marker": marker}


def legend(chart: Chart, entries: Sequence[tuple[Artist, str]]) -> None:
    if entries:
        names = [short(name, 120) for _, name in entries]
        fitting = int(chart.get_figwidth() * 13 / (max(map(width_of, names)) + 8))
        columns = math.ceil(len(names) / math.ceil(len(names) / max(fitting, 1)))
        chart.legend(
            [each for each, _ in entries], names, loc="outside lower center", ncols=columns
        )


def name_points(
    axes: Axes, xs: Sequence[float], ys: Sequence[float], names: list[str], below: bool = False
) -> None:
    """Points that nearly coincide share a label."""
    wide, high = (abs(last - first) or 1 for first, last in (axes.get_xlim(), axes.get_ylim()))
    labels: dict[tuple[float, float], list[str]] = {}
    for x, y, name in zip(xs, ys, names, strict=True):
        near = (at for at in labels if abs(at[0] - x) < wide / 22 and abs(at[1] - y) < high / 20)
        labels.setdefault(next(near, (x, y)), []).append(name)
    for place, shared in labels.items():
        axes.annotate(
            short(", ".join(shared), 48),
            place,
            (5, -13 if below else 5),
            textcoords="offset points",
            size=8.5,
        )


def tick(axis: Any, most: int = 5, *, shares: bool = False, whole: bool = False) -> None:
    """At round numbers."""
    axis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10]))
    if shares:
        axis.set_major_formatter(lambda share, _: f"{round(share * 100, 8) + 0:g}%")


def percent(share: float) -> str:
    """A share that is not nothing, or not all, does not look it."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"
