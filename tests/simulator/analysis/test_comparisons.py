import math

import numpy as np
import pandas
import pytest
from scipy import stats

import dialogsim
from dialogsim.results.estimates import paired
from support.helpers import command, share_near, slots, write

LOST, WRONG = 0.2, 0.3


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    """One slot, with and without confirmation, has closed forms."""
    seeds = 1000
    study = {
        "domain": slots(1, 10**9),
        "dialogues": 1000,
        "channel": {"lost": LOST, "wrong_value": WRONG},
        "sweep": {"seed": list(range(seeds)), "manager.confirm": ["all", "none"]},
    }
    run = dialogsim.run(study)
    again = WRONG * (1 - LOST)  # a confirmation brings another wrong value
    careful = {
        "success": (1 - WRONG) / (1 - again),
        "turns": 1 / (1 - LOST) + 1 + again / (1 - again),
    }
    hasty = {"success": 1 - WRONG, "turns": 1 / (1 - LOST)}
    for name in ("success", "turns"):
        means = [result.metrics[name] for result in run.results[::2]]
        differences = [each.overall.others[0].differences[name] for each in run.comparisons]
        for estimates, truth in (
            (means, careful[name]),
            (differences, hasty[name] - careful[name]),
        ):
            covered = sum(each.low <= truth <= each.high for each in estimates)
            assert abs(covered - 0.95 * seeds) < 3 * math.sqrt(0.95 * 0.05 * seeds)


MIX = {
    "extends": "train",
    "dialogues": 20_000,
    "users": [
        {"name": "fluent", "share": 0.8},
        {"name": "terse", "share": 0.2, "reply": "one", "attention": 2},
    ],
    "prices": {"turn": 0.013, "wrong_transaction": 9},
    "sweep": {"manager.confirm": [2, "all"]},
}


def test_differences_are_those_of_a_paired_test():
    run = dialogsim.run(MIX)
    two, everything = (
        calls.reset_index() for _, calls in pandas.concat(run.records()).groupby("point")
    )
    [comparison] = run.comparisons
    assert comparison.overall.best == {"manager.confirm": "all"}
    for ranking, among in (
        (comparison.overall, two.turns > 0),
        (comparison.by_user["fluent"], two.user == "fluent"),
    ):
        for name in ("turns", "efficiency", "cost", "success"):
            expected = stats.ttest_rel(
                two[name][among] * 1.0, everything[name][among] * 1.0
            ).confidence_interval()
            found = ranking.others[0].differences[name]
            assert (found.low, found.high) == pytest.approx(
                tuple(expected), abs=(expected.high - expected.low) / 100
            )


def test_it_says_when_a_user_type_is_better_off_with_another_strategy(here):
    [comparison] = dialogsim.run(MIX).comparisons
    assert comparison.dissenters == ["terse"]
    assert comparison.by_user["terse"].best == {"manager.confirm": 2}
    printed = command("run", write("s.yaml", str(MIX))).stdout
    assert "not the best for terse, who do better with manager.confirm=2" in printed


def test_the_calls_that_would_settle_a_difference_do_so_four_times_in_five():
    random = np.random.default_rng(1)

    def judge(differences):
        sums = int(differences.sum()), int(differences @ differences)
        return paired(differences.mean(), len(differences), *sums, unit=1)

    doubtful = judge(np.array([2] * 52 + [-2] * 48))
    assert not doubtful.settled
    samples = (
        random.choice([2, -2], doubtful.dialogues_needed, p=[0.52, 0.48]) for _ in range(500)
    )
    assert share_near((judge(sample).settled for sample in samples), 0.8)


def test_strategies_that_never_differ_still_get_an_interval():
    run = dialogsim.run(
        "train", {"sweep": {"manager.initiative": ["system", "user"]}, "channel": {}}
    )
    difference = run.comparisons[0].overall.others[0].differences["success"]
    assert difference.low < difference.mean == 0 < difference.high
    assert (difference.settled, difference.dialogues_needed) == (False, None)


def test_under_each_condition_the_best_is_among_those_that_meet_the_goals():
    sweep = {"manager.confirm": ["none", "all"], "channel.misunderstood": [0, 0.2]}
    run = dialogsim.run(
        "train", {"sweep": sweep, "minimize": "turns", "goals": "success > 0.9"}, dialogues=5000
    )
    assert [(each.conditions, each.overall.best) for each in run.comparisons] == [
        ({"channel.misunderstood": 0}, {"manager.confirm": "none"}),
        ({"channel.misunderstood": 0.2}, {"manager.confirm": "all"}),
    ]


def test_other_mixes_are_compared_only_overall():
    variants = {"few": {"users.terse.share": 0.1}, "many": {"users.terse.share": 0.9}}
    [comparison] = dialogsim.run(MIX | {"sweep": None, "variants": variants}).comparisons
    assert (comparison.overall.best, comparison.by_user) == ({"variant": "few"}, {})


def test_a_price_that_no_call_pays_does_not_blur_a_difference_in_cost():
    study = {
        "domain": "train",
        "channel": {"lost": 0.2},
        "sweep": {"manager.ask": [1, "all"]},
        "dialogues": 2000,
    }
    run = dialogsim.run(study | {"prices": {"turn": 0.01, "wrong_transaction": 5000}})
    differences = run.comparisons[0].overall.others[0].differences
    assert differences["cost"].low == pytest.approx(0.01 * differences["turns"].low, rel=1e-4)
