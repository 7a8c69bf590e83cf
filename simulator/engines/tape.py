"""Calls as numbers, so that Python can read many at once. `logs/playback.py` names them."""

from __future__ import annotations

from dataclasses import field

from dialogsim.agents.goals import Goal, Progress
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Act, Acts, Kind
from dialogsim.domains.parts import part

CUT = -(2**62)
"""Ends a phrase."""


@part
class Tape:
    """Phrases of whole numbers, and beside them scores and times. Without room, it only counts."""

    sizes: list[int] = field(default_factory=list)  # of the two below; empty when it is off
    numbers: list[int] = field(default_factory=list)
    reals: list[float] = field(default_factory=list)

    def is_on(self) -> bool:
        return len(self.sizes) > 0

    def add_step(self, dialogue: Dialogue) -> None:
        """A prompt and its answer, or else the last prompt and how the call went."""
        goes_on = dialogue.ending == Ending.NOT_YET
        self.put(dialogue.hypotheses.size if goes_on else 0)
        self.add_prompt(dialogue.prompt)
        if goes_on:
            self.add_answer(dialogue)
            return
        self.put(dialogue.user_type)
        self.put(dialogue.demand.scenario)
        self.put(dialogue.ending.value)
        self.put(1 * dialogue.judge.success)
        self.put(dialogue.goals.size)
        self.put(CUT)
        for goal in dialogue.goals.all():
            self.add_goal(goal)

    def add_prompt(self, prompt: Prompt) -> None:
        asks = prompt.ending == Ending.NOT_YET
        self.put(prompt.state.index if asks else -1)
        self.put(prompt.task.index)
        self.put(1 * prompt.keypad)
        self.put(prompt.news.size)
        self.add_acts(prompt.news)
        if asks:
            if prompt.lead.kind != Kind.NOTHING:
                self.add_act(prompt.lead)
            self.add_acts(prompt.tells)
            self.add_acts(prompt.checks)
            self.add_acts(prompt.asks)
        self.put(CUT)

    def add_answer(self, dialogue: Dialogue) -> None:
        self.add_acts(dialogue.said)
        self.put(CUT)
        for hypothesis in dialogue.hypotheses.all():
            self.add_acts(hypothesis.acts)
            self.put(CUT)
            self.put_real(hypothesis.score)
        if dialogue.stopwatch.is_on():
            self.put_real(dialogue.stopwatch.prompt_start)
            self.put_real(dialogue.stopwatch.answer_start)
            self.put_real(dialogue.stopwatch.answer_end)
            self.put_real(dialogue.stopwatch.interrupted_after)

    def add_goal(self, goal: Goal) -> None:
        self.put(goal.task.index)
        self.put(1 * (goal.progress == Progress.ACHIEVED))
        for slot in goal.task.slot_indexes:
            self.put(goal.details[slot].value)
        for slot in goal.task.search.details.slots:
            if goal.quest.facts[slot].wanted:
                self.put(slot)
        self.put(CUT)

    def add_acts(self, acts: Acts) -> None:
        for act in acts.all():
            self.add_act(act)

    def add_act(self, act: Act) -> None:
        self.put(act.kind.value)
        self.put(act.subject)
        self.put(act.value)

    def put(self, number: int) -> None:
        if self.sizes[0] < len(self.numbers):
            self.numbers[self.sizes[0]] = number
        self.sizes[0] += 1

    def put_real(self, real: float) -> None:
        if self.sizes[1] < len(self.reals):
            self.reals[self.sizes[1]] = real
        self.sizes[1] += 1
