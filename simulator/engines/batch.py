"""The work that an engine is given: some calls of one point, and their totals."""

from __future__ import annotations

from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.domains.parts import part
from dialogsim.results.tally import Tally
from dialogsim.study import Point


@part
class Batch:
    dialogue: Dialogue
    tally: Tally

    @staticmethod
    def of(point: Point) -> Batch:
        return Batch(point.new_dialogue(), Batch.new_tally(point))

    @staticmethod
    def new_tally(point: Point) -> Tally:
        settings = point.settings
        return Tally.empty(len(settings.users), len(settings.scenarios), len(point.domain.tasks))

    def play(self, first: int, stop: int, pausing: bool) -> None:
        """Play the calls with these indexes. With `pausing`, take just the next turn."""
        dialogue = self.dialogue
        for index in range(first, stop):
            if dialogue.ending != Ending.NOT_YET:
                dialogue.begin(index)
            while dialogue.step():
                if pausing:
                    return
            self.tally.add(dialogue, index)
