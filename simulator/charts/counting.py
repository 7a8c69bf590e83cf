"""From traces, which have a column for each call, to the paths that the calls took."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas

from dialogsim.agents import trail
from dialogsim.agents.prompt import Ending
from dialogsim.agents.yardstick import TASK_BITS, TASKS_IN_AN_ERRAND
from dialogsim.charts.traffic import OUTSIDE, START, Errand, Outcome, Outline, Paths
from dialogsim.configs.paths import PathSettings
from dialogsim.domains.acts import NONE
from dialogsim.engines.engine import Numbers
from dialogsim.measures import Extra, Field
from dialogsim.results.estimates import mean

BLOCK = 25_000  # calls in a trace
MOST_UNMERGED = 40  # blocks
GOES_ON = 0  # in place of an outcome

FACTS = (
    *(Field.TURNS, Field.SUCCESS, Field.ENDING, Field.WRONG_TRANSACTION, Extra.PATH_SCORE),
    *(Extra.SHORTEST, Extra.REFERENCE, Extra.LIMIT, Extra.ERRAND, Extra.LAST_STATE),
)
"""The first rows of a trace. The steps follow. A success that is not known is NONE."""


class Counts(NamedTuple):
    """Tables whose last column is the number of `calls` that are alike in the others."""

    whole_calls: pandas.DataFrame
    steps: pandas.DataFrame


def count(trace: Numbers) -> Counts:
    facts = trace[: len(FACTS)].astype(np.int64)
    turns, success, ending, wrong, _, ideal, reference, limit, errand, last_state = facts
    tests = {
        Outcome.NOT_LOGGED: success == NONE,
        Outcome.SUCCESS: success == 1,
        Outcome.GOAL_NOT_MET: (wrong == 1) | (ending == Ending.COMPLETED),
        Outcome.HANG_UP: ending == Ending.HUNG_UP,
    }
    outcome = np.select(list(tests.values()), list(tests), Outcome.BROKEN_OFF)
    calls = pandas.DataFrame({"errand": errand, "ideal": ideal, "reference": reference}).assign(
        limit=limit, outcome=outcome, turns=turns, score=trace[FACTS.index(Extra.PATH_SCORE)]
    )
    return Counts(
        calls.value_counts(sort=False).reset_index(name="calls"),
        _count_steps(trace[len(FACTS) :], turns, outcome, last_state),
    )


def _count_steps(trace: Numbers, turns: Any, outcome: Any, last_state: Any) -> pandas.DataFrame:
    """By `turn`, and the packed steps `before` it and `now`.

    A call's last step in the trace has its outcome as `end`, and `is_cut` if the call went on.
    """
    # A hang-up answers a further prompt. Other calls end in their last turn.
    taken = turns + ((outcome == Outcome.HANG_UP) | (turns == 0))
    kept = np.minimum(taken, len(trace))
    call = np.repeat(np.arange(len(turns)), kept)
    step = np.arange(len(call)) - np.repeat(np.cumsum(kept) - kept, kept)
    last = np.cumsum(kept) - 1
    packed = trace[step, call].astype(np.int64)
    packed[last] = np.where(kept > turns, last_state << trail.STATE, packed[last])
    end, is_cut = np.full(len(call), GOES_ON), np.zeros(len(call), int)
    end[last], is_cut[last] = outcome, taken > kept
    # One number for each row is counted several times faster than five columns.
    now, distinct = pandas.factorize(packed)
    shape = len(trace), len(distinct), len(distinct), len(Outcome) + 1, 2
    rows = np.ravel_multi_index((step, np.roll(now, 1) * (step > 0), now, -end, is_cut), shape)
    rows, calls = np.unique(rows, return_counts=True)
    step, before, now, end, is_cut = np.unravel_index(rows, shape)
    columns = {"turn": step + 1, "before": distinct[before], "now": distinct[now], "end": -end}
    return pandas.DataFrame(columns | {"is_cut": is_cut > 0, "calls": calls})


def add_up(
    name: str,
    blocks: Iterable[Counts],
    tasks: list[Outline],
    states: list[str],
    settings: PathSettings,
) -> Paths:
    waiting: list[Counts] = []
    for block in blocks:
        waiting = [*waiting, block] if len(waiting) < MOST_UNMERGED else [_merged(waiting), block]
    whole, steps = _merged(waiting)
    scored = whole[whole.outcome != Outcome.NOT_LOGGED]
    total, squares = (float(scored.score**power @ scored.calls) for power in (1, 2))
    usual = whole.groupby(["errand", "ideal", "reference"]).calls.sum().idxmax()
    errand = [usual[0] >> TASK_BITS * at & 2**TASK_BITS - 1 for at in range(TASKS_IN_AN_ERRAND)]
    ended = whole.groupby("outcome").calls.sum()
    return Paths(
        name=name,
        calls=int(ended.sum()),
        score=mean(total, squares, int(scored.calls.sum()), 1.0, -1.0),
        turns=float(whole.turns @ whole.calls / ended.sum()),
        outcomes={outcome: int(ended.get(outcome, 0)) for outcome in Outcome},
        tasks=tasks,
        states=states,
        steps=_between_places(steps),
        moves=_between_states(steps),
        limits=whole.groupby("limit").calls.sum().to_dict(),
        commonest=Errand([int(each) - 1 for each in errand if each], *map(int, usual[1:])),
        reference=settings.reference,
    )


def _between_places(steps: pandas.DataFrame) -> pandas.DataFrame:
    ends = (steps.end != GOES_ON) & ~steps.is_cut
    return _summed(
        pandas.DataFrame({"turn": steps.turn}).assign(
            source=np.where(steps.turn == 1, START, _bits(steps.before, 0, trail.MARKS)),
            target=np.where(ends, steps.end, _bits(steps.now, 0, trail.MARKS)),
            marks=_bits(steps.now, trail.MARKS, trail.BARGE_IN),
            barge_in=_bits(steps.now, trail.BARGE_IN, trail.STATE),
            calls=steps.calls,
        )
    )


def _between_states(steps: pandas.DataFrame) -> dict[tuple[int, int], int]:
    before, now = (_bits(each, trail.STATE, trail.END) for each in (steps.before, steps.now))
    entries = steps.calls.groupby([np.where(steps.turn == 1, OUTSIDE, before), now]).sum()
    exits = steps.calls.groupby([now, steps.end]).sum().drop(GOES_ON, level=1, errors="ignore")
    return dict(entries.to_dict() | exits.to_dict())


def _merged(blocks: list[Counts]) -> Counts:
    return Counts(*(_summed(pandas.concat(tables)) for tables in zip(*blocks, strict=True)))


def _summed(table: pandas.DataFrame) -> pandas.DataFrame:
    return table.groupby(list(table.columns[:-1]), as_index=False, sort=False).sum()


def _bits(packed: pandas.Series, first: int, stop: int) -> Any:
    return packed.to_numpy() >> first & (1 << stop - first) - 1
