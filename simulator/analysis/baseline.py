"""Whether results are significantly worse than saved ones."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError
from scipy.special import ndtri

from dialogsim.domains.mistakes import InputError
from dialogsim.point import Point
from dialogsim.results.estimates import NORMAL_QUANTILE, Estimate
from dialogsim.results.metrics import Group, Result

FALSE_ALARMS = 0.01
"""The most that the chance can be of any alarm, over a whole run, when nothing is worse."""


class _SavedGroup(BaseModel, allow_inf_nan=False, defer_build=True):
    metrics: dict[str, Estimate] = Field(min_length=1)


class _SavedResult(_SavedGroup):
    parameters: dict[str, Any]
    by_user: dict[str, _SavedGroup]


class _Saved(BaseModel, defer_build=True):
    format: Literal[1]
    results: list[_SavedResult]


@dataclass(frozen=True)
class Regression:
    parameters: dict[str, Any]
    user: str | None
    metric: str
    baseline: Estimate
    now: Estimate


class Baseline:
    """It is read and matched before a run, so that a wrong path costs no time."""

    def __init__(self, saved: str | os.PathLike[str], points: Sequence[Point]) -> None:
        path = Path(saved) / "results.json" if Path(saved).is_dir() else Path(saved)
        try:
            results = _Saved.model_validate(json.loads(path.read_bytes())).results
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            problem = str(error)
            if isinstance(error, ValidationError):
                first = error.errors()[0]
                problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
            raise InputError(
                f"{path}: is not what `run --out` or `--json` writes: {problem}"
            ) from None
        self.saved = {_key(result.parameters): result for result in results}
        for point in points:
            if _key(point.parameters) not in self.saved:
                missing = (
                    json.dumps(point.parameters) if point.parameters else "a run with no sweep"
                )
                raise InputError(f"{path}: has no result for {missing}; save a new baseline")

    def regressions(self, points: Sequence[Point], results: Sequence[Result]) -> list[Regression]:
        tests = [test for pair in zip(points, results, strict=True) for test in self._tests(*pair)]
        critical = float(ndtri(1 - FALSE_ALARMS / max(len(tests), 1)))
        return [regression for regression, score in tests if score > critical]

    def _tests(self, point: Point, result: Result) -> Iterator[tuple[Regression, float]]:
        """Each metric, and how many standard errors worse it is, if the runs are independent."""
        saved = self.saved[_key(result.parameters)]
        signs = {name: metric.sign for name, metric in point.metrics.items()} | dict(
            point.aims.objectives
        )
        groups: dict[str | None, tuple[Group, _SavedGroup]] = {None: (result, saved)}
        if len(result.by_user) > 1:
            groups |= {
                name: (group, saved.by_user[name])
                for name, group in result.by_user.items()
                if name in saved.by_user
            }
        for user, (group, before) in groups.items():
            for name, sign in signs.items():
                now, then = group.metrics[name], before.metrics.get(name, Estimate())
                if sign and now.margin is not None and then.margin is not None:
                    loss = sign * ((then.mean or 0) - (now.mean or 0))
                    error = max(math.hypot(now.margin, then.margin) / NORMAL_QUANTILE, 1e-9)
                    yield Regression(result.parameters, user, name, then, now), loss / error


def _key(parameters: dict[str, Any]) -> str:
    numbers = {name: float(value) for name, value in parameters.items() if type(value) is int}
    return json.dumps(parameters | numbers, sort_keys=True)
