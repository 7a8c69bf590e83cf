"""What a report is about."""

from __future__ import annotations

from dataclasses import dataclass

import pandas

from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.points import best_first
from dialogsim.configs.code import is_allowed
from dialogsim.plugins.bots.log import TapedPoint
from dialogsim.plugins.plugging import code_in
from dialogsim.point import Point
from dialogsim.results.metrics import Result
from dialogsim.study import load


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
        points = {id(result): at for result, at in zip(run.results, run.study.points, strict=True)}
        found: list[tuple[Point | None, Result]] = []
        for result in best_first(run)[:2]:
            log = run.bot_logs.get(own := points[id(result)])
            found.append((TapedPoint.of(own, log.tape) if log else own, result))
        return found


def obstacle_to_replay(point: Point | None) -> str | None:
    if point is None:
        return "no study was saved"
    if point.settings.manager.bot and not isinstance(point, TapedPoint):
        return "the bot's replies were not kept"
    if not all(is_allowed(code, point.trusted) for code in code_in(point)):
        return "the study's own code runs only with --trust"
    return None
