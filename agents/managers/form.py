"""What a manager believes about the task in hand."""

from __future__ import annotations

import math

from dialogsim.agents.managers.backend import Backend
from dialogsim.agents.managers.beliefs import EVEN_ODDS, Belief, Status
from dialogsim.agents.managers.desk import Desk
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.parts import part
from dialogsim.domains.tables import NO_TASK, Slot, Task, TaskKind


@part
class Default:
    """A value to start from: a fixed one, or else one from the caller's profile."""

    slot: Slot
    value: int
    profile_accuracy: float


@part
class Form:
    beliefs: list[Belief]  # by slot
    confidences: list[float]  # by slot, in the value last understood
    tasks: list[Task]
    defaults: list[list[Default]]  # by task
    backend: Backend
    desk: Desk
    user_initiative: bool
    uses_dependencies: bool
    announces_task: bool
    no_task: Task = NO_TASK  # compiled code reaches a part only through a field
    task: Task = NO_TASK
    queued: Task = NO_TASK
    answer: Kind = Kind.NOTHING  # yes or no, if the last utterance had one
    outcome: Kind = Kind.NOTHING  # of a commit in this turn
    clock: int = 0  # utterances taken in
    started_at: int = NONE

    def begin(self) -> None:
        for belief in self.beliefs:
            if belief.used:
                belief.clear()
        self.task = self.queued = self.no_task
        self.answer = Kind.NOTHING
        self.desk.heard.clear()
        self.clock, self.started_at = 0, NONE

    def is_busy(self) -> bool:
        return self.task.index != NONE

    def is_identifying(self) -> bool:
        return self.task.kind == TaskKind.IDENTIFICATION

    def fact(self, fact: int, subject: int) -> float:
        value = self.beliefs[subject].value
        return math.nan if value == NONE else float(value)

    def confidence_in(self, slot: int) -> float:
        """A value that was never heard, such as a default, has even odds."""
        belief = self.beliefs[slot]
        if belief.value == NONE:
            return 0.0
        return self.confidences[slot] if belief.tracked else EVEN_ODDS

    def start(self, task: Task) -> None:
        if task.index == self.task.index:
            return
        self.put_away()
        self.task = task
        self.desk.begin()
        for slot in task.slot_indexes:
            self.beliefs[slot].listening = self.user_initiative or task.is_search()
            self.beliefs[slot].used = True
        for default in self.defaults[task.index]:
            belief = self.beliefs[default.slot.index]
            if belief.status == Status.UNKNOWN and default.value != NONE:
                belief.assume(default.value)
            elif belief.status == Status.UNKNOWN:
                belief.assume(
                    self.backend.from_profile(task, default.slot, default.profile_accuracy)
                )

    def put_away(self) -> None:
        for slot in self.task.slot_indexes:
            self.beliefs[slot].discard()
            self.beliefs[slot].listening = False
        self.task, self.started_at = self.no_task, NONE

    def forget_all(self) -> None:
        """Forget the values of the task in hand, which stays in hand."""
        for slot in self.task.slot_indexes:
            self.beliefs[slot].forget()

    def queue(self, task: Task) -> None:
        for slot in self.queued.slot_indexes:
            self.beliefs[slot].queued = NONE
        self.queued = task

    def abandon(self) -> None:
        self.put_away()
        self.queue(self.no_task)

    def take_in(self, heard: Acts) -> bool:
        """Note what was heard, and say whether any task or slot was of use."""
        self.clock += 1
        self.answer = Kind.NOTHING
        self.desk.heard.clear()
        useful = second = False
        for act in heard.all():
            if act.kind == Kind.INFORM:
                belief = self.beliefs[act.subject]
                if second:
                    belief.queued = act.value if self.user_initiative else NONE
                    belief.used = True
                elif belief.listening:
                    useful = True
                    self.hear(belief, act.value)
            elif act.kind == Kind.TASK:
                useful = True
                self.start(self.tasks[act.subject])
                self.started_at = self.clock
            elif act.kind == Kind.ALSO:
                second = True
                self.queue(self.tasks[act.subject])
            elif act.kind == Kind.YES or act.kind == Kind.NO:
                self.answer = act.kind
            elif act.kind <= Kind.BYE and self.task.is_search():
                useful = True
                self.desk.hear(act)
        return useful

    def hear(self, belief: Belief, value: int) -> None:
        belief.heard_at = self.clock
        belief.changed_at = self.clock if value != belief.value else belief.changed_at
        belief.learnt_at = self.clock if belief.value == NONE else belief.learnt_at
        if belief.status != Status.VERIFIED or value != belief.value:
            belief.assume(value)

    def matches(self, most: int) -> int:
        """How many entries fit the values so far, counted up to `most`."""
        desk = self.desk
        desk.wishes.clear()
        if not self.task.is_search():
            return 0
        for slot in self.task.slot_indexes:
            value = self.beliefs[slot].value
            desk.wishes.add_if(desk.catalogue.constrains(slot, value), Kind.INFORM, slot, value)
        return desk.catalogue.count(desk.wishes, most)

    def present(self, prompt: Prompt) -> None:
        """Offer an entry. Callers can then change any of their wishes."""
        self.matches(1)
        self.desk.present(prompt, self.task)
        for slot in self.task.slot_indexes:
            self.beliefs[slot].listening = True

    def undo(self) -> None:
        """Take back what the last utterance gave."""
        if self.started_at == self.clock:
            self.abandon()
        for slot in self.task.slot_indexes:
            if self.beliefs[slot].heard_at == self.clock:
                self.beliefs[slot].discard()

    def infer(self) -> None:
        """Fill in the slots that others settle (their section VII-A)."""
        if not self.uses_dependencies:
            return
        for dependency in self.task.dependencies:
            source, target = self.beliefs[dependency.source], self.beliefs[dependency.target]
            implied = dependency.value_for(source.value)
            if implied != NONE:
                target.value, target.implied = implied, True
                verified = source.status == Status.VERIFIED
                target.status = Status.VERIFIED if verified else Status.DEPENDENT
            elif target.implied or target.value == NONE:
                target.forget()
                target.status = Status.DEPENDENT if source.value == NONE else Status.UNKNOWN

    def introduce(self, prompt: Prompt) -> None:
        """Mention the task in hand: the indirect confirmation of Scheffler and Young."""
        prompt.task = self.task
        if self.announces_task and self.is_busy() and not self.is_identifying():
            prompt.lead.become(Kind.TOPIC, self.task.index, NONE)

    def is_complete(self) -> bool:
        for slot in self.task.slot_indexes:
            if self.beliefs[slot].value == NONE:
                return False
        return self.is_busy()

    def has_changed(self) -> bool:
        for slot in self.task.slot_indexes:
            if self.beliefs[slot].changed_at == self.clock:
                return True
        return False

    def broken_constraint(self) -> int:
        for position in range(len(self.task.constraints)):
            if not self.task.constraints[position].condition.holds(self):
                return position
        return NONE

    def commit(self, prompt: Prompt) -> None:
        """Have the task carried out, and report. A refused task stays in hand."""
        task = self.task
        self.outcome = self.attempt()
        prompt.news.add(self.outcome, task.index, NONE)
        if self.outcome == Kind.DONE:
            for slot in task.slot_indexes[: 0 if task.is_search() else len(task.slots)]:
                prompt.news.add(Kind.RESULT, slot, self.beliefs[slot].value)
            self.move_on()
        elif self.outcome == Kind.UNAVAILABLE:
            self.abandon()
            if self.backend.failure_ends_call:
                prompt.ending = Ending.BACKEND_FAILURE

    def attempt(self) -> Kind:
        task = self.task
        self.infer()
        if not (self.is_complete() or task.is_search()):
            return Kind.IMPOSSIBLE
        broken = self.broken_constraint()
        if broken != NONE:
            for index in task.constraints[broken].slots:
                self.beliefs[index].discard()
            return Kind.IMPOSSIBLE
        if self.backend.fails():
            return Kind.UNAVAILABLE
        if self.is_identifying() and not self.matches_record():
            for slot in task.slot_indexes:
                self.beliefs[slot].discard()
            return Kind.REJECTED
        return Kind.DONE

    def matches_record(self) -> bool:
        for slot in self.task.slots:
            if self.beliefs[slot.index].value != self.backend.on_record(self.task, slot):
                return False
        return True

    def move_on(self) -> None:
        self.put_away()
        if self.queued.index != NONE:
            self.start(self.queued)
            for slot in self.task.slot_indexes:
                belief = self.beliefs[slot]
                if belief.queued != NONE:
                    belief.assume(belief.queued)
                belief.heard_at = belief.changed_at = NONE
            self.queue(self.no_task)
