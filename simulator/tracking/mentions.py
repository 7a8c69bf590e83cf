"""What each turn holds about each slot and value. Nothing here reads a label or a later turn."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import THIS, has, resolve_this, scored, shares, slot_in_question
from dialogsim.results.transcript import NamedAct
from dialogsim.tracking.linear import Bags, Indexes, Numbers, Stored
from dialogsim.tracking.spotting import Reader

MOST_WORD_HYPOTHESES = 20

PROPOSALS = ("confirm", "echo", "choose", "result", "not_found")
VALUE_SIGNS = (
    *PROPOSALS,
    *("inform", "inform_top", "deny", "check"),
    *("whole", "inside", "stem", "part", "spotted_top", "spotted_share"),
)
SLOT_SIGNS = ("ask", "in_question", "request")
TURN_SIGNS = ("done", "no_act", "loose_this", "top_score")

_Signs = dict[tuple[str, str], dict[str, float]]  # by slot and value


class Vocabulary(Stored):
    """What training saw. Other slots and values are tracked from when a call first has them."""

    values: dict[str, dict[str, int]]  # how many calls had each as a goal, commonest first
    usual_slots: list[str]  # tracked from the first turn


@dataclass(frozen=True)
class Mentions:
    """A turn has a group for each slot being tracked, and a group has the values mentioned."""

    call_of_turn: Indexes
    position: Indexes  # of each turn in its call
    turn_of_group: Indexes
    slots: list[str]  # of each group
    foreign: list[bool]  # whether the call's values for it are all new, so training's do not apply
    group: Indexes  # of each mention, in rising order
    values: list[str]  # of each mention
    turn_signs: dict[str, Numbers]
    slot_signs: dict[str, Numbers]
    value_signs: dict[str, Numbers]
    turn_features: Bags
    value_features: Bags

    def total(self, amounts: Any) -> Numbers:
        """The sum over each group's mentions."""
        return np.bincount(self.group, amounts, len(self.slots)).astype(float)


def find_mentions(calls: Iterable[Call], vocabulary: Vocabulary, with_words: bool) -> Mentions:
    finder = _Finder(vocabulary, with_words)
    for number, call in enumerate(calls):
        finder.add_call(number, call)
    return finder.mentions()


class _Finder:
    def __init__(self, vocabulary: Vocabulary, with_words: bool) -> None:
        self.vocabulary = vocabulary
        self.most_words = MOST_WORD_HYPOTHESES if with_words else 0
        self.turn_features, self.value_features = Bags(), Bags()
        self.reader = Reader(vocabulary.values, self.turn_features, self.value_features)
        self.act_bags: dict[tuple[str, tuple[NamedAct, ...]], int] = {}
        self.value_bags: dict[tuple[str, str], int] = {}
        self.turns: list[tuple[int, int]] = []
        self.turn_signs: list[list[float]] = []
        self.turn_of_group: list[int] = []
        self.slots: list[str] = []
        self.foreign: list[bool] = []
        self.slot_signs: list[tuple[float, ...]] = []
        self.group: list[int] = []
        self.values: list[str] = []
        self.value_signs: dict[str, dict[int, float]] = {name: {} for name in VALUE_SIGNS}

    def add_call(self, number: int, call: Call) -> None:
        self.open = dict.fromkeys(self.vocabulary.usual_slots)
        self.reader.begin()
        for position, turn in enumerate(call.turns):
            self.add_turn(turn)
            self.turns.append((number, position))

    def add_turn(self, turn: Turn) -> None:
        signs: _Signs = defaultdict(lambda: defaultdict(float))
        answers = self.read_acts(turn, signs)
        self.read_prompt(turn, signs)
        for slot, value in signs:
            self.reader.learn(slot, value)
        contexts = self.read_words(turn, signs)
        numbers = self.add_groups(turn, signs, answers)
        self.value_features.given += [
            (numbers[pair], bag, weight) for pair, bag, weight in contexts
        ]
        top_score = turn.hypotheses[0].score if turn.hypotheses else 0.0
        self.turn_signs.append([has(turn.prompt, "done"), answers[""], answers[THIS], top_score])

    def read_acts(self, turn: Turn, signs: _Signs) -> dict[Any, float]:
        """Give the score of each kind of act, and of each request."""
        answers: dict[Any, float] = defaultdict(float)
        for rank, (heard, score) in enumerate(scored(turn)):
            acts = resolve_this(heard, turn.prompt)
            self.give_acts("heard", acts, score)
            for kind in {act.kind for act in acts} or {""}:
                answers[kind] += score
            for act in dict.fromkeys(acts):
                if act.value is None or act.subject is None:
                    answers[act.kind, act.subject] += score
                elif act.subject == THIS:
                    answers[THIS] += score
                elif act.kind == "inform":
                    self.open[act.subject] = None
                    signs[act.subject, act.value]["inform"] += score
                    signs[act.subject, act.value]["inform_top"] += rank == 0
                elif act.kind in ("deny", "check") and act.subject in self.open:
                    signs[act.subject, act.value][act.kind] += score
        return answers

    def read_prompt(self, turn: Turn, signs: _Signs) -> None:
        self.give_acts("prompt", turn.prompt, 1.0)
        for act in turn.prompt:
            if act.kind in ("ask", "confirm", "choose", "echo") and act.subject:
                self.open[act.subject] = None
            if act.kind in PROPOSALS and act.subject in self.open and act.value is not None:
                signs[act.subject, act.value][act.kind] = 1.0

    def give_acts(self, side: str, acts: tuple[NamedAct, ...], weight: float) -> None:
        if (bag := self.act_bags.get((side, acts))) is None:
            features = [f"{side} {act.kind}" for act in acts]
            for act in (act for act in acts if act.subject):
                features.append(f"{side} {act.kind} {act.subject} {act.value == DONT_CARE}")
                if act.kind == "inform":
                    features.append(f"{side} {act}")
            bag = self.act_bags[side, acts] = self.turn_features.new(features)
        self.turn_features.given.append((len(self.turns), bag, weight))

    def read_words(self, turn: Turn, signs: _Signs) -> list[tuple[Any, int, float]]:
        """Give each value spotted, with the bag of its context and that bag's weight."""
        listed, contexts = turn.word_hypotheses[: self.most_words], []
        # Recognisers are too sure of their first guess, so the scores are flattened.
        weights = shares([math.sqrt(each.score) for each in listed])
        for rank, (hypothesis, weight) in enumerate(zip(listed, weights, strict=True)):
            bag, spots = self.reader.read(hypothesis.words)
            self.turn_features.given.append((len(self.turns), bag, weight))
            for spot, context in spots:
                if spot.fit == "whole":
                    self.open[spot.slot] = None
                if spot.slot in self.open:
                    contexts.append(((spot.slot, spot.value), context, weight))
                    own = signs[spot.slot, spot.value]
                    own[spot.fit] += weight
                    if spot.fit in ("whole", "stem"):
                        own["spotted_top"] += rank == 0
                        own["spotted_share"] += 1 / len(listed)
        return contexts

    def add_groups(self, turn: Turn, signs: _Signs, answers: dict[Any, float]) -> dict[Any, int]:
        """Give the number of each mention."""
        in_question = slot_in_question(turn.prompt)
        asked = {act.subject for act in turn.prompt if act.kind == "ask"}
        by_slot: dict[str, dict[str, dict[str, float]]] = {
            slot: {DONT_CARE: {}} if DONT_CARE in self.vocabulary.values.get(slot, ()) else {}
            for slot in self.open
        }
        for (slot, value), own in signs.items():
            by_slot[slot][value] = own
        numbers = {}
        for slot, mentioned in by_slot.items():
            for value, own in mentioned.items():
                number = numbers[slot, value] = len(self.values)
                self.values.append(value)
                self.group.append(len(self.slots))
                for name, amount in own.items():
                    self.value_signs[name][number] = amount
                if own:
                    self.value_features.given.append((number, self.value_bag(slot, value), 1.0))
            self.turn_of_group.append(len(self.turns))
            self.slots.append(slot)
            self.foreign.append(self.reader.foreign.get(slot, False))
            requested = answers.get(("request", slot), 0.0)
            self.slot_signs.append((slot in asked, slot == in_question, requested))
        return numbers

    def value_bag(self, slot: str, value: str) -> int:
        if (slot, value) not in self.value_bags:
            self.value_bags[slot, value] = self.value_features.new([f"{slot}=", f"{slot}={value}"])
        return self.value_bags[slot, value]

    def mentions(self) -> Mentions:
        value_signs = {name: np.zeros(len(self.values)) for name in VALUE_SIGNS}
        for name, amounts in self.value_signs.items():
            value_signs[name][list(amounts)] = list(amounts.values())
        call_of_turn, position = np.array(self.turns, np.intp).reshape(-1, 2).T
        return Mentions(
            call_of_turn,
            position,
            np.array(self.turn_of_group, np.intp),
            self.slots,
            self.foreign,
            np.array(self.group, np.intp),
            self.values,
            _by_name(self.turn_signs, TURN_SIGNS),
            _by_name(self.slot_signs, SLOT_SIGNS),
            value_signs,
            self.turn_features,
            self.value_features,
        )


def _by_name(rows: list[Any], names: Sequence[str]) -> dict[str, Numbers]:
    return dict(zip(names, np.array(rows, float).reshape(-1, len(names)).T, strict=True))
