import mesa
import pytest

import dialogsim
from support.helpers import slots

ALIKE = {"callers": 4000, "days": 4, "error_spread": 0, "patience_spread": 0, "learning": 0}
HASTY = {"domain": slots(1), "manager": {"confirm": "none"}, "channel": {"wrong_value": 0.2}}


def days(study, group="all", engine="auto", **population):
    table = dialogsim.population(study | {"population": ALIKE | population}, engine=engine)
    return table[table.group == group]


def test_callers_leave_after_bad_calls_in_a_row():
    users = [{"name": "clear", "error_scale": 0}, {"name": "unclear", "error_scale": 2}]
    bad, good = 0.4, 0.6
    expected = [1, 1 - bad**2, 1 - bad**2 * (1 + good), 1 - bad**2 * (1 + 2 * good)]
    assert list(days(HASTY | {"users": users}, "unclear").retention) == pytest.approx(
        expected, abs=0.04
    )
    assert set(days(HASTY | {"users": users}, "clear").retention) == {1}


def test_those_who_stay_are_those_who_are_heard_best():
    table = days(HASTY, error_spread=0.7, leaves_after=1, days=8, callers=20_000)
    assert table.success.iloc[0] == pytest.approx(0.8, abs=0.015)
    assert table.success.iloc[-1] > 0.85


def test_callers_learn_to_volunteer():
    study = {"domain": slots(2), "manager": {"ask": 1, "initiative": "user"}}
    assert list(days(study, learning=0.5).turns) == pytest.approx([3, 2.5, 2.25, 2.125], abs=0.03)


def test_each_has_its_own_patience():
    study = {"domain": slots(1), "users": [{"patience": 2}]}
    assert set(days(study).success) == {1}
    success = days(study, patience_spread=0.5, leaves_after=1).success
    assert success.iloc[0] < 0.8
    assert set(success[1:]) == {1}


def test_a_bad_call_is_a_condition_and_not_everyone_calls_daily():
    table = days({"domain": slots(1)}, bad_call="turns > 1", leaves_after=1, call_chance=0.5)
    assert list(table.retention) == pytest.approx([0.5, 0.25, 0.125, 0.0625], abs=0.03)


def test_it_goes_on_when_everyone_has_left():
    table = days(HASTY, bad_call="turns > 0", leaves_after=1, callers=300)
    assert list(table.calls) == [300, 0, 0, 0]


def test_both_engines_give_the_same_days():
    study, settings = {"extends": "banking"}, {"callers": 60, "error_spread": 1, "learning": 0.3}
    assert days(study, engine="mesa", **settings).equals(days(study, engine="compiled", **settings))


def test_it_is_a_mesa_model_that_batch_run_can_vary():
    model = dialogsim.PopulationModel(HASTY, {"population": ALIKE | {"leaves_after": 1}})
    model.step()
    assert len(model.agents) == round(4000 * model.datacollector.model_vars["retention"][0]) < 4000
    parameters = {
        "study": "train",
        "channel.misunderstood": [0, 0.4],
        "seed": [1, 2],
        "population.days": 3,
    }
    rows = mesa.batch_run(dialogsim.PopulationModel, parameters, display_progress=False)
    assert [(row["day"], row["success:plain"] == 1) for row in rows] == [(3, True)] * 2 + [
        (3, False)
    ] * 2
    assert rows[2]["turns"] != rows[3]["turns"]
