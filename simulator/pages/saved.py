"""Reading back what `run`, `optimize` or `population` saved with --out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import pandas
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from dialogsim.analysis.baseline import Regression
from dialogsim.analysis.comparisons import Comparison
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.regions import Region, Thresholds
from dialogsim.analysis.run import Run
from dialogsim.domains.mistakes import InputError, spelling
from dialogsim.domains.spreadsheets import lines_of, read_sheet, with_decimal_point
from dialogsim.measures import METRICS
from dialogsim.pages.material import Material
from dialogsim.results.folders import DAYS, OPTIMUM, STUDY
from dialogsim.results.metrics import Result
from dialogsim.study import Study, load

RESULTS = "results.json"


def _whole(result: Result) -> Result:
    groups = [result, *(each for own in result.breakdowns().values() for each in own.values())]
    if any(each.metrics.keys() != result.metrics.keys() | METRICS.keys() for each in groups):
        raise ValueError("some metrics are missing")
    if None in (result.metrics["success"].mean, result.metrics["turns"].mean):
        raise ValueError("it has no mean success or turns")
    if not all(result.distributions.get(name) for name in ("turns", "efficiency")):
        raise ValueError("some distributions are missing")
    return result


class _Saved(BaseModel, allow_inf_nan=False):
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


_Number = Annotated[float, BeforeValidator(with_decimal_point)]


class _Day(BaseModel):
    day: int
    by: Annotated[Literal["all", "user"], BeforeValidator(spelling)]
    group: str
    success: _Number = math.nan  # on a day with no calls
    turns: _Number = math.nan
    retention: _Number = math.nan  # of a type with no callers


Shape = TypeVar("Shape", bound=_Saved)


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")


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
    found = [(each.parameters, {*each.metrics}, {*each.goals}) for each in saved.results]
    meant = [(each.parameters, {*each.metrics}, {*each.aims.goals}) for each in study.points]
    aim = study.points[0].aims.objectives[0].metric
    return found == meant and all(each.metric == aim for each in saved.comparisons)


@contextlib.contextmanager
def _explained(place: object) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{place}: is not as --out wrote it: {first_problem(error)}") from None
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{place}: cannot be read: {error}") from None


def _read(shape: type[Shape], path: Path) -> Shape:
    with _explained(path):
        return shape.model_validate_json(path.read_text("utf-8-sig"))


def _read_days(path: Path) -> pandas.DataFrame:
    days = []
    with _explained(path), path.open("rb") as file:
        lines = lines_of(file, str(path))
        if sheet := read_sheet(lines, str(path), lambda cells: "day" in map(spelling, cells)):
            for row in sheet.rows:
                cells = {spelling(name): cell for name, cell in sheet.named(row) if cell}
                with _explained(f"{path}:{row.line}"):
                    days.append(vars(_Day.model_validate(cells)))
    if not any(day["by"] == "all" and day["retention"] >= 0 for day in days):
        raise InputError(f"{path}: is not as --out wrote it: no row has the retention of all")
    return pandas.DataFrame(days)
