"""What the live page shows for a setting: metrics, charts, and one call from the inside."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass

from dialogsim import charts
from dialogsim.agents.goals import Urge
from dialogsim.agents.managers.manager import Manager
from dialogsim.analysis.comparisons import Paired
from dialogsim.charts.traffic import simulated_paths, with_paths
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.engines.jobs import Crew
from dialogsim.pages.blocks import Block, Table, group_table
from dialogsim.plugins.bots.log import TapedPoint
from dialogsim.point import Point
from dialogsim.results.formats import cell, label
from dialogsim.results.metrics import summarise
from dialogsim.results.transcript import NamedGoal, Namer, Transcript, transcribe

MOST_CALLS = 20_000
FEWEST_CALLS = 10
SECONDS_TO_SIMULATE = 0.03  # at least; a move does so three times, and draws the charts

_SHOWN = ("success", "turns", "wrong_transactions", "hang_ups", "efficiency", "path_score")
_IF_PRESENT = ("call_time", "cost")
_AGENDA = {Urge.DUE: "due", Urge.UNSAID: "not yet said", Urge.SUPPLIED: "said"}


def affordable_calls(point: Point, engine: EngineName) -> int:
    """As many as keep the page quick. The engine is compiled here, once."""
    player = choose_engine(engine, MOST_CALLS, [point]).for_point(with_paths(point))
    most, calls = min(point.settings.dialogues, MOST_CALLS), FEWEST_CALLS
    player.play(range(1))
    while calls < most:
        start = time.perf_counter()
        player.play(range(calls))
        if time.perf_counter() - start > SECONDS_TO_SIMULATE:
            break
        calls = calls * 5 // 2 if str(calls).startswith("2") else calls * 2  # 10, 20, 50, 100
    return min(calls, most)


def _shown_metrics(point: Point) -> list[str]:
    wanted = dict.fromkeys([*_SHOWN, *_IF_PRESENT, *point.aims.metrics])
    return [name for name in wanted if name in point.metrics]


@dataclass(frozen=True)
class Tile:
    name: str
    label: str
    now: str
    pinned: str
    change: str


class View:
    """A setting, and any pinned one, on the same callers."""

    def __init__(self, points: list[Point], calls: int, engine: EngineName) -> None:
        points = [with_paths(point) for point in points]
        choice = choose_engine(engine, MOST_CALLS, points)
        self.names = _shown_metrics(points[0])
        shared = [
            name
            for name in self.names
            if all(name in each.metrics and each.metrics[name].field for each in points)
        ]
        outcome, _ = Crew(choice, points, shared if len(points) > 1 else []).work(range(calls))
        self.results = [summarise(*pair) for pair in zip(points, outcome.totals, strict=True)]
        self.changes = {}
        if outcome.pairs:
            paired = Paired(points, self.results, outcome.pairs)
            paired.metrics = shared
            self.changes = paired.differences(0, 1)
        log = outcome.logs[0]
        self.point = TapedPoint.of(points[0], log.tape) if log else points[0]
        self.calls, self.engine = calls, choice.name

    def tiles(self) -> list[Tile]:
        now, *pinned = self.results
        return [
            Tile(
                name,
                label(name),
                cell(name, now.metrics[name]),
                "".join(cell(name, each.metrics.get(name)).partition(" ")[0] for each in pinned),
                cell(name, self.changes[name]) if name in self.changes else "",
            )
            for name in self.names
        ]

    def goals(self) -> dict[str, bool]:
        return {name: verdict.holds for name, verdict in self.results[0].goals.items()}

    def paths(self) -> list[Block]:
        return [
            charts.path_chart(simulated_paths(self.point, self.calls, self.engine, self.results[0]))
        ]

    def spread(self) -> list[Block]:
        now = self.results[0]
        both = dict(zip(("now", "pinned"), self.results, strict=False))
        blocks: list[Block] = [charts.distribution_chart(both if len(both) > 1 else now)]
        return blocks + [group_table(own, _SHOWN[:4], by) for by, own in now.breakdowns().items()]


@dataclass(frozen=True)
class Moment:
    """Both parties' minds after a turn."""

    goals: list[NamedGoal]
    agenda: Table
    state: str
    beliefs: Table | None  # a manager of the user's own keeps its beliefs to itself


def step_through(point: Point, index: int) -> tuple[Transcript, list[Moment]]:
    moments = []

    def watched() -> Iterator[Dialogue]:
        for dialogue in choose_engine("mesa", 1, [point]).for_point(point).turns(index):
            moments.append(_moment(dialogue, Namer(point.domain)))
            yield dialogue

    return transcribe(point, index, watched()), moments


def _moment(dialogue: Dialogue, namer: Namer) -> Moment:
    goal, manager = dialogue.goals.current, dialogue.manager
    wanted = [(slot, goal.details[slot.index]) for slot in goal.task.slots]
    agenda = [
        [slot.name, slot.values.text(own.value), _AGENDA.get(own.urge, "")] for slot, own in wanted
    ]
    state, beliefs = f"State: {dialogue.prompt.state.name}.", None
    if isinstance(manager, Manager):
        form, rows = manager.form, []
        for slot in form.task.slots:
            belief = form.beliefs[slot.index]
            value, status = "", belief.status.name.lower()
            if belief.value != NONE:
                is_wrong = goal.details[slot.index].value not in (NONE, belief.value)
                value = slot.values.text(belief.value) + " (wrong)" * is_wrong
                status += f", {form.confidence_in(slot.index):.2f}" * manager.weighs_confidence
            rows.append([slot.name, value, status])
        state += f" Task: {form.task.name or 'none'}. Setbacks in a row: {manager.setbacks}."
        beliefs = Table(["slot", "believes", "status"], rows, names=3)
    goals = [namer.goal(each) for each in dialogue.goals.all()]
    return Moment(goals, Table(["slot", "wants", "agenda"], agenda, names=3), state, beliefs)
