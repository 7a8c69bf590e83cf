"""Simulated calls beside real ones."""

from __future__ import annotations

import dataclasses
import itertools
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialogsim.configs.sources import Source
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.fitting import BIGRAM
from dialogsim.fitting.likelihood import Likelihood, likelihood_of
from dialogsim.fitting.statistics import STATISTICS, Pair, Statistic, Statistics
from dialogsim.logs.reading import Logs, calls_in, without_gc
from dialogsim.logs.simulated import simulated_calls
from dialogsim.study import Study, load

DIALOGUES = 10_000
CLOSE_LENGTHS, CLOSE_FREQUENCY = 0.08, 0.02


@dataclass(frozen=True)
class Resemblance:
    calls: int
    dialogues: int
    statistics: dict[str, Statistic]
    success: Statistic
    """The real figure is the logs' own, with which in a search the judge must agree."""
    lengths: dict[int, Pair]
    """The share of calls with each number of turns."""
    length_distance: float
    """Kolmogorov and Smirnov's."""
    caller_acts: dict[str, Pair]
    """The share of turns that have each kind of act."""
    manager_acts: dict[str, Pair]
    likelihood: dict[str, Likelihood]
    """Of the labelled turns, under the `study`'s users and under any `bigram` user beside it."""

    @property
    def off(self) -> list[str]:
        """In words, where the simulation is off."""
        tables = (
            ("", self.statistics | {"success": self.success}),
            ("callers' ", self.caller_acts),
            ("the manager's ", self.manager_acts),
        )
        lines = [
            f"{whose}{name} is {pair.simulated:.3g} in simulation, and {pair.real:.3g} in the logs"
            for whose, table in tables
            for name, pair in table.items()
            if pair.is_off
        ]
        if self.length_distance >= CLOSE_LENGTHS:
            lines.append(f"the distributions of call lengths are {self.length_distance:.2f} apart")
        return lines

    def length_at(self, side: str, share: float) -> int:
        """The turns that this share of the `real` or the `simulated` calls do not exceed."""
        reached = itertools.accumulate(getattr(pair, side) for pair in self.lengths.values())
        return next(
            turns
            for turns, sum_so_far in zip(self.lengths, reached, strict=True)
            if sum_so_far >= share - 1e-9
        )

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1} | dataclasses.asdict(self) | {"off": self.off}


def compare(
    study: Source | Study,
    logs: Logs,
    overrides: Mapping[str, Any] | None = None,
    *,
    split: str | None = None,
    dialogues: int = DIALOGUES,
    bigram: Source | Study | None = None,
) -> Resemblance:
    """Set a study's calls beside logged ones.

    `bigram` is a study to judge the likelihood against. By default it is the one that `fit` wrote.
    """
    point = load(study, {**(overrides or {}), "dialogues": dialogues}).only_point()
    calls = calls_in(logs, split)
    origin = Path(point.mistakes.origin)
    if bigram is None and origin.name == "study.yaml" and os.path.isfile(origin.with_name(BIGRAM)):  # noqa: PTH113
        bigram = origin.with_name(BIGRAM)
    points = {"study": point} | ({"bigram": load(bigram).only_point()} if bigram else {})
    with without_gc():
        verdicts = real = Statistics.of(calls)
        likelihood = {}
        if usable := [call for call in calls if call.is_labelled and call.turns]:
            corpus = Corpus(usable, point.document["domain"])
            verdicts = corpus.verdicts()
            likelihood = {name: likelihood_of(each, corpus) for name, each in points.items()}
    simulated = Statistics.of(simulated_calls(point, point.settings.dialogues))
    lengths = _shares(real.lengths, real.calls, simulated.lengths, simulated.calls, 1)
    lengths = dict(sorted(lengths.items()))
    gaps = itertools.accumulate(
        (pair.real or 0) - (pair.simulated or 0) for pair in lengths.values()
    )
    turns = [
        sum(length * count for length, count in side.lengths.items()) for side in (real, simulated)
    ]
    return Resemblance(
        calls=real.calls,
        dialogues=simulated.calls,
        statistics={name: real.beside(simulated, name) for name in STATISTICS},
        success=verdicts.beside(simulated, "success"),
        lengths=lengths,
        length_distance=max(map(abs, gaps)),
        caller_acts=_shares(
            real.caller_acts, real.labelled_turns, simulated.caller_acts, turns[1], CLOSE_FREQUENCY
        ),
        manager_acts=_shares(
            real.manager_acts, turns[0], simulated.manager_acts, turns[1], CLOSE_FREQUENCY
        ),
        likelihood=likelihood,
    )


def _shares(
    real: Counter[Any], real_total: int, made: Counter[Any], made_total: int, close: float
) -> dict[Any, Pair]:
    pairs = {}
    for key, _ in (real + made).most_common():
        seen = real[key] / real_total if real_total else None
        own = made[key] / made_total if made_total else None
        pairs[key] = Pair(
            seen, own, seen is not None and own is not None and abs(seen - own) > close
        )
    return pairs
