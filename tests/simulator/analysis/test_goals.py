"""Goals, operating regions and baselines."""

from pathlib import Path

import pytest

import dialogsim
from support.helpers import command, slots

pytestmark = pytest.mark.usefixtures("here")

# Success is 1 - wrong_value, and turns are 1 / (1 - lost).
HASTY = {"domain": slots(1), "manager": {"confirm": "none"}, "dialogues": 20_000}
GOALS = {"right": "success > 0.85", "quick": "turns < 1.5"}


def test_the_region_where_goals_hold():
    sweep = {"channel.lost": [0.6, 0, 0.2], "channel.wrong_value": [0.1, 0.2]}
    run = dialogsim.run(HASTY | {"goals": GOALS, "sweep": sweep})
    assert run.regions[0].axes == {"channel.lost": [0, 0.2, 0.6], "channel.wrong_value": [0.1, 0.2]}
    assert {region.goal: region.holds for region in run.regions} == {
        "right": [[True, False]] * 3,
        "quick": [[True, True], [True, True], [False, False]],
        "every goal": [[True, False], [True, False], [False, False]],
    }
    assert not run.passed


def test_the_thresholds_inside_the_region_for_each_strategy():
    rates = {0.2: (0, 0.3), 0.5: (0.1, 0.1), 0.8: (0.5, 0)}
    curve = [
        {"threshold": at, "lost": lost, "wrong_value": wrong} for at, (lost, wrong) in rates.items()
    ]
    sweep = {"manager.confirm": ["none", "all"], "channel.lost": [0, 0.1]}
    run = dialogsim.run(
        HASTY | {"goals": GOALS, "operating_curve": curve, "sweep": sweep}, out="out"
    )
    assert [(each.fixed["manager.confirm"], each.goal, each.inside) for each in run.thresholds] == [
        ("none", "right", [0.5, 0.8]),
        ("none", "quick", [0.2, 0.5]),
        ("none", "every goal", [0.5]),
        ("all", "right", [0.2, 0.5, 0.8]),
        ("all", "quick", []),
        ("all", "every goal", []),
    ]
    assert dialogsim.run("out").to_dict() == run.to_dict()


@pytest.mark.parametrize(
    ("goal", "holds", "settled"),
    [
        ("success > 0.7 and turns_p99 == 1", True, True),
        ("success(clear) == 1", True, False),
        ("success(unclear) > 0.7", False, True),
        ("success(book) - success(unclear) > 0.1", True, True),
        ("not turns_to_exit > 5", False, False),
    ],
)
def test_verdicts(goal, holds, settled):
    users = [{"name": "clear", "error_scale": 0}, {"name": "unclear"}]
    run = dialogsim.run(HASTY | {"users": users, "channel": {"wrong_value": 0.4}, "goals": goal})
    verdict = run.results[0].goals[goal]
    assert (verdict.holds, verdict.settled) == (holds, settled)


@pytest.mark.parametrize(
    ("goal", "status", "word"), [("success>0.9", 0, "met"), ("success>0.99", 1, "FAILED")]
)
def test_a_goal_sets_the_exit_status(goal, status, word):
    printed = command("run", "train", "--set", f"goals=[{goal}]")
    assert printed.returncode == status
    assert f"Goal {word}: {goal}" in printed.stdout


def test_a_baseline_catches_what_is_worse_and_nothing_else():
    dialogsim.run("banking-fixed", out="before")
    assert all(
        dialogsim.run("banking-fixed", seed=seed, baseline="before").passed for seed in range(2, 12)
    )
    worse = dialogsim.run("banking", baseline="before/results.json")
    assert {"success", "wrong_transactions"} <= {each.metric for each in worse.regressions}
    assert "turns" not in {each.metric for each in worse.regressions}
    printed = command("run", "banking", "--baseline", "before")
    assert printed.returncode == 1
    assert "WORSE than the baseline: success was" in printed.stdout


def test_results_saved_in_format_1_still_serve_as_a_baseline():
    stored = Path(__file__).parents[1] / "format-1"
    run = dialogsim.run(stored, {"channel.wrong_value": 0.9}, baseline=stored)
    assert "turns" in {each.metric for each in run.regressions}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "is not what `run --out`"),
        ('{"format": 2, "results": []}', "format"),
        ('{"format": 1, "results": []}', "has no result for a run with no sweep"),
    ],
)
def test_a_baseline_that_does_not_fit_is_refused(content, message):
    Path("old.json").write_text(content)
    with pytest.raises(dialogsim.InputError, match=message):
        dialogsim.run("train", baseline="old.json")


def test_a_percentile_is_settled_only_by_enough_calls():
    study = HASTY | {"channel": {"lost": 0.5}, "goals": "turns_p95 <= 9"}
    verdicts = [dialogsim.run(study, dialogues=calls).results[0].goals for calls in (20, 2000)]
    few, many = (each[study["goals"]] for each in verdicts)
    assert few.holds and not few.settled and few.figures["turns_p95"].high is None
    assert many.holds and many.settled


def test_a_verdict_and_a_table_show_the_figures_that_a_goal_tests():
    goal = "success(book) > 0.5 and turns_p95 < 3"
    [result] = dialogsim.run(HASTY, {"goals": goal, "channel.lost": 0.1}).results
    figures = result.goals[goal].figures
    assert figures["success(book)"] == result.by_task["book"].metrics["success"]
    assert figures["turns_p95"].mean == 2  # one turn does for 90%, and two for 99%
    shown = command("optimize", "train", "--goal", "turns_p95 < 99", "--dialogues", "20").stdout
    assert "turns p95" in shown
