"""The settings of N-best lists, from logged ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from dialogsim.configs.confidence import MOST_HYPOTHESES
from dialogsim.fitting.counting import Ledger
from dialogsim.fitting.statistics import content
from dialogsim.logs.calls import Call
from dialogsim.tracking.curves import roc


def fit_nbest(calls: list[Call], ledger: Ledger) -> dict[str, Any]:
    lengths: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    scores: dict[frozenset[Any], list[tuple[float, bool]]] = defaultdict(list)
    further_down = 0
    turns = [turn for call in calls for turn in call.turns if turn.hypotheses]
    if all(len(turn.hypotheses) == 1 and turn.hypotheses[0].score == 1 for turn in turns):
        return {}
    for turn in turns:
        meant = content(turn.meant or ())
        right = [content(each.acts) == meant for each in turn.hypotheses[:MOST_HYPOTHESES]]
        lengths[right[0]][len(right)] += 1
        further_down += any(right) and not right[0]
        kind = frozenset((act.kind, act.subject) for act in meant)
        scores[kind].append((turn.hypotheses[0].score, right[0]))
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
