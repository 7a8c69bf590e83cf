"""A call's path through its semantic units and their verifications (Boda 2000, section 2).

It reads only the prompts and what was heard, so it follows any manager, and logged calls too.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part

MOST_STEPS = 100
MOST_NAMED_UNITS = 12  # a task with more has counts in place of sets
MOST_SECONDS_HEARD = 6

# A step is packed into the 53 bits that a float holds exactly. These are its parts' places.
HELD, VERIFIED, TASK, MARKS, BARGE_IN, STATE, END = 0, 12, 24, 34, 38, 41, 53


class Mark(IntEnum):
    """What happened in a step."""

    REJECTED = 1
    IMPLICIT = 2
    SKIPPED = 4
    CHOSEN = 8


class Phase(IntEnum):
    """Of a task. A later one is packed as a number of verified units, with none held."""

    FILLING = 0
    OFFERED = 1  # in a search
    DETAILED = 2
    DONE = 3


@part
class Unit:
    owner: int  # the first task that has the slot
    weight: int = 0  # in a step; 0 if the task in hand does not have the slot
    value: int = NONE
    verified: bool = False
    checked: bool = False  # this value, in a prompt
    fresh: bool = False  # heard, with no sign yet that the manager took it
    since: int = 0  # the step from which it has stood as it does


@part
class Trail:
    steps: list[int]  # where the call stood after each turn; empty when paths are not followed
    units: list[Unit]  # by slot
    tasks: list[list[int]]  # their slots
    slots: list[int]  # of the task in hand
    task: int = NONE
    phase: Phase = Phase.FILLING
    turns: int = 0
    now: int = 0  # the first step that can still change
    last_state: int = 0
    # Of the last answer:
    takes_leave: bool = False
    requests: bool = False

    @staticmethod
    def for_tasks(tasks: Sequence[Sequence[int]], slots: int) -> Trail:
        owners = {slot: task for task in reversed(range(len(tasks))) for slot in tasks[task]}
        units = [Unit(owners.get(slot, NONE)) for slot in range(slots)]
        return Trail([0] * MOST_STEPS, units, [list(each) for each in tasks], [])

    def is_on(self) -> bool:
        return len(self.steps) > 0

    def begin(self) -> None:
        self.turns = self.now = self.last_state = 0
        self.takes_leave = self.requests = False
        self.start(NONE)

    def start(self, task: int) -> None:
        for slot in self.slots:
            self.units[slot].weight = 0
        self.task, self.phase = task, Phase.FILLING
        self.slots = self.slots[:0] if task == NONE else self.tasks[task]
        for position in range(len(self.slots)):
            unit = self.units[self.slots[position]]
            unit.weight = 1 if len(self.slots) > MOST_NAMED_UNITS else 1 << position
            self.hold(unit, NONE)

    def turn_to(self, task: int) -> None:
        if task != self.task or self.phase == Phase.DONE:
            self.start(task)

    def hold(self, unit: Unit, value: int) -> None:
        unit.value, unit.since, self.phase = value, self.now, Phase.FILLING
        unit.verified = unit.checked = unit.fresh = False

    def hear_prompt(self, prompt: Prompt) -> None:
        """A prompt shows what the manager made of the last answer, and so completes its step."""
        for act in prompt.news.all():
            self.hear_news(act)
        if prompt.ending == Ending.NOT_YET:
            self.last_state = prompt.state.index
            self.hear_question(prompt)
        self.note_place()

    def hear_news(self, act: Act) -> None:
        kind = act.kind
        if kind == Kind.DONE:
            self.turn_to(act.subject)
            self.settle(Phase.DONE)
            self.note_place()
            self.now = self.turns
        elif kind == Kind.REJECTED or kind == Kind.IMPOSSIBLE:
            self.refuse()
        elif kind == Kind.NOT_COVERED:  # nothing of that answer was taken
            self.mark(self.now, Mark.REJECTED)
            for slot in self.slots:
                if self.units[slot].fresh and self.units[slot].since == self.now:
                    self.hold(self.units[slot], NONE)

    def refuse(self) -> None:
        self.mark(self.now, Mark.REJECTED)
        for slot in self.slots:
            self.units[slot].fresh = False

    def hear_question(self, prompt: Prompt) -> None:
        lead = prompt.lead.kind
        if lead == Kind.TOPIC or lead == Kind.CONFIRM_TASK:
            self.turn_to(prompt.lead.subject)
        elif (lead == Kind.ASK_TASK or lead == Kind.ANYTHING_ELSE) and self.phase == Phase.FILLING:
            self.start(NONE)
        for act in prompt.tells.all():
            if act.kind == Kind.OFFER:
                is_detailed = self.requests or self.phase == Phase.DETAILED
                self.settle(Phase.DETAILED if is_detailed else Phase.OFFERED)
            elif act.kind == Kind.NOT_FOUND:
                self.refuse()
                if act.subject != NONE:  # a log may name a slot that no caller wanted
                    self.hold(self.attend(act.subject), NONE)
        for act in prompt.checks.all():
            unit = self.attend(act.subject)
            self.hold(unit, act.value)
            unit.checked, unit.since = True, self.turns
        for act in prompt.asks.all():
            unit = self.attend(act.subject)
            if unit.fresh:
                self.amend(unit, -unit.weight << HELD)
            self.hold(unit, NONE)

    def attend(self, slot: int) -> Unit:
        """A slot that no task has, such as a detail of a search, moves nothing."""
        unit = self.units[slot]
        if unit.owner != NONE:
            self.turn_to(unit.owner if unit.weight == 0 else self.task)
        return unit

    def settle(self, phase: Phase) -> None:
        """The manager acts on its values, so those that it never checked were taken on trust."""
        for slot in self.slots:
            unit = self.units[slot]
            if unit.value != NONE and not unit.verified:
                self.amend(unit, unit.weight << VERIFIED)
                if not unit.checked:
                    self.mark(unit.since, Mark.SKIPPED)
                unit.verified, unit.fresh = True, False
        self.phase = phase

    def hear_answer(self, prompt: Prompt, heard: Acts, interrupted_after: float) -> None:
        """`interrupted_after` is in seconds, and below 0 if the prompt was heard out."""
        self.now, self.turns = self.turns, self.turns + 1
        if self.now < len(self.steps):
            cut = (
                0 if interrupted_after < 0 else 1 + min(int(interrupted_after), MOST_SECONDS_HEARD)
            )
            self.steps[self.now] = self.last_state << STATE | cut << BARGE_IN
        first = heard.first()
        self.takes_leave = prompt.lead.kind == Kind.ANYTHING_ELSE and first.kind == Kind.NO
        self.requests = False
        if first.kind == Kind.CANCEL or first.kind == Kind.START_OVER:
            self.mark(self.now, Mark.REJECTED)
            self.start(NONE)
        elif not first.is_command():
            self.hear_verdict(prompt, heard)
            for act in heard.all()[: heard.end_of_task()]:
                self.hear_act(act)

    def hear_verdict(self, prompt: Prompt, heard: Acts) -> None:
        denied = heard.has(Kind.NO, NONE) and (
            prompt.checks.size > 0 or prompt.lead.kind == Kind.CONFIRM_TASK
        )
        for check in prompt.checks.all():
            value = heard.value_of(check.subject)
            denied |= value != NONE and value != check.value
        if denied:
            self.mark(self.now, Mark.REJECTED)
            return
        for check in prompt.checks.all():
            self.units[check.subject].verified = True
            if check.kind == Kind.ECHO:
                self.mark(self.now, Mark.IMPLICIT)

    def hear_act(self, act: Act) -> None:
        if act.kind == Kind.TASK:
            self.turn_to(act.subject)
            self.mark(self.now, Mark.CHOSEN)
        elif act.kind == Kind.INFORM:
            if self.task == NONE or self.phase == Phase.DONE:
                self.attend(act.subject)
            self.hear_value(self.units[act.subject], act.value)
        elif act.kind == Kind.ANOTHER and self.phase == Phase.DETAILED:
            self.phase = Phase.OFFERED
        self.requests |= act.kind == Kind.REQUEST
        self.takes_leave |= act.kind == Kind.BYE

    def hear_value(self, unit: Unit, value: int) -> None:
        """If the manager doubts a verified unit again, its next prompt will show that."""
        if unit.weight == 0 or unit.value == value:
            return
        was_empty, is_corrected = unit.value == NONE, unit.checked and unit.since == self.now
        if was_empty or is_corrected or self.phase != Phase.FILLING:
            self.hold(unit, value)
            unit.fresh = was_empty
        unit.value = value

    def note_place(self) -> None:
        if self.now < min(self.turns, len(self.steps)):
            place = self.phase.value << VERIFIED
            if self.phase == Phase.FILLING:
                for slot in self.slots:
                    unit = self.units[slot]
                    place += unit.weight * ((unit.value != NONE) + (unit.verified << VERIFIED))
            self.steps[self.now] |= place | (self.task + 1) << TASK

    def amend(self, unit: Unit, change: int) -> None:
        """Correct the earlier steps in which the unit stood as it does."""
        for step in range(unit.since, min(self.now, len(self.steps))):
            self.steps[step] += change

    def mark(self, step: int, mark: Mark) -> None:
        if step < min(self.turns, len(self.steps)):
            self.steps[step] |= mark.value << MARKS
