"""Tallies that have left their engine, and can be added up and stored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dialogsim.domains.acts import NONE
from dialogsim.results.tally import EXAMPLES_OF_EACH_CAUSE, Tally


@dataclass(frozen=True)
class Totals:
    rows: NDArray[Any]  # of Python's integers, which cannot overflow
    turns: NDArray[np.int64]  # histograms, by user type
    efficiencies: NDArray[np.int64]
    transitions: NDArray[np.int64]
    examples: list[list[int]]  # by cause

    @staticmethod
    def of(tally: Tally, contents: Callable[[list[int]], ArrayLike]) -> Totals:
        """`contents` gives what one of the tally's lists holds in the engine."""

        def table(lists: list[list[int]]) -> NDArray[np.int64]:
            return np.array([contents(each) for each in lists], np.int64)

        examples = np.reshape(contents(tally.examples), (-1, EXAMPLES_OF_EACH_CAUSE)).tolist()
        return Totals(
            rows=table(tally.rows).astype(object),
            turns=table(tally.turns),
            efficiencies=table(tally.efficiencies),
            transitions=np.array(contents(tally.transitions.counts), np.int64),
            examples=[[index for index in indexes if index != NONE] for indexes in examples],
        )

    @staticmethod
    def lists_of(tally: Tally) -> list[list[int]]:
        """Those that `of` reads."""
        tables = (*tally.rows, *tally.turns, *tally.efficiencies)
        return [*tables, tally.transitions.counts, tally.examples]

    def __add__(self, later: Totals) -> Totals:
        pairs = zip(self.examples, later.examples, strict=True)
        return Totals(
            rows=self.rows + later.rows,
            turns=self.turns + later.turns,
            efficiencies=self.efficiencies + later.efficiencies,
            transitions=self.transitions + later.transitions,
            examples=[(first + second)[:EXAMPLES_OF_EACH_CAUSE] for first, second in pairs],
        )

    def to_data(self) -> list[Any]:
        arrays = self.rows, self.turns, self.efficiencies, self.transitions
        return [*(array.tolist() for array in arrays), self.examples]

    @staticmethod
    def from_data(data: list[Any]) -> Totals:
        rows, *counts, examples = data
        turns, efficiencies, transitions = (np.array(each, np.int64) for each in counts)
        return Totals(np.array(rows, object), turns, efficiencies, transitions, examples)
