"""Tallies that have left their engine, and can be added up."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from dialogsim.domains.acts import NONE
from dialogsim.results.tally import EXAMPLES_OF_EACH_CAUSE


@dataclass(frozen=True)
class Totals:
    rows: NDArray[Any]  # of Python's integers, which cannot overflow
    examples: list[list[int]]  # by cause

    @staticmethod
    def of(rows: NDArray[Any], examples: list[int]) -> Totals:
        starts = range(0, len(examples), EXAMPLES_OF_EACH_CAUSE)
        by_cause = (examples[start : start + EXAMPLES_OF_EACH_CAUSE] for start in starts)
        kept = [[index for index in indexes if index != NONE] for indexes in by_cause]
        return Totals(rows.astype(object), kept)

    def __add__(self, other: Totals) -> Totals:
        pairs = zip(self.examples, other.examples, strict=True)
        examples = [sorted(itertools.chain(*pair))[:EXAMPLES_OF_EACH_CAUSE] for pair in pairs]
        return Totals(self.rows + other.rows, examples)
