"""Why tracking helps or hurts (Williams 2012, section 4)."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from dialogsim.logs.attempts import attempts, failures
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import SLOT_QUESTIONS, goals_of, has, scores_of
from dialogsim.tracking.beliefs import Beliefs, Chances
from dialogsim.tracking.curves import Contest, contest, share
from dialogsim.tracking.generative import prior_of, top_choices
from dialogsim.tracking.rules import value_scores

MECHANISMS = (
    *("asr_reranking", "prior_reranking", "nbest_synthesis", "confidence_aggregation"),
    "other",  # no value, or one that was never on a list
)
MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class Divergence:
    """Kullback-Leibler, in nats, of the callers' goal values from a prior."""

    prior: float | None  # the model's, if there is one
    even: float


@dataclass(frozen=True)
class Confusion:
    slot: str
    said: str
    heard: str
    times: int


@dataclass(frozen=True)
class RepeatedErrors:
    first_try_error: float | None
    retry_error: float | None  # when a value is said again after an error
    substituted_twice: int
    same_wrong_value: float | None  # the share of those
    confusions: list[Confusion]


def mechanisms(calls: Sequence[Call], beliefs: Beliefs) -> dict[str, dict[str, Contest]]:
    """By slot, over the turns whose lists have a value for it: figure 2's (x - y) / z.

    The calls have the scores that the tracker saw.
    """
    utterances: Counter[str] = Counter()
    outcomes: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for call, own in zip(calls, beliefs, strict=True):
        earlier: dict[str, set[str]] = defaultdict(set)
        for turn, belief, goal, top in zip(
            call.turns, own, goals_of(call), top_choices(call), strict=True
        ):
            total = sum(scores_of(turn))
            for slot, scores in value_scores(turn, SLOT_QUESTIONS).items():
                best, first = belief.best(slot)[0], top[slot][0] if slot in top else None
                utterances[slot] += goal is not None
                if goal is not None and best != first:
                    name = mechanism(best, scores, total - sum(scores.values()), earlier[slot])
                    outcomes[slot, name].append((best == goal.get(slot), first == goal.get(slot)))
                earlier[slot].update(scores)
    return {
        slot: {name: contest(outcomes[slot, name], count) for name in MECHANISMS}
        for slot, count in sorted(utterances.items())
    }


def mechanism(best: str | None, scores: Chances, silent: float, earlier: Collection[str]) -> str:
    """Why the belief is not the top hypothesis. `silent` is the score of giving no value."""
    if best not in scores:
        return "confidence_aggregation" if best in earlier else "other"
    if scores[best] > max([silent, *(each for value, each in scores.items() if value != best)]):
        return "asr_reranking"
    return "nbest_synthesis" if best in earlier else "prior_reranking"


def goal_counts(calls: Sequence[Call]) -> dict[str, Counter[str]]:
    """How many calls had each value in their goal at some time."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for call in calls:
        pairs = (pair for goal in goals_of(call) for pair in (goal or {}).items())
        for slot, value in dict.fromkeys(pairs):
            counts[slot][value] += 1
    return counts


def divergences(
    calls: Sequence[Call], known: Mapping[str, Mapping[str, int]]
) -> dict[str, Divergence]:
    found = {}
    for slot, counts in sorted(goal_counts(calls).items()):
        own = known.get(slot, {})
        prior = prior_of(own)
        chances = dict(zip(own, prior.chances, strict=True))
        # More new values than the prior has room for must share what it has.
        each_new = (1 - sum(prior.chances)) / max(len(counts.keys() - own), prior.size - len(own))
        fitted = _divergence(counts, {value: chances.get(value, each_new) for value in counts})
        even = _divergence(counts, dict.fromkeys(counts, 1 / len(counts.keys() | own)))
        found[slot] = Divergence(fitted if own else None, even)
    return found


def _divergence(counts: Counter[str], prior: Chances) -> float:
    total = counts.total()
    return sum(n / total * math.log(n / total / prior[value]) for value, n in counts.items())


def times_requested(calls: Sequence[Call]) -> dict[str, list[float]]:
    """The shares of calls that asked for a slot 0, 1, 2... times. Starting over is a new call."""
    parts: list[Counter[str]] = []
    for call in calls:
        parts.append(Counter())
        for turn in call.turns:
            parts[-1].update(
                {act.subject for act in turn.prompt if act.kind == "ask" and act.subject}
            )
            if has(turn.heard, "start_over"):
                parts.append(Counter())
    histograms = {}
    for slot in sorted({slot for part in parts for slot in part}):
        times = Counter(part[slot] for part in parts)
        histograms[slot] = [times[count] / len(parts) for count in range(max(times) + 1)]
    return histograms


def repeated_errors(calls: Sequence[Call]) -> RepeatedErrors:
    made = [attempt for call in calls for attempt in attempts(call)]
    first, again = failures(made)
    same = [
        each.heard == each.before.heard
        for each in made
        if each.substituted and each.before and each.before.substituted
    ]
    confusions = Counter(
        (each.slot, each.value, each.heard or "") for each in made if each.substituted
    )
    return RepeatedErrors(
        first_try_error=share(sum(first), len(first)),
        retry_error=share(sum(again), len(again)),
        substituted_twice=len(same),
        same_wrong_value=share(sum(same), len(same)),
        confusions=[Confusion(*key, n) for key, n in confusions.most_common(MOST_CONFUSIONS)],
    )
