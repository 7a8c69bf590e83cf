"""A piece of work for one worker: the same calls at one or more points."""

from __future__ import annotations

import functools
import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import Choice, EngineName, choose_engine
from dialogsim.engines.digest import digest_of_sources
from dialogsim.point import Point
from dialogsim.record import Field
from dialogsim.results.pairs import Pairs, unit_of
from dialogsim.results.totals import Totals
from dialogsim.study import load


@dataclass(frozen=True)
class Outcome:
    dialogues: int
    totals: list[Totals]  # by point
    pairs: Pairs | None

    def __add__(self, later: Outcome) -> Outcome:
        return Outcome(
            self.dialogues + later.dialogues,
            [first + second for first, second in zip(self.totals, later.totals, strict=True)],
            self.pairs + later.pairs if self.pairs and later.pairs else None,
        )

    def to_data(self) -> list[Any]:
        totals = [each.to_data() for each in self.totals]
        return [self.dialogues, totals, self.pairs and self.pairs.to_data()]

    @staticmethod
    def from_data(data: list[Any]) -> Outcome:
        dialogues, totals, pairs = data
        return Outcome(
            dialogues, list(map(Totals.from_data, totals)), pairs and Pairs.from_data(pairs)
        )


@dataclass(frozen=True)
class Order:
    """Calls to simulate at each of some points, and the metrics on which to pair the points."""

    points: Sequence[Point]
    calls: range
    paired: Sequence[str] = ()


class Crew:
    """The engines for an order's points."""

    def __init__(self, choice: Choice, points: Sequence[Point], paired: Sequence[str]) -> None:
        self.points, self.paired = points, paired
        self.engines = [choice.for_point(point) for point in points]

    def work(self, calls: range) -> tuple[Outcome, float]:
        """The outcome, and the seconds that it took."""
        start = time.perf_counter()
        totals, traces = [], []
        for point, engine in zip(self.points, self.engines, strict=True):
            fields = [point.metrics[name].field or 0 for name in self.paired]
            total, trace = engine.play(calls, [Field.USER, *fields] if fields else [])
            totals.append(total)
            traces.append(trace)
        pairs = None
        if self.paired:
            units = [unit_of(name, self.points) for name in self.paired]
            pairs = Pairs.of(traces, units, len(self.points[0].settings.users))
        return Outcome(len(calls), totals, pairs), time.perf_counter() - start


def pack(engine: EngineName, order: Order) -> bytes:
    """An order for another process, which reads its points again from their documents."""
    documents = [point.document for point in order.points]
    return pickle.dumps((digest_of_sources(), engine, documents, order.paired))


def work_elsewhere(packed: bytes, calls: range) -> tuple[Outcome, float]:
    return _unpack(packed).work(calls)


@functools.lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Crew:
    digest, engine, documents, paired = pickle.loads(packed)
    if digest != digest_of_sources():
        raise InputError("a worker has another version of dialogsim; install the same on each")
    points = [load(document).only_point() for document in documents]
    return Crew(choose_engine(engine, 0), points, paired)
