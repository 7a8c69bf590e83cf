"""The rows of Boda's chart.

A task with n slots has 2n levels, since each slot is given and then verified. The groups of units
that are common at a level have rows of their own, and the others share one. So the rows grow with
the slots, and not with their combinations. Tasks for which there is no room share one ladder.
"""

from __future__ import annotations

import functools
import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from dialogsim.agents.trail import MOST_NAMED_UNITS, TASK, VERIFIED, Mark, Phase
from dialogsim.charts.style import short
from dialogsim.charts.traffic import START, Outcome, Paths

MOST_ROWS = 40  # beyond which rare tasks share a ladder, and levels are not split
MOST_GROUPS = 3  # at one level
FEWEST_VISITS = 5
COMMON = 0.05  # visits for each call, that earn a group its row
RAREST = 0.0005  # the share of the calls that a row or a line needs
OWN_LADDER = 0.08  # the share of the visits that a task needs, if some tasks must share
OFTEN = 0.05
MOSTLY = 0.7
NEARLY_ALL = 0.85
LONGEST_LABEL = 34

_PHASES = {Phase.OFFERED: "offer", Phase.DETAILED: "details", Phase.DONE: "done"}


class Place(NamedTuple):
    task: int
    held: int
    verified: int

    @staticmethod
    def of(packed: int) -> Place:
        units = (1 << VERIFIED) - 1
        return Place((packed >> TASK) - 1, packed & units, packed >> VERIFIED & units)

    @property
    def phase(self) -> Phase:
        return Phase.FILLING if self.held else Phase(self.verified)


@dataclass
class Row:
    label: str
    places: list[int] = field(default_factory=list)
    tasks: tuple[int, ...] = ()
    level: int = 0
    phase: int = Phase.FILLING
    is_neutral: bool = True  # whether the neutral path takes this row, of those of its level


def rows_of(paths: Paths) -> list[Row]:
    """From the bottom up."""
    steps = paths.steps[paths.steps.target >= 0]
    visits = steps.groupby("target").calls.sum().to_dict()
    skips = steps[steps.marks & Mark.SKIPPED > 0].groupby("target").calls.sum()
    skipped = Counter(skips.to_dict())
    by_task: dict[int, Counter[int]] = defaultdict(Counter)
    start = Row("start", [START])
    for packed, calls in visits.items():
        task, held, verified = Place.of(packed)
        if task >= 0 and (held or verified or paths.tasks[task].on_a_menu):
            by_task[task][packed] = calls
        else:
            start.places.append(packed)
    ladders = [
        _Ladder(paths, tasks, sum((by_task[task] for task in tasks), Counter()), skipped)
        for tasks in _sharing_ladders(paths, by_task)
    ]
    sizes = {ladder.tasks: ladder.size for ladder in ladders}
    rows = [
        row for ladder in ladders for row in ladder.rows(max(COMMON * paths.calls, FEWEST_VISITS))
    ]
    if len(rows) > MOST_ROWS:
        rows = [row for ladder in ladders for row in ladder.rows(float("inf"))]
    rows = [
        row
        for row in rows
        if sum(map(visits.get, row.places)) >= RAREST * paths.calls
        or (len(rows) <= MOST_ROWS and row.is_neutral and row.level < 2 * sizes[row.tasks])
    ]

    def ends(*outcomes: Outcome) -> list[Row]:
        is_known = paths.outcomes[Outcome.NOT_LOGGED] < paths.calls
        edges = (Outcome.HANG_UP, Outcome.SUCCESS) if is_known else ()
        return [Row(end.words, [end]) for end in outcomes if paths.outcomes[end] or end in edges]

    bottom = ends(Outcome.HANG_UP, Outcome.BROKEN_OFF)
    return [*bottom, start, *rows, *ends(Outcome.NOT_LOGGED, Outcome.GOAL_NOT_MET, Outcome.SUCCESS)]


def _sharing_ladders(paths: Paths, by_task: dict[int, Counter[int]]) -> list[tuple[int, ...]]:
    """The tasks of each ladder, from the bottom up."""
    visits = Counter({task: by_task[task].total() for task in {*paths.commonest.tasks, *by_task}})
    heights = {task: 2 * len(paths.tasks[task].slots) + 1 for task, _ in visits.most_common()}
    alone = list(heights)
    if sum(heights.values()) > MOST_ROWS:
        room = MOST_ROWS - max(heights.values())
        alone = [
            task
            for task, height in zip(heights, itertools.accumulate(heights.values()), strict=True)
            if height <= room and visits[task] >= OWN_LADDER * visits.total()
        ]
    ladders = [(task,) for task in sorted(alone, key=lambda at: (paths.tasks[at].on_a_menu, at))]
    return [*ladders, *filter(None, [tuple(task for task in heights if task not in alone)])]


class _Ladder:
    def __init__(
        self, paths: Paths, tasks: tuple[int, ...], visits: Counter[int], skipped: Counter[int]
    ) -> None:
        self.tasks, self.visits, self.skipped = tasks, visits, skipped
        self.outline = max((paths.tasks[task] for task in tasks), key=lambda each: len(each.slots))
        self.size = len(self.outline.slots)
        self.is_named = len(tasks) == 1 and self.size <= MOST_NAMED_UNITS
        self.places = {packed: self.place(paths, packed) for packed in visits}
        self.order = sorted(range(self.size), key=self.lateness)
        filling = [at for at, place in self.places.items() if place.held]
        in_order = [
            at for at in filling if self.places[at] == self.rung(self.level(self.places[at]))
        ]
        self.is_climbed_in_order = not filling or self.share(in_order, filling) >= MOSTLY

    def place(self, paths: Paths, packed: int) -> Place:
        """On a shared ladder, only the numbers of units count."""
        task, held, verified = Place.of(packed)
        if held and not self.is_named and len(paths.tasks[task].slots) <= MOST_NAMED_UNITS:
            held, verified = held.bit_count(), verified.bit_count()
        return Place(self.tasks[0], held, verified)

    def lateness(self, unit: int) -> int:
        """A slot that is asked for early is held for longer. Near ties keep the task's order."""
        if not self.is_named:
            return 0
        held = sum(self.visits[at] for at, place in self.places.items() if place.held >> unit & 1)
        return -round(15 * held / max(self.visits.total(), 1))

    def counts(self, place: Place) -> tuple[int, int]:
        units = place.held, place.verified
        return (units[0].bit_count(), units[1].bit_count()) if self.is_named else units

    def level(self, place: Place) -> int:
        return 2 * self.size + place.phase if place.phase else sum(self.counts(place))

    def rung(self, level: int) -> Place:
        """Where the neutral path stands at a level."""
        counts = (level + 1) // 2, level // 2
        sets = (sum(1 << unit for unit in self.order[:count]) for count in counts)
        return Place(self.tasks[0], *(sets if self.is_named else counts))

    def rows(self, common: float) -> list[Row]:
        levels: dict[int, list[int]] = defaultdict(list)
        for packed, _ in self.visits.most_common():
            levels[self.level(self.places[packed])].append(packed)
        neutral = range(0 if self.outline.on_a_menu else 1, 2 * self.size)
        return [
            row
            for level in sorted({*neutral, *levels})
            for row in self.split(level, levels[level], common)
        ]

    def split(self, level: int, places: list[int], common: float) -> list[Row]:
        own = [packed for packed in places[:MOST_GROUPS] if self.visits[packed] >= common]
        row = functools.partial(
            Row, tasks=self.tasks, level=level, phase=max(level - 2 * self.size, 0)
        )
        if len(own) < 2 or len(self.tasks) > 1 or self.share(own, places) < NEARLY_ALL:
            return [row(self.label_of_many(level, places), places)]
        neutral = next((each for each in own if self.places[each] == self.rung(level)), own[0])
        rows = [
            row(self.label(self.places[each], [each]), [each], is_neutral=each == neutral)
            for each in own
        ]
        if rest := places[len(own) :]:
            rows.append(row(self.label_of_many(level, rest), rest, is_neutral=False))
        return rows

    def share(self, some: list[int], places: list[int]) -> float:
        return sum(map(self.visits.__getitem__, some)) / sum(map(self.visits.__getitem__, places))

    def label_of_many(self, level: int, places: list[int]) -> str:
        if not places:
            return self.label(self.rung(level), [])
        first = self.places[places[0]]
        if first.phase or not first.held or self.share(places[:1], places) >= NEARLY_ALL:
            return self.label(first, places)
        alike = [each for each in places if self.counts(self.places[each]) == self.counts(first)]
        if self.share(alike, places) >= NEARLY_ALL:
            return self.counted(first)
        return f"{level}{self.out_of(2 * self.size)} given or ✓"

    def label(self, place: Place, places: list[int]) -> str:
        if place.phase or not place.held:
            return _PHASES.get(place.phase, "chosen")
        if not self.is_named:
            return self.counted(place)
        names = [(short(self.outline.slots[unit], 24), 1 << unit) for unit in self.order]
        verified = [name for name, bit in names if place.verified & bit]
        waiting = [name for name, bit in names if place.held & ~place.verified & bit]
        # As in the paper, the latest unit names the row, if those before it go without saying.
        if place == self.rung(self.level(place)) and (self.is_climbed_in_order or not places):
            verified = [] if waiting else verified[-1:]
        is_skipped = bool(places) and self.skipped[places[0]] > OFTEN * self.visits[places[0]]
        check = "(✓ {})" if is_skipped else "✓ {}"
        text = " + ".join(map(check.format, verified) if verified else waiting)
        if verified and waiting:
            text += f", {' + '.join(waiting)} given"
        return text if len(text) <= LONGEST_LABEL else self.counted(place)

    def counted(self, place: Place) -> str:
        held, verified = self.counts(place)
        given = f"{held}{self.out_of(self.size)} given"
        return f"{given}, {verified} ✓" if verified else given

    def out_of(self, whole: int) -> str:
        return f" of {whole}" if len(self.tasks) == 1 else ""
