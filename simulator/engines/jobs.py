"""A piece of work for one worker: the same calls at one or more points."""

from __future__ import annotations

import functools
import pickle
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import ChosenEngine, EngineName, choose_engine
from dialogsim.engines.digest import digest_of_sources
from dialogsim.engines.engine import Engine
from dialogsim.measures import Field
from dialogsim.plugins.bots.log import BotLog
from dialogsim.point import Point
from dialogsim.results.pairs import Pairs, unit_of
from dialogsim.results.totals import Totals
from dialogsim.study import load


@dataclass(frozen=True)
class Outcome:
    dialogues: int
    totals: list[Totals]  # by point
    pairs: Pairs | None
    logs: list[BotLog | None]  # by point

    def __add__(self, later: Outcome) -> Outcome:
        return Outcome(
            self.dialogues + later.dialogues,
            [first + second for first, second in zip(self.totals, later.totals, strict=True)],
            self.pairs + later.pairs if self.pairs and later.pairs else None,
            [
                first and second and first.absorb(second)
                for first, second in zip(self.logs, later.logs, strict=True)
            ],
        )

    def to_data(self) -> list[Any]:
        totals = [each.to_data() for each in self.totals]
        logs = [log and log.to_data() for log in self.logs]
        return [self.dialogues, totals, self.pairs and self.pairs.to_data(), logs]

    @staticmethod
    def from_data(data: list[Any]) -> Outcome:
        dialogues, totals, pairs, logs = data
        return Outcome(
            dialogues,
            list(map(Totals.from_data, totals)),
            pairs and Pairs.from_data(pairs),
            [log and BotLog.from_data(log) for log in logs],
        )


@dataclass(frozen=True)
class Order:
    """Calls to simulate at each of some points, and the metrics on which to pair the points."""

    points: Sequence[Point]
    calls: range
    paired: Sequence[str] = ()


class Crew:
    """The engines for an order's points."""

    def __init__(
        self, choice: ChosenEngine, points: Sequence[Point], paired: Sequence[str]
    ) -> None:
        self.choice, self.points, self.paired = choice, points, paired
        # A compiled engine serves every thread, but one that runs as Python holds a call's state.
        self.held = threading.local() if choice.name == "mesa" else SimpleNamespace()
        self.engines()

    def engines(self) -> list[Engine]:
        if not hasattr(self.held, "engines"):
            self.held.engines = [self.choice.for_point(point) for point in self.points]
        return list(self.held.engines)

    def work(self, calls: range) -> tuple[Outcome, float]:
        """The outcome, and the seconds that it took."""
        start = time.perf_counter()
        totals, traces, logs = [], [], []
        for point, engine in zip(self.points, self.engines(), strict=True):
            fields = [point.metrics[name].field or 0 for name in self.paired]
            total, trace = engine.play(calls, [Field.USER, *fields] if fields else [])
            totals.append(total)
            traces.append(trace)
            logs.append(_take_log(engine) if point.settings.manager.bot else None)
        pairs = None
        if self.paired:
            units = [unit_of(name, self.points) for name in self.paired]
            pairs = Pairs.of(traces, units, len(self.points[0].settings.users))
        return Outcome(len(calls), totals, pairs, logs), time.perf_counter() - start


def _take_log(engine: Any) -> BotLog | None:
    log: BotLog = engine.model.dialogue.manager.take_log()
    return log


def pack(engine: EngineName, order: Order) -> bytes:
    """An order for another process, which reads its points again from their documents."""
    from loky.backend.reduction import dumps  # it can carry a class that only this process has

    documents = [(point.document, point.trusted) for point in order.points]
    return bytes(dumps((digest_of_sources(), engine, documents, order.paired)))


def work_elsewhere(packed: bytes, calls: range) -> tuple[Outcome, float]:
    return _unpack(packed).work(calls)


@functools.lru_cache(maxsize=4)
def _unpack(packed: bytes) -> Crew:
    digest, engine, documents, paired = pickle.loads(packed)
    if digest != digest_of_sources():
        raise InputError("a worker has another version of dialogsim; install the same on each")
    points = [load(document, trust=trust).only_point() for document, trust in documents]
    return Crew(choose_engine(engine, 0, points), points, paired)
