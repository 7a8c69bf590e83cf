"""The simulator's own trackers, driven by logged calls, with settings counted from labels."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from dialogsim.agents.trackers.bayesian import MOST_CANDIDATES, Assumptions, BayesianTracker, Prior
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.agents.trackers.top import TopTracker
from dialogsim.configs.confidence import TrackerSettings
from dialogsim.domains.acts import NONE
from dialogsim.logs.calls import Call, Score, Turn
from dialogsim.logs.meaning import (
    goals_of,
    has,
    resolve_this,
    scored,
    starts_afresh,
    stated,
    values_of,
)
from dialogsim.tracking.beliefs import Chances, with_unheard
from dialogsim.tracking.linear import Stored
from dialogsim.tracking.rules import Goals

_PSEUDO_COUNT = 0.5


class Habits(Stored):
    """What callers and the recogniser do with one slot. The fields are those of `Assumptions`."""

    truthful: Score
    changes: Score
    repeats: Score


def count_habits(calls: Sequence[Call]) -> dict[str, Habits]:
    seen: Counter[tuple[str, str, bool]] = Counter()
    for call in calls:
        goals = goals_of(call)
        heard_before: set[tuple[str, str]] = set()
        for turn, before, goal in zip(call.turns, [{}, *goals], goals, strict=False):
            heard = stated(turn.heard, turn.prompt)
            if turn.meant is not None and before is not None and goal is not None:
                given = stated(turn.meant, turn.prompt)
                for slot, value in given.items():
                    seen[slot, "truthful", value == goal.get(slot)] += 1
                    if slot in before:
                        seen[slot, "changes", goal.get(slot) != before[slot]] += 1
                if len(checked := values_of(turn.prompt, "confirm")) == 1 and has(turn.meant, "no"):
                    [(slot, value)] = checked
                    seen[slot, "truthful", value != goal.get(slot)] += 1
                for slot, value in heard.items() - given.items():
                    if slot in before:
                        seen[slot, "repeats", (slot, value) in heard_before] += 1
            heard_before |= heard.items()

    def rate(slot: str, name: str) -> float:
        yes, no = (seen[slot, name, each] + _PSEUDO_COUNT for each in (True, False))
        return yes / (yes + no)

    slots = sorted({slot for slot, _, _ in seen})
    return {
        slot: Habits(**{name: rate(slot, name) for name in Habits.model_fields}) for slot in slots
    }


def prior_of(counts: Mapping[str, int]) -> Prior:
    """It keeps room for values never seen: one more than those seen just once."""
    size = len(counts) + 1 + sum(count == 1 for count in counts.values())
    total = sum(counts.values()) + _PSEUDO_COUNT * size
    return Prior.of(size, [(count + _PSEUDO_COUNT) / total for count in counts.values()])


def top_choices(call: Call) -> Iterator[dict[str, tuple[str, float]]]:
    """For each slot, the value in the latest top hypothesis to have one, and its score."""
    names = _Names({})
    trackers: dict[str, TopTracker] = {}
    for turn in call.turns:
        if starts_afresh(turn.prompt, turn.heard):
            trackers = {}
        for slot, evidence in names.evidence(turn).items():
            trackers.setdefault(slot, TopTracker()).update(evidence)
        yield {
            slot: (names.value(slot, best), tracker.chance_of(best))
            for slot, tracker in trackers.items()
            if (best := tracker.best()) != NONE
        }


def top(call: Call) -> Goals:
    for choices in top_choices(call):
        yield {slot: {value: 1.0} for slot, (value, _) in choices.items()}


class Generative:
    """Equation 1, or with `adaptive`, the tracker that allows for changes and repeated errors.

    Those believe that the caller has a value in mind. Logs are scored on whether it has been given
    yet, so each belief is scaled by the chance that some turn has given one.
    """

    def __init__(
        self, counts: Mapping[str, Mapping[str, int]], habits: Mapping[str, Habits], adaptive: bool
    ) -> None:
        self.counts, self.habits, self.adaptive = counts, habits, adaptive
        self.priors = {slot: prior_of(own) for slot, own in counts.items()}
        self.known = {
            slot: {value: index for index, value in enumerate(own)} for slot, own in counts.items()
        }

    def track(self, call: Call) -> Goals:
        names = _Names(self.known)
        trackers: dict[str, BayesianTracker] = {}
        ungiven: dict[str, float] = {}
        for turn in call.turns:
            if starts_afresh(turn.prompt, turn.heard):
                trackers, ungiven = {}, {}
            evidences = names.evidence(turn)
            trackers |= {slot: self.tracker(slot) for slot in evidences if slot not in trackers}
            checked = {
                slot: trackers[slot].chance_of(evidence.checked)
                for slot, evidence in evidences.items()
                if evidence.checked != NONE
            }
            for slot, evidence in evidences.items():
                evidence.others_right = math.prod(checked[each] for each in checked if each != slot)
                trackers[slot].update(evidence)
                given = evidence.mentioned() + evidence.yes * (slot in checked)
                listed = max(evidence.mentioned() + evidence.silent, given, 1e-9)
                ungiven[slot] = ungiven.get(slot, 1.0) * (1 - given / listed)
            yield {
                slot: self.chances(each, slot, names, 1 - ungiven[slot])
                for slot, each in trackers.items()
            }

    def tracker(self, slot: str) -> BayesianTracker:
        habits = self.habits.get(slot) or _USUAL_HABITS
        allowances = (habits.changes, habits.repeats) if self.adaptive else ()
        prior = self.priors.get(slot) or _UNKNOWN_SLOT
        return BayesianTracker.of(prior, Assumptions(habits.truthful, *allowances))

    def chances(self, tracker: BayesianTracker, slot: str, names: _Names, given: float) -> Chances:
        heard = {
            names.value(slot, each.value): given * each.belief for each in tracker.candidates()
        }
        return with_unheard(heard, max(given - sum(heard.values()), 0), self.counts.get(slot, {}))


_DEFAULTS = TrackerSettings()
_USUAL_HABITS = Habits(**{name: getattr(_DEFAULTS, name) for name in Habits.model_fields})
_UNKNOWN_SLOT = Prior.of(MOST_CANDIDATES, [])


class _Names:
    """The trackers know values by number. One that training did not see takes the next."""

    def __init__(self, known: Mapping[str, Mapping[str, int]]) -> None:
        self.known = known
        self.new: dict[str, dict[str, int]] = {}
        self.values: dict[tuple[str, int], str] = {}

    def number(self, slot: str, value: str | None) -> int:
        if value is None:
            return NONE
        known, new = self.known.get(slot, {}), self.new.setdefault(slot, {})
        number = known[value] if value in known else new.setdefault(value, len(known) + len(new))
        self.values[slot, number] = value
        return number

    def value(self, slot: str, number: int) -> str:
        return self.values[slot, number]

    def evidence(self, turn: Turn) -> dict[str, Evidence]:
        heard, checked = scored(turn), dict(values_of(turn.prompt, "confirm"))
        informed = [dict(values_of(resolve_this(acts, turn.prompt), "inform")) for acts, _ in heard]
        yes, no = (sum(score for acts, score in heard if has(acts, kind)) for kind in ("yes", "no"))
        evidences = {}
        for slot in dict.fromkeys(slot for each in (checked, *informed) for slot in each):
            evidence = evidences[slot] = Evidence.with_room(len(heard))
            evidence.checked = self.number(slot, checked.get(slot))
            evidence.top = self.number(slot, informed[0].get(slot)) if informed else NONE
            evidence.yes, evidence.no = yes, no
            for values, (_, score) in zip(informed, heard, strict=True):
                evidence.add(self.number(slot, values.get(slot)), score)
        return evidences
