"""What `compare` measures. Real and simulated calls both go through this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from dialogsim.logs.attempts import attempts
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import goals_of
from dialogsim.results.estimates import Estimate, ratio
from dialogsim.results.transcript import NamedAct

RATES = (
    *("goal_changed", "top_correct", "any_correct", "informs_deleted", "informs_substituted"),
    *("first_try_error", "retry_error"),
)
STATISTICS = ("turns", "acts_per_turn", *RATES[:3], "nbest_length", *RATES[3:])
CLOSE, CLOSE_RATE = 0.05, 0.01


def content(acts: Iterable[NamedAct]) -> frozenset[NamedAct]:
    """A mumble and a silence are no acts."""
    return frozenset(act for act in acts if act.kind not in ("mumble", "silence"))


@dataclass(frozen=True)
class Pair:
    """A figure on both sides. None is what the calls cannot tell."""

    real: float | None
    simulated: float | None
    is_off: bool = False


@dataclass(frozen=True)
class Statistic(Pair):
    """With the 95% interval of the real figure."""

    real_low: float | None = None
    real_high: float | None = None


@dataclass
class Statistics:
    calls: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    caller_acts: Counter[str] = field(default_factory=Counter)  # turns that have each kind
    manager_acts: Counter[str] = field(default_factory=Counter)
    labelled_turns: int = 0
    sums: dict[str, list[int]] = field(
        default_factory=lambda: {name: [0] * 5 for name in (*STATISTICS, "success")}
    )

    @staticmethod
    def of(calls: Iterable[Call]) -> Statistics:
        statistics = Statistics()
        for call in calls:
            statistics.add(call)
        return statistics

    def add(self, call: Call) -> None:
        self.calls += 1
        self.lengths[len(call.turns)] += 1
        for turn in call.turns:
            self.manager_acts.update({act.kind for act in turn.prompt})
            if turn.meant is not None:
                self.labelled_turns += 1
                self.caller_acts.update({act.kind for act in content(turn.meant)} or ["none"])
        for name, (above, below) in _counts(call).items():
            sums = self.sums[name]
            for position, term in enumerate((above, below, above**2, below**2, above * below)):
                sums[position] += term

    def estimate(self, name: str) -> Estimate:
        above, below, above_squares, below_squares, products = self.sums[name]
        return ratio(above, below, above_squares, below_squares, products, self.calls)

    def beside(self, simulated: Statistics, name: str, roughly: bool = False) -> Statistic:
        """With `roughly`, the simulated calls are few, and their own margin is allowed too."""
        seen, made = self.estimate(name), simulated.estimate(name)
        is_off = False
        if seen.mean is not None and made.mean is not None:
            close = max(CLOSE * seen.mean, CLOSE_RATE * (name in RATES), seen.margin or 0)
            is_off = abs(made.mean - seen.mean) > close + roughly * (made.margin or 0)
        return Statistic(seen.mean, made.mean, is_off, seen.low, seen.high)


def _counts(call: Call) -> dict[str, tuple[int, int]]:
    turns = call.turns
    counts = {
        "turns": (len(turns), 1),
        "nbest_length": (sum(len(turn.hypotheses) for turn in turns), len(turns)),
    }
    if call.success is not None:
        counts["success"] = call.success, 1
    if not call.is_labelled:
        return counts
    meant = [content(turn.meant or ()) for turn in turns]
    right = [
        [content(each.acts) == truth for each in turn.hypotheses] or [not truth]
        for turn, truth in zip(turns, meant, strict=True)
    ]
    tries = list(attempts(call))
    firsts = [each.failed for each in tries if not each.before]
    retries = [each.failed for each in tries if each.before and each.before.failed]
    return counts | {
        "acts_per_turn": (
            sum(len(turn.meant or ()) for turn, truth in zip(turns, meant, strict=True) if truth),
            len(turns),
        ),
        "goal_changed": (_goal_changes(call), 1),
        "top_correct": (sum(each[0] for each in right), len(turns)),
        "any_correct": (sum(map(any, right)), len(turns)),
        "informs_deleted": (sum(each.heard is None for each in tries), len(tries)),
        "informs_substituted": (sum(each.substituted for each in tries), len(tries)),
        "first_try_error": (sum(firsts), len(firsts)),
        "retry_error": (sum(retries), len(retries)),
    }


def _goal_changes(call: Call) -> bool:
    """A value for a second task, or after a task is done, is a new goal and not a change."""
    before: dict[str, str] = {}
    for turn, goal in zip(call.turns, goals_of(call), strict=True):
        kinds = {act.kind for act in (*turn.prompt, *(turn.meant or ()))}
        afresh = not kinds.isdisjoint(("done", "also", "task", "ask_task"))
        if not afresh and any(
            before.get(slot, value) != value for slot, value in (goal or {}).items()
        ):
            return True
        before = {} if "also" in kinds else dict(goal or {})
    return False
