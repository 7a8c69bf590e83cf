"""Probabilities from counts, with the counts kept so that users can see them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from scipy.special import betaincinv, xlogy

Key = TypeVar("Key", bound=Hashable)

UNSEEN = 0.5
"""The count that an event is given beforehand (Jeffreys), so that none is impossible."""
CLEARLY = 10.0
"""A G statistic that chance exceeds once in 600 times."""


@dataclass(frozen=True)
class Fitted:
    """A setting, its 95% interval, and the events and the occasions that it was estimated from."""

    setting: str
    estimate: float
    low: float
    high: float
    count: float
    out_of: float


@dataclass
class Ledger:
    entries: list[Fitted] = field(default_factory=list)

    def note(self, setting: str, estimate: float, count: float, out_of: float) -> float:
        """Return the estimate as files give it."""
        below = UNSEEN + estimate * out_of, UNSEEN + (1 - estimate) * out_of
        low, high = (float(betaincinv(*below, tail)) for tail in (0.025, 0.975))
        low, high = (0.0 if count < UNSEEN else low), (1.0 if out_of - count < UNSEEN else high)
        written = rounded(estimate)
        ends = min(rounded(low), written), max(rounded(high), written)
        self.entries.append(Fitted(setting, written, *ends, round(count, 1), round(out_of, 1)))
        return written

    def chance(self, setting: str, count: float, out_of: float) -> float:
        estimate = (count + UNSEEN) / (out_of + 2 * UNSEEN) if count else never_seen(out_of)
        return self.note(setting, estimate, count, out_of)

    def shares(
        self, setting: str, counts: Mapping[Key, float], unseen: float = 0.0
    ) -> dict[Key, float]:
        """Chances that, as written, sum to one. `unseen` is added to each count."""
        total = sum(counts.values())
        shares = {
            key: self.note(
                f"{setting}.{key}", (count + unseen) / (total + unseen * len(counts)), count, total
            )
            for key, count in counts.items()
        }
        if abs(sum(shares.values()) - 1) > 0.01 * max(shares.values()):  # too many to round
            whole = total + unseen * len(counts)
            shares = {key: round((count + unseen) / whole, 12) for key, count in counts.items()}
        largest = max(shares, key=shares.__getitem__)
        shares[largest] = round(shares[largest] + 1 - sum(shares.values()), 12)
        return shares


def never_seen(out_of: float) -> float:
    """Unlikely, however few the occasions were."""
    return UNSEEN / (out_of + 20)


def rounded(chance: float) -> float:
    """To about as many digits as logs can tell."""
    if chance > 0.9:
        return round(1 - float(f"{1 - chance:.2g}"), 12)
    return float(f"{chance:.3g}" if chance > 0.001 else f"{chance:.2g}")


def surprise(count: float, out_of: float, chance: float) -> float:
    """The G statistic of a count, if this were its chance."""
    if not out_of:
        return 0.0
    chance, rest = min(max(chance, 1e-9), 1 - 1e-9), max(out_of - count, 0.0)
    return 2 * float(
        xlogy(count, count / out_of / chance) + xlogy(rest, rest / out_of / (1 - chance))
    )
