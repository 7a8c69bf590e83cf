"""Whether a comparison of strategies would come out the same on other calls of the same kind."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dialogsim.analysis.comparisons import Comparison, conditions_of
from dialogsim.analysis.sweeping import sweep
from dialogsim.configs.axes import Choice
from dialogsim.configs.sources import Source
from dialogsim.domains.garbage import without_gc
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.scheduler import Resources
from dialogsim.fitting.callers import Callers
from dialogsim.fitting.corpus import Corpus, labelled
from dialogsim.fitting.counting import Ledger
from dialogsim.fitting.habits import Numbers
from dialogsim.fitting.priors import fit_priors, with_priors
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.reports import Report, Reported
from dialogsim.results.estimates import Estimate
from dialogsim.results.formats import cell, label, settings_text
from dialogsim.results.pairs import MOST_PAIRED
from dialogsim.study import Study, load, vary

FITS, MOST_FITS, DIALOGUES = 40, 10_000, 10_000
SURVIVES, FEWEST_FOR_A_VERDICT = 0.95, 20


@dataclass(frozen=True)
class Standing:
    """One strategy, over the resampled fits. Intervals hold the middle 95% of them."""

    strategy: dict[str, Any]
    wins: float
    """The share of the fits in which it is the best."""
    metric: Estimate
    behind: Estimate
    """Its metric, less that of the winner on the calls as logged."""


@dataclass(frozen=True, repr=False)
class Robustness(Reported):
    """How each strategy stands over fits to resampled calls, and whether the winner survives."""

    metric: str
    fits: int
    winner: dict[str, Any]
    standings: list[Standing]

    @property
    def survives(self) -> bool | None:
        """None if the fits are too few to tell."""
        if self.fits < FEWEST_FOR_A_VERDICT:
            return None
        return any(each.wins >= SURVIVES for each in self.standings if each.strategy == self.winner)

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1} | dataclasses.asdict(self) | {"survives": self.survives}

    def __repr__(self) -> str:
        return f"<Robustness: {next(self.report())}>"

    def report(self) -> Report:
        winner, metric = f"The winner, {settings_text(self.winner)},", self.metric
        if self.survives is None:
            yield f"{winner} needs {FEWEST_FOR_A_VERDICT} fits or more for a verdict."
        else:
            verdict = "survives" if self.survives else "does not survive"
            yield f"{winner} {verdict} the uncertainty of the fit."
        rows = [
            [
                *(settings_text(each.strategy), f"{each.wins:.0%}"),
                *(cell(metric, each.metric), cell(metric, each.behind)),
            ]
            for each in self.standings
        ]
        yield ["strategy", f"best in {self.fits} fits", label(metric), "less the winner's"], rows


def resample(
    study: Source | Study,
    logs: Logs,
    overrides: Mapping[str, Any] | None = None,
    *,
    split: str | None = None,
    fits: int = FITS,
    dialogues: int = DIALOGUES,
    workers: int | None = None,
) -> Robustness:
    """Compare a study's strategies again and again, with goals, users and channel fitted each time
    to callers drawn from the logs with replacement."""
    if not 2 <= fits <= MOST_FITS:
        raise InputError(f"fits: must be from 2 to {MOST_FITS:,}, not {fits}")
    loaded = load(study, {**(overrides or {}), "dialogues": dialogues})
    first = loaded.points[0]
    if not 1 < len(loaded.points) <= MOST_PAIRED or any(
        conditions_of(each.parameters) for each in loaded.points
    ):
        raise InputError(
            f"{loaded.name}: needs 2 to {MOST_PAIRED} strategies, as variants or as a sweep of "
            "the manager's settings alone"
        )
    with without_gc():
        corpus = Corpus(labelled(calls_in(logs, split)), first.document["domain"])
        callers = Callers(corpus, by_state=False)
    callers.find_types(len(first.settings.users))
    random, count = np.random.default_rng(first.settings.seed), len(callers.members)
    draws = [np.ones(count), *random.multinomial(count, np.full(count, 1 / count), fits)]
    bests, means = [], defaultdict(list)
    for draw in draws:
        comparison, metrics = _compare(
            loaded, callers, draw[callers.caller_of].astype(float), workers
        )
        bests.append(comparison.overall.best)
        for position, mean in enumerate(metrics):
            means[position].append(mean)
    strategies = [point.parameters for point in loaded.points]
    table = np.array(list(means.values()))
    gaps = table - table[strategies.index(bests[0])]
    standings = [
        Standing(strategy, bests[1:].count(strategy) / fits, _spread(own), _spread(gap))
        for strategy, own, gap in zip(strategies, table, gaps, strict=True)
    ]
    return Robustness(
        comparison.metric, fits, bests[0], sorted(standings, key=lambda each: -each.wins)
    )


def _compare(
    study: Study, callers: Callers, times: Numbers, workers: int | None
) -> tuple[Comparison, list[float]]:
    corpus, ledger = callers.corpus, Ledger()
    calls = [
        each.call
        for each, count in zip(corpus.scripts, times, strict=True)
        for _ in range(int(count))
    ]
    changes = {
        "domain": with_priors(
            corpus.plain.document["domain"], fit_priors(calls, corpus.domain, ledger)
        ),
        "users": callers.users(times, ledger),
        "channel": callers.channel(times, ledger),
    }
    points = [vary(point, [Choice(point.parameters, changes)])[0] for point in study.points]
    run = sweep(
        dataclasses.replace(study, points=points, curve=[]),
        Resources("auto", workers, None, None),
        None,
        None,
    )
    [comparison] = run.comparisons
    return comparison, [each.metrics[comparison.metric].mean or 0.0 for each in run.results]


def _spread(values: Numbers) -> Estimate:
    """The first is from the calls as logged."""
    low, high = np.percentile(values[1:], [2.5, 97.5]).tolist()
    return Estimate(own := float(values[0]), min(low, own), max(high, own))
