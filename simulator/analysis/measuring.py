"""Running groups of points to a number of calls, or to a precision."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dialogsim.engines.jobs import Order, Outcome
from dialogsim.engines.scheduler import Scheduler
from dialogsim.point import Point
from dialogsim.results.metrics import overall_metrics

FIRST_ROUND = 10_000
MOST_GROWTH = 10  # in one round, because a rare event's first estimate is rough


def first_order(points: Sequence[Point], paired: Sequence[str]) -> Order:
    settings = points[0].settings
    calls = min(FIRST_ROUND, settings.most_dialogues) if settings.precision else settings.dialogues
    return Order(points, range(calls), paired)


def measure(scheduler: Scheduler, orders: Mapping[int, Order]) -> Iterator[tuple[int, Outcome]]:
    """Each order's final outcome, by its key. The rounds depend on the totals alone."""
    so_far: dict[int, Outcome] = {}
    while orders:
        further = {}
        for (key, order), outcome in zip(
            orders.items(), scheduler.fill(orders.values()), strict=True
        ):
            outcome = so_far.pop(key) + outcome if key in so_far else outcome
            if (needed := _calls_needed(order.points, outcome)) > outcome.dialogues:
                so_far[key] = outcome
                further[key] = replace(order, calls=range(outcome.dialogues, needed))
            else:
                yield key, outcome
        orders = further


def _calls_needed(points: Sequence[Point], outcome: Outcome) -> int:
    """An interval narrows with the square root of the calls."""
    growth = 0.0
    for point, totals in zip(points, outcome.totals, strict=True):
        metrics = overall_metrics(point, totals) if point.settings.precision else {}
        for name, wanted in point.settings.precision.items():
            if (margin := metrics[name].margin) is not None and margin > wanted:
                growth = max(
                    growth, min(1.05 * min(margin / wanted, MOST_GROWTH) ** 2, MOST_GROWTH)
                )
    return min(math.ceil(outcome.dialogues * growth), points[0].settings.most_dialogues)
