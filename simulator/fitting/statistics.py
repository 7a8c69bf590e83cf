"""What `compare` measures. Real and simulated calls both go through this."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from dialogsim.logs.attempts import attempts, failures
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import WORDLESS, goals_of, rank_of_truth
from dialogsim.results.estimates import Estimate, ratio
from dialogsim.results.transcript import NamedAct

RATES = (
    *("goal_changed", "top_correct", "any_correct", "informs_deleted", "informs_substituted"),
    *("first_try_error", "retry_error"),
)
STATISTICS = ("turns", "acts_per_turn", *RATES[:3], "nbest_length", *RATES[3:])
CLOSE, CLOSE_RATE = 0.05, 0.01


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
    lengths: Counter[int] = field(default_factory=Counter)
    caller_acts: Counter[str] = field(default_factory=Counter)  # turns that have each kind
    manager_acts: Counter[str] = field(default_factory=Counter)
    labelled_turns: int = 0
    # For each statistic, the calls that have each pair of events and occasions.
    counts: dict[str, Counter[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    @staticmethod
    def of(calls: Iterable[Call]) -> Statistics:
        statistics = Statistics()
        for call in calls:
            statistics.add(call)
        return statistics

    @property
    def calls(self) -> int:
        return self.lengths.total()

    @property
    def turns(self) -> int:
        return sum(length * count for length, count in self.lengths.items())

    def add(self, call: Call) -> None:
        self.lengths[len(call.turns)] += 1
        meant = [_kinds(turn.meant) - WORDLESS for turn in call.turns if turn.meant is not None]
        self.labelled_turns += len(meant)
        self.caller_acts.update([kind for kinds in meant for kind in kinds or ["none"]])
        self.manager_acts.update([kind for turn in call.turns for kind in _kinds(turn.prompt)])
        for name, pair in _counts(call, meant).items():
            self.counts[name][pair] += 1

    def estimate(self, name: str) -> Estimate:
        sums = [0] * 5
        for (above, below), calls in self.counts[name].items():
            for position, term in enumerate((above, below, above**2, below**2, above * below)):
                sums[position] += calls * term
        above, below, above_squares, below_squares, products = sums
        return ratio(above, below, above_squares, below_squares, products, self.calls)

    def beside(self, simulated: Statistics, name: str, roughly: bool = False) -> Statistic:
        """With `roughly`, the simulated calls are few, and their own margin is allowed too."""
        seen, made = self.estimate(name), simulated.estimate(name)
        is_off = False
        if seen.mean is not None and made.mean is not None:
            close = max(CLOSE * seen.mean, CLOSE_RATE * (name in RATES), seen.margin or 0)
            is_off = abs(made.mean - seen.mean) > close + roughly * (made.margin or 0)
        return Statistic(seen.mean, made.mean, is_off, seen.low, seen.high)


def _kinds(acts: Iterable[NamedAct]) -> set[str]:
    return {act.kind for act in acts}


def _counts(call: Call, meant: list[set[str]]) -> dict[str, tuple[int, int]]:
    """Events and occasions. `meant` has the kinds of act in each labelled turn."""
    turns = call.turns
    counts = {
        "turns": (len(turns), 1),
        "nbest_length": (sum(len(turn.hypotheses) for turn in turns), len(turns)),
    }
    if call.success is not None:
        counts["success"] = call.success, 1
    if len(meant) < len(turns):
        return counts
    ranks, tries = list(map(rank_of_truth, turns)), list(attempts(call))
    firsts, retries = failures(tries)
    acts = [len(turn.meant or ()) for turn, kinds in zip(turns, meant, strict=True) if kinds]
    return counts | {
        "acts_per_turn": (sum(acts), len(turns)),
        "goal_changed": (_goal_changes(call), 1),
        "top_correct": (ranks.count(0), len(turns)),
        "any_correct": (len(turns) - ranks.count(None), len(turns)),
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
