"""Means with 95% intervals."""

import math
from dataclasses import dataclass

from scipy.special import ndtri, stdtrit

_QUANTILE = 0.975
_NORMAL = float(ndtri(_QUANTILE))


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval. What too few calls cannot tell is None."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None


def rate(events: int, trials: int) -> Estimate:
    """Wilson's interval, which is not empty at a rate of zero or one."""
    if not trials:
        return Estimate()
    square = _NORMAL**2
    centre = (events + square / 2) / (trials + square)
    spread = (
        _NORMAL * math.sqrt(events * (trials - events) / trials + square / 4) / (trials + square)
    )
    return Estimate(
        events / trials,
        centre - spread if events else 0.0,
        centre + spread if events < trials else 1.0,
    )


def mean(total: float, squares: float, count: int, most: float = math.inf) -> Estimate:
    """Student's interval for a quantity from zero to `most`."""
    if not count:
        return Estimate()
    return _student(total / count, (squares * count - total * total) / count**3, count, most)


def ratio(
    above: int, below: int, above_squares: int, below_squares: int, products: int, count: int
) -> Estimate:
    """The ratio of two sums over the same calls, by the delta method."""
    if not below:
        return Estimate()
    residuals = above_squares * below**2 - 2 * above * below * products + above**2 * below_squares
    return _student(above / below, residuals / below**4, count if below > 1 else 1, math.inf)


def _student(centre: float, biased_variance: float, count: int, most: float) -> Estimate:
    if count < 2:
        return Estimate(centre)
    error = math.sqrt(max(biased_variance, 0) * count / (count - 1))
    spread = float(stdtrit(count - 1, _QUANTILE)) * error
    return Estimate(centre, max(centre - spread, 0.0), min(centre + spread, most))
