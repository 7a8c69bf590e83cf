"""Reading back what `run`, `optimize` or `population` saved with --out."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import pandas
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from dialogsim.analysis.baseline import Regression
from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.regions import Region, Thresholds
from dialogsim.analysis.run import Run
from dialogsim.domains.mistakes import InputError
from dialogsim.measures import METRICS
from dialogsim.pages.material import Material
from dialogsim.results.folders import STUDY
from dialogsim.results.metrics import Result
from dialogsim.study import Study, load

RESULTS, OPTIMUM, DAYS = "results.json", "optimum.json", "population.csv"


def _whole(result: Result) -> Result:
    groups = [result, *(each for own in result.breakdowns().values() for each in own.values())]
    if any(each.metrics.keys() != result.metrics.keys() | METRICS.keys() for each in groups):
        raise ValueError("some metrics are missing")
    if not all(result.distributions.get(name) for name in ("turns", "efficiency")):
        raise ValueError("some distributions are missing")
    return result


class _Saved(BaseModel):
    format: Literal[1]
    study: str
    results: list[Annotated[Result, AfterValidator(_whole)]] = Field(min_length=1)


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
        if not _belongs(saved, study):
            raise InputError(f"{folder / RESULTS}: is not what {STUDY} gives; run that again")
        parts = {name: value for name, value in saved if name not in ("format", "study")}
        material.name = saved.study
        material.run = Run(study, **parts, bot_logs={}, engine="", seconds=0.0)
    if (folder / OPTIMUM).is_file():
        found = _read(_SavedOptimum, folder / OPTIMUM)
        parts = {name: value for name, value in found if name not in ("format", "study")}
        material.name = found.study
        material.optimum = Optimum(found.study, study=study.document if study else {}, **parts)
    if (folder / DAYS).is_file():
        material.days = _read_days(folder / DAYS)
    return material


def _belongs(saved: _SavedRun, study: Study) -> bool:
    """Either file may have been edited since."""
    found = [(each.parameters, each.metrics.keys(), each.goals.keys()) for each in saved.results]
    meant = [
        (each.parameters, each.metrics.keys(), each.aims.goals.keys()) for each in study.points
    ]
    aim = study.points[0].aims.objectives[0].metric
    return found == meant and all(each.metric == aim for each in saved.comparisons)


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
    kinds: dict[str, type] = {"day": int, "by": str, "group": str}
    kinds |= dict.fromkeys(("success", "turns", "retention"), float)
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
