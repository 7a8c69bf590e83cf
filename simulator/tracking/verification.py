"""How good the confidence model and the verifiers are, beside the recogniser's own scores."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import rank_of_truth, scores_of
from dialogsim.tracking.confidence import is_example
from dialogsim.tracking.curves import Calibration, Contest, Roc, calibration, contest, roc, share
from dialogsim.tracking.verifiers import Verdict, right_words, understanding_score

THRESHOLD = 0.5
LEAST_CHANCE = 1e-3  # so that one surprise does not make a log loss infinite


@dataclass(frozen=True)
class Decisions:
    """Jung divides errors by the decisions of their kind. Others divide by the cases."""

    wrong_among_accepted: float | None  # Jung's false acceptance
    right_among_rejected: float | None  # Jung's false rejection
    accepted_among_wrong: float | None
    rejected_among_right: float | None


@dataclass(frozen=True)
class VerifierScore:
    cases: int
    roc: Roc
    own_roc: Roc  # of a threshold on the recogniser's score
    calibration: Calibration
    threshold: float
    decisions: Decisions


@dataclass(frozen=True)
class ConfidenceScore:
    turns: int
    log_loss: float  # of the truth's place on the list, or off it
    own_log_loss: float
    reranking: Contest  # the highest new score against the top of the list: Williams' figure 3


def decisions(accepted: Sequence[bool], right: Sequence[bool]) -> Decisions:
    counts = Counter(zip(accepted, right, strict=True))
    let_in, kept_out = counts[True, False], counts[False, True]
    return Decisions(
        wrong_among_accepted=share(let_in, let_in + counts[True, True]),
        right_among_rejected=share(kept_out, kept_out + counts[False, False]),
        accepted_among_wrong=share(let_in, let_in + counts[False, False]),
        rejected_among_right=share(kept_out, kept_out + counts[True, True]),
    )


def score_verifiers(
    calls: Sequence[Call], verdicts: Sequence[Sequence[Verdict]], threshold: float
) -> dict[str, VerifierScore]:
    cases: dict[str, list[tuple[float, float, bool]]] = {"word": [], "utterance": [], "slot": []}
    for call, own in zip(calls, verdicts, strict=True):
        for turn, verdict in zip(call.turns, own, strict=True):
            if verdict.words and turn.transcription is not None:
                score, words = (
                    turn.word_hypotheses[0].score,
                    zip(verdict.words, right_words(turn), strict=True),
                )
                cases["word"] += [(chance, score, right) for (_, chance), right in words]
            if turn.meant is not None and verdict.utterance is not None:
                cases["utterance"].append(
                    (verdict.utterance, turn.hypotheses[0].score, rank_of_truth(turn) == 0)
                )
                for act, chance in verdict.slots.items():
                    cases["slot"].append(
                        (chance, understanding_score(turn, act), act in turn.meant)
                    )
    return {name: _verifier_score(own, threshold) for name, own in cases.items() if own}


def _verifier_score(cases: list[tuple[float, float, bool]], threshold: float) -> VerifierScore:
    chances, own, right = zip(*cases, strict=True)
    return VerifierScore(
        cases=len(cases),
        roc=roc(chances, right),
        own_roc=roc(own, right),
        calibration=calibration(chances, right),
        threshold=threshold,
        decisions=decisions([chance >= threshold for chance in chances], right),
    )


def score_confidence(calls: Sequence[Call], rescored: Sequence[Call]) -> ConfidenceScore | None:
    own, new = (
        [turn for call in each for turn in call.turns if is_example(turn)]
        for each in (calls, rescored)
    )
    if not own:
        return None
    outcomes = []
    for turn in new:
        scores, rank = [each.score for each in turn.hypotheses], rank_of_truth(turn)
        outcomes.append((rank == scores.index(max(scores)), rank == 0))
    return ConfidenceScore(len(own), _log_loss(new), _log_loss(own), contest(outcomes, len(own)))


def _log_loss(turns: list[Turn]) -> float:
    total = 0.0
    for turn in turns:
        scores, rank = scores_of(turn), rank_of_truth(turn)
        total -= math.log(max(1 - sum(scores) if rank is None else scores[rank], LEAST_CHANCE))
    return total / len(turns)
