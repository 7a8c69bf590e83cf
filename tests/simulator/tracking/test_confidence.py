import numpy as np
from pytest import approx

from dialogsim.logs.calls import Call
from dialogsim.tracking.confidence import Confidence, fit_beta, lower_shares


def test_the_places_below_the_top_share_the_beta_distribution():
    # The area of Beta(1, 2) up to x is 1 - (1 - x) ** 2.
    assert lower_shares(4, 1, 2) == approx([5 / 9, 3 / 9, 1 / 9])


def test_the_beta_distribution_is_recovered():
    dice = np.random.default_rng(0)
    lengths = dice.integers(3, 10, 5000)
    ranks = 1 + (dice.beta(0.6, 2.5, 5000) * (lengths - 1)).astype(int)
    assert fit_beta(list(zip(ranks.tolist(), lengths.tolist(), strict=True))) == approx(
        (0.6, 2.5), rel=0.1
    )


def test_scores_become_the_shares_in_which_each_place_is_right(turn):
    heard = {"yes": 0.9, "no": 0.06, "help": 0.04}
    meant = ["yes"] * 200 + ["no"] * 450 + ["help"] * 150 + ["bye"] * 200
    call = Call(turns=tuple(turn("welcome", heard, each) for each in meant))
    [rescored] = Confidence.fit([call]).rescored([call])
    scores = [each.score for each in rescored.turns[0].hypotheses]
    assert scores == approx([0.2, 0.45, 0.15], abs=0.01)
