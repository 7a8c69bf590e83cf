"""Sums of products across points that met the same callers, from which differences are judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dialogsim.configs.analysis import PriceSettings
from dialogsim.measures import STEPS_IN_ONE, extras_of
from dialogsim.point import Point

MOST_PAIRED = 32
"""Points in one comparison. The work for each call grows with the square of their number."""

_STEPS = 2**16


def unit_of(metric: str, points: Sequence[Point]) -> float:
    """A metric is counted in whole units, so that its sums are exact in any order."""
    if metric == "cost":
        prices = [
            (point.settings.prices or PriceSettings(), point.settings.turn_limit)
            for point in points
        ]
        dearest = max(
            each.turn * turns + each.hand_over + each.wrong_transaction for each, turns in prices
        )
        return dearest / _STEPS**2 or 1.0
    if metric in extras_of(points[0].settings):
        return 1 / STEPS_IN_ONE[metric]
    return 1 / _STEPS if metric == "efficiency" else 1.0


def _exact(whole_numbers: ArrayLike) -> NDArray[Any]:
    return np.asarray(whole_numbers).astype(np.int64).astype(object)


def _products(rows: NDArray[np.float64]) -> NDArray[Any]:
    """Floats multiply quickly, and exactly while they are small, so large ones go in two halves."""
    if rows.max(initial=0) <= _STEPS:
        return _exact(rows @ rows.T)
    high, low = np.divmod(rows, _STEPS)
    mixed = _exact(high @ low.T)
    products: NDArray[Any] = (
        _exact(high @ high.T) * _STEPS**2 + (mixed + mixed.T) * _STEPS + _exact(low @ low.T)
    )
    return products


@dataclass(frozen=True)
class Pairs:
    """By the first point's user type and by metric: sums[point], and products[point, point]."""

    calls: NDArray[Any]
    sums: NDArray[Any]
    products: NDArray[Any]

    @staticmethod
    def of(traces: Sequence[NDArray[np.float64]], units: Sequence[float], users: int) -> Pairs:
        """Each trace has a row for the user types and then one for each metric."""
        types, values = traces[0][0], np.stack([trace[1:] for trace in traces], axis=1)
        for row, unit in zip(values, units, strict=True):
            if unit != 1:
                np.rint(np.divide(row, unit, out=row), out=row)
        counts = np.bincount(types.astype(np.intp), minlength=users) if users > 1 else [len(types)]
        if users > 1:
            values = values.take(np.argsort(types.astype(np.int16), kind="stable"), axis=2)
        blocks = np.split(values, np.cumsum(counts)[:-1], axis=2)
        sums = _exact([block.sum(axis=2) for block in blocks])
        return Pairs(
            _exact(counts), sums, np.array([list(map(_products, block)) for block in blocks])
        )

    def __add__(self, other: Pairs) -> Pairs:
        return Pairs(
            self.calls + other.calls, self.sums + other.sums, self.products + other.products
        )

    def moments(self, user: int | None, metric: int, one: int, other: int) -> tuple[int, int, int]:
        """The number of calls, and the sum and the sum of squares of two points' differences."""
        among = slice(None) if user is None else slice(user, user + 1)
        sums, products = self.sums[among, metric], self.products[among, metric]
        squares = products[:, one, one] + products[:, other, other] - 2 * products[:, one, other]
        return sum(self.calls[among]), sum(sums[:, one] - sums[:, other]), sum(squares)

    def to_data(self) -> list[Any]:
        return [array.tolist() for array in (self.calls, self.sums, self.products)]

    @staticmethod
    def from_data(data: list[Any]) -> Pairs:
        return Pairs(*(np.array(each, object) for each in data))
