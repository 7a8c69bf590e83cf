"""Probabilities that files give only in part."""

import math
from collections.abc import Mapping, Sequence

from dialogsim.domains.mistakes import Mistakes

TOLERANCE = 1e-6


def complete(given: Mapping[int, float], usual: Sequence[float], mistakes: Mistakes) -> list[float]:
    """The given chances by position. The others share what is left, in their usual proportions."""
    total = math.fsum(given.values())
    others = {position: usual[position] for position in range(len(usual)) if position not in given}
    if total > 1 + TOLERANCE or (not others and total < 1 - TOLERANCE):
        mistakes.add(f"the probabilities sum to {total:.6g}; they must sum to 1")
    if not any(others.values()):
        others = dict.fromkeys(others, 1.0)
    scale = max(1 - total, 0) / (sum(others.values()) or 1)
    return [given[at] if at in given else others[at] * scale for at in range(len(usual))]


def at_most_one(chances: Sequence[float], mistakes: Mistakes) -> list[float]:
    """Check the chances of events of which one, or none, happens."""
    if (total := math.fsum(chances)) > 1 + TOLERANCE:
        mistakes.add(f"the probabilities sum to {total:.6g}; they may sum to 1 at most")
    return list(chances)


def shares_of(written: Sequence[float | None], mistakes: Mistakes) -> list[float]:
    """Shares that sum to one. Those that are left out are equal."""
    given = {position: share for position, share in enumerate(written) if share is not None}
    return complete(given, [1.0] * len(written), mistakes) if written else []
