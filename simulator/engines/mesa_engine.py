"""Runs the parts as Python, inside a Mesa model."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dialogsim.dialogue import Dialogue
from dialogsim.engines.batch import Batch
from dialogsim.engines.engine import NO_CALLERS, Numbers
from dialogsim.point import Point
from dialogsim.results.tally import Tally
from dialogsim.results.totals import Totals


class MesaEngine:
    def __init__(self, point: Point) -> None:
        self.point = point

    @functools.cached_property
    def model(self) -> Any:
        from dialogsim.engines.call_model import CallModel

        model = CallModel(self.point)
        model.datacollector = None  # the tally is enough
        return model

    @functools.cached_property
    def teller(self) -> Batch:
        """A transcript needs no model, and importing Mesa takes longer than making one."""
        return Batch.of(self.point)

    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        model, batch = self.model, self.model.batch
        model.calls, batch.tally = calls.start, Tally.for_point(self.point)
        batch.traced, batch.trace = list(traced), [0.0] * len(traced)
        trace = np.empty((len(traced), len(calls)))
        for position in range(len(calls)):
            batch.callers = callers[position].tolist() if len(callers) else []
            model.step()
            trace[:, position] = batch.trace
        return Totals.of(batch.tally, lambda values: values), trace

    def turns(self, index: int) -> Iterator[Dialogue]:
        return self.teller.turns(index)
