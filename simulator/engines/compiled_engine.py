"""Runs the parts as machine code, without the interpreter's lock."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.domains.garbage import without_gc
from dialogsim.engines.batch import Batch
from dialogsim.engines.engine import NO_CALLERS, Numbers
from dialogsim.engines.lowering.entry import Play
from dialogsim.engines.lowering.image import Image, Memory
from dialogsim.engines.lowering.mirror import Mirror
from dialogsim.point import Point
from dialogsim.results.totals import Totals


class CompiledEngine:
    @without_gc()
    def __init__(self, compiled: Play, point: Point) -> None:
        self.compiled, self.point = compiled, point
        self.batch = batch = Batch.of(point)
        self.image = Image(batch)
        # A large point has 30,000 objects, and dozens of engines may be alive.
        del batch.dialogue, batch.record
        self.image.forget_all_but(batch, batch.tape, *Totals.lists_of(batch.tally))

    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        memory, trace = Memory(self.image), np.empty((len(traced), len(calls)))
        memory.attach(self.batch, traced=np.array(traced, np.int64), trace=trace)
        memory.attach(self.batch, callers=np.ascontiguousarray(callers, np.float64))
        self.compiled(memory.root, calls.start, calls.stop, False)
        return Totals.of(self.batch.tally, memory.view), trace

    def taped(self, calls: range) -> tuple[NDArray[np.int64], Numbers]:
        """A tape's numbers and reals. The calls are played twice, first to learn their room."""
        sizes = self.record(calls, np.empty(0, np.int64), np.empty(0))
        numbers, reals = np.empty(sizes[0], np.int64), np.empty(sizes[1])
        self.record(calls, numbers, reals)
        return numbers, reals

    def record(self, calls: range, numbers: NDArray[np.int64], reals: Numbers) -> NDArray[np.int64]:
        """Fill these as far as they go, and say how many of each the calls need."""
        memory, sizes = Memory(self.image), np.zeros(2, np.int64)
        memory.attach(self.batch.tape, sizes=sizes, numbers=numbers, reals=reals)
        self.compiled(memory.root, calls.start, calls.stop, False)
        return sizes

    @functools.cached_property
    def mirrored(self) -> tuple[Mirror, Dialogue]:
        batch = Batch.of(self.point)
        return Mirror(Image(batch)), batch.dialogue

    def turns(self, index: int) -> Iterator[Dialogue]:
        mirror, dialogue = self.mirrored
        mirror.reset()
        while True:
            self.compiled(mirror.root, index, index + 1, True)
            mirror.reflect()
            yield dialogue
            if dialogue.ending != Ending.NOT_YET:
                return
