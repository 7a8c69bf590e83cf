"""Types of caller: a mixture over callers, as large as calls that were held out will support."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from dialogsim.fitting.habits import Habits, Numbers

MOST_TYPES = 4
FOLDS = 3
FEWEST_CALLERS = 10  # for each type
ROUNDS = 25


class Mixture(NamedTuple):
    shares: Numbers  # of callers
    chances: list[Numbers]  # by type, and then by cell


class Grouping(NamedTuple):
    members: Numbers  # for each caller, the chance of each type
    gains: list[float]  # held-out log-likelihood for each turn, over one type, with two, three...


def group_callers(habits: Habits, by_caller: Any, most: int) -> Grouping:
    """`by_caller` counts each caller's observations. A type is added while that clearly helps."""
    callers, turns = by_caller.shape[0], by_caller.sum()
    count, gains = 1, []
    if most > 1 and callers >= 2 * FEWEST_CALLERS:
        best = alone = _held_out(habits, by_caller, 1)
        while count < min(most, callers // FEWEST_CALLERS):
            scores = _held_out(habits, by_caller, count + 1)
            gains.append(float((scores - alone).sum() / turns))
            gain = scores - best
            if gain.mean() <= 3 * gain.std() / np.sqrt(callers) + 1e-3 * turns / callers:
                break
            count, best = count + 1, scores
    members = softmax(_scores(habits, by_caller, _fit(habits, by_caller, count)), axis=1)
    return Grouping(members[:, np.argsort(-members.sum(axis=0), kind="stable")], gains)


def _held_out(habits: Habits, by_caller: Any, count: int) -> Numbers:
    folds = np.arange(by_caller.shape[0]) % FOLDS
    scores = np.empty(len(folds))
    for fold in range(FOLDS):
        mixture = _fit(habits, by_caller[folds != fold], count)
        scores[folds == fold] = logsumexp(
            _scores(habits, by_caller[folds == fold], mixture), axis=1
        )
    return scores


def _scores(habits: Habits, by_caller: Any, mixture: Mixture) -> Numbers:
    logs = np.column_stack([habits.log_likelihoods(chances) for chances in mixture.chances])
    return np.asarray(by_caller @ logs + np.log(mixture.shares))


def _fit(habits: Habits, by_caller: Any, count: int) -> Mixture:
    everyone = habits.estimate(by_caller.sum(axis=0)).chances
    mixture = Mixture(np.ones(1), [everyone] * count)
    if count == 1:
        return mixture
    members = _first_guess(habits, by_caller, count)
    for _ in range(ROUNDS):
        weights = (by_caller.T @ members).T
        chances = [
            habits.estimate(own, everyone, start, rounds=2).chances
            for own, start in zip(weights, mixture.chances, strict=True)
        ]
        mixture = Mixture((members.sum(axis=0) + 1) / (len(members) + count), chances)
        members = softmax(_scores(habits, by_caller, mixture), axis=1)
    return mixture


def _first_guess(habits: Habits, by_caller: Any, count: int) -> Numbers:
    """Equal slices along the direction in which callers differ most."""
    events, failures = by_caller @ habits.happened, by_caller @ habits.failed
    usual = (events.sum(axis=0) + 0.5) / (events.sum(axis=0) + failures.sum(axis=0) + 1)
    residuals = (events * (1 - usual) - failures * usual) * (usual * (1 - usual) + 0.02) ** -0.5
    residuals = (residuals * (by_caller.sum(axis=1) ** -0.5)[:, None]).tocsr()
    scores = np.random.default_rng(0).normal(size=by_caller.shape[0])
    for _ in range(ROUNDS):  # the power method
        scores = residuals @ (residuals.T @ scores)
        scores /= abs(scores).max() or 1
    slices = np.argsort(np.argsort(scores, kind="stable")) * count // len(scores)
    return np.asarray(0.9 * np.eye(count)[slices] + 0.1 / count)
