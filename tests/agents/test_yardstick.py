"""Boda's score, against calls that were worked out from his section 3."""

from fractions import Fraction

import pytest

import dialogsim
from dialogsim.logs.calls import Call, Task, Turn
from support.helpers import BUY_TEA, SHOP, simulate, slots


def logged(turns, success=True, units=1):
    wanted = {f"unit {number}": "x" for number in range(units)}
    ending = "completed" if success else "hung_up"
    return Call(
        tasks=(Task("dial", wanted),), turns=(Turn(),) * turns, success=success, ending=ending
    )


def score(calls, **settings):
    return dialogsim.paths(logs=calls, overrides={"path": settings}).score.mean


@pytest.mark.parametrize(
    ("units", "turns", "settings", "weight"),
    [
        # One name: ideal in 1, neutral in 2, and three trials take 6.
        *(
            (1, turns, {}, weight)
            for turns, weight in enumerate([1, 0, -0.2, -0.4, -0.6, -0.8, -1, -1], 1)
        ),
        (3, 2, {}, 4 / 5),
        (3, 6, {}, 0),
        (3, 10, {}, -4 / 13),
        (3, 10, {"trials": 1}, -1),
        (3, 8, {"limit": 9}, -2 / 4),
        (3, 2, {"reference": "unverified"}, 1 / 2),
        (3, 2, {"reference": "grouped"}, 0),
        (3, 4, {"reference": 11}, 7 / 10),
        (3, 1, {"reference": 1}, 1),
    ],
)
def test_a_success_is_weighted_by_its_length(units, turns, settings, weight):
    assert score([logged(turns, units=units)], **settings) == pytest.approx(weight)


def test_a_hang_up_scores_least_however_soon():
    assert score([logged(1, success=False)]) == -1


def test_the_papers_example_is_consistent_with_its_score():
    """A second trial's ideal call has three turns. The paper leaves out 190 longer successes."""
    listed = [logged(1)] * 1567 + [logged(2)] * 953 + [logged(3)] * 159 + [logged(1, False)] * 1008
    assert 3877 - len(listed) == 190
    found = {turns: score(listed + [logged(turns)] * 190) for turns in (4, 5, 6, 7)}
    assert found[4] == pytest.approx((1567 - 1008 - 159 / 5 - 190 * 2 / 5) / 3877)
    assert found[7] < 0.11 < found[4]
    assert round(found[5], 2) == 0.11


@pytest.mark.parametrize(
    ("domain", "study", "weight"),
    [
        (slots(3), {"manager": {"confirm": "none"}}, 1),
        (slots(3), {}, 4 / 5),
        (slots(3), {"manager": {"script": [*"abc"]}}, 0),
        (slots(3), {"manager": {"script": [*"abc"]}, "turn_limit": 5}, -1),
        # Menu, both slots, their check and the leave-taking: 4 turns, between 2 and 6.
        (SHOP, {"scenarios": BUY_TEA}, 1 / 2),
    ],
)
def test_flawless_calls_score_by_their_strategy(domain, study, weight):
    found = simulate(domain, 50, path={}, **study).metrics["path_score"]
    assert found.mean == pytest.approx(weight, abs=1e-4)


def test_the_metric_is_the_mean_of_the_calls_weights():
    study = dialogsim.load("train", {"path.limit": 12, "users.0.hang_up": 0.05, "manager.ask": 1})
    weights = []
    for call in dialogsim.simulate_logs(study, dialogues=400):
        turns = len(call.turns)
        weight = Fraction(10 - turns, 9 if turns <= 10 else 3)
        weights.append(weight if call.success and turns <= 12 else -1)
    assert len(set(weights)) > 4
    for engine in ("mesa", "compiled"):
        run = dialogsim.run(study, dialogues=400, engine=engine)
        assert run.results[0].metrics["path_score"].mean == pytest.approx(
            sum(weights) / 400, abs=1e-4
        )
    assert list(next(run.records())["path_score"]) == pytest.approx(list(map(float, weights)))


def test_naming_it_in_a_goal_or_an_objective_is_enough():
    study = {"domain": slots(3), "sweep": {"manager.script": [[*"abc"], []]}, "dialogues": 300}
    assert "path_score" not in dialogsim.run(study).results[0].metrics
    run = dialogsim.run(study | {"goals": ["path_score > 0.5"]})
    assert [result.meets_goals for result in run.results] == [False, True]
    gap = run.comparisons[0].overall.others[0].differences["path_score"]
    assert (gap.mean, gap.settled) == (pytest.approx(-0.8, abs=1e-4), True)
    best = dialogsim.optimize(study | {"maximize": ["path_score"]}).results[0]
    assert best.parameters == {"manager.script": []}


def test_a_goal_can_be_below_zero():
    study = {"domain": slots(1), "users": [{"hang_up": 0.5}], "goals": ["path_score > -0.9"]}
    result = dialogsim.run(study, dialogues=2000).results[0]
    estimate = result.metrics["path_score"]
    assert estimate.widened(2).low < estimate.low < -0.75 < estimate.high < 0
    assert result.meets_goals


def test_an_own_metric_keeps_the_name():
    own = {"metrics": {"path_score": "turns > 1"}, "goals": ["path_score > 0.9"]}
    assert simulate(slots(3), 50, **own).metrics["path_score"].mean == 1


def test_an_unknown_reference_is_named():
    [mistake] = dialogsim.validate("train", {"path.reference": "nuetral"})
    assert "did you mean 'neutral'" in mistake
