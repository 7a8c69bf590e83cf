"""Runs the parts as machine code, without the interpreter's lock."""

from collections.abc import Iterator

import numpy as np

from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.engines.batch import Batch
from dialogsim.engines.lowering.entry import Play
from dialogsim.engines.lowering.image import Image, Memory
from dialogsim.results.totals import Totals
from dialogsim.study import Point


class CompiledEngine:
    def __init__(self, play: Play, point: Point) -> None:
        self.play = play
        self.batch = Batch.of(point)
        self.image = Image(self.batch)

    def total(self, calls: range) -> Totals:
        memory, tally = Memory(self.image), self.batch.tally
        self.play(memory.root, calls.start, calls.stop, False)
        rows = np.array([memory.view(row) for row in tally.rows])
        return Totals.of(rows, memory.view(tally.examples).tolist())

    def turns(self, index: int) -> Iterator[Dialogue]:
        memory, dialogue = Memory(self.image), self.batch.dialogue
        prompt = dialogue.prompt
        while True:
            self.play(memory.root, index, index + 1, True)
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
