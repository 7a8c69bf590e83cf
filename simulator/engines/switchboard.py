"""Many calls at once with the manager's seat open, each advanced by one turn at a time."""

from __future__ import annotations

from dataclasses import field

from dialogsim.agents.traits import TRAIT_COUNT
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Acts, Kind
from dialogsim.domains.parts import part
from dialogsim.domains.tables import TaskKind
from dialogsim.plugins.seat import Seat
from dialogsim.record import Record
from dialogsim.results.tally import Tally


@part
class SeatedDialogue(Dialogue):
    """The same loop, compiled for the seat, so that built-in managers pay nothing for it."""

    manager: Seat  # type: ignore[assignment]


@part
class Line:
    dialogue: SeatedDialogue
    record: Record


@part
class Wire:
    """Numbers on their way between Python and compiled code."""

    numbers: list[int] = field(default_factory=list)
    size: int = 0

    def put(self, number: int) -> None:
        self.numbers[self.size] = number
        self.size += 1

    def take(self) -> int:
        self.size += 1
        return self.numbers[self.size - 1]


@part
class Switchboard:
    tally: Tally
    kinds: list[Kind]
    prompts: Wire  # for each call: its line, a count, and then so many numbers of acts
    heard: Wire  # three numbers for each act
    ends: Wire  # for each utterance or hypothesis: the count of acts up to its end
    counts: Wire  # for each call: its hypotheses, or 0 if it is over
    scores: list[float] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    # As in a batch, but for the calls on the lines:
    callers: list[float] = field(default_factory=list)
    traced: list[int] = field(default_factory=list)
    trace: list[float] = field(default_factory=list)  # by line, and then by field

    def play(self, first: int, stop: int, concluding: bool) -> None:
        """Begin these calls, or conclude them. If there are none, answer `first` prompts."""
        self.prompts.size = self.heard.size = self.ends.size = self.counts.size = 0
        if stop == 0:
            for _ in range(first):
                self.advance(self.lines[self.prompts.take()].dialogue)
        for index in range(first, stop):
            if concluding:
                self.conclude(index - first, index)
            else:
                self.begin(index - first, index)

    def begin(self, line: int, index: int) -> None:
        """What it sends back is the caller's records."""
        dialogue = self.lines[line].dialogue
        if len(self.callers) > 0:
            dialogue.traits.adopt(self.callers[line * TRAIT_COUNT : (line + 1) * TRAIT_COUNT])
        dialogue.begin(index)
        for goal in dialogue.goals.all():
            if goal.task.kind == TaskKind.IDENTIFICATION:
                for slot in goal.task.slot_indexes:
                    self.send(Kind.INFORM, slot, goal.details[slot].value)
        self.ends.put(self.heard.size // 3)

    def advance(self, dialogue: SeatedDialogue) -> None:
        self.receive(dialogue.manager.acts)
        self.counts.put(dialogue.hypotheses.size if dialogue.step() else 0)
        for hypothesis in dialogue.hypotheses.storage[: self.counts.numbers[self.counts.size - 1]]:
            for act in hypothesis.acts.all():
                self.send(act.kind, act.subject, act.value)
            self.scores[self.ends.size] = hypothesis.score
            self.ends.put(self.heard.size // 3)

    def conclude(self, line: int, index: int) -> None:
        record = self.lines[line].record
        self.tally.add(record, index)
        for row in range(len(self.traced)):
            self.trace[line * len(self.traced) + row] = record.value(self.traced[row])

    def receive(self, acts: Acts) -> None:
        prompts = self.prompts
        acts.clear()
        for _ in range(prompts.take() // 3):
            acts.add(self.kinds[prompts.take()], prompts.take(), prompts.take())

    def send(self, kind: Kind, subject: int, value: int) -> None:
        self.heard.put(kind.value)
        self.heard.put(subject)
        self.heard.put(value)
