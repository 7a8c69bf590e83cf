"""Results that tell of themselves in the same words in a terminal and in a notebook."""

from collections.abc import Iterator, Sequence

from dialogsim.results.display import Displayed

Table = tuple[Sequence[str], Sequence[Sequence[str]]]
"""A header and rows."""

Report = Iterator[str | Table]


class Reported(Displayed):
    def report(self) -> Report:
        raise NotImplementedError


def number(figure: float | None, spec: str = ".3f") -> str:
    return "-" if figure is None else format(figure, spec)
