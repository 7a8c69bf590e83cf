"""Maximum-entropy classifiers over named features, kept as plain numbers."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, model_validator
from scipy import sparse, special

from dialogsim.logs.calls import Call

Numbers = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]
Matrix = Any  # SciPy's, in compressed rows

FOLDS = 5
MOST_FEATURES = 50_000
_NAMED_FREEDOM = 0.5
_CLOSE_ENOUGH = 3e-4  # the share of the loss that a step must save


class Stored(BaseModel):
    """A part of a model file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Classifier(Stored):
    """The first class scores 0. Each other has a row of weights for `columns`, then a bias."""

    columns: list[int]
    weights: list[list[float]]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if any(len(row) != len(self.columns) + 1 for row in self.weights):
            raise ValueError("a classifier's weights do not match its features")
        return self

    @staticmethod
    def fit(
        features: Matrix,
        classes: NDArray[Any],
        count: int = 2,
        freedom: float = 1.0,
        importance: Numbers | None = None,
    ) -> Classifier:
        """`freedom` is the variance of the weights' prior."""
        columns = np.flatnonzero(features.getnnz(axis=0) >= 2)
        # A blank example of each class keeps one that was never seen from being impossible.
        examples = sparse.vstack([features[:, columns], sparse.csr_matrix((count, len(columns)))])
        importance = np.ones(len(classes)) if importance is None else importance
        weights = _likeliest_weights(
            sparse.hstack([examples, np.ones((examples.shape[0], 1))], "csr"),
            np.concatenate([classes, np.arange(count)]),
            np.concatenate([importance, np.full(count, 0.5)]),
            freedom,
        )
        return Classifier(columns=columns.tolist(), weights=weights.T.round(4).tolist())

    def chances(self, features: Matrix) -> Numbers:
        """A column for each class."""
        weights = np.array([[0.0] * (len(self.columns) + 1), *self.weights])
        scores = features[:, self.columns] @ weights[:, :-1].T + weights[:, -1]
        return np.asarray(special.softmax(scores, axis=1))


def _likeliest_weights(
    examples: Matrix, classes: Indexes, importance: Numbers, freedom: float
) -> Numbers:
    """A column for each class but the first.

    scikit-learn's L-BFGS takes several times as long: it does not scale weights by how common their
    features are, and works in double precision.
    """
    from scipy.optimize import minimize

    count, rows = classes.max() + 1, np.arange(len(classes))
    free = 1 if count == 2 else count  # with more, no class is special to the prior
    scales = (1 / freedom + 0.01 * (examples.power(2).T @ importance)) ** -0.5
    scaled = (examples @ sparse.diags(scales)).astype(np.float32)
    pulls = (scales**2 / freedom).astype(np.float32)

    def cost(flat: Numbers) -> tuple[float, Numbers]:
        weights = flat.reshape(-1, free).astype(np.float32)
        scores = np.zeros((count, len(rows)), np.float32)
        scores[-free:] = (scaled @ weights).T
        logs = special.log_softmax(scores, axis=0)
        errors, pull = np.exp(logs), pulls[:, None] * weights
        errors[classes, rows] -= 1
        slope = scaled.T @ (errors[-free:] * importance).T.astype(np.float32) + pull
        loss = np.vdot(pull, weights) / 2 - importance @ logs[classes, rows]
        return float(loss), slope.ravel().astype(float)

    start = np.zeros(len(scales) * free)
    options = {"maxiter": 100, "maxcor": 4, "ftol": _CLOSE_ENOUGH}
    best = minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x
    weights: Numbers = best.reshape(-1, free) * scales[:, None]
    return weights if count == 2 else weights[:, 1:] - weights[:, :1]


def fit_and_hold_out(
    features: Matrix,
    classes: NDArray[Any],
    folds: Indexes,
    importance: NDArray[Any],
    count: int = 2,
    freedom: float = 1.0,
) -> tuple[Classifier, Numbers]:
    """Also give each example's chances from a classifier that saw nothing of its fold.

    A later stage that learns from those meets the errors that new calls will bring.
    """

    def fit(used: Flags) -> Classifier:
        used = used & (importance > 0)
        return Classifier.fit(features[used], classes[used], count, freedom, importance[used] * 1.0)

    chances = np.zeros((len(classes), count))
    for fold in np.unique(folds):
        chances[folds == fold] = fit(folds != fold).chances(features[folds == fold])
    return fit(np.ones(len(classes), bool)), chances


def folds_of(calls: Sequence[Call]) -> Indexes:
    """Folds of about equal size, which keep each caller's calls together if there are enough."""
    keys: list[Any] = [call.caller or number for number, call in enumerate(calls)]
    if len(set(keys)) < FOLDS:
        keys = list(range(len(calls)))
    sizes, fold_of = [0] * FOLDS, {}
    for key, count in Counter(keys).most_common():
        fold_of[key] = sizes.index(min(sizes))
        sizes[fold_of[key]] += count
    return np.array([fold_of[key] for key in keys], np.intp)


@dataclass
class Bags:
    """Weighted features of numbered things. What recurs, such as a sentence, has one bag."""

    bags: list[list[str]] = field(default_factory=list)
    given: list[tuple[int, int, float]] = field(default_factory=list)  # thing, bag, weight

    def new(self, features: list[str]) -> int:
        self.bags.append(features)
        return len(self.bags) - 1

    def common(self, things: int, least: int = 3) -> list[str]:
        """The features that enough things have."""
        names = list(dict.fromkeys(itertools.chain.from_iterable(self.bags)))
        counts = self.matrix(things, names).getnnz(axis=0)
        commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_FEATURES])
        return [names[column] for column in commonest if counts[column] >= least]

    def matrix(self, things: int, names: Sequence[str]) -> Matrix:
        """The square root of each weight, so that a feature far down a list still counts."""
        index = {name: column for column, name in enumerate(names)}
        listed = itertools.chain.from_iterable(self.bags)
        columns = np.fromiter(map(index.get, listed, itertools.repeat(len(names))), np.intp)
        ends = np.cumsum([0, *map(len, self.bags)])
        contents = sparse.csr_matrix(
            (np.ones(len(columns)), columns, ends), (len(self.bags), len(names) + 1)
        )[:, :-1]
        contents.sum_duplicates()
        thing, bag, weight = np.array(self.given, float).reshape(-1, 3).T
        shape = things, len(self.bags)
        holdings = sparse.csr_matrix((weight, (thing.astype(int), bag.astype(int))), shape)
        return (holdings @ contents.sign()).sqrt()


class NamedClassifier(Stored):
    """For examples that are amounts by name."""

    names: list[str]
    classifier: Classifier

    @staticmethod
    def fit(
        examples: Sequence[Mapping[str, float]],
        classes: Sequence[int],
        folds: Sequence[int] = (),
        count: int = 2,
    ) -> tuple[NamedClassifier, Numbers]:
        """With `folds`, also give each example's chances when its fold is held out."""
        counts = Counter(itertools.chain.from_iterable(examples))
        names = [name for name, times in counts.most_common(MOST_FEATURES) if times > 2]
        features, answers = _named_matrix(examples, names), np.array(classes, np.intp)
        if len(folds):
            fitted, chances = fit_and_hold_out(
                features, answers, np.array(folds), np.ones(len(answers)), count, _NAMED_FREEDOM
            )
        else:
            fitted = Classifier.fit(features, answers, count, _NAMED_FREEDOM)
            chances = np.zeros((0, count))
        return NamedClassifier(names=names, classifier=fitted), chances

    def chances(self, examples: Sequence[Mapping[str, float]]) -> Numbers:
        return self.classifier.chances(_named_matrix(examples, self.names))


def _named_matrix(examples: Sequence[Mapping[str, float]], names: Sequence[str]) -> Matrix:
    index = {name: column for column, name in enumerate(names)}
    columns = [index.get(name, len(names)) for example in examples for name in example]
    amounts = [amount for example in examples for amount in example.values()]
    ends = np.cumsum([0, *map(len, examples)])
    shape = len(examples), len(names) + 1
    return sparse.csr_matrix((np.array(amounts, float), np.array(columns, int), ends), shape)[
        :, :-1
    ]


def one_thread() -> AbstractContextManager[Any]:
    """The matrices are small, and on a busy machine, threads spend ten times the work waiting.

    It binds the libraries that are loaded by now.
    """
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own)
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

    limits: AbstractContextManager[Any] = threadpool_limits(1)
    return limits


def log_odds(chance: Any) -> Any:
    return np.log((chance + 1e-4) / (1 - chance + 1e-4))
