"""Distributions, own metrics, cost, precision and slot transitions."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest
from scipy import stats

import dialogsim
from support.helpers import near, simulate, slots

MIXED = {
    "extends": "banking",
    "dialogues": 4000,
    "users": [{"name": "a"}, {"name": "b", "patience": 6, "gives_up": "operator"}],
    "metrics": {"own": "user == 'b' and task(transfer) and (ending == 'operator' or cost > 0.2)"},
    "prices": {"turn": 0.02, "hand_over": 4, "wrong_transaction": 50},
    "quality": {"turns": 7, "efficiency": 0.8, "satisfying": 0.9},
}


@pytest.fixture(scope="module")
def mixed():
    run = dialogsim.run(MIXED)
    return run.results[0], pandas.concat(run.records()), run


def test_metrics_are_the_means_of_the_records(mixed):
    result, calls, _ = mixed
    cost = 0.02 * calls.turns + 4 * ~calls.contained + 50 * calls.wrong_transaction
    expected = {
        "acceptable_turns": calls.turns < 7,
        "acceptable_efficiency": calls.efficiency > 0.8,
        "satisfied": calls.success & (calls.efficiency > 0.9),
        "efficiency": calls.slots_needed / calls.slots_sent,
        "hang_ups": calls.ending == "hung_up",
        "own": calls.own,
        "cost": cost,
    }
    for name, column in expected.items():
        assert result.metrics[name].mean == pytest.approx(column.mean())
        assert result.by_user["b"].metrics[name].mean == pytest.approx(
            column[calls.user == "b"].mean()
        )
    assert list(calls.cost) == pytest.approx(list(cost))
    interval = stats.ttest_1samp(cost, 0).confidence_interval()
    assert (result.metrics["cost"].low, result.metrics["cost"].high) == pytest.approx(
        tuple(interval)
    )


def test_an_own_metric_holds_for_the_calls_that_meet_it(mixed):
    _, calls, run = mixed
    for (_, call), record in zip(run.transcripts(), calls[:300].itertuples(), strict=False):
        transfers = any(goal.task == "transfer" for goal in call.goals)
        assert record.own == (
            call.user == "b" and transfers and (call.ending == "operator" or record.cost > 0.2)
        )
    assert calls.own[:300].any()


def test_distributions_and_percentiles(mixed):
    result, calls, _ = mixed
    for group, own in ((result, calls), (result.by_user["a"], calls[calls.user == "a"])):
        assert group.distributions["turns"] == own.turns.value_counts().to_dict()
        for name in ("turns", "efficiency"):
            for share, value in group.percentiles[name].items():
                assert value == pytest.approx(
                    np.percentile(own[name], share, method="inverted_cdf"), abs=0.0051
                )


def test_records_and_transcripts_are_saved(here):
    study = {"extends": "train", "dialogues": 300, "sweep": {"manager.confirm": [1, "all"]}}
    run = dialogsim.run(study, out="out", records=True, transcripts="failed")
    calls = pandas.read_parquet("out/records.parquet")
    assert list(calls.groupby("point").success.mean()) == [
        each.metrics["success"].mean for each in run.results
    ]
    lines = map(json.loads, Path("out/transcripts.jsonl").read_text().splitlines())
    failed = calls[~calls.success]
    assert [(call["point"], call["index"]) for call in lines] == list(
        zip(failed.point, failed["index"], strict=True)
    )
    table = pandas.read_parquet("out/results.parquet")
    assert set(table["manager.confirm"]) == {"1", "all"}
    assert table["mean"].equals(run.to_frame()["mean"])
    dialogsim.run(study, out="out", replace=True, seed=2)
    assert not Path("out/records.parquet").exists()


def test_calls_are_added_until_the_precision_is_met():
    study = {"extends": "train", "precision": {"success": 0.001, "turns": 0.1}}
    one, other = (dialogsim.run(study, workers=workers).results[0] for workers in (1, 3))
    assert one == other
    assert 0.0008 < one.metrics["success"].margin <= 0.001
    assert one == dialogsim.run("train", dialogues=one.dialogues).results[0]
    assert dialogsim.run(study, dialogues=15_000).results[0].dialogues == 15_000


def test_a_rate_of_zero_is_measured_to_a_precision_too():
    [result] = dialogsim.run({"domain": "train", "precision": {"wrong_transactions": 2e-5}}).results
    assert result.metrics["wrong_transactions"].high <= 2e-5
    assert result.dialogues > 3 / 2e-5


def test_transitions_of_one_slot():
    lost, wrong = 0.2, 0.3
    result = simulate(
        slots(1, 10**6), 10**6, channel={"lost": lost, "wrong_value": wrong}, transitions=True
    )
    found = result.transitions
    expected = [1 - wrong, 0, 1, (1 - lost) * (1 - wrong), lost]
    assert [found.c, found.p, found.q, found.r, found.s] == pytest.approx(expected, abs=0.003)
    assert found.equation_20 == pytest.approx(found.verified_wrong)
    assert found.equation_21 == pytest.approx(result.metrics["success"].mean)


@pytest.mark.parametrize(
    ("settings", "success"),
    [
        ({"users": [{"error_scale": 2}]}, 0.6 * 0.6),
        ({"users": [{"error_scale": 9}]}, 0),
        ({"error_scale": {"slots": {"a": 0.5}}}, 0.9 * 0.8),
        ({"error_scale": {"states": {"book": 0.5}}}, 0.9 * 0.9),
    ],
)
@pytest.mark.parametrize("channel", [{"wrong_value": 0.2}, {"substituted": 0.2}])
def test_error_scales(settings, channel, success):
    metrics = simulate(slots(2), channel=channel, manager={"confirm": "none"}, **settings).metrics
    assert near(metrics["success"], success)


def test_priorities_rank_by_the_gain_from_halving():
    channel = {"slots": {"a": {"wrong_value": 0.1}, "b": {"wrong_value": 0.4}}}
    ranked = dialogsim.priorities(
        {"domain": slots(3), "channel": channel, "manager": {"confirm": "none"}}
    )
    assert [(each.kind, each.name) for each in ranked] == [
        ("prompt", "book"),
        ("slot", "b"),
        ("slot", "a"),
    ]
    for each, halved in zip(ranked, (0.95 * 0.8, 0.9 * 0.8, 0.95 * 0.6), strict=True):
        assert near(each.changes["success"], halved - 0.9 * 0.6)


class Dropping:
    def __init__(self, call, rate):
        self.call, self.rate = call, rate

    def carry(self, prompt, said):
        return [] if self.call.goes_wrong(self.rate) else said


def test_priorities_with_your_own_channel_rank_prompts_or_say_why_not(caplog):
    channel = {"python": Dropping, "options": {"rate": 0.5}}
    study = {"domain": slots(1), "channel": channel, "manager": {"confirm": "none"}}
    [only] = dialogsim.priorities(study, dialogues=300)
    assert (only.kind, only.name) == ("prompt", "book")
    assert near(only.changes["turns"], 1 / 0.75 - 1 / 0.5)
    assert "only by prompt" in caplog.text
    with pytest.raises(dialogsim.InputError, match="it made none of those"):
        dialogsim.priorities(study, {"channel.options.rate": 0}, dialogues=5)


def test_priorities_cover_more_slots_than_one_comparison_holds():
    domain = {"slots": {f"s{at}": {"size": 9} for at in range(40)}}
    domain["tasks"] = {"book": {"slots": list(domain["slots"])}}
    channel = {"slots": {"s39": {"lost": 0.5}}}
    ranked = dialogsim.priorities(
        {"domain": domain, "channel": channel, "dialogues": 3000, "minimize": "turns"}
    )
    assert ranked[0].name == "s39"
    assert near(ranked[0].changes["turns"], 1 / 0.75 - 1 / 0.5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"metrics": {"x": "sucess"}}, "did you mean 'success'?"),
        ({"metrics": {"turns": "success"}}, "this name is built in"),
        ({"metrics": {"x": "turns"}}, "neither true nor false"),
        ({"goals": ["cost < 1"]}, "'cost' is not known"),
        ({"goals": ["success(nobody) > 0"]}, "'nobody' is not known"),
        ({"precision": {"success": 0}}, "must be above 0"),
        ({"minimize": "turns_per_goal"}, "no per-call metric"),
        ({"transitions": True}, "a flow does not verify slots"),
        ({"error_scale": {"states": {"mian": 2}}}, "did you mean 'main'?"),
        ({"variants": {"a": {"goals": ["success > 0"]}}}, "is the same for every variant"),
        (
            {"variants": {"a": {"channel": {"lost": 0}}}, "sweep": {"channel.lost": [1]}},
            "also swept",
        ),
        ({"sweep": {"metrics.x": ["success"]}}, "is the same for every point"),
        ({"search": {"seed": [1, 2]}}, "the manager's settings only"),
        (
            {"search": {"manager.slots.*.defalt": [1]}, "domain": slots(1), "extends": "train"},
            "'default'?",
        ),
        ({"metrics": {"x": "cost > 1"}}, "'cost' is not known"),
        ({"minimize": "turns", "maximize": "turns"}, "keep one"),
    ],
)
def test_mistakes(settings, message):
    [mistake] = dialogsim.validate({"extends": "banking", **settings})
    assert message in mistake
