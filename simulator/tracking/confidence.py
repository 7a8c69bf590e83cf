"""Williams' (2012, section 3) confidence scores, in two stages.

A classifier says whether the truth is at the top of the list, further down, or not on it. A Beta
distribution then shares the second of those chances among the places further down.
"""

from __future__ import annotations

import dataclasses
import functools
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import PositiveFloat
from scipy import special

from dialogsim.logs.calls import Call, Hypothesis, Turn
from dialogsim.logs.meaning import rank_of_truth, scores_of
from dialogsim.tracking.linear import NamedClassifier, Stored, log_odds

TOP, FURTHER_DOWN, OFF_THE_LIST = range(3)


class Confidence(Stored):
    classifier: NamedClassifier
    beta: tuple[PositiveFloat, PositiveFloat]

    @staticmethod
    def fit(calls: Sequence[Call]) -> Confidence | None:
        if not (turns := [turn for call in calls for turn in call.turns if is_example(turn)]):
            return None
        ranks = [rank_of_truth(turn) for turn in turns]
        classes = [OFF_THE_LIST if rank is None else min(rank, FURTHER_DOWN) for rank in ranks]
        places = [
            (rank, len(turn.hypotheses)) for rank, turn in zip(ranks, turns, strict=True) if rank
        ]
        classifier, _ = NamedClassifier.fit(list(map(list_features, turns)), classes, count=3)
        return Confidence(classifier=classifier, beta=fit_beta(places))

    def rescored(self, calls: Sequence[Call]) -> list[Call]:
        """The lists keep their order, so a later hypothesis can have the highest score."""
        listed = [turn for call in calls for turn in call.turns if turn.hypotheses]
        chances = iter(self.classifier.chances(list(map(list_features, listed))).tolist())

        def rescore(turn: Turn) -> Turn:
            if not turn.hypotheses:
                return turn
            top, further_down, _ = next(chances)
            lower = lower_shares(len(turn.hypotheses), *self.beta)
            scores = [top, *(further_down * share for share in lower)]
            scores = scores if lower else [top / max(1 - further_down, top, 1e-9)]
            acts = (each.acts for each in turn.hypotheses)
            return dataclasses.replace(turn, hypotheses=tuple(map(Hypothesis, acts, scores)))

        return [dataclasses.replace(call, turns=tuple(map(rescore, call.turns))) for call in calls]


def is_example(turn: Turn) -> bool:
    return turn.meant is not None and bool(turn.hypotheses)


@functools.lru_cache(maxsize=1000)
def lower_shares(length: int, alpha: float, beta: float) -> list[float]:
    """The places below the top divide 0 to 1 evenly, and each takes the area over its part."""
    return list(np.diff(special.betainc(alpha, beta, np.linspace(0, 1, length))).tolist())


def fit_beta(places: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """By maximum likelihood, from the truth's rank (the top is 0) and the length of each list."""
    from scipy.optimize import minimize

    counts = Counter(places)

    def cost(logarithms: Sequence[float]) -> float:
        alpha, beta = map(math.exp, logarithms)
        likelihood = sum(
            count * math.log(lower_shares(length, alpha, beta)[rank - 1] + 1e-12)
            for (rank, length), count in counts.items()
        )
        return sum(each * each for each in logarithms) / 2 - likelihood  # even, with no data

    best = minimize(cost, [0.0, 0.0], bounds=[(-5, 5)] * 2).x
    return math.exp(best[0]), math.exp(best[1])


def list_features(turn: Turn) -> dict[str, float]:
    """What tells whether an N-best list is to be trusted."""
    scores = scores_of(turn)
    features = {
        "top": scores[0],
        "top odds": log_odds(scores[0]) / 3,
        "second": scores[1] if len(scores) > 1 else 0.0,
        "lower odds": log_odds(min(sum(scores[1:]), 1.0)) / 3,
        "entropy": -sum(score * math.log(score) for score in scores if score > 0),
        f"length {min(len(scores), 6)}": 1.0,
        f"acts {min(len(turn.heard), 4)}": 1.0,
    }
    if turn.word_hypotheses:
        features |= {"has words": 1.0, "words odds": log_odds(turn.word_hypotheses[0].score) / 3}
    for heard in {act.kind for act in turn.heard} or {"nothing"}:
        features |= {f"{act.kind} then {heard}": 1.0 for act in turn.prompt}
        features |= {heard: 1.0, f"{heard} score": scores[0]}
    return features
