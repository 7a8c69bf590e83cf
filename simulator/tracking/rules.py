"""The challenge's trackers that need no training (Henderson, Thomson and Williams 2014).

Its calls had one task each. In other logs, these forget a task once it is done.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import has, scored, stated, values_of
from dialogsim.results.transcript import NamedAct
from dialogsim.tracking.beliefs import Chances

Goals = Iterator[dict[str, Chances]]
"""After each turn of a call, the chances of each slot's values."""

_NEGLIGIBLE = 1e-6
_THIS_AFTER = ("ask",)  # the challenge's rules resolve `this` after a request only


def baseline(call: Call) -> Goals:
    """The value with the best score in any turn so far."""
    best: dict[str, tuple[float, str]] = {}
    for turn in call.turns:
        if has(turn.prompt, "done"):
            best = {}
        for slot, scores in value_scores(turn, _THIS_AFTER).items():
            for value, score in scores.items():
                if slot not in best or score >= best[slot][0]:
                    best[slot] = score, value
        yield {slot: {value: min(score, 1.0)} for slot, (score, value) in best.items()}


def focus(call: Call, this_after: Collection[str] = _THIS_AFTER) -> Goals:
    """New evidence displaces old belief.

    The challenge's program updates a slot twice if it has a belief already. The published figures
    rest on that, so this does too.
    """
    goal: dict[str, Chances] = {}
    for turn in call.turns:
        goal = {} if has(turn.prompt, "done") else dict(goal)
        for slot, scores in value_scores(turn, this_after).items():
            for _ in range(2 if slot in goal else 1):
                goal[slot] = _refocused(goal.get(slot, {}), scores)
        yield goal


def requests_and_methods(call: Call) -> Iterator[tuple[Chances, Chances]]:
    """The challenge also tracks the details wanted and the way of searching. This is by focus."""
    requested: Chances = {}
    method = {"none": 1.0}
    for turn in call.turns:
        given = {act.subject for act in turn.prompt if act.kind in ("result", "offer")}
        asked: Chances = defaultdict(float)
        methods: Chances = defaultdict(float)
        for acts, score in scored(turn):
            for slot in {act.subject for act in acts if act.kind == "request" and act.subject}:
                asked[slot] += score
            if way := _method(acts):
                methods[way] += score
        requested = {slot: chance for slot, chance in requested.items() if slot not in given}
        for slot, score in asked.items():
            requested[slot] = min(score + (1 - score) * requested.get(slot, 0.0), 1.0)
        method = _refocused(method, methods)
        yield requested, method


def value_scores(turn: Turn, this_after: Collection[str]) -> dict[str, Chances]:
    scores: dict[str, Chances] = {}
    for acts, score in scored(turn):
        for slot, value in stated(acts, turn.prompt, this_after).items():
            own = scores.setdefault(slot, {})
            own[value] = own.get(value, 0.0) + score
    return scores


def _refocused(old: Chances, new: Chances) -> Chances:
    """The new evidence, plus the old belief times what the evidence leaves over."""
    left = max(1 - sum(new.values()), 0.0)
    mixed = {value: new.get(value, 0.0) + left * old.get(value, 0.0) for value in old | new}
    return {value: min(chance, 1.0) for value, chance in mixed.items() if chance > _NEGLIGIBLE}


def _method(acts: tuple[NamedAct, ...]) -> str | None:
    if has(acts, "another"):
        return "byalternatives"
    if has(acts, "bye"):
        return "finished"
    if "name" in dict(values_of(acts, "inform")):
        return "byname"
    return "byconstraints" if has(acts, "inform") else None
