"""Running every point of a study, and drawing its conclusions."""

import logging
import time

from dialogsim.analysis.baseline import Baseline
from dialogsim.analysis.comparisons import Paired, compared_metrics, rivals
from dialogsim.analysis.journal import Journal
from dialogsim.analysis.measuring import first_order, measure
from dialogsim.analysis.regions import regions_of, thresholds_of
from dialogsim.analysis.run import Run
from dialogsim.domains.mistakes import InputError, spelling
from dialogsim.engines.jobs import Outcome
from dialogsim.engines.scheduler import Resources
from dialogsim.plugins.bots.log import BotLog
from dialogsim.point import Point
from dialogsim.results.metrics import Result, summarise
from dialogsim.study import Study


def sweep(
    study: Study, resources: Resources, journal: Journal | None, baseline: Baseline | None
) -> Run:
    for path in study.plan.swept:
        if spelling(path).startswith("population"):
            raise InputError(
                f"{study.name}: sweeps {path}, which only `population` reads; use mesa.batch_run"
            )
    groups = [*rivals(study.points), *([point] for point in study.curve)]
    results: dict[Point, Result] = {}
    logs: dict[Point, BotLog | None] = {}
    comparisons = {}

    def conclude(key: int, outcome: Outcome) -> None:
        own = [summarise(*pair) for pair in zip(groups[key], outcome.totals, strict=True)]
        results.update(zip(groups[key], own, strict=True))
        logs.update(zip(groups[key], outcome.logs, strict=True))
        if outcome.pairs:
            comparisons[key] = Paired(groups[key], own, outcome.pairs).compare()

    finished = journal.finished if journal else {}
    for key, outcome in finished.items():
        conclude(key, outcome)
        resources.report(outcome.dialogues * len(outcome.totals))
    if finished:
        share = f"{len(results):,} of {sum(map(len, groups)):,}"
        logging.getLogger("dialogsim").warning(f"Resuming, with {share} points finished.")
    orders = {
        key: first_order(points, compared_metrics(points))
        for key, points in enumerate(groups)
        if key not in finished
    }
    with resources.open(study.dialogues, [*study.points, *study.curve]) as scheduler:
        start = time.perf_counter()
        for key, outcome in measure(scheduler, orders):
            conclude(key, outcome)
            if journal:
                journal.add(key, outcome)
    grid, curve = ([results[point] for point in points] for points in (study.points, study.curve))
    return Run(
        study=study,
        results=grid,
        comparisons=[comparisons[key] for key in sorted(comparisons)],
        regions=regions_of(grid),
        curve=curve,
        thresholds=thresholds_of(curve, study.plan.beside_curve),
        regressions=baseline.regressions(study.points, grid) if baseline else None,
        bot_logs={point: log for point in (*study.points, *study.curve) if (log := logs[point])},
        engine=scheduler.engine,
        seconds=time.perf_counter() - start,
    )
