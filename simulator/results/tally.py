"""Running totals over calls.

They are all integers, so their sum is the same however the calls are shared out.
"""

from __future__ import annotations

import math
from enum import IntEnum

from dialogsim.agents.goals import Progress
from dialogsim.agents.prompt import Ending
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part
from dialogsim.measures import STEPS_IN_ONE, extras_of
from dialogsim.point import Point
from dialogsim.record import Record
from dialogsim.results.transitions import STANDINGS, TransitionCounter

EFFICIENCY_UNITS = 2**40
EFFICIENCY_BINS = 100
MOST_CALLS = 2**19
"""In one tally, whose sums have 64 bits."""

EXAMPLES_OF_EACH_CAUSE = 3
WRONG_TRANSACTION = len(Ending)
"""A cause of failure. The others are the endings."""


class Column(IntEnum):
    CALLS = 0
    SUCCESSES = 1
    WRONG_TRANSACTIONS = 2
    CONFUSED = 3
    BACKEND_FAILURES = 4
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
    ACCEPTABLE_TURNS = 17
    ACCEPTABLE_EFFICIENCY = 18
    SATISFIED = 19
    HANDED_OVER = 20
    WRONG_CALLS = 21  # with any wrong transaction, even in a task's row
    TURNS_IF_HANDED_OVER = 22
    TURNS_IF_WRONG = 23
    HANDED_OVER_AND_WRONG = 24
    ENDINGS = 25  # one column for each, from here on


OWN_METRICS = Column.ENDINGS + len(Ending)
"""A column for each. Then each ratio has sums of two counts, their squares and their product.
Last, each extra metric has its sum and its sum of squares."""
RATIO_COLUMNS = 5


@part
class Amount:
    """An extra metric."""

    field: int
    steps_in_one: int
    steps: int = 0  # for the call being added


@part
class Tally:
    """A row of sums for each user type, then each scenario, then each task."""

    rows: list[list[int]]
    first_scenario: int
    first_task: int
    turns: list[list[int]]  # histograms, by user type
    efficiencies: list[list[int]]
    transitions: TransitionCounter
    examples: list[int]  # the first failed calls, for each cause
    last_counted: list[int]  # by task: the last call that went into its row
    own: list[bool]  # the study's own metrics, for the call being added
    ratios: list[int]  # pairs of the meter's counts
    extras: list[Amount]

    @staticmethod
    def for_point(point: Point) -> Tally:
        settings, users, tasks = point.settings, len(point.settings.users), len(point.domain.tasks)
        first_task = users + len(settings.scenarios)
        extras = [
            Amount(int(metric.field or 0), STEPS_IN_ONE[name])
            for name, metric in extras_of(settings).items()
        ]
        columns = OWN_METRICS + len(settings.metrics) + RATIO_COLUMNS * len(point.ratios)
        columns += 2 * len(extras)
        return Tally(
            rows=[[0] * columns for _ in range(first_task + tasks)],
            first_scenario=users,
            first_task=first_task,
            turns=[[0] * (settings.turn_limit + 1) for _ in range(users)],
            efficiencies=[[0] * (EFFICIENCY_BINS + 1) for _ in range(users)],
            transitions=TransitionCounter([0] * STANDINGS**2),
            examples=[NONE] * (EXAMPLES_OF_EACH_CAUSE * (WRONG_TRANSACTION + 1)),
            last_counted=[NONE] * tasks,
            own=[False] * len(settings.metrics),
            ratios=[count for each in point.ratios.values() for count in (each.above, each.below)],
            extras=extras,
        )

    def add(self, record: Record, index: int) -> None:
        dialogue, judge = record.dialogue, record.dialogue.judge
        for number in range(len(self.own)):
            self.own[number] = record.conditions[number + 1].holds(record)
        for extra in self.extras:
            extra.steps = math.floor(record.extra(extra.field) * extra.steps_in_one + 0.5)
        self.turns[dialogue.user_type][judge.turns] += 1
        self.efficiencies[dialogue.user_type][int(judge.efficiency * EFFICIENCY_BINS + 0.5)] += 1
        self.add_to_row(dialogue.user_type, record, NONE)
        if dialogue.demand.scenario != NONE:
            self.add_to_row(self.first_scenario + dialogue.demand.scenario, record, NONE)
        for goal in dialogue.goals.all():
            task = goal.task.index
            if self.last_counted[task] != index:
                self.last_counted[task] = index
                self.add_to_row(self.first_task + task, record, task)
        if not judge.success:
            cause = WRONG_TRANSACTION if judge.wrong_transaction else dialogue.ending.value
            self.keep_example(cause, index)

    def add_to_row(self, number: int, record: Record, task: int) -> None:
        row, dialogue, judge = self.rows[number], record.dialogue, record.dialogue.judge
        self.add_goals(row, dialogue, task)
        self.add_costs(row, dialogue)
        row[Column.CALLS] += 1
        row[Column.CONFUSED] += judge.confused
        row[Column.BACKEND_FAILURES] += judge.backend_failed
        row[Column.ACCEPTABLE_TURNS] += record.is_short_enough()
        row[Column.ACCEPTABLE_EFFICIENCY] += record.is_efficient_enough()
        row[Column.SATISFIED] += record.is_satisfying()
        row[Column.ENDINGS + dialogue.ending] += 1
        self.add_moments(row, Column.TURNS, judge.turns)
        units = judge.efficiency * EFFICIENCY_UNITS
        row[Column.EFFICIENCY] += int(units + 0.5)
        row[Column.EFFICIENCY_SQUARED] += int(units * judge.efficiency + 0.5)
        exit_turns = judge.turns - judge.turns_accounted
        if exit_turns > 0 and dialogue.ending == Ending.COMPLETED and not judge.wants_more():
            row[Column.EXITS] += 1
            self.add_moments(row, Column.EXIT_TURNS, exit_turns)
        for own in range(len(self.own)):
            row[OWN_METRICS + own] += self.own[own]
        if len(self.ratios) > 0:
            self.add_ratios(row, dialogue.meter.counts)
        for back in range(len(self.extras), 0, -1):
            self.add_moments(row, len(row) - 2 * back, self.extras[len(self.extras) - back].steps)

    def add_ratios(self, row: list[int], counts: list[int]) -> None:
        column = OWN_METRICS + len(self.own)
        for position in range(0, len(self.ratios), 2):
            above, below = counts[self.ratios[position]], counts[self.ratios[position + 1]]
            self.add_moments(row, column, above)
            self.add_moments(row, column + 2, below)
            row[column + 4] += above * below
            column += RATIO_COLUMNS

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
            success, wrong = dialogue.judge.success, dialogue.judge.wrong_transaction
        row[Column.SUCCESSES] += success
        row[Column.WRONG_TRANSACTIONS] += wrong
        self.add_moments(row, Column.GOALS, achieved)
        self.add_moments(row, Column.GOAL_TURNS, turns)
        row[Column.GOALS_BY_TURNS] += achieved * turns

    def add_costs(self, row: list[int], dialogue: Dialogue) -> None:
        turns, wrong = dialogue.judge.turns, dialogue.judge.wrong_transaction
        row[Column.WRONG_CALLS] += wrong
        row[Column.TURNS_IF_WRONG] += turns * wrong
        if not dialogue.is_contained():
            row[Column.HANDED_OVER] += 1
            row[Column.TURNS_IF_HANDED_OVER] += turns
            row[Column.HANDED_OVER_AND_WRONG] += wrong

    def add_moments(self, row: list[int], column: int, value: int) -> None:
        row[column] += value
        row[column + 1] += value * value

    def keep_example(self, cause: int, index: int) -> None:
        for position in range(cause * EXAMPLES_OF_EACH_CAUSE, (cause + 1) * EXAMPLES_OF_EACH_CAUSE):
            if self.examples[position] == NONE:
                self.examples[position] = index
                return
