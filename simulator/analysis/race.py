"""A race among strategies, which gives calls only to those that could still win."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from dialogsim.engines.jobs import Order
from dialogsim.engines.scheduler import Scheduler
from dialogsim.point import Point
from dialogsim.results.estimates import Estimate
from dialogsim.results.metrics import summarise
from dialogsim.results.totals import Totals
from dialogsim.results.verdicts import judge_goal, shortfall

FIRST_SHARE = 0.01  # of the study's dialogues, for every entrant
FEWEST_FIRST = 200
GROWTH = 3
ADVANCED_AT_ONCE = 4
CAUTION = 1.5  # on the 95% margins, because entrants are judged many times


class Entrant:
    def __init__(self, point: Point, totals: Totals) -> None:
        self.point = point
        self.take(totals)

    def take(self, totals: Totals) -> None:
        self.totals, self.result = totals, summarise(self.point, totals)
        goals, figures = self.point.aims.goals.values(), self.point.aims.figures

        def estimate_of(subject: int) -> Estimate:
            return self.result.figure(figures[subject]).widened(CAUTION)

        self.verdicts = [judge_goal(goal, estimate_of) for goal in goals]
        self.shortfall = sum(shortfall(goal, estimate_of) for goal in goals)

    def scores(self, optimism: float = 0) -> tuple[float, ...]:
        """A score for each objective, where more is better, moved by so many margins."""
        estimates = [(self.result.metrics[name], sign) for name, sign in self.point.aims.objectives]
        return tuple(
            sign * (each.mean or 0) + optimism * (each.margin or 0) for each, sign in estimates
        )

    def standing(self) -> tuple[bool, float, tuple[float, ...]]:
        """Those that meet the goals sort first, and then those that come nearest."""
        result = self.result
        return not result.meets_goals, self.shortfall, result.standing(self.point.aims.objectives)

    @property
    def is_finished(self) -> bool:
        return self.result.dialogues >= self.point.settings.dialogues

    @property
    def qualifies(self) -> bool:
        return self.result.meets_goals and (self.is_finished or self.is_surely(True))

    def is_surely(self, meeting_goals: bool) -> bool:
        verdicts = [(verdict.holds, verdict.settled) for verdict in self.verdicts]
        return all(map(all, verdicts)) if meeting_goals else (False, True) in verdicts


def beats(one: Iterable[float], other: Iterable[float]) -> bool:
    pairs = list(zip(one, other, strict=True))
    return all(mine >= theirs for mine, theirs in pairs) and any(
        mine > theirs for mine, theirs in pairs
    )


def front(entrants: list[Entrant]) -> list[Entrant]:
    """Those that no other beats on every objective, best first, and one of any that are level."""
    kept: dict[tuple[float, ...], Entrant] = {}
    for entrant in sorted(entrants, key=Entrant.standing):
        if not any(beats(scores, entrant.scores()) for scores in kept):
            kept.setdefault(entrant.scores(), entrant)
    return list(kept.values())


class Race:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.entrants: list[Entrant] = []
        self.spent = 0

    def measure(self, points: list[Point], calls: int) -> list[Entrant]:
        outcomes = self.scheduler.fill(Order([point], range(calls)) for point in points)
        self.spent += calls * len(points)
        totals = (outcome.totals[0] for outcome in outcomes)
        return [Entrant(point, each) for point, each in zip(points, totals, strict=True)]

    def enter(self, points: list[Point]) -> None:
        most = points[0].settings.dialogues
        self.entrants += self.measure(points, min(max(int(most * FIRST_SHARE), FEWEST_FIRST), most))

    def run(self, budget: float) -> None:
        while self.spent < budget and (chosen := self.contenders()[:ADVANCED_AT_ONCE]):
            most = chosen[0].point.settings.dialogues
            done = [each.result.dialogues for each in chosen]
            orders = [
                Order([each.point], range(at, min(at * GROWTH, most)))
                for each, at in zip(chosen, done, strict=True)
            ]
            for entrant, outcome in zip(chosen, self.scheduler.fill(orders), strict=True):
                entrant.take(entrant.totals + outcome.totals[0])
                self.spent += outcome.dialogues

    def hopefuls(self) -> list[Entrant]:
        """Those that may meet the goals, and that no qualified entrant surely beats."""
        floors = [
            each.scores(-CAUTION)
            for each in front([each for each in self.entrants if each.qualifies])
        ]
        return [
            entrant
            for entrant in self.entrants
            if not entrant.is_surely(False)
            and not any(map(functools.partial(beats, other=entrant.scores(CAUTION)), floors))
        ]

    def contenders(self) -> list[Entrant]:
        """For one objective the most promising go first. A front is explored evenly."""
        unfinished = [entrant for entrant in self.hopefuls() if not entrant.is_finished]
        if unfinished and len(unfinished[0].scores()) > 1:
            return sorted(unfinished, key=lambda entrant: entrant.result.dialogues)
        return sorted(
            unfinished, key=lambda entrant: (-entrant.scores(CAUTION)[0], entrant.standing())
        )
