"""How well chances tell right from wrong, and whether they mean what they say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

BINS = 10
MOST_POINTS = 101


@dataclass(frozen=True)
class Roc:
    """As Williams draws it: accepts are shares of all cases, so the curve ends at the accuracy."""

    area: float | None  # the chance that a right case scores more than a wrong one
    thresholds: list[float]
    false_accepts: list[float]
    true_accepts: list[float]


@dataclass(frozen=True)
class Bin:
    cases: int
    chance: float
    right: float


@dataclass(frozen=True)
class Calibration:
    error: float  # the gap between chance and share right, averaged over the cases' bins
    bins: list[Bin]


@dataclass(frozen=True)
class Contest:
    """Two ways of deciding the same cases."""

    wins: int
    losses: int
    gain: float  # as a share of the cases
    p_value: float  # McNemar's exact test, two-sided


def roc(chances: Sequence[float], right: Sequence[bool]) -> Roc:
    negated, step = np.unique(-np.array(chances), return_inverse=True)
    rights, wrongs = np.bincount(step, right), np.bincount(step, np.logical_not(right))
    true, false = np.cumsum(rights), np.cumsum(wrongs)
    pairs = true[-1] * false[-1]
    shown = np.unique(np.searchsorted(true + false, np.linspace(0, len(right), MOST_POINTS)))
    return Roc(
        area=float(wrongs @ (true - rights / 2) / pairs) if pairs else None,
        thresholds=(-negated[shown]).tolist(),
        false_accepts=(false[shown] / len(right)).tolist(),
        true_accepts=(true[shown] / len(right)).tolist(),
    )


def calibration(chances: Sequence[float], right: Sequence[bool]) -> Calibration:
    which = np.minimum(np.array(chances) * BINS, BINS - 1).astype(int)
    sums = zip(*(np.bincount(which, each).tolist() for each in (None, chances, right)), strict=True)
    bins = [Bin(cases, chance / cases, hits / cases) for cases, chance, hits in sums if cases]
    error = sum(each.cases * abs(each.chance - each.right) for each in bins) / len(right)
    return Calibration(error, bins)


def contest(outcomes: Sequence[tuple[bool, bool]], cases: int) -> Contest:
    """Each outcome says whether the first way was right, and whether the second was."""
    wins, losses = outcomes.count((True, False)), outcomes.count((False, True))
    tail = special.bdtr(min(wins, losses), wins + losses, 0.5)
    return Contest(wins, losses, share(wins - losses, cases) or 0.0, min(2 * float(tail), 1.0))


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
