"""Verdicts and tables for reproduction.md."""

from collections.abc import Iterable

from dialogsim.results.estimates import Estimate

UNSETTLED = "**unsettled**"

Row = tuple[str, ...]
Section = tuple[str, dict[str, list[Row]]]
"""A paper's text, and by kind the rows that count. Each ends in its verdict."""


def verdict(holds: bool) -> str:
    return "yes" if holds else "**no**"


def descends(pairs: Iterable[tuple[Estimate, Estimate]]) -> str:
    """The verdict on the first of each pair being above the second."""
    pairs = list(pairs)
    if any(second.low > first.high for first, second in pairs):
        return verdict(False)
    return "yes" if all(first.low > second.high for first, second in pairs) else UNSETTLED


def table(headings: str, rows: Iterable[Row]) -> str:
    names = headings.split(", ")
    lines = [f"| {' | '.join(row)} |" for row in (names, *rows)]
    return "\n".join([lines[0], "|---" * len(names) + "|", *lines[1:]])
