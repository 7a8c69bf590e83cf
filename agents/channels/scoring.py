"""The shape of an N-best list, and its confidence scores."""

from __future__ import annotations

import functools
import math
from statistics import NormalDist

from dialogsim.agents.dice import Dice
from dialogsim.configs.confidence import MOST_HYPOTHESES, NBestSettings
from dialogsim.domains.acts import NONE
from dialogsim.domains.chances import shares_of
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part

_QUANTILES = 200
_MOST_CERTAIN = 0.9999


@part
class Scoring:
    """Like Williams' two stages: the top's score, and then shares of the rest that fall by rank."""

    dice: Dice
    lengths_if_right: list[float]  # the chance of one hypothesis, of two and so on
    lengths_if_wrong: list[float]
    ratios_if_right: list[float]  # quantiles of the likelihood ratio
    ratios_if_wrong: list[float]
    usual_score: float  # 0 to go by each utterance's own chance
    truth_on_list: float
    rank_weights: list[float]  # from the second

    def is_active(self) -> bool:
        return len(self.lengths_if_right) > 0

    def longest(self) -> int:
        return max(len(self.lengths_if_right), len(self.lengths_if_wrong), 1)

    def length(self, right: bool) -> int:
        return 1 + self.dice.option(self.lengths_if_right if right else self.lengths_if_wrong)

    def rank_of_truth(self, length: int) -> int:
        """Where the truth is when the top is wrong, or NONE."""
        if length > 1 and self.dice.happens(self.truth_on_list):
            return 1 + self.dice.option(self.rank_weights[: length - 1])
        return NONE

    def score(self, heard: Hypotheses, right: bool, chance_of_right: float) -> None:
        usual = self.usual_score if self.usual_score > 0 else chance_of_right
        usual = min(max(usual, 1 - _MOST_CERTAIN), _MOST_CERTAIN)
        score = self.dice.score(self.ratios_if_right if right else self.ratios_if_wrong, usual)
        heard.storage[0].score = score
        rest, weights = (1 - score) * self.truth_on_list, 0.0
        for weight in self.rank_weights[: heard.size - 1]:
            weights += weight
        for rank in range(1, heard.size):
            score = min(score, rest * self.rank_weights[rank - 1] / weights)
            heard.storage[rank].score = score


def build_scoring(settings: NBestSettings | None, dice: Dice, mistakes: Mistakes) -> Scoring:
    if not settings:
        return Scoring(dice, [], [], [], [], 0.0, 0.0, [])
    return Scoring(
        dice=dice,
        lengths_if_right=_lengths(settings.length, mistakes.at("length")),
        lengths_if_wrong=_lengths(
            settings.length_if_wrong or settings.length,
            mistakes.at("length_if_wrong" if settings.length_if_wrong else "length"),
        ),
        ratios_if_right=_likelihood_ratios(settings.separation, right=True),
        ratios_if_wrong=_likelihood_ratios(settings.separation, right=False),
        usual_score=settings.usual_score or 0.0,
        truth_on_list=settings.truth_on_list,
        rank_weights=[0.5**rank for rank in range(MOST_HYPOTHESES)],
    )


def _lengths(chances: dict[int, float], mistakes: Mistakes) -> list[float]:
    shares_of(list(chances.values()) or [0], mistakes)
    return [chances.get(length + 1, 0.0) for length in range(max(chances, default=1))]


@functools.lru_cache(maxsize=64)
def _likelihood_ratios(separation: float, right: bool) -> list[float]:
    """The signs of being right are normal, further along for hypotheses that are."""
    normal = NormalDist()
    distance = math.sqrt(2) * normal.inv_cdf(min(separation, _MOST_CERTAIN))
    ratios = []
    for step in range(_QUANTILES + 1):
        fraction = min(max(step, 0.25), _QUANTILES - 0.25) / _QUANTILES
        sign = normal.inv_cdf(fraction) + (distance if right else -distance) / 2
        ratios.append(float(f"{math.exp(distance * sign):.9g}"))  # the same on every machine
    return ratios
