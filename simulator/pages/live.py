"""The calls that the live page simulates for a setting."""

from __future__ import annotations

import time

import numpy as np

from dialogsim.charts.counting import BLOCK, count
from dialogsim.charts.simulated import path_fields, paths_of, with_paths
from dialogsim.charts.traffic import Paths
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.measures import Field
from dialogsim.pages.blocks import Tiles
from dialogsim.point import Point
from dialogsim.results.estimates import paired
from dialogsim.results.metrics import summarise
from dialogsim.results.pairs import Pairs, unit_of

MOST_CALLS = 20_000
FEWEST_CALLS = 10
SECONDS_TO_SIMULATE = 0.03  # at least

_SHOWN = ("success", "turns", "wrong_transactions", "hang_ups", "efficiency", "path_score")
_IF_PRESENT = ("call_time", "cost")


def affordable_calls(point: Point, engine: EngineName) -> int:
    """As many as keep the page quick. The engine is compiled here, once."""
    player = choose_engine(engine, MOST_CALLS, [point]).for_point(with_paths(point))
    most, calls = min(point.settings.dialogues, MOST_CALLS), FEWEST_CALLS
    player.play(range(1))
    while calls < most:
        start = time.perf_counter()
        player.play(range(calls))
        if time.perf_counter() - start > SECONDS_TO_SIMULATE:
            break
        calls = calls * 5 // 2 if str(calls).startswith("2") else calls * 2  # 10, 20, 50, 100
    return min(calls, most)


class Sample:
    """They are played once, for the numbers, the paths and any comparison."""

    def __init__(self, point: Point, calls: int, engine: EngineName) -> None:
        self.point = point
        self.scored = scored = with_paths(point)
        metrics = scored.metrics
        wanted = dict.fromkeys([*_SHOWN, *_IF_PRESENT, *scored.aims.metrics])
        self.shown = [name for name in wanted if name in metrics]
        self.fields = {name: field for name in self.shown if (field := metrics[name].field)}
        own = [Field.USER, *self.fields.values()]
        player = choose_engine(engine, MOST_CALLS, [point]).for_point(scored)
        totals, rows, self.counts = [], [], []
        for start in range(0, calls, BLOCK):
            fields = [*own, *path_fields(point.settings.turn_limit)]
            total, trace = player.play(range(calls)[start : start + BLOCK], fields)
            totals.append(total)
            rows.append(trace[: len(own)].copy())
            self.counts.append(count(trace[len(own) :]))
        self.trace = np.hstack(rows)
        self.result = summarise(scored, sum(totals[1:], totals[0]))

    def paths(self) -> Paths:
        return paths_of(self.point, self.counts)

    def tiles(self, pinned: Sample | None) -> Tiles:
        metrics = {name: self.result.metrics[name] for name in self.shown}
        if pinned is None:
            return Tiles(metrics)
        changes, both = {}, (self, pinned)
        for name in self.fields.keys() & pinned.fields.keys():
            unit = unit_of(name, [each.scored for each in both])
            rows = [each.trace[[0, 1 + list(each.fields).index(name)]] for each in both]
            moments = Pairs.of(rows, [unit], users=1).moments(None, 0, 0, 1)
            now, before = (each.result.metrics[name].mean or 0 for each in both)
            is_rate = self.scored.metrics[name].is_rate
            changes[name] = paired(now - before, *moments, None if is_rate else unit)
        return Tiles(metrics, pinned.result.metrics, changes)
