"""Boda's (2000, section 3) score: a call's length, against the paths that its goals allow."""

from __future__ import annotations

from dialogsim.configs.paths import PathSettings
from dialogsim.domains.parts import part

TASK_BITS = 10
TASKS_IN_AN_ERRAND = 5


@part
class Yardstick:
    # The reference path takes so many turns for each task and each slot, or else `fixed` in all.
    per_task: int
    per_slot: int
    fixed: int
    trials: int
    fixed_limit: int
    ideal: int = 0
    neutral: int = 0
    chosen: int = 0
    leave_taking: int = 0
    errand: int = 0  # the first tasks, packed
    tasks: int = 0

    @staticmethod
    def of(settings: PathSettings) -> Yardstick:
        named = {"neutral": (0, 2), "unverified": (0, 1), "grouped": (2, 0)}
        fixed = settings.reference if isinstance(settings.reference, int) else 0
        per_task, per_slot = named.get(str(settings.reference), (0, 0))
        return Yardstick(per_task, per_slot, fixed, settings.trials, settings.limit or 0)

    def begin(self, takes_leave: bool) -> None:
        """A last turn that only takes leave is on every path, so it neither gains nor loses."""
        self.ideal = self.neutral = self.chosen = self.errand = self.tasks = 0
        self.leave_taking = 1 if takes_leave else 0

    def add_goal(self, task: int, on_a_menu: bool, slots: int, requests: int) -> None:
        """Ideally a task takes one turn, and one more for all the details that are requested."""
        ideal = 1 + (requests > 0)
        self.ideal += ideal
        self.neutral += max(on_a_menu + 2 * slots + requests, ideal)
        self.chosen += max(on_a_menu + self.per_task + self.per_slot * slots + requests, ideal)
        if self.tasks < TASKS_IN_AN_ERRAND:
            self.errand += (task + 1) << (TASK_BITS * self.tasks)
        self.tasks += 1

    def shortest(self) -> int:
        return max(self.ideal, 1) + self.leave_taking

    def reference(self) -> int:
        return self.fixed if self.fixed > 0 else max(self.chosen, 1) + self.leave_taking

    def limit(self) -> int:
        if self.fixed_limit > 0:
            return self.fixed_limit
        return self.trials * max(self.neutral, 1) + self.leave_taking

    def score(self, turns: int, success: bool) -> float:
        ideal, reference, limit = self.shortest(), self.reference(), self.limit()
        if not success or turns > limit:
            return -1.0
        if turns <= ideal:
            return 1.0
        if turns <= reference:
            return (reference - turns) / (reference - ideal)
        return (reference - turns) / (limit + 1 - reference)
