"""The names of a slot's values. Engines know values only by their indexes."""

import functools
import itertools
from dataclasses import dataclass

from dialogsim.domains.mistakes import Mistakes, advice, composed, shorten
from dialogsim.domains.settings import read_number


@dataclass(frozen=True)
class Values:
    """The listed values come first. The rest are numbered: `7`, or `#7` if some are listed."""

    listed: tuple[str, ...]
    size: int

    @functools.cached_property
    def _indexes(self) -> dict[str, int]:
        return {composed(text): index for index, text in enumerate(self.listed)}

    @functools.cached_property
    def numbers(self) -> list[float]:
        """The listed values. It is a ValueError if one is no number."""
        return [float(read_number(text)) for text in self.listed]

    def text(self, index: int) -> str:
        if index < len(self.listed):
            return self.listed[index]
        return f"#{index + 1}" if self.listed else str(index + 1)

    def index(self, text: str) -> int | None:
        if (listed := self._indexes.get(composed(text))) is not None:
            return listed
        digits = text.removeprefix("#")
        index = int(digits) - 1 if digits.isdecimal() and len(digits) < 17 else -1
        return index if 0 <= index < self.size and self.text(index) == text else None

    def complaint(self, text: str, owner: str) -> str:
        hint = advice(text, self.listed) if self.listed else f"its values are 1 to {self.size}"
        return f"{owner} has no value {shorten(text)}; {hint}"

    def look_up(self, text: str, owner: str, mistakes: Mistakes) -> int:
        """The index of a value that a file names. After a mistake, any index will do."""
        if (index := self.index(text)) is None:
            mistakes.add(self.complaint(text, owner))
        return index or 0


def cumulative_shares(weights: list[float]) -> list[float]:
    running = list(itertools.accumulate(weights))
    return [weight / running[-1] for weight in running]
