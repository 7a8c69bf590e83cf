"""A few small neural networks that score each candidate, with a softmax over each slot's.

They correct a belief that is already sensible, so a few calls are enough to do no harm. They learn
by log loss, and a temperature set on held-out callers keeps the beliefs calibrated.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat, model_validator

from dialogsim.domains.mistakes import InputError
from dialogsim.tracking.candidates import Amounts, Candidates
from dialogsim.tracking.history import START
from dialogsim.tracking.linear import FOLDS, Flags, Indexes, Numbers, Stored

Singles = NDArray[np.float32]
Features = dict[str, Amounts]

NO_FOLD = -1  # of a group with no label

HIDDEN = 64
EPOCHS = 10
BATCH = 128  # groups
MOST_STEPS = 4000
RATE = 6e-3
DECAY = 0.3
DROPOUT = 0.15
_BLOCK = 2048  # rows, which fit the processor's cache
_TEMPERATURES = [step / 50 for step in range(35, 76)]


class Ranker(Stored):
    """The networks stand side by side as one, whose score is their mean."""

    features: list[str]
    means: list[float]
    spreads: list[PositiveFloat]
    hidden: list[list[float]]  # for each unit, a weight for each feature and then a bias
    output: list[float]
    temperature: PositiveFloat

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        widths = {len(self.means), len(self.spreads), *(len(unit) - 1 for unit in self.hidden)}
        if widths != {len(self.features)} or not 0 < len(self.hidden) == len(self.output):
            raise ValueError("the ranker's weights do not match its features")
        return self

    @staticmethod
    def fit(features: Features, rows: Candidates, right: Flags, folds: Indexes) -> Ranker:
        """Each network has one fold of the groups held out, on which the temperature is set."""
        means = [round(float(each.mean()), 4) for each in features.values()]
        # Not quite standard scores, which would make giants of features that are nearly always 0.
        spreads = [round(float(each.std()) + 0.2, 4) for each in features.values()]
        blocks, start = _inputs(features, means, spreads), features[START].astype(float)
        inputs = np.empty((len(start), len(features) + 1), np.float32)
        for at, block in enumerate(blocks):
            inputs[at * _BLOCK : (at + 1) * _BLOCK] = block
        ends, scores, networks = np.append(rows.starts[1:], len(right)), start.copy(), []
        for fold in range(FOLDS):
            used, held_out = (folds != fold) & (folds != NO_FOLD), (folds == fold)[rows.group]
            dice = np.random.default_rng(fold)
            networks.append(_train(inputs, start, right, rows.starts[used], ends[used], dice))
            scores[held_out] += _scores([inputs[held_out]], *networks[-1])
        hidden, output = (np.hstack(each).astype(float) for each in zip(*networks, strict=True))
        truths = right & (folds != NO_FOLD)[rows.group]

        def log_loss(temperature: float) -> float:
            chances = _softmax(scores / temperature, rows.starts, rows.group)
            return float(-np.log(chances[truths] + 1e-9).sum())

        return Ranker(
            features=list(features),
            means=means,
            spreads=spreads,
            hidden=hidden.T.round(5).tolist(),
            output=(output / FOLDS).round(6).tolist(),
            temperature=min(_TEMPERATURES, key=log_loss),
        )

    def chances(self, features: Features, rows: Candidates) -> Numbers:
        if list(features) != self.features:
            raise InputError("the model was made by another release; train it again")
        hidden, output = np.array(self.hidden, np.float32).T, np.array(self.output, np.float32)
        scores = _scores(_inputs(features, self.means, self.spreads), hidden, output)
        scores += features[START]
        return _softmax(scores / self.temperature, rows.starts, rows.group)


def _scores(blocks: Iterable[Singles], hidden: Singles, output: Singles) -> Numbers:
    return np.concatenate([np.maximum(block @ hidden, 0) @ output for block in blocks], dtype=float)


def _inputs(features: Features, means: list[float], spreads: list[float]) -> Iterator[Singles]:
    """Some rows at a time, each with a last input of 1 for the bias."""
    mean, spread = np.array([[*means, -1], [*spreads, 1]], np.float32)
    for start in range(0, len(features[START]), _BLOCK):
        columns = [each[start : start + _BLOCK] for each in features.values()]
        yield (np.array([*columns, 0 * columns[0]], np.float32).T - mean) / spread


def _softmax(scores: Any, starts: Any, group: Any) -> Numbers:
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group])
    return np.asarray(odds / np.add.reduceat(odds, starts)[group])


def _train(
    inputs: Singles, start: Numbers, right: Flags, starts: Any, ends: Any, dice: np.random.Generator
) -> tuple[Singles, Singles]:
    """One hidden layer, by Adam with weight decay, dropout and a rate that falls to 0."""
    hidden = dice.normal(0, 0.08, (inputs.shape[1], HIDDEN)).astype(np.float32)
    output = np.zeros(HIDDEN, np.float32)
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in (hidden, output)]
    order = np.concatenate([dice.permutation(len(starts)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH + 1)[:MOST_STEPS]
    for step, batch in enumerate(batches, 1):
        sizes = ends[batch] - starts[batch]
        firsts, group = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(batch)), sizes)
        rows = (starts[batch] - firsts)[group] + np.arange(len(group))
        own = inputs[rows]
        kept = dice.random((len(rows), HIDDEN), np.float32) > DROPOUT
        units = np.maximum(own @ hidden, 0) * kept / np.float32(1 - DROPOUT)
        chances = _softmax(units @ output + start[rows], firsts, group)
        errors = ((chances - right[rows]) / len(batch)).astype(np.float32)
        slopes = own.T @ (np.outer(errors, output) * (units > 0)), units.T @ errors
        rate = RATE * (1 - step / (len(batches) + 1))
        for weights, slope, (mean, square) in zip((hidden, output), slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * weights)
    return hidden, output
