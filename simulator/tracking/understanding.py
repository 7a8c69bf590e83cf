"""A second opinion on each turn alone: which value, if any, did the caller give for each slot?

It rests on the phrases around a value and on the scores, which serve for any value. What it also
learns about the values of the training calls only adds to that.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import goals_of, has, stated
from dialogsim.tracking.linear import (
    Classifier,
    Flags,
    Matrix,
    Numbers,
    Stored,
    fit_and_hold_out,
    folds_of,
    log_odds,
)
from dialogsim.tracking.mentions import Mentions

ANSWERS = ("yes", "no", "another", "request", "bye", "start_over")
MOST_GUESSED = 100  # values of a slot
LEAST_GUESS = 0.02  # the chance that makes a candidate of a value that was not heard


@dataclass(frozen=True)
class Understood:
    answers: dict[str, Numbers]  # by turn: the chance of a yes, a no and so on
    any_value: Numbers  # by group: the chance that a value was given
    said: Numbers  # by mention
    guesses: dict[int, dict[str, float]]  # by group: the shares that values take of `unheard`
    unheard: Numbers  # by group: the chance of a value that the recogniser missed


class Understanding(Stored):
    slots: list[str]
    turn_features: list[str]
    value_features: list[str]
    guessed: dict[str, list[str]]  # the values of each slot whose mishearings are learnt
    classifiers: dict[str, Classifier]

    def understand(self, mentions: Mentions) -> Understood:
        return _understand(
            self, mentions, lambda name, found, _: self.classifiers[name].chances(found)
        )


_Judge = Callable[[str, Matrix, Any], Numbers]
"""From a question's name, its examples' features, and which they are, to their classes' chances."""


def learn_understanding(
    mentions: Mentions, calls: Sequence[Call], slots: list[str]
) -> tuple[Understanding, Understood]:
    """Also give what is understood of these calls when each caller is held out."""
    teacher = _Teacher(mentions, calls)
    blank = Understanding(
        slots=slots,
        turn_features=mentions.turn_features.common(len(mentions.position)),
        value_features=mentions.value_features.common(len(mentions.values)),
        guessed=teacher.guessed,
        classifiers={},
    )
    understood = _understand(blank, mentions, teacher.judge)
    learnt = teacher.classifiers
    guessed = {slot: own for slot, own in teacher.guessed.items() if f"guess {slot}" in learnt}
    return blank.model_copy(update={"classifiers": learnt, "guessed": guessed}), understood


def _understand(model: Understanding, mentions: Mentions, judge: _Judge) -> Understood:
    phrases = mentions.turn_features.matrix(len(mentions.position), model.turn_features)
    answers = {kind: judge(f"answer {kind}", phrases, None)[:, 1] for kind in ANSWERS}

    is_value = np.array([value != DONT_CARE for value in mentions.values], bool)
    of_groups = _group_features(model, mentions, phrases, is_value, answers)
    any_value = judge("any value", of_groups, None)[:, 1]
    said = judge("dontcare", of_groups, None)[:, 1][mentions.group]
    of_values = _value_features(model, mentions, is_value, answers, any_value)
    said[is_value] = judge("value", of_values[is_value], is_value)[:, 1]
    said /= np.maximum(mentions.total(said), 1)[mentions.group]
    heard = mentions.total(said * is_value)
    unheard = np.clip(any_value - heard, 0, np.maximum(1 - mentions.total(said), 0))

    guesses: dict[int, dict[str, float]] = {}
    slots = np.where(mentions.foreign, "", np.array(mentions.slots, object))
    for slot, values in model.guessed.items():
        groups = np.flatnonzero((slots == slot) & (any_value > LEAST_GUESS))
        if len(groups):
            found = phrases[mentions.turn_of_group[groups]]
            chances = judge(f"guess {slot}", found, (slot, groups, said))[:, 1:]
            likely = np.nonzero(chances * unheard[groups, None] > LEAST_GUESS)
            for row, column in zip(*likely, strict=True):
                guesses.setdefault(int(groups[row]), {})[values[column]] = chances[row, column]
    return Understood(answers, any_value, said, guesses, unheard)


def _group_features(
    model: Understanding, mentions: Mentions, phrases: Matrix, is_value: Flags, answers: Any
) -> Matrix:
    """The turn's phrases count once for this slot, and again for any slot that is in question."""
    signs, turns = mentions.value_signs, mentions.turn_of_group
    agreed = signs["confirm"] * answers["yes"][turns[mentions.group]]
    totals = [
        mentions.total(sign * which)
        for sign in (signs["inform"], signs["whole"] + signs["stem"], signs["confirm"], agreed)
        for which in (is_value, ~is_value)
    ]
    own = sparse.hstack([phrases[turns], np.ones((len(turns), 1))], "csr")
    in_question = sparse.diags(mentions.slot_signs["in_question"]) @ own
    codes = {slot: code for code, slot in enumerate(model.slots)}
    code = np.array([codes.get(slot, len(codes)) for slot in mentions.slots], np.intp)
    columns = own.indices + np.repeat(code * own.shape[1], np.diff(own.indptr))
    shape = len(turns), own.shape[1] * (len(codes) + 1)
    by_slot = sparse.csr_matrix((own.data, columns, own.indptr), shape)
    return sparse.hstack([by_slot, in_question, np.sqrt(np.column_stack(totals))], "csr")


def _value_features(
    model: Understanding, mentions: Mentions, is_value: Flags, answers: Any, any_value: Numbers
) -> Matrix:
    signs, group = mentions.value_signs, mentions.group
    yes = answers["yes"][mentions.turn_of_group[group]]
    scores = [signs["inform"] * is_value, signs["whole"]]
    rivals = [np.maximum(mentions.total(score)[group] - score, 0) for score in scores]
    amounts = [
        *map(np.sqrt, [*signs.values(), *rivals]),
        *scores,
        *(np.log(score + 1e-3) / 3 for score in scores),
        signs["confirm"] * yes,
        signs["confirm"] * log_odds(yes) / 3,
        log_odds(any_value)[group] / 3,
        mentions.slot_signs["in_question"][group],
    ]
    contexts = mentions.value_features.matrix(len(group), model.value_features)
    return sparse.hstack([contexts, np.column_stack(amounts)], "csr")


class _Teacher:
    """Answers each question by fitting a classifier to the labels."""

    def __init__(self, mentions: Mentions, calls: Sequence[Call]) -> None:
        self.mentions = mentions
        self.classifiers: dict[str, Classifier] = {}
        self.turns = [turn for call in calls for turn in call.turns]
        given = [each for call in calls for each in _given(call)]
        self.folds = folds_of(calls)[mentions.call_of_turn]
        self.labelled = np.array([each is not None for each in given])
        pairs = zip(mentions.turn_of_group.tolist(), mentions.slots, strict=True)
        self.given = np.array([(given[turn] or {}).get(slot) for turn, slot in pairs], object)
        self.right = self.given[mentions.group] == np.array(mentions.values, object)
        self.has_value = np.array([each not in (None, DONT_CARE) for each in self.given], bool)
        counts = Counter(pair for each in given for pair in (each or {}).items())
        self.guessed: dict[str, list[str]] = {}
        for (slot, value), count in counts.most_common():
            if count > 2 and value != DONT_CARE and len(self.guessed.get(slot, ())) < MOST_GUESSED:
                self.guessed.setdefault(slot, []).append(value)

    def judge(self, name: str, features: Matrix, which: Any) -> Numbers:
        turns, count, freedom = self.mentions.turn_of_group, 2, 1.0
        importance: Any = 1.0
        match name.split(" ", 1):
            case ["answer", kind]:
                meant = (turn.heard if turn.meant is None else turn.meant for turn in self.turns)
                classes = np.array([has(acts, kind) for acts in meant])
                turns = np.arange(len(classes))
            case ["any", _]:
                classes, freedom = self.has_value, 0.7
            case ["dontcare"]:
                classes, freedom = self.given == DONT_CARE, 1.5
            case ["value"]:
                classes, turns, freedom = self.right[which], turns[self.mentions.group[which]], 0.5
            case _:
                slot, groups, said = which
                codes = {value: code for code, value in enumerate(self.guessed[slot], 1)}
                classes = np.array([codes.get(each, 0) for each in self.given[groups]])
                turns, count = turns[groups], len(codes) + 1
                # It matters most where the value was missed.
                missed = 1.05 - self.mentions.total(said * self.right)
                importance = (self.has_value * missed)[groups]
        self.classifiers[name], chances = fit_and_hold_out(
            features, classes, self.folds[turns], importance * self.labelled[turns], count, freedom
        )
        return chances


def _given(call: Call) -> list[dict[str, str] | None]:
    """The values given in each turn. Where only goals are labelled, they are those that changed."""
    goals = goals_of(call)
    given: list[dict[str, str] | None] = []
    for turn, before, after in zip(call.turns, [{}, *goals], goals, strict=False):
        if turn.meant is not None:
            given.append(stated(turn.meant, turn.prompt))
        elif before is None or after is None:
            given.append(None)
        else:
            given.append(
                {slot: value for slot, value in after.items() if before.get(slot) != value}
            )
    return given
