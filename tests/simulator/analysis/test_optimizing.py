import pytest

import dialogsim
from dialogsim.analysis.race import beats
from support.helpers import command, slots

SPACE = {
    "manager.ask": ["all", 1, 2, 3],
    "manager.confirm": ["all", 1, 2, 3],
    "manager.confirmation": ["explicit", "implicit"],
    "manager.verify": [
        "slot-consistency",
        "individual-slot-consistency",
        "yes-detection",
        "slot-and-logic-consistency",
    ],
    "manager.initiative": ["system", "user"],
}
STUDY = {
    "extends": "train",
    "dialogues": 30_000,
    "users": [{"volunteer": 0.5}, {"reply": "part", "attention": 3}],
    "channel": {"no_as_yes": 0.03},
}


@pytest.fixture(scope="module")
def everything():
    results = dialogsim.run(STUDY | {"sweep": SPACE}).results
    return {repr(result.parameters): result.metrics for result in results}


def test_it_finds_what_the_full_sweep_finds_with_a_tenth_of_the_calls(everything):
    optimum = dialogsim.optimize(
        STUDY | {"search": SPACE, "minimize": "turns", "goals": "wrong_transactions < 0.01"}
    )
    allowed = [
        each["turns"] for each in everything.values() if each["wrong_transactions"].mean < 0.01
    ]
    assert 0 < len(allowed) < len(everything)
    found = everything[repr(optimum.results[0].parameters)]
    assert found["wrong_transactions"].low < 0.01
    assert found["turns"].low <= min(each.high for each in allowed)
    assert optimum.dialogues < 0.1 * 30_000 * len(everything)
    assert optimum.results[0].seed == 2


def test_the_pareto_front(everything):
    optimum = dialogsim.optimize(
        STUDY | {"search": SPACE, "maximize": "success", "minimize": "turns"}
    )
    front = [everything[repr(result.parameters)] for result in optimum.results]
    assert len(front) > 2
    for other in everything.values():
        least, most = (
            (other["success"].low, -other["turns"].high),
            (other["success"].mean, -other["turns"].mean),
        )
        assert not any(beats(least, (each["success"].high, -each["turns"].low)) for each in front)
        assert any(
            each["success"].mean > most[0] - 0.01 and each["turns"].mean < 0.05 - most[1]
            for each in front
        )


def test_per_slot_choices_in_a_space_too_large_to_list():
    channel = {"slots": {name: {"wrong_value": 0.2} for name in "cf"}}
    search = {"manager.slots.*.confirmation": ["explicit", "implicit", "none"]}
    study = {
        "domain": slots(8),
        "channel": channel,
        "manager": {"confirm": 1},
        "search": search,
        "dialogues": 5000,
    }
    optimum = dialogsim.optimize(study | {"goals": "success > 0.99", "minimize": "turns"})
    checked = [
        path.split(".")[2] for path, how in optimum.results[0].parameters.items() if how != "none"
    ]
    assert checked == ["c", "f"]
    assert optimum.strategies < 3**8 / 5


def test_the_best_is_written_as_a_study_that_runs_to_the_same_numbers(here):
    optimum = dialogsim.optimize("train", {"manager.ask": 2, "dialogues": 5000})
    optimum.save("best")
    assert optimum.strategies == 72
    assert dialogsim.run("best").results[0].metrics == optimum.results[0].metrics


def test_a_flow_is_optimized_over_its_variants():
    fixed = dialogsim.load("banking-fixed").document["manager"]
    optimum = dialogsim.optimize(
        "banking", {"variants": {"flawed": {}, "fixed": {"manager": fixed}}}
    )
    assert optimum.results[0].parameters == {"variant": "fixed"}
    with pytest.raises(dialogsim.InputError, match="give its choices"):
        dialogsim.optimize("banking")


def test_it_fails_when_nothing_meets_the_goals():
    printed = command("optimize", "train", "--goal", "turns < 1", "--dialogues", 2000)
    assert printed.returncode == 1
    assert "No strategy met the goals" in printed.stdout


def test_when_nothing_meets_the_goals_the_nearest_are_shown_and_none_is_saved(here):
    optimum = dialogsim.optimize("train", {"goals": "turns > 50"}, dialogues=2000)
    assert optimum.results[0].parameters["manager.confirm"] == 1
    assert [path.name for path in optimum.save("out")] == ["optimum.json"]


def test_what_is_set_is_not_searched():
    loaded = dialogsim.load("train", {"manager": {"ask": 2, "confirm": 1}, "dialogues": 500})
    assert dialogsim.optimize(loaded).strategies == 24
    study = {"domain": slots(2), "search": {"manager.slots.*.confirmation": ["explicit", "none"]}}
    assert dialogsim.optimize(study, {"manager.slots.a.confirmation": "explicit"}).strategies == 2


def test_it_does_not_give_up_while_a_strategy_may_meet_the_goals():
    """With so few calls, the first finalists owe their place to luck, and all fail."""
    study = {"extends": "train", "minimize": "turns", "goals": "wrong_transactions < 0.0005"}
    channel = {"channel": {"lost": 0.05, "wrong_value": 0.01}}
    optimum = dialogsim.optimize(study, channel, dialogues=3000, seed=1)
    assert optimum.passed and optimum.study["seed"] == 3
