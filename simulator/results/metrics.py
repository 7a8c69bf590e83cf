"""What a study measures, overall and for each group of calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dialogsim.agents.prompt import Ending
from dialogsim.results.estimates import Estimate, mean, rate, ratio
from dialogsim.results.tally import EFFICIENCY_UNITS, WRONG_TRANSACTION, Column
from dialogsim.results.totals import Totals
from dialogsim.study import Point


@dataclass(frozen=True)
class Group:
    """Some of the calls: how many, and their metrics by name."""

    dialogues: int
    metrics: dict[str, Estimate]


@dataclass(frozen=True)
class Result(Group):
    """All the calls of one point of a study."""

    parameters: dict[str, Any]
    by_user: dict[str, Group]
    by_scenario: dict[str, Group]
    by_task: dict[str, Group]
    endings: dict[str, int]
    failed: dict[str, list[int]]
    """The indexes of the first failed calls, by cause, for `replay`."""


def summarise(point: Point, totals: Totals) -> Result:
    overall = totals.rows[: len(point.user_names)].sum(axis=0)
    rows = iter(totals.rows)
    by_user, by_scenario, by_task = (
        {name: _group(next(rows)) for name in names}
        for names in (point.user_names, point.scenario_names, list(point.domain.tasks))
    )
    endings = {ending: ending.name.lower() for ending in Ending if ending != Ending.NOT_YET}
    causes = {WRONG_TRANSACTION: "wrong_transaction"} | {int(end): endings[end] for end in endings}
    causes[Ending.COMPLETED] = "goal_not_met"
    return Result(
        **vars(_group(overall)),
        parameters=point.parameters,
        by_user=by_user,
        by_scenario=by_scenario,
        by_task=by_task,
        endings={name: overall[Column.ENDINGS + ending] for ending, name in endings.items()},
        failed={
            name: totals.examples[cause] for cause, name in causes.items() if totals.examples[cause]
        },
    )


def _group(row: Sequence[int]) -> Group:
    calls = row[Column.CALLS]

    def ended(ending: Ending) -> Estimate:
        return rate(row[Column.ENDINGS + ending], calls)

    efficiency = row[Column.EFFICIENCY], row[Column.EFFICIENCY_SQUARED]
    metrics = {
        "success": rate(row[Column.SUCCESSES], calls),
        "turns": mean(row[Column.TURNS], row[Column.TURNS_SQUARED], calls),
        "turns_per_goal": ratio(
            above=row[Column.GOAL_TURNS],
            below=row[Column.GOALS],
            above_squares=row[Column.GOAL_TURNS_SQUARED],
            below_squares=row[Column.GOALS_SQUARED],
            products=row[Column.GOALS_BY_TURNS],
            count=calls,
        ),
        "turns_to_exit": mean(
            row[Column.EXIT_TURNS], row[Column.EXIT_TURNS_SQUARED], row[Column.EXITS]
        ),
        "efficiency": mean(
            efficiency[0] / EFFICIENCY_UNITS, efficiency[1] / EFFICIENCY_UNITS, calls, 1.0
        ),
        "confused": rate(row[Column.CONFUSED], calls),
        "contained": rate(row[Column.CONTAINED], calls),
        "hang_ups": ended(Ending.HUNG_UP),
        "wrong_transactions": rate(row[Column.WRONG_TRANSACTIONS], calls),
        "dialogue_failures": ended(Ending.DIALOGUE_FAILURE),
        "backend_failures": rate(row[Column.BACKEND_FAILURES], calls),
        "turn_limit": ended(Ending.TURN_LIMIT),
    }
    return Group(calls, metrics)
