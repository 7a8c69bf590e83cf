"""Jung, Lee and Lee's (2008, section 4) verifiers of words, utterances and slots.

Each is a maximum-entropy classifier, and the later two read the first. Logs have no lattice, so the
sentence's score and its duration by word stand in for a word's own.
"""

from __future__ import annotations

import difflib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import rank_of_truth, scored, shares
from dialogsim.results.transcript import NamedAct
from dialogsim.tracking.confidence import is_example, list_features
from dialogsim.tracking.linear import NamedClassifier, Stored, folds_of, log_odds
from dialogsim.tracking.spotting import STEM, words_of

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The chance that each part of a turn's top hypotheses is right."""

    words: list[tuple[str, float]]
    utterance: float | None  # that its acts are all and only those meant
    slots: dict[NamedAct, float]


class Verifiers(Stored):
    """One is None if the logs had nothing to train it on."""

    word: NamedClassifier | None
    utterance: NamedClassifier | None
    slot: NamedClassifier | None

    @staticmethod
    def fit(calls: Sequence[Call]) -> Verifiers:
        pairs = zip(calls, folds_of(calls).tolist(), strict=True)
        turns = [(turn, fold) for call, fold in pairs for turn in call.turns]
        examples, right, folds = [], [], []
        for turn, fold in turns:
            if turn.transcription is not None:
                examples += _word_features(turn)
                right += (own := right_words(turn))
                folds += [fold] * len(own)
        word, held_out = NamedClassifier.fit(examples, right, folds) if right else (None, None)
        chances = iter([] if held_out is None else held_out[:, 1].tolist())
        judged = [
            (
                turn,
                []
                if turn.transcription is None
                else list(zip(top_words(turn), chances, strict=False)),
            )
            for turn, _ in turns
        ]
        judged = [(turn, words) for turn, words in judged if is_example(turn)]
        return Verifiers(
            word=word,
            utterance=_fit(
                (_utterance_features(*each), rank_of_truth(each[0]) == 0) for each in judged
            ),
            slot=_fit(
                (_slot_features(turn, words, act), act in (turn.meant or ()))
                for turn, words in judged
                for act in heard_values(turn)
            ),
        )

    def verify(self, calls: Sequence[Call]) -> list[list[Verdict]]:
        turns = [turn for call in calls for turn in call.turns]
        chances = _chances(self.word, (each for turn in turns for each in _word_features(turn)))
        judged = [(turn, list(zip(top_words(turn), chances, strict=False))) for turn in turns]
        utterances = _chances(
            self.utterance, (_utterance_features(*each) for each in judged if each[0].hypotheses)
        )
        slots = _chances(
            self.slot,
            (
                _slot_features(turn, words, act)
                for turn, words in judged
                for act in heard_values(turn)
            ),
        )
        verdicts = (
            Verdict(
                words,
                next(utterances, None) if turn.hypotheses else None,
                dict(zip(heard_values(turn), slots, strict=False)),
            )
            for turn, words in judged
        )
        return [list(itertools.islice(verdicts, len(call.turns))) for call in calls]


def _fit(examples: Iterable[tuple[Features, bool]]) -> NamedClassifier | None:
    listed = list(examples)
    features, right = [each for each, _ in listed], [each for _, each in listed]
    return NamedClassifier.fit(features, right)[0] if listed else None


def _chances(classifier: NamedClassifier | None, examples: Iterable[Features]) -> Iterator[float]:
    return iter(classifier.chances(list(examples))[:, 1].tolist() if classifier else [])


def top_words(turn: Turn) -> list[str]:
    return words_of(turn.word_hypotheses[0].words) if turn.word_hypotheses else []


def heard_values(turn: Turn) -> list[NamedAct]:
    return [act for act in dict.fromkeys(turn.heard) if act.value is not None]


def right_words(turn: Turn) -> list[bool]:
    """Which words of the top hypothesis line up with the transcription."""
    words = top_words(turn)
    right = [False] * len(words)
    matcher = difflib.SequenceMatcher(None, words, words_of(turn.transcription or ""), False)
    for start, _, size in matcher.get_matching_blocks():
        right[start : start + size] = [True] * size
    return right


def understanding_score(turn: Turn, act: NamedAct) -> float:
    return min(sum(score for acts, score in scored(turn) if act in acts), 1.0)


def _word_features(turn: Turn) -> list[Features]:
    if not (words := top_words(turn)):
        return []
    listed = [words_of(each.words) for each in turn.word_hypotheses]
    weights = shares([each.score for each in turn.word_hypotheses])
    score = turn.word_hypotheses[0].score
    shared = {
        "score": log_odds(score) / 3,
        "score by word": math.log(score + 1e-9) / len(words) / 3,
        f"words {min(len(words), 6)}": 1.0,
    }
    if turn.answer_start is not None and turn.answer_end is not None:
        seconds = max(turn.answer_end - turn.answer_start, 0.0) / len(words)
        shared[f"seconds by word {min(int(seconds * 4), 8)}"] = 1.0
    features = []
    for position, (before, word, after) in enumerate(
        zip(["^", *words], words, [*words[1:], "$"], strict=False)
    ):
        # Hypotheses are not aligned, so a word that has moved a little is in the same position.
        agree = [word in other[max(position - 2, 0) : position + 3] for other in listed]
        weighted = min(sum(itertools.compress(weights, agree)), 1.0)
        own = {"purity": sum(agree) / len(agree), "weighted purity": weighted}
        own |= {"purity odds": log_odds(weighted) / 5, "letters": min(len(word), 12) / 6}
        lexical = [f"word {word}", f"pair {before} {word}", f"pair {word} {after}"]
        features.append(shared | own | dict.fromkeys(lexical, 1.0))
    return features


def _utterance_features(turn: Turn, words: list[tuple[str, float]]) -> Features:
    features, score = list_features(turn), turn.hypotheses[0].score
    if chances := [chance for _, chance in words]:
        features["word errors"] = sum(chance < 0.5 for chance in chances) / len(chances)
        features |= {"mean word": sum(chances) / len(chances), "worst word": min(chances)}
        features["expected word errors"] = math.log1p(len(chances) - sum(chances))
    names = sorted(f"{act.kind}({act.subject or ''})" for act in turn.heard)
    return features | dict.fromkeys(names, score) | {f"pattern {' '.join(names)}": 1.0}


def _slot_features(turn: Turn, words: list[tuple[str, float]], act: NamedAct) -> Features:
    score = understanding_score(turn, act)
    features = {"understanding": score, "understanding odds": log_odds(score) / 3}
    features |= {f"{act.kind}({act.subject})": 1.0, str(act): 1.0}
    for asked in turn.prompt:
        about = asked.subject == act.subject
        features[f"after {asked.kind} {about} {about and asked.value == act.value}"] = 1.0
    if words:
        stems = {word[:STEM] for word in words_of(act.value or "")}
        own = [chance for word, chance in words if word[:STEM] in stems]
        features["mean word"] = sum(chance for _, chance in words) / len(words)
        features[f"spotted {bool(own)} {act.value == DONT_CARE}"] = 1.0
        if own:
            features |= {"own words": min(own), "own words odds": log_odds(min(own)) / 3}
    return features
