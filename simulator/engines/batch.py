"""The work that an engine is given: some calls of one point, and what is kept of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from dialogsim.agents.prompt import Ending
from dialogsim.agents.traits import TRAIT_COUNT
from dialogsim.dialogue import Dialogue
from dialogsim.domains.parts import part
from dialogsim.engines.tape import Tape
from dialogsim.plugins.plugging import plug_in
from dialogsim.point import Point
from dialogsim.record import Record
from dialogsim.results.tally import Tally


@part
class Batch:
    dialogue: Dialogue
    record: Record
    tally: Tally
    counts_transitions: bool
    # An engine supplies these for each piece of work.
    callers: list[float] = field(default_factory=list)  # each call's traits, if they are given
    traced: list[int] = field(default_factory=list)  # the fields to keep of each call
    trace: list[float] = field(default_factory=list)  # by field, and then by call
    tape: Tape = field(default_factory=Tape)

    @staticmethod
    def of(point: Point) -> Batch:
        record = point.new_record()
        plug_in(record.dialogue, point)
        return Batch(record.dialogue, record, Tally.for_point(point), point.settings.transitions)

    def play(self, first: int, stop: int, pausing: bool) -> None:
        """Play the calls with these indexes. With `pausing`, take just the next turn."""
        dialogue = self.dialogue
        for index in range(first, stop):
            if len(self.callers) > 0:
                start = (index - first) * TRAIT_COUNT
                dialogue.traits.adopt(self.callers[start : start + TRAIT_COUNT])
            if dialogue.ending != Ending.NOT_YET:
                dialogue.begin(index)
            while self.step():
                if pausing:
                    return
            self.tally.add(self.record, index)
            for row in range(len(self.traced)):
                self.trace[row * (stop - first) + index - first] = self.record.value(
                    self.traced[row]
                )

    def step(self) -> bool:
        goes_on = self.dialogue.step()
        if goes_on and self.counts_transitions:
            self.tally.transitions.watch(self.dialogue)
        if self.tape.is_on():
            self.tape.add_step(self.dialogue)
        return goes_on

    def turns(self, index: int) -> Iterator[Dialogue]:
        """Play one call as Python, and show the dialogue after each turn."""
        self.dialogue.begin(index)
        while self.dialogue.step():
            yield self.dialogue
        yield self.dialogue
