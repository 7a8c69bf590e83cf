"""Reading back what `run`, `optimize` or `population` saved with --out."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Literal, TypeVar

import pandas
from pydantic import BaseModel, Field, ValidationError

from dialogsim.analysis.baseline import Regression
from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.regions import Region, Thresholds
from dialogsim.analysis.run import Run
from dialogsim.domains.mistakes import InputError
from dialogsim.pages.material import Material
from dialogsim.results.folders import STUDY
from dialogsim.results.metrics import Result
from dialogsim.study import load

RESULTS, OPTIMUM, DAYS = "results.json", "optimum.json", "population.csv"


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
        points = [point.parameters for point in study.points]
        if [result.parameters for result in saved.results] != points:
            raise InputError(f"{folder / RESULTS}: is not of the points in {STUDY}; run that again")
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
