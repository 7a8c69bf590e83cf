"""Simulated calls beside real ones."""

from __future__ import annotations

import dataclasses
import itertools
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialogsim.configs.sources import Source
from dialogsim.domains.garbage import without_gc
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.fitted import BIGRAM
from dialogsim.fitting.likelihood import Likelihood, likelihood_of
from dialogsim.fitting.statistics import STATISTICS, Pair, Statistic, Statistics
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.reports import Report, Reported, number
from dialogsim.logs.simulated import simulated_calls
from dialogsim.point import Point
from dialogsim.study import Study, load

DIALOGUES = 10_000
CLOSE_LENGTHS, CLOSE_FREQUENCY = 0.08, 0.02
RARE = 0.005  # of turns: such acts are left out of tables
PERCENTILES = (10, 25, 50, 75, 90, 99)


@dataclass(frozen=True, repr=False)
class Resemblance(Reported):
    """A study's simulated calls beside logged ones. `off` says where they differ."""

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

    def __repr__(self) -> str:
        calls = f"{self.calls:,} logged calls and {self.dialogues:,} simulated"
        return f"<Resemblance: {calls}, off in {len(self.off)} respects>"

    def report(self) -> Report:
        yield f"{self.calls:,} logged calls, and {self.dialogues:,} simulated."
        for title, table, least in (
            ("statistic", self.statistics | {"success": self.success}, 0),
            ("turns in which callers say", self.caller_acts, RARE),
            ("turns in which the manager says", self.manager_acts, RARE),
        ):
            rows = [
                [name, number(pair.real), number(pair.simulated), "off" * pair.is_off]
                for name, pair in table.items()
                if max(pair.real or 0, pair.simulated or 0) >= least
            ]
            yield [title, "real", "simulated", ""], rows
        rows = [
            [side, *(str(self.length_at(side, each / 100)) for each in PERCENTILES)]
            for side in ("real", "simulated")
        ]
        yield ["percentile of turns", *map(str, PERCENTILES)], rows
        yield f"Kolmogorov-Smirnov distance: {self.length_distance:.3f}"
        if rows := [
            [name, f"{own.log_likelihood:.3f}", f"{own.perplexity:.2f}", f"{own.unexplained:.1%}"]
            for name, own in self.likelihood.items()
        ]:
            yield ["users", "log-likelihood of a turn", "perplexity", "unexplained"], rows
        yield ""
        yield (
            "Where the simulation is off:"
            if self.off
            else "The simulation is off in none of these."
        )
        yield from (f"  {line}" for line in self.off)


def compare(
    study: Source | Study,
    logs: Logs,
    overrides: Mapping[str, Any] | None = None,
    *,
    split: str | None = None,
    dialogues: int = DIALOGUES,
    bigram: Source | Study | None = None,
    likelihood: bool = True,
) -> Resemblance:
    """Set a study's calls beside logged ones.

    `bigram` is a study to judge the likelihood against. By default it is the one that `fit` wrote.
    Without `likelihood`, that is left out, which saves up to half of the time.
    """
    point = load(study, {**(overrides or {}), "dialogues": dialogues}).only_point()
    calls = calls_in(logs, split)
    points = {"study": point} | _bigram_beside(point, bigram) if likelihood else {}
    with without_gc():
        verdicts = real = Statistics.of(calls)
        judged = {}
        if usable := [call for call in calls if call.is_labelled and call.turns]:
            corpus = Corpus(usable, point.document["domain"])
            verdicts = corpus.verdicts()
            judged = {name: likelihood_of(each, corpus) for name, each in points.items()}
    simulated = Statistics.of(simulated_calls(point, point.settings.dialogues))
    lengths = _shares(real.lengths, real.calls, simulated.lengths, simulated.calls, 1)
    lengths = dict(sorted(lengths.items()))
    gaps = itertools.accumulate(
        (pair.real or 0) - (pair.simulated or 0) for pair in lengths.values()
    )
    return Resemblance(
        calls=real.calls,
        dialogues=simulated.calls,
        statistics={name: real.beside(simulated, name) for name in STATISTICS},
        success=verdicts.beside(simulated, "success"),
        lengths=lengths,
        length_distance=max(map(abs, gaps)),
        caller_acts=_shares(
            real.caller_acts,
            real.labelled_turns,
            simulated.caller_acts,
            simulated.turns,
            CLOSE_FREQUENCY,
        ),
        manager_acts=_shares(
            real.manager_acts, real.turns, simulated.manager_acts, simulated.turns, CLOSE_FREQUENCY
        ),
        likelihood=judged,
    )


def _bigram_beside(point: Point, bigram: Source | Study | None) -> dict[str, Point]:
    origin = Path(point.mistakes.origin)
    if bigram is None and origin.name == "study.yaml" and origin.with_name(BIGRAM).is_file():
        bigram = origin.with_name(BIGRAM)
    return {"bigram": load(bigram).only_point()} if bigram else {}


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
