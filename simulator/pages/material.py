"""What a report is about: results that were just found, or that a folder holds."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import pandas
from pydantic import BaseModel, Field, ValidationError

from dialogsim.analysis.baseline import Regression
from dialogsim.analysis.comparisons import Comparison, conditions_of, strategy_of
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.population import MEASURES
from dialogsim.analysis.regions import Region, Thresholds
from dialogsim.analysis.run import Run
from dialogsim.charts.sweeps import rivals_in
from dialogsim.configs.code import is_allowed
from dialogsim.domains.mistakes import InputError
from dialogsim.plugins.bots.log import TapedPoint
from dialogsim.plugins.plugging import code_in
from dialogsim.point import Point
from dialogsim.results.metrics import Result
from dialogsim.study import load

STUDY, RESULTS, OPTIMUM, DAYS = "study.yaml", "results.json", "optimum.json", "population.csv"


@dataclass
class Material:
    name: str
    run: Run | None = None
    optimum: Optimum | None = None
    days: pandas.DataFrame | None = None
    trusted: bool = False

    def featured(self) -> list[tuple[Point | None, Result]]:
        """The point to look at closely, and any runner-up, under middling conditions."""
        if self.optimum:
            point = load(self.optimum.study, trust=self.trusted) if self.optimum.study else None
            return [(point.points[0] if point else None, self.optimum.results[0])]
        if not (run := self.run):
            return []
        points = [
            TapedPoint.of(point, run.bot_logs[point].tape) if point in run.bot_logs else point
            for point in run.study.points
        ]
        pairs: list[tuple[Point | None, Result]] = list(zip(points, run.results, strict=True))
        if not run.comparisons:
            metric, sign = points[0].aims.objectives[0]
            rivals = rivals_in(run.results)[0]  # several, if they were too many to compare in pairs
            best = max(
                rivals, key=lambda each: (each.meets_goals, sign * (each.metrics[metric].mean or 0))
            )
            return [pair for pair in pairs if pair[1] is best]
        middle = central_comparison(run)
        return [
            next(
                (point, result)
                for point, result in pairs
                if conditions_of(result.parameters) == middle.conditions
                and strategy_of(result.parameters) == strategy
            )
            for strategy in (middle.overall.best, middle.overall.others[0].strategy)
        ]


def central_comparison(run: Run) -> Comparison:
    conditions = rivals_in(run.results)[1]
    return next(each for each in run.comparisons if each.conditions == conditions)


def obstacle_to_replay(point: Point | None) -> str | None:
    if point is None:
        return "no study was saved"
    if point.settings.manager.bot and not isinstance(point, TapedPoint):
        return "the bot's replies were not kept"
    if not all(is_allowed(code, point.trusted) for code in code_in(point)):
        return "the study's own code runs only with --trust"
    return None


class _Saved(BaseModel):
    format: Literal[1]
    study: str
    results: list[Result] = Field(min_length=1)


class _SavedRun(_Saved):
    comparisons: list[Comparison] = []
    regions: list[Region] = []
    curve: list[Result] = []
    thresholds: list[Thresholds] = []
    regressions: list[Regression] | None = None


class _SavedOptimum(_Saved):
    objectives: list[str] = Field(min_length=1)
    strategies: int
    dialogues: int


Shape = TypeVar("Shape", bound=_Saved)


def holds_results(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (RESULTS, OPTIMUM, DAYS))


def read_folder(folder: Path, trust: bool) -> Material:
    """What `run`, `optimize` or `population` saved with --out."""
    if not holds_results(folder):
        raise InputError(
            f"{folder}: has no {RESULTS}, {OPTIMUM} or {DAYS}; for logged calls, use --logs"
        )
    # A search that met no goal saves no study.
    is_alone = (folder / OPTIMUM).is_file() and not (folder / STUDY).exists()
    study = None if is_alone else load(folder / STUDY, trust=trust)
    material = Material(study.name if study else folder.name, trusted=trust)
    if study and (folder / RESULTS).is_file():
        saved = _read(_SavedRun, folder / RESULTS)
        if [each.parameters for each in saved.results] != [
            each.parameters for each in study.points
        ]:
            raise InputError(f"{folder / RESULTS}: is not of the points in {STUDY}; run that again")
        parts = {name: value for name, value in saved if name not in ("format", "study")}
        material.name = saved.study
        material.run = Run(study, **parts, bot_logs={}, engine="", seconds=0.0)
    if (folder / OPTIMUM).is_file():
        found = _read(_SavedOptimum, folder / OPTIMUM)
        document = study.document if study else {}
        material.name = found.study
        material.optimum = Optimum(
            found.study,
            found.results,
            document,
            found.objectives,
            found.strategies,
            found.dialogues,
        )
    if (folder / DAYS).is_file():
        material.days = _read_days(folder / DAYS)
    return material


def _read(shape: type[Shape], path: Path) -> Shape:
    try:
        return shape.model_validate_json(path.read_text("utf-8-sig"))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
    except (OSError, UnicodeDecodeError) as error:
        problem = str(error)
    raise InputError(f"{path}: is not as --out wrote it: {problem}")


def _read_days(path: Path) -> pandas.DataFrame:
    kinds = {"day": int, "by": str, "group": str} | dict.fromkeys(MEASURES, float)
    try:
        days = pandas.read_csv(
            path,
            sep=None,
            engine="python",
            encoding="utf-8-sig",
            usecols=list(kinds),
            dtype=kinds,
            keep_default_na=False,
            na_values=[""],
        )
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"{path}: is not as --out wrote it: {error}") from None
    if "all" not in days["by"].to_numpy():
        raise InputError(f"{path}: is not as --out wrote it: no row is for all the callers")
    return days
