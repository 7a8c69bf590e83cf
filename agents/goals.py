"""What a caller really wants (Scheffler and Young, section 4.2.1)."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.prompt import Prompt
from dialogsim.agents.quest import Fact, Quest
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.catalogue import NO_CATALOGUE, Catalogue
from dialogsim.domains.parts import part
from dialogsim.domains.tables import NO_TASK, Task, TaskKind


class Urge(IntEnum):
    """How much a caller wants to say something now."""

    CONFLICTS = 0
    SUPPLIED = 1
    UNSAID = 2
    DUE = 3


class Progress(IntEnum):
    OPEN = 0
    ACHIEVED = 1
    SPOILED = 2  # carried out with wrong details, which cannot be undone


@part
class Detail:
    value: int = NONE
    urge: Urge = Urge.CONFLICTS
    assumed: bool = False  # left to the service's default
    ever_sent: bool = False


@part
class Goal:
    details: list[Detail]  # one for each slot of the domain; only the task's have values
    quest: Quest
    task: Task = NO_TASK
    progress: Progress = Progress.OPEN
    announced: bool = False
    retraced: bool = False  # the caller has gone back or started over once already
    turns: int = 0
    met_wrong_transaction: bool = False

    def exists(self) -> bool:
        return self.task.index != NONE

    def is_wanted(self) -> bool:
        return self.progress == Progress.OPEN and self.task.kind != TaskKind.IDENTIFICATION

    def fact(self, fact: int, subject: int) -> float:
        return float(self.details[subject].value)

    def wish(self, slot: int, value: int) -> None:
        """Take a value for a slot of a search. One that it does not care about goes unsaid."""
        detail = self.details[slot]
        detail.value, detail.ever_sent = value, False
        detail.assumed = not self.quest.catalogue.constrains(slot, value)
        detail.urge = Urge.SUPPLIED if detail.assumed else Urge.UNSAID

    def list_wishes(self, wishes: Acts) -> None:
        wishes.clear()
        for slot in self.task.slot_indexes:
            detail = self.details[slot]
            cares = self.quest.catalogue.constrains(slot, detail.value)
            wishes.add_if(cares, Kind.INFORM, slot, detail.value)

    def begin(self, task: Task) -> None:
        if task.index != self.task.index:
            for slot in self.task.slot_indexes:
                self.details[slot].value = NONE
                self.details[slot].urge = Urge.CONFLICTS
        self.task = task
        self.progress = Progress.OPEN
        self.announced = self.retraced = self.met_wrong_transaction = False
        self.turns = 0

    def unmark(self) -> None:
        """After a misunderstanding, everything has to be said again."""
        self.announced = False
        for slot in self.task.slot_indexes:
            detail = self.details[slot]
            detail.urge = Urge.SUPPLIED if detail.assumed else Urge.UNSAID


@part
class Goals:
    """The caller's list of tasks, identifications first."""

    storage: list[Goal]
    no_goal: Goal
    current: Goal
    wishes: Acts  # room to list one goal's
    size: int = 0
    out_of_scope: bool = False

    @staticmethod
    def with_room(goals: int, slots: int, catalogue: Catalogue = NO_CATALOGUE) -> Goals:
        def new_goal() -> Goal:
            quest = Quest(catalogue, [Fact() for _ in catalogue.columns])
            return Goal([Detail() for _ in range(slots)], quest)

        no_goal, wishes = new_goal(), Acts.with_room(len(catalogue.columns))
        return Goals([new_goal() for _ in range(goals)], no_goal, no_goal, wishes)

    def all(self) -> list[Goal]:
        return self.storage[: self.size]

    def clear(self) -> None:
        self.size = 0
        self.current = self.no_goal
        self.out_of_scope = False

    def add(self, task: Task) -> Goal:
        goal = self.storage[self.size]
        goal.begin(task)
        self.size += 1
        return goal

    def want_something_else(self) -> None:
        """Drop every goal that the service could meet."""
        self.out_of_scope = True
        while self.size > 0 and self.storage[self.size - 1].is_wanted():
            self.size -= 1

    def attend(self, prompt: Prompt) -> None:
        """Turn to the goal that the prompt is about, or else to the first that is still wanted."""
        self.current = self.no_goal
        about = prompt.task
        named = prompt.lead.kind == Kind.TOPIC or prompt.lead.kind == Kind.CONFIRM_TASK
        for goal in self.all():
            if goal.task.index == about.index and (
                about.kind == TaskKind.IDENTIFICATION or (named and goal.is_wanted())
            ):
                self.current = goal
                return
            if goal.is_wanted() and not self.current.exists():
                self.current = goal

    def following(self) -> Goal:
        """The goal that could join the current one in an utterance."""
        for goal in self.all():
            if goal.is_wanted() and goal is not self.current:
                return goal
        return self.no_goal

    def for_task(self, task: Task) -> Goal:
        """The goal that a back end would hold records of."""
        for goal in self.all():
            if goal.task.index == task.index and (
                goal.is_wanted() or task.kind == TaskKind.IDENTIFICATION
            ):
                return goal
        return self.no_goal

    def unmark(self) -> None:
        for goal in self.all():
            goal.unmark()
