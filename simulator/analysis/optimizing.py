"""Searching for the best strategy, or for the Pareto front of several objectives."""

from __future__ import annotations

import dataclasses
import itertools
import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from dialogsim.analysis.race import Entrant, Race, front
from dialogsim.configs.axes import Axis, Choice, is_strategy, joined, read_axes
from dialogsim.configs.managers import Confirmation, Initiative, Verify
from dialogsim.configs.plan import check_hidden
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.scheduler import Resources
from dialogsim.point import Point
from dialogsim.results.display import Displayed
from dialogsim.results.files import stamped, to_json, to_study_file
from dialogsim.results.folders import OPTIMUM, STUDY, Folder, claim
from dialogsim.results.metrics import Result
from dialogsim.study import Study, vary

FILES = (OPTIMUM, STUDY)

MOST_LISTED = 600  # a larger space is sampled, and then searched around its leaders
SAMPLED = 300
MOST_GENERATIONS = 20
BUDGET = 0.06  # of the calls that measuring every entrant in full would take
FEWEST_IN_FULL = 8  # so that a small race is not starved
FINALISTS = 3
MOST_ON_A_FRONT = 30

_USUAL_SPACE = {
    "manager.ask": ["all", 1, 2],
    "manager.confirm": ["all", 1, 2],
    "manager.confirmation": list(get_args(Confirmation)),
    "manager.verify": list(get_args(Verify)),
    "manager.initiative": list(get_args(Initiative)),
}


@dataclass(frozen=True, repr=False)
class Optimum(Displayed):
    """What a search found. The results were measured on a seed that the search never used."""

    name: str
    results: list[Result]
    """The finalists, best first, or the Pareto front. Their parameters are their settings."""
    study: dict[str, Any]
    """The first of them, as a study."""
    objectives: list[str]
    strategies: int
    dialogues: int

    def __repr__(self) -> str:
        verdict = "best" if self.passed else "none meets the goals; nearest"
        return f"<Optimum of {self.name}, {verdict}: {self.results[0].gist}>"

    @property
    def passed(self) -> bool:
        return self.results[0].meets_goals

    def to_json(self) -> str:
        sections = ("passed", "objectives", "strategies", "dialogues", "results")
        return to_json(stamped(self.name) | {name: getattr(self, name) for name in sections})

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    def save(self, folder: Folder, replace: bool = False) -> list[Path]:
        """Write the finalists, and the best as a study if it meets the goals."""
        with claim(folder, FILES, replace) as save:
            return save(self.files())

    def files(self) -> dict[str, str]:
        best = {STUDY: to_study_file(self.study)} if self.passed else {}
        return {OPTIMUM: self.to_json() + "\n"} | best


def optimize(study: Study, resources: Resources) -> Optimum:
    first, search = study.points[0], _Search(study, _space(study))
    entrants = search.first_entrants()
    with resources.open(first.settings.dialogues * len(entrants), entrants) as scheduler:
        race = Race(scheduler)
        for _ in range(MOST_GENERATIONS):
            race.enter(entrants)
            in_full = max(BUDGET * len(race.entrants), FEWEST_IN_FULL)
            race.run(
                max(in_full, race.spent / first.settings.dialogues + 1) * first.settings.dialogues
            )
            if not (entrants := search.neighbours(_finalists(race))):
                break
        final = _final(race, 1)
        if not final[0].result.meets_goals and race.contenders():
            race.run(math.inf)  # saving calls is no reason to say that no strategy will do
            final = _final(race, 2)
    if len(first.aims.objectives) > 1:
        final = front([entrant for entrant in final if entrant.result.meets_goals]) or final
    results = [entrant.result for entrant in final]
    objectives = [objective.metric for objective in first.aims.objectives]
    return Optimum(
        study.name, results, final[0].point.document, objectives, len(race.entrants), race.spent
    )


def _final(race: Race, attempt: int) -> list[Entrant]:
    """The finalists on calls of their own, best first."""
    points = [entrant.point for entrant in _finalists(race)]
    seed = {"seed": (points[0].settings.seed + attempt) % 2**63}
    fresh = [vary(point, [Choice(point.parameters, seed)])[0] for point in points]
    return sorted(race.measure(fresh, points[0].settings.dialogues), key=Entrant.standing)


def _finalists(race: Race) -> list[Entrant]:
    """The apparent best may owe its lead to luck, so the best that surely qualifies is one too."""
    hopefuls = [entrant for entrant in race.hopefuls() if entrant.result.meets_goals]
    if not hopefuls:
        nearest_first = sorted(race.entrants, key=Entrant.standing)
        hopefuls = nearest_first[: 4 * FINALISTS]
    elif len(hopefuls[0].scores()) > 1:
        whole = front(hopefuls)
        return whole[:: math.ceil(len(whole) / MOST_ON_A_FRONT)]
    # Strategies that behave alike give the same calls, and only one is worth measuring again.
    ranked = sorted(hopefuls, key=lambda entrant: (not entrant.qualifies, entrant.standing()))
    distinct = list({entrant.standing(): entrant for entrant in reversed(ranked)}.values())[::-1]
    safe = [entrant for entrant in distinct if entrant.is_surely(True)]
    return list(dict.fromkeys([*distinct[: FINALISTS - 1], *safe[:1], *distinct]))[:FINALISTS]


def _space(study: Study) -> list[Axis]:
    plan, point = study.plan, study.points[0]
    for path, axis in plan.swept.items():
        if len(axis) > 1 and not is_strategy(path):
            raise InputError(
                f"{study.name}: sweeps {path}, which is no strategy; pick one value with --set"
            )
    mistakes = dataclasses.replace(plan.mistakes, found={})
    check_hidden(plan.search, plan.pinned, "search", mistakes)
    mistakes.raise_any()
    chosen = [*plan.swept.values(), *plan.search_axes(point.domain.slots_in_use)]
    if plan.search or any(map(is_strategy, plan.swept)):
        return chosen
    manager = point.settings.manager
    if manager.flow or manager.python or manager.bot:
        what = "a flow" if manager.flow else "your own manager"
        raise InputError(
            f"{study.name}: to optimize {what}, give its choices under `search` or `variants`"
        )
    usual = {path: values for path, values in _USUAL_SPACE.items() if path not in plan.pinned}
    return [*chosen, *read_axes(usual, point.mistakes).values()]


class _Search:
    """Chooses the strategies to try. Each is a position along every axis."""

    def __init__(self, study: Study, space: list[Axis]) -> None:
        self.study, self.space = study, space
        self.tried: dict[tuple[int, ...], Point] = {}
        self.random = random.Random(study.points[0].settings.seed)

    def first_entrants(self) -> list[Point]:
        sizes = [len(axis) for axis in self.space]
        if math.prod(sizes) <= MOST_LISTED:
            return self.new(list(itertools.product(*map(range, sizes))))
        # Giving every slot the same choice is likelier to be good than any random mixture.
        even = [tuple(min(step, size - 1) for size in sizes) for step in range(min(max(sizes), 20))]
        return self.new(even + [tuple(map(self.random.randrange, sizes)) for _ in range(SAMPLED)])

    def neighbours(self, leaders: list[Entrant]) -> list[Point]:
        """The untried strategies that differ from a leader in one setting."""
        leading = {entrant.point for entrant in leaders}
        near = [
            (*place[:at], step, *place[at + 1 :])
            for place, point in self.tried.items()
            if point in leading
            for at, axis in enumerate(self.space)
            for step in range(len(axis))
        ]
        untried = [place for place in dict.fromkeys(near) if place not in self.tried]
        return self.new(self.random.sample(untried, min(len(untried), SAMPLED)))

    def new(self, places: list[tuple[int, ...]]) -> list[Point]:
        places = list(dict.fromkeys(places))
        choices = (
            joined([axis[at] for axis, at in zip(self.space, place, strict=True)])
            for place in places
        )
        points = self.study.at(choices)
        self.tried.update(zip(places, points, strict=True))
        return points
