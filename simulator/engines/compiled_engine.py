"""Runs the parts as machine code, without the interpreter's lock."""

from collections.abc import Iterator, Sequence

import numpy as np

from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.engines.batch import Batch
from dialogsim.engines.engine import NO_CALLERS, Numbers
from dialogsim.engines.lowering.entry import Play
from dialogsim.engines.lowering.image import Image, Memory
from dialogsim.point import Point
from dialogsim.results.totals import Totals


class CompiledEngine:
    def __init__(self, compiled: Play, point: Point) -> None:
        self.compiled = compiled
        self.batch = Batch.of(point)
        self.image = Image(self.batch)

    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        memory, trace = Memory(self.image), np.empty((len(traced), len(calls)))
        memory.attach(self.batch, traced=np.array(traced, np.int64), trace=trace)
        memory.attach(self.batch, callers=np.ascontiguousarray(callers, np.float64))
        self.compiled(memory.root, calls.start, calls.stop, False)
        return Totals.of(self.batch.tally, memory.view), trace

    def turns(self, index: int) -> Iterator[Dialogue]:
        memory, dialogue = Memory(self.image), self.batch.dialogue
        prompt = dialogue.prompt
        while True:
            self.compiled(memory.root, index, index + 1, True)
            memory.update(dialogue, dialogue.demand, dialogue.judge, dialogue.goals)
            memory.update(prompt, prompt.lead)
            for acts in (prompt.news, prompt.checks, prompt.asks, dialogue.said, dialogue.heard):
                memory.update(acts)
                memory.update(*acts.all())
            for goal in dialogue.goals.all():
                memory.update(goal)
                memory.update(*(goal.details[slot.index] for slot in goal.task.slots))
            yield dialogue
            if dialogue.ending != Ending.NOT_YET:
                return
