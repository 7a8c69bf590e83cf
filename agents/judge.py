"""Keeps the score of one call, from what is said in it and the caller's true goals."""

from __future__ import annotations

from dialogsim.agents.goals import Goal, Goals, Progress
from dialogsim.agents.prompt import Prompt
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Task, TaskKind


@part
class Judge:
    goals: Goals
    tasks: list[Task]
    turns: int = 0
    turns_accounted: int = 0  # those spent on goals that are closed
    slots_sent: int = 0
    slots_needed: int = 0
    confused: bool = False
    wrong_transaction: bool = False
    backend_failed: bool = False
    # Once the call is over:
    success: bool = False
    efficiency: float = 1.0

    def begin(self) -> None:
        self.turns = self.turns_accounted = self.slots_sent = self.slots_needed = 0
        self.confused = self.wrong_transaction = self.backend_failed = False

    def hear_prompt(self, prompt: Prompt) -> None:
        news = prompt.news.all()
        for position in range(len(news)):
            self.backend_failed |= news[position].kind == Kind.UNAVAILABLE
            if news[position].kind == Kind.DONE:
                task = self.tasks[news[position].subject]
                self.settle(task, news[position + 1 : position + 1 + len(task.slots)])
        self.goals.attend(prompt)
        if prompt.tells.size > 0 and self.goals.current.task.is_search():
            self.goals.current.quest.hear(prompt.tells, self.goals.current.task.search)
        wrong = 0
        for check in prompt.checks.all():
            truth = self.goals.current.details[check.subject].value
            wrong += (truth != NONE) & (truth != check.value)
        self.confused |= wrong > 1

    def hear_reply(self, said: Acts) -> None:
        self.turns += 1
        goal = self.goals.current
        for act in said.all():
            if act.kind == Kind.INFORM:
                detail = goal.details[act.subject]
                self.slots_sent += 1
                self.slots_needed += (detail.value == act.value) & (not detail.ever_sent)
                detail.ever_sent |= detail.value == act.value
            elif act.kind == Kind.ALSO:
                goal = self.goals.following()

    def settle(self, task: Task, results: list[Act]) -> None:
        """A wrong enquiry only wastes time. A wrong transaction fails the call."""
        for goal in self.goals.all():
            if self.fulfils(goal, task, results):
                self.close(goal, Progress.ACHIEVED)
                return
        if task.is_search() and self.goals.current.task.is_search():
            self.goals.current.quest.turn_to(NONE)
        if task.kind == TaskKind.TRANSACTION:
            self.wrong_transaction = True
            meant = self.goals.for_task(task)
            if meant.exists():
                meant.met_wrong_transaction = True
                self.close(meant, Progress.SPOILED)
            else:
                self.goals.current.met_wrong_transaction = True

    def fulfils(self, goal: Goal, task: Task, results: list[Act]) -> bool:
        right = goal.task.index == task.index and goal.progress == Progress.OPEN
        if task.is_search():
            return right and self.has_found(goal)
        for result in results:
            right &= goal.details[result.subject].value == result.value
        return right

    def has_found(self, goal: Goal) -> bool:
        """Whether the entry on offer meets the goal as it now stands, and its details were told."""
        quest = goal.quest
        goal.list_wishes(self.goals.wishes)
        fits = quest.entry != NONE and quest.catalogue.fits(quest.entry, self.goals.wishes)
        return fits and quest.has_details(goal.task.search)

    def close(self, goal: Goal, progress: Progress) -> None:
        goal.progress = progress
        goal.turns = self.turns - self.turns_accounted
        self.turns_accounted = self.turns

    def conclude(self) -> None:
        goal = self.goals.current
        if goal.task.is_search() and goal.is_wanted() and self.has_found(goal):
            self.close(goal, Progress.ACHIEVED)
        self.success = not (self.wrong_transaction or self.wants_more())
        self.efficiency = self.slots_needed / self.slots_sent if self.slots_sent > 0 else 1.0

    def wants_more(self) -> bool:
        for goal in self.goals.all():
            if goal.is_wanted():
                return True
        return self.goals.out_of_scope
