"""Many calls' paths, added up. Simulated and logged calls come here in the same form."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import loky
import numpy as np
import pandas

from dialogsim.agents import trail
from dialogsim.agents.prompt import Ending
from dialogsim.agents.yardstick import TASK_BITS, TASKS_IN_AN_ERRAND
from dialogsim.configs.paths import PathSettings
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import TaskKind
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.engines.engine import Numbers
from dialogsim.measures import Extra, Field
from dialogsim.plugins.plugging import code_in
from dialogsim.point import Point
from dialogsim.results.display import Displayed
from dialogsim.results.estimates import Estimate, mean
from dialogsim.results.metrics import Result

BLOCK = 25_000
MOST_THREADS = 8
MOST_UNMERGED = 40  # blocks
OUTSIDE = -9  # where calls come from, among states
START = 0  # the place before any task

FACTS = (
    *(Field.TURNS, Field.SUCCESS, Field.ENDING, Field.WRONG_TRANSACTION, Extra.PATH_SCORE),
    *(Extra.SHORTEST, Extra.REFERENCE, Extra.LIMIT, Extra.ERRAND, Extra.LAST_STATE),
)
"""The first rows of a trace. The steps follow. A success that is not known is NONE."""


class Outcome(IntEnum):
    """The places at which paths end."""

    NOT_LOGGED = -1
    SUCCESS = -2
    GOAL_NOT_MET = -3
    BROKEN_OFF = -4
    HANG_UP = -5

    @property
    def words(self) -> str:
        failures = "hang-up", "handed over or cut off", "wrong or unmet goal"
        return (*failures, "success", "end, outcome not logged")[self]


class Outline(NamedTuple):
    """A task, as the chart needs it."""

    name: str
    slots: list[str]
    on_a_menu: bool


class Errand(NamedTuple):
    """What a call came for, and the turns that its ideal and its reference path take."""

    tasks: list[int]
    ideal: int
    reference: int


@dataclass(frozen=True, repr=False, eq=False)
class Paths(Displayed):
    """The paths that some calls took, and Boda's score for them."""

    name: str
    calls: int
    score: Estimate
    outcomes: dict[Outcome, int]
    tasks: list[Outline]
    states: list[str]
    steps: pandas.DataFrame
    """The `calls` for each `turn`, `source` and `target` place, `marks` and `barge_in`."""
    moves: dict[tuple[int, int], int]
    """The calls from a state to a state or an outcome. They come in from OUTSIDE."""
    limits: dict[int, int]
    """The calls with each trial limit."""
    commonest: Errand
    reference: str | int

    @property
    def barge_in_rate(self) -> float:
        """The share of the steps drawn in which the caller interrupted."""
        steps = self.steps[self.steps.target != Outcome.HANG_UP]
        return float(steps.calls[steps.barge_in > 0].sum() / max(steps.calls.sum(), 1))

    def drop_outs(self) -> Counter[str]:
        """The calls that were hung up or broken off, by the last state that they were in."""
        found: Counter[str] = Counter()
        for (state, target), calls in self.moves.items():
            if target < Outcome.GOAL_NOT_MET and state != OUTSIDE:
                found[self.states[state]] += calls
        return found


def with_paths(point: Point) -> Point:
    path = point.settings.path or PathSettings()
    return dataclasses.replace(point, settings=point.settings.model_copy(update={"path": path}))


def simulated_paths(
    point: Point, dialogues: int, engine: EngineName = "auto", known: Result | None = None
) -> Paths:
    """The same calls that `run` counts. Their result, if `known`, bounds the steps to keep."""
    point, settings = with_paths(point), point.settings.path or PathSettings()
    choice = choose_engine(engine, dialogues, [point])
    player = choice.for_point(point)
    longest = int(max(known.distributions["turns"])) + 1 if known else point.settings.turn_limit
    steps = min(longest, trail.MOST_STEPS)
    fields = [*FACTS, *(Extra.FIRST_STEP - step for step in range(steps))]
    blocks = (range(at, min(at + BLOCK, dialogues)) for at in range(0, dialogues, BLOCK))
    has_menu = len(point.domain.services) > 1
    tasks = [
        Outline(
            task.name,
            [slot.name for slot in task.slots],
            has_menu and task.kind != TaskKind.IDENTIFICATION,
        )
        for task in point.domain.tasks.values()
    ]
    states = point.new_dialogue().state_names
    # Only compiled code runs beside other threads.
    workers = loky.cpu_count() if choice.name == "compiled" and not code_in(point) else 1
    with ThreadPoolExecutor(min(workers, MOST_THREADS)) as pool:
        counts = pool.map(lambda calls: count(player.play(calls, fields)[1]), blocks)
        return add_up(point.settings.name, counts, tasks, states, settings)


def add_up(
    name: str,
    blocks: Iterable[dict[str, pandas.DataFrame]],
    tasks: list[Outline],
    states: list[str],
    settings: PathSettings,
) -> Paths:
    waiting: list[dict[str, pandas.DataFrame]] = []
    for block in blocks:
        waiting = [*waiting, block] if len(waiting) < MOST_UNMERGED else [_merged(waiting), block]
    tables = _merged(waiting)
    scores, weights = tables["scores"].score, tables["scores"].calls
    scored, total, squares = int(weights.sum()), scores @ weights, scores**2 @ weights
    kinds, steps = tables["kinds"], tables["steps"]
    usual = kinds.groupby(["errand", "ideal", "reference"]).calls.sum().idxmax()
    packed = [usual[0] >> TASK_BITS * at & 2**TASK_BITS - 1 for at in range(TASKS_IN_AN_ERRAND)]
    ended = kinds.groupby("outcome").calls.sum()
    return Paths(
        name=name,
        calls=int(ended.sum()),
        score=mean(float(total), float(squares), scored, 1.0, -1.0),
        outcomes={outcome: int(ended.get(outcome, 0)) for outcome in Outcome},
        tasks=tasks,
        states=states,
        steps=steps,
        moves={(left, right): each for left, right, each in tables["moves"].to_numpy().tolist()},
        limits=kinds.groupby("limit").calls.sum().to_dict(),
        commonest=Errand([int(each) - 1 for each in packed if each], *map(int, usual[1:])),
        reference=settings.reference,
    )


def _merged(blocks: list[dict[str, pandas.DataFrame]]) -> dict[str, pandas.DataFrame]:
    tables = {name: pandas.concat([block[name] for block in blocks]) for name in blocks[0]}
    return {
        name: table.groupby(list(table.columns[:-1]), as_index=False, sort=False).sum()
        for name, table in tables.items()
    }


def count(trace: Numbers) -> dict[str, pandas.DataFrame]:
    """Tables of the calls that are alike in some respects."""
    facts = trace[: len(FACTS)].astype(np.int64)
    turns, success, ending, wrong, _, ideal, reference, limit, errand, last_state = facts
    tests = {
        Outcome.NOT_LOGGED: success == NONE,
        Outcome.SUCCESS: success == 1,
        Outcome.GOAL_NOT_MET: (wrong == 1) | (ending == Ending.COMPLETED),
        Outcome.HANG_UP: ending == Ending.HUNG_UP,
    }
    outcome = np.select(list(tests.values()), list(tests), Outcome.BROKEN_OFF)
    # A hang-up answers a further prompt. Other calls end in their last turn.
    goes_on = (outcome == Outcome.HANG_UP) | (turns == 0)
    kept = len(trace) - len(FACTS)
    lengths = np.minimum(turns + goes_on, kept)
    call = np.repeat(np.arange(len(turns)), lengths)
    step = np.arange(len(call)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    packed = trace[len(FACTS) + step, call].astype(np.int64)
    packed = np.where(step < turns[call], packed, last_state[call] << trail.STATE)
    place, state = _bits(packed, 0, trail.MARKS), packed >> trail.STATE
    is_last = step + 1 == (turns + goes_on)[call]
    return {
        "steps": _tally(
            turn=step + 1,
            source=np.where(step == 0, START, np.roll(place, 1)),
            target=np.where(is_last, outcome[call], place),
            marks=_bits(packed, trail.MARKS, trail.BARGE_IN),
            barge_in=_bits(packed, trail.BARGE_IN, trail.STATE),
        ),
        "moves": _tally(
            source=np.append(
                np.where(step == 0, OUTSIDE, np.roll(state, 1)), state[lengths.cumsum() - 1]
            ),
            target=np.append(state, outcome),
        ),
        "scores": _tally(score=trace[FACTS.index(Extra.PATH_SCORE)][success != NONE]),
        "kinds": _tally(
            errand=errand, ideal=ideal, reference=reference, limit=limit, outcome=outcome
        ),
    }


def _bits(packed: Any, first: int, stop: int) -> Any:
    return packed >> first & (1 << stop - first) - 1


def _tally(**columns: Any) -> pandas.DataFrame:
    return pandas.DataFrame(columns).value_counts(sort=False).reset_index(name="calls")
