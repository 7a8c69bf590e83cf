"""The discriminative tracker: it understands each turn anew, then ranks each slot's candidates."""

from __future__ import annotations

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import goals_of, values_of
from dialogsim.tracking.beliefs import Chances
from dialogsim.tracking.candidates import Candidates, Role, line_up
from dialogsim.tracking.diagnosis import goal_counts
from dialogsim.tracking.history import describe
from dialogsim.tracking.linear import Flags, Numbers, Stored
from dialogsim.tracking.mentions import Mentions, Vocabulary, find_mentions
from dialogsim.tracking.ranker import Ranker
from dialogsim.tracking.understanding import Understanding, learn_understanding

USUAL = 0.05  # the share of calls whose goals have a slot that is tracked from the first turn
LEAST_CHANCE = 1e-4  # that is reported
LEAST_UNHEARD = 0.01  # that is worth sharing out
MOST_SHARING = 8
FEWEST_CALLS = 10

Tracked = list[list[dict[str, Chances]]]
"""For each call, for each turn, the chances of each slot's values."""


def vocabulary_of(calls: Sequence[Call]) -> Vocabulary:
    counts = goal_counts(calls)
    with_slot = Counter(
        slot for call in calls for slot in {slot for goal in goals_of(call) for slot in goal or ()}
    )
    for turn in (turn for call in calls for turn in call.turns):
        for hypothesis in turn.hypotheses:
            for slot, value in values_of(hypothesis.acts, "inform"):
                counts[slot][value] += 0
    labelled = sum(any(goal is not None for goal in goals_of(call)) for call in calls)
    return Vocabulary(
        values={slot: dict(counts[slot].most_common()) for slot in sorted(counts)},
        usual_slots=sorted(slot for slot, count in with_slot.items() if count >= USUAL * labelled),
    )


class Stages(Stored):
    with_words: bool
    understanding: Understanding
    ranker: Ranker

    @staticmethod
    def fit(calls: Sequence[Call], vocabulary: Vocabulary, with_words: bool) -> Stages:
        mentions = find_mentions(calls, vocabulary, with_words)
        understanding, held_out = learn_understanding(mentions, calls, vocabulary.usual_slots)
        rows = line_up(mentions, held_out)
        features = describe(rows, mentions, held_out)
        labelled, right = _labels(calls, mentions, rows)
        ranker = Ranker.fit(features, rows, right, labelled[mentions.turn_of_group])
        return Stages(with_words=with_words, understanding=understanding, ranker=ranker)

    def track(self, calls: Sequence[Call], vocabulary: Vocabulary) -> Tracked:
        mentions = find_mentions(calls, vocabulary, self.with_words)
        goals: list[dict[str, Chances]] = [{} for _ in mentions.position]
        if mentions.slots:
            understood = self.understanding.understand(mentions)
            rows = line_up(mentions, understood)
            features = describe(rows, mentions, understood)
            chances = _by_group(rows, self.ranker.chances(features, rows), mentions, vocabulary)
            for turn, slot in zip(mentions.turn_of_group.tolist(), mentions.slots, strict=True):
                goals[turn][slot] = next(chances)
        in_order = iter(goals)
        return [list(itertools.islice(in_order, len(call.turns))) for call in calls]


class Learned(Stored):
    """Stages that learnt to rely on words would doubt a call that has none, so there are two."""

    wordless: Stages
    worded: Stages | None

    @staticmethod
    def fit(calls: Sequence[Call], vocabulary: Vocabulary) -> Learned:
        worded = [call for call in calls if _first_words(call) < len(call.turns)]
        return Learned(
            wordless=Stages.fit(calls, vocabulary, with_words=False),
            worded=Stages.fit(worded, vocabulary, with_words=True) if is_enough(worded) else None,
        )

    def track(self, calls: Sequence[Call], vocabulary: Vocabulary) -> Tracked:
        if not self.worded:
            return self.wordless.track(calls, vocabulary)
        openings = [
            dataclasses.replace(call, turns=call.turns[: _first_words(call)]) for call in calls
        ]
        others = [
            dataclasses.replace(call, turns=()) if len(opening.turns) == len(call.turns) else call
            for call, opening in zip(calls, openings, strict=True)
        ]
        early, late = (
            self.wordless.track(openings, vocabulary),
            self.worded.track(others, vocabulary),
        )
        return [first + rest[len(first) :] for first, rest in zip(early, late, strict=True)]


def is_enough(calls: Sequence[Call]) -> bool:
    return sum(any(goals_of(call)) for call in calls) >= FEWEST_CALLS


def _first_words(call: Call) -> int:
    worded = (position for position, turn in enumerate(call.turns) if turn.word_hypotheses)
    return next(worded, len(call.turns))


def _labels(calls: Sequence[Call], mentions: Mentions, rows: Candidates) -> tuple[Flags, Flags]:
    """Which turns have a goal, and which rows are true."""
    goals = [goal for call in calls for goal in goals_of(call)]
    pairs = zip(mentions.turn_of_group.tolist(), mentions.slots, strict=True)
    truths = np.array([(goals[turn] or {}).get(slot) for turn, slot in pairs], object)
    right = (np.array(rows.values, object) == truths[rows.group]) & (rows.roles != Role.UNHEARD)
    right |= (rows.roles == Role.UNHEARD) & (rows.total(right * 1) == 0)
    return np.array([goal is not None for goal in goals]), right


def _by_group(
    rows: Candidates, chances: Numbers, mentions: Mentions, vocabulary: Vocabulary
) -> Iterator[Chances]:
    """What a belief leaves over counts for none. So an unheard value's chance must go elsewhere.

    It goes to the commonest values that are not candidates or, failing those, to all the rest.
    """
    listed, bounds = chances.tolist(), [*rows.starts.tolist(), len(chances)]
    for slot, (start, end) in zip(mentions.slots, itertools.pairwise(bounds), strict=True):
        unheard, first = listed[start + Role.UNHEARD], start + Role.UNHEARD + 1
        own: dict[Any, float] = dict(zip(rows.values[first:end], listed[first:end], strict=True))
        counts = vocabulary.values.get(slot, {}) if unheard > LEAST_UNHEARD else {}
        others = list(itertools.islice((each for each in counts if each not in own), MOST_SHARING))
        total = sum(counts[value] + 1 for value in others)
        own |= {value: unheard * (counts[value] + 1) / total for value in others}
        kept = 1.0 if others else max(1 - unheard, LEAST_CHANCE)
        yield {value: chance / kept for value, chance in own.items() if chance > LEAST_CHANCE}
