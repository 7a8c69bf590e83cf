import json
from pathlib import Path

import mesa
import numpy as np
import pandas
import pytest
from scipy import stats

import dialogsim
from dialogsim.results import estimates
from support.helpers import SHOP, near, simulate, slots


@pytest.mark.parametrize(("events", "trials"), [(0, 50), (3, 50), (50, 50), (1, 1)])
def test_rates_have_wilsons_interval(events, trials):
    expected = stats.binomtest(events, trials).proportion_ci(method="wilson")
    rate = estimates.rate(events, trials)
    assert (rate.low, rate.high) == pytest.approx(tuple(expected))


def test_means_have_students_interval():
    sample = np.array([12, 13, 13, 15, 19])
    expected = stats.ttest_1samp(sample, 0).confidence_interval()
    mean = estimates.mean(sample.sum(), (sample**2).sum(), 5)
    assert (mean.low, mean.high) == pytest.approx(tuple(expected))
    assert estimates.mean(4, 16, 1) == estimates.Estimate(4)


def test_a_ratios_interval_covers_the_truth():
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        goals = random.integers(0, 4, 200)
        turns = random.poisson(3 * goals)
        sums = turns.sum(), goals.sum(), turns @ turns, goals @ goals, turns @ goals
        ratio = estimates.ratio(*map(int, sums), 200)
        covered += ratio.low < 3 < ratio.high
    assert 925 < covered < 975


def test_a_tasks_group_judges_that_tasks_goals():
    channel, scenarios = {"slots": {"item": {"wrong_value": 0.25}}}, [{"tasks": ["buy", "track"]}]
    result = simulate(
        SHOP,
        channel=channel,
        scenarios=scenarios,
        manager={"confirm": "none"},
        users=[{"carry_on": 0}],
    )
    buy, track = (group.metrics for group in result.by_task.values())
    assert near(buy["success"], 0.75)
    assert near(buy["wrong_transactions"], 0.25)
    assert (track["success"].mean, track["wrong_transactions"].mean) == (1, 0)
    assert (buy["turns_per_goal"].mean, track["turns_per_goal"].mean) == (2, 3)
    assert near(result.metrics["turns_per_goal"], (0.75 * 2 + 3) / 1.75)
    assert (result.metrics["turns"].mean, result.metrics["turns_to_exit"].mean) == (6, 1)


def test_the_failed_calls_that_are_named_are_the_first():
    [result] = dialogsim.run("train").results
    named = result.failed["wrong_transaction"]
    assert named == [
        index for index in range(named[-1] + 1) if not dialogsim.replay("train", index).success
    ]


def test_a_group_with_no_calls_has_no_estimates():
    result = simulate(slots(1), 10, users=[{"share": 1}, {"name": "nobody", "share": 0}])
    assert set(result.by_user["nobody"].metrics.values()) == {estimates.Estimate()}


def test_a_saved_folder_runs_to_the_same_numbers(here):
    run = dialogsim.run("banking-fixed", {"users.0.name": "=1+1"}, dialogues=300, seed=5)
    run.save("out")
    assert json.loads(Path("out/results.json").read_text()) == dialogsim.run("out").to_dict()
    table = pandas.read_csv("out/results.csv").set_index(["group", "metric"])
    assert table.loc[("'=1+1", "turns"), "mean"] == pytest.approx(
        run.results[0].metrics["turns"].mean
    )
    with pytest.raises(dialogsim.InputError, match="exists already"):
        run.save("out")
    assert sorted(path.name for path in run.save("out", replace=True)) == sorted(
        path.name for path in Path("out").iterdir()
    )


def test_results_show_their_gist():
    run = dialogsim.run({"domain": slots(1), "name": "one"}, dialogues=1000)
    gist = "1,000 calls, success 100.0% [99.6, 100.0], turns 2.00 [2.00, 2.00]"
    assert (repr(run), repr(run.results)) == (f"<Run of one: {gist}>", f"[<Result: {gist}>]")


def test_the_mesa_model_steps_real_agents_through_the_studys_calls():
    model = dialogsim.CallModel(
        "banking", {"users": [{"name": "a"}, {"name": "b", "model": "bigram"}]}
    )
    assert {model.dialogue.manager, *model.dialogue.users} == set(model.agents)
    assert all(isinstance(agent, mesa.Agent) for agent in model.agents)
    model = dialogsim.CallModel("banking")
    for _ in range(10):
        model.step()
    turns = list(model.datacollector.get_model_vars_dataframe().turns)
    assert turns == [len(dialogsim.replay("banking", index).turns) - 1 for index in range(10)]
