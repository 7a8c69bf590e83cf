"""The discriminative tracker: it understands each turn anew, then ranks each slot's candidates."""

from __future__ import annotations

import dataclasses
import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import goals_of, has_goals, values_of
from dialogsim.tracking.beliefs import Chances, with_unheard
from dialogsim.tracking.candidates import Candidates, Role, line_up
from dialogsim.tracking.diagnosis import goal_counts
from dialogsim.tracking.history import describe
from dialogsim.tracking.linear import Flags, Numbers, Stored, folds_of
from dialogsim.tracking.mentions import Mentions, Vocabulary, find_mentions
from dialogsim.tracking.ranker import NO_FOLD, Ranker
from dialogsim.tracking.spotting import Spotter, words_of
from dialogsim.tracking.understanding import Understanding, learn_understanding

USUAL = 0.05  # the share of calls whose goals have a slot that is tracked from the first turn
FEWEST_CALLS = 10
MOST_ROWS = 500_000  # that the ranker learns from: it is small, and each takes a kilobyte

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
    labelled = sum(map(has_goals, calls))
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
        rows = line_up(mentions, held_out, MOST_ROWS)
        features = describe(rows, mentions, held_out)
        labelled, right = _labels(calls, mentions, rows)
        folds = np.where(labelled, folds_of(calls)[mentions.call_of_turn], NO_FOLD)
        ranker = Ranker.fit(
            features, rows, right, folds[mentions.turn_of_group[: len(rows.starts)]]
        )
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
    """Stages that learnt to rely on words would doubt whatever has none, so there are two."""

    wordless: Stages
    worded: Stages | None

    @staticmethod
    def fit(calls: Sequence[Call], vocabulary: Vocabulary) -> Learned:
        calls = [call for call in calls if has_goals(call)]
        random.Random(0).shuffle(calls)  # so that the first rows are a fair sample
        worded = [call for call in calls if any(turn.word_hypotheses for turn in call.turns)]
        return Learned(
            wordless=Stages.fit(calls, vocabulary, with_words=False),
            worded=Stages.fit(worded, vocabulary, with_words=True) if is_enough(worded) else None,
        )

    def track(self, calls: Sequence[Call], vocabulary: Vocabulary) -> Tracked:
        if not self.worded:
            return self.wordless.track(calls, vocabulary)
        helps = [list(_words_help(call, vocabulary)) for call in calls]

        def tracked(stages: Stages) -> Tracked:
            """As far into each call as these stages are wanted."""
            wanted = [
                [at for at, each in enumerate(own, 1) if each == stages.with_words] for own in helps
            ]
            openings = [
                dataclasses.replace(call, turns=call.turns[: max(ends, default=0)])
                for call, ends in zip(calls, wanted, strict=True)
            ]
            return stages.track(openings, vocabulary)

        both = zip(helps, tracked(self.worded), tracked(self.wordless), strict=True)
        return [
            [(worded if each else wordless)[at] for at, each in enumerate(own)]
            for own, worded, wordless in both
        ]


def _words_help(call: Call, vocabulary: Vocabulary) -> Iterator[bool]:
    """After each turn. They do not if there are none, or values are new codes that none spells."""
    has_words = has_values = spelt = False
    for turn in call.turns:
        has_words = has_words or bool(turn.word_hypotheses)
        heard = [pair for pair in values_of(turn.heard, "inform") if pair[1] != DONT_CARE]
        has_values = has_values or bool(heard)
        spelt = spelt or any(
            value in vocabulary.values.get(slot, ())
            or any(
                Spotter([(slot, value)]).find(words_of(each.words)) for each in turn.word_hypotheses
            )
            for slot, value in heard
        )
        yield has_words and (spelt or not has_values)


def is_enough(calls: Sequence[Call]) -> bool:
    with_values = (call for call in calls if any(goals_of(call)))
    return len(list(itertools.islice(with_values, FEWEST_CALLS))) == FEWEST_CALLS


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
    listed, bounds = chances.tolist(), [*rows.starts.tolist(), len(chances)]
    for group, (start, end) in enumerate(itertools.pairwise(bounds)):
        known = () if mentions.foreign[group] else vocabulary.values.get(mentions.slots[group], ())
        first = start + Role.UNHEARD + 1
        own: dict[Any, float] = dict(zip(rows.values[first:end], listed[first:end], strict=True))
        yield with_unheard(own, listed[start + Role.UNHEARD], known)
