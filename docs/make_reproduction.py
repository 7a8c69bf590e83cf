"""Writes reproduction.md: the papers' claims, each beside our result and a computed verdict."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from papers import lin_lee, scheffler_young, williams_and_jung
from papers.verdicts import UNSETTLED, Row, Section, table, verdict

OPENING = """\
# What reproduces

<!-- Written by make_reproduction.py. Change that, not this page. -->

The claims and figures of four papers stand here beside our results. Every verdict is computed.
Rebuild the page with `python docs/make_reproduction.py`.

{totals}

Boda's one figure is under [the path score](pictures.md#the-path-score). For real calls, see
[fitting](fitting.md#how-far-it-can-be-trusted) and [tracking](tracking.md#on-real-calls).
"""


def totals(sections: list[Section]) -> Iterator[Row]:
    for text, tables in sections:
        paper = text.splitlines()[0].removeprefix("## ")
        anchor = re.sub(r"[^\w ]", "", paper.lower()).replace(" ", "-")
        for kind, rows in tables.items():
            counts = Counter(row[-1] for row in rows)
            tally = (str(counts[each]) for each in (verdict(True), verdict(False), UNSETTLED))
            yield f"[{paper}](#{anchor})", kind, *tally


def reproduction() -> str:
    sections = [lin_lee.section(), scheffler_young.section()]
    sections += [williams_and_jung.williams(), williams_and_jung.jung()]
    opening = OPENING.format(
        totals=table("Paper, Tested, Hold, Do not, Unsettled", totals(sections))
    )
    return "\n".join([opening, *(text for text, _ in sections)])


if __name__ == "__main__":
    Path(__file__).with_name("reproduction.md").write_text(reproduction(), encoding="utf-8")
