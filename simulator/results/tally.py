"""Running totals over calls.

They are all integers, so their sum is the same however the calls are shared out.
"""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.goals import Progress
from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part

EFFICIENCY_UNITS = 2**40
MOST_CALLS = 2**20
"""In one tally, whose sums have 64 bits."""

EXAMPLES_OF_EACH_CAUSE = 3
WRONG_TRANSACTION = len(Ending)
"""A cause of failure. The others are the endings."""


class Column(IntEnum):
    CALLS = 0
    SUCCESSES = 1
    WRONG_TRANSACTIONS = 2
    CONFUSED = 3
    CONTAINED = 4
    TURNS = 5
    TURNS_SQUARED = 6
    EFFICIENCY = 7
    EFFICIENCY_SQUARED = 8
    GOALS = 9
    GOALS_SQUARED = 10
    GOAL_TURNS = 11
    GOAL_TURNS_SQUARED = 12
    GOALS_BY_TURNS = 13
    EXITS = 14
    EXIT_TURNS = 15
    EXIT_TURNS_SQUARED = 16
    BACKEND_FAILURES = 17
    ENDINGS = 18  # one column for each, from here on


WIDTH = Column.ENDINGS + len(Ending)


@part
class Tally:
    """A row of sums for each user type, then each scenario, then each task."""

    rows: list[list[int]]
    first_scenario: int
    first_task: int
    examples: list[int]  # the first failed calls, for each cause
    last_counted: list[int]  # by task: the last call that went into its row

    @staticmethod
    def empty(users: int, scenarios: int, tasks: int) -> Tally:
        rows = [[0] * WIDTH for _ in range(users + scenarios + tasks)]
        examples = [NONE] * (EXAMPLES_OF_EACH_CAUSE * (WRONG_TRANSACTION + 1))
        return Tally(rows, users, users + scenarios, examples, [NONE] * tasks)

    def add(self, dialogue: Dialogue, index: int) -> None:
        self.add_to_row(dialogue.user_type, dialogue, NONE)
        if dialogue.demand.scenario != NONE:
            self.add_to_row(self.first_scenario + dialogue.demand.scenario, dialogue, NONE)
        for goal in dialogue.goals.all():
            task = goal.task.index
            if self.last_counted[task] != index:
                self.last_counted[task] = index
                self.add_to_row(self.first_task + task, dialogue, task)
        if not dialogue.judge.success():
            wrong = dialogue.judge.wrong_transaction
            self.keep_example(WRONG_TRANSACTION if wrong else dialogue.ending.value, index)

    def add_to_row(self, number: int, dialogue: Dialogue, task: int) -> None:
        row, judge = self.rows[number], dialogue.judge
        self.add_goals(row, dialogue, task)
        row[Column.CALLS] += 1
        row[Column.CONFUSED] += judge.confused
        row[Column.BACKEND_FAILURES] += judge.backend_failed
        row[Column.CONTAINED] += dialogue.is_contained()
        row[Column.ENDINGS + dialogue.ending] += 1
        self.add_moments(row, Column.TURNS, judge.turns)
        efficiency = judge.efficiency()
        row[Column.EFFICIENCY] += int(efficiency * EFFICIENCY_UNITS + 0.5)
        row[Column.EFFICIENCY_SQUARED] += int(efficiency * efficiency * EFFICIENCY_UNITS + 0.5)
        exit_turns = judge.turns - judge.turns_accounted
        if exit_turns > 0 and dialogue.ending == Ending.COMPLETED and not judge.wants_more():
            row[Column.EXITS] += 1
            self.add_moments(row, Column.EXIT_TURNS, exit_turns)

    def add_goals(self, row: list[int], dialogue: Dialogue, task: int) -> None:
        """A task's row judges that task's goals alone."""
        achieved = turns = 0
        success, wrong = True, False
        for goal in dialogue.goals.all():
            if task == NONE or goal.task.index == task:
                reached = goal.progress == Progress.ACHIEVED
                achieved += reached
                turns += goal.turns * reached
                success &= reached & (not goal.met_wrong_transaction)
                wrong |= goal.met_wrong_transaction
        if task == NONE:
            success, wrong = dialogue.judge.success(), dialogue.judge.wrong_transaction
        row[Column.SUCCESSES] += success
        row[Column.WRONG_TRANSACTIONS] += wrong
        self.add_moments(row, Column.GOALS, achieved)
        self.add_moments(row, Column.GOAL_TURNS, turns)
        row[Column.GOALS_BY_TURNS] += achieved * turns

    def add_moments(self, row: list[int], column: Column, value: int) -> None:
        row[column] += value
        row[column + 1] += value * value

    def keep_example(self, cause: int, index: int) -> None:
        for position in range(cause * EXAMPLES_OF_EACH_CAUSE, (cause + 1) * EXAMPLES_OF_EACH_CAUSE):
            if self.examples[position] == NONE:
                self.examples[position] = index
                return
