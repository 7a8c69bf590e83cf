"""Means with 95% intervals."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from scipy.special import ndtri, stdtrit

_QUANTILE = 0.975
NORMAL_QUANTILE = float(ndtri(_QUANTILE))
_POWER = float(ndtri(0.8))


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval. What too few calls cannot tell is None."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def margin(self) -> float | None:
        """The greater distance from the mean to an end of the interval."""
        if self.mean is None or self.low is None or self.high is None:
            return None
        return max(self.mean - self.low, self.high - self.mean)

    def widened(self, factor: float) -> Estimate:
        if self.mean is None or self.low is None or self.high is None:
            return self
        low, high = (self.mean + factor * (end - self.mean) for end in (self.low, self.high))
        return Estimate(self.mean, max(low, 0.0) if self.low >= 0 else low, high)


@dataclass(frozen=True)
class Difference:
    """A difference between two strategies on the same callers, and its 95% interval."""

    mean: float
    low: float | None
    high: float | None
    settled: bool
    """Whether the interval leaves out zero."""
    dialogues_needed: int | None
    """If not, the calls that would settle a difference of this size four times in five."""


def rate(events: int, trials: int) -> Estimate:
    """Wilson's interval, which is not empty at a rate of zero or one."""
    if not trials:
        return Estimate()
    square = NORMAL_QUANTILE**2
    centre = (events + square / 2) / (trials + square)
    spread = (
        NORMAL_QUANTILE
        * math.sqrt(events * (trials - events) / trials + square / 4)
        / (trials + square)
    )
    return Estimate(
        events / trials,
        centre - spread if events else 0.0,
        centre + spread if events < trials else 1.0,
    )


def mean(
    total: float, squares: float, count: int, most: float = math.inf, least: float = 0.0
) -> Estimate:
    """Student's interval for a quantity from `least` to `most`."""
    if not count:
        return Estimate()
    return _student(total / count, (squares * count - total * total) / count**3, count, most, least)


def ratio(
    above: int, below: int, above_squares: int, below_squares: int, products: int, count: int
) -> Estimate:
    """The ratio of two sums over the same calls, by the delta method."""
    if not below:
        return Estimate()
    residuals = above_squares * below**2 - 2 * above * below * products + above**2 * below_squares
    return _student(above / below, residuals / below**4, count if below > 1 else 1, math.inf)


def percentile(distribution: Mapping[float, int], share: int) -> Estimate:
    """The least value that this percentage of the calls do not pass, between order statistics."""
    if not distribution:
        return Estimate()
    values, below = [*distribution, math.inf], list(itertools.accumulate(distribution.values()))
    rank = below[-1] * share / 100
    spread = NORMAL_QUANTILE * math.sqrt(rank * (1 - share / 100))
    marks = rank, rank - spread, rank + spread + 1
    return Estimate(*(values[bisect.bisect_left(below, at)] if at > 0 else 0 for at in marks))


def paired(centre: float, count: int, total: int, squares: int, unit: float | None) -> Difference:
    """From the sum and the sum of squares of the calls' differences, in whole units.

    For rates, which have no unit, Bonett and Price (2012) add a call to each side, so that the
    interval is not empty when no call differed.
    """
    if count < 2:
        return Difference(centre, None, None, False, None)
    if unit is None:
        middle = total / (count + 2)
        spread = NORMAL_QUANTILE * math.sqrt(
            ((squares + 2) / (count + 2) - middle**2) / (count + 2)
        )
    else:
        middle = centre
        spread = unit * _spread((squares * count - total * total) / count**3, count)
    settled = abs(middle) > spread
    needed = None
    if centre and not settled:
        needed = math.ceil(count * (spread * (1 + _POWER / NORMAL_QUANTILE) / centre) ** 2)
    return Difference(centre, middle - spread, middle + spread, settled, needed)


def _spread(biased_variance: float, count: int) -> float:
    error = math.sqrt(max(biased_variance, 0) * count / (count - 1))
    return float(stdtrit(count - 1, _QUANTILE)) * error


def _student(
    centre: float, biased_variance: float, count: int, most: float, least: float = 0.0
) -> Estimate:
    if count < 2:
        return Estimate(centre)
    spread = _spread(biased_variance, count)
    return Estimate(centre, max(centre - spread, least), min(centre + spread, most))
