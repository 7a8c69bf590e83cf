"""Which points, settings and metrics of a sweep are worth showing."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from dialogsim.analysis.comparisons import Comparison, conditions_of
from dialogsim.analysis.run import Run
from dialogsim.configs.axes import is_strategy
from dialogsim.results.metrics import Result


def swept_numbers(results: Sequence[Result]) -> list[str]:
    """The parameters that curves can be drawn along: conditions first, and the finest of those."""
    values = {
        name: [each.parameters.get(name) for each in results] for name in results[0].parameters
    }
    sizes = {
        name: len(set(own))
        for name, own in values.items()
        if all(type(value) in (int, float) for value in own) and name != "seed"
    }
    varied = [name for name in sizes if sizes[name] > 1]
    return sorted(varied, key=lambda name: (is_strategy(name), -sizes[name]))


def main_metrics(run: Run, most: int = 4) -> list[str]:
    """What the study aims at, and then the usual ones."""
    extras = ("path_score", "call_time", "cost", "belief_accuracy")
    wanted = [*run.study.points[0].aims.metrics, "success", "turns", *extras]
    wanted += ["efficiency", "wrong_transactions"]
    return [
        name for name in dict.fromkeys(wanted) if all(name in each.metrics for each in run.results)
    ][:most]


def rivals_in(results: Sequence[Result]) -> tuple[list[Result], dict[str, Any]]:
    """The strategies that met conditions of middling difficulty, and those conditions."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[repr(conditions_of(result.parameters))].append(result)
    ranked = sorted(
        groups.values(), key=lambda own: sum(each.metrics["success"].mean or 0 for each in own)
    )
    middle = ranked[(len(ranked) - 1) // 2]
    return middle, conditions_of(middle[0].parameters)


def central_comparison(run: Run) -> Comparison:
    conditions = rivals_in(run.results)[1]
    return next(each for each in run.comparisons if each.conditions == conditions)


def best_first(run: Run) -> list[Result]:
    """The strategies under middling conditions, in the order of the run's comparisons."""
    metric, sign = run.study.points[0].aims.objectives[0]

    def standing(result: Result) -> tuple[bool, float, float]:
        aim, turns = (result.metrics[name].mean or 0 for name in (metric, "turns"))
        return not result.meets_goals, -sign * aim, turns

    return sorted(rivals_in(run.results)[0], key=standing)
