"""The settings of N-best lists, from logged ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from dialogsim.configs.confidence import MOST_HYPOTHESES
from dialogsim.fitting.counting import Ledger
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import content, rank_of_truth
from dialogsim.tracking.curves import roc


class Listing(NamedTuple):
    """One turn's N-best list."""

    about: frozenset[tuple[str, str | None]]  # what was meant, values aside
    length: int
    score: float  # of the top hypothesis
    rank: int | None  # of the truth


def listings_of(call: Call) -> list[Listing]:
    listings = []
    for turn in (turn for turn in call.turns if turn.hypotheses):
        about = frozenset([(act.kind, act.subject) for act in content(turn.meant or ())])
        length, rank = min(len(turn.hypotheses), MOST_HYPOTHESES), rank_of_truth(turn)
        rank = rank if rank is not None and rank < length else None
        listings.append(Listing(about, length, turn.hypotheses[0].score, rank))
    return listings


def fit_nbest(listings: list[Listing], ledger: Ledger) -> dict[str, Any]:
    if all(each.length == 1 and each.score == 1 for each in listings):
        return {}
    lengths: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    scores: dict[object, list[tuple[float, bool]]] = defaultdict(list)
    for about, length, score, rank in listings:
        lengths[rank == 0][length] += 1
        scores[about].append((score, rank == 0))
    further_down = sum(bool(each.rank) for each in listings)
    nbest: dict[str, Any] = {
        name: ledger.shares(f"channel.nbest.{name}", dict(sorted(counts.items())))
        for name, counts in (("length", lengths[True]), ("length_if_wrong", lengths[False]))
        if counts
    }
    with_room = lengths[False].total() - lengths[False][1]
    nbest["truth_on_list"] = ledger.chance("channel.nbest.truth_on_list", further_down, with_room)
    area, weight = _area_under_curve(scores.values())
    nbest["separation"] = ledger.note(
        "channel.nbest.separation", max(area, 0.5), area * weight, weight
    )
    return {"nbest": nbest}


def _area_under_curve(strata: Iterable[list[tuple[float, bool]]]) -> tuple[float, float]:
    """Within utterances of one kind, each weighted by its effective number of cases."""
    total = weights = 0.0
    for stratum in strata:
        scores, right = zip(*stratum, strict=True)
        if (area := roc(scores, right).area) is not None:
            weight = sum(right) * right.count(False) / len(right)
            total, weights = total + area * weight, weights + weight
    return (total / weights, weights) if weights else (0.5, 0.0)
