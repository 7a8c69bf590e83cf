"""Simulate from known settings, fit the logs, and get the settings back."""

import dataclasses
import functools

import pytest

import dialogsim
from dialogsim.fitting.counting import Ledger

TWO_TYPES = {
    "extends": "train",
    "users": [
        {"share": 0.7, "confused": 0.02},
        {"share": 0.3, "reply": "one", "confused": 0.2, "error_scale": 1.5},
    ],
    "channel": {"misunderstood": 0, "wrong_value": 0.1},
}
STUDIES = {"banking": "banking", "restaurant": "restaurant", "two types": TWO_TYPES, "bus": "bus"}
TRUTHS = {
    "banking": {
        "domain.tasks.quote.frequency": 0.5,
        "domain.tasks_per_call.1": 0.5,
        "domain.tasks_per_call.3": 0.2,
        "users.caller.confused": 0.07,
        "users.caller.choices.amount": 0.3,
        "users.caller.choices.from": 0.2,
        "users.caller.choices.account": 0.6,
        "users.caller.choices.first_stock": 0.6,
        "users.caller.choices.another_quote": 0.5,
        "users.caller.choices.next_task": 0.5,
        "users.caller.in.ask_amount.choices.to": 0.05,
        "channel.slots.pin.wrong_value": 0.272,
        "channel.slots.pin.lost": 0.03,
        "channel.slots.amount.wrong_value": 0.187,
        "channel.slots.stock.wrong_value": 0.1,
        "channel.slots.to.wrong_value": 0.04,
        "channel.substitutions.task(transfer).task(balance)": 0.02,
        "channel.substitutions.task(quote).nothing": 0.02,
        "channel.substitutions.yes.no": 0.02,
        "channel.substitutions.help.mumble": 0.05,
    },
    "restaurant": {
        "domain.tasks.find.wishes.food": 0.8,
        "domain.tasks.find.wishes.area": 0.6,
        "domain.tasks.find.details.phone": 0.7,
        "domain.tasks.find.details.address": 0.6,
        "domain.tasks.find.unmatched.food": 0.3,
        "users.caller.choices.area": 0.4,
        "users.caller.choices.another": 0.15,
        "users.caller.choices.request_address": 0.5,
        "users.caller.confused": 0.04,
        "channel.slots.food.lost": 0.1,
        "channel.slots.area.wrong_value": 0.08,
        "channel.substitutions.request(phone).nothing": 0.1,
        "channel.substitutions.another.nothing": 0.2,
        "channel.substitutions.nothing.another": 0.01,
    },
    "two types": {
        "users.share.type_2": 0.3,
        "users.type_1.confused": 0.02,
        "users.type_2.confused": 0.2,
    },
    "bus": {
        "domain.slots.from.weights.downtown": 200
        / sum(map(int, dialogsim.load("bus").points[0].domain.settings.slots["to"].weights)),
        "channel.slots.time.wrong_value": 0.3,
        "channel.nbest.truth_on_list": 0.5,
        "channel.nbest.separation": 0.8,
    },
}


@functools.cache
def logs(name):
    return list(dialogsim.simulate_logs(STUDIES[name], dialogues=1000 if name == "bus" else 2000))


@functools.cache
def fitted(name):
    return dialogsim.fit(logs(name), domain=STUDIES[name])


@pytest.mark.parametrize("name", STUDIES)
def test_the_settings_come_back_within_their_intervals(name):
    """One interval in twenty misses by chance, but none by its own width again."""
    estimates = {each.setting: each for each in fitted(name).estimates}
    missed = []
    for setting, truth in TRUTHS[name].items():
        found = estimates[setting]
        assert truth == pytest.approx(found.estimate, abs=found.high - found.low), setting
        missed += [setting] * (not found.low <= truth <= found.high)
    assert len(missed) <= 1 + len(TRUTHS[name]) // 10, missed
    assert fitted(name).unexplained == 0
    assert len(fitted(name).study["users"]) == (2 if name == "two types" else 1)


def test_the_types_are_told_apart():
    fluent, terse = fitted("two types").study["users"]
    assert (fluent.get("reply"), terse["reply"]) == (None, "one")
    assert terse["error_scale"] / fluent["error_scale"] == pytest.approx(1.5, abs=0.15)


def test_a_frame_is_recognised():
    assert fitted("restaurant").study["manager"] == {
        "ask": 1,
        "confirm": "none",
        "initiative": "user",
    }


def test_the_fitted_flow_has_the_banks_flaw():
    truth, copy = (
        dialogsim.run(each).results[0].metrics for each in ("banking", fitted("banking").study)
    )
    assert copy["turns"].mean == pytest.approx(truth["turns"].mean, rel=0.03)
    assert copy["wrong_transactions"].mean == pytest.approx(
        truth["wrong_transactions"].mean, rel=0.25
    )


@pytest.mark.parametrize("name", ["banking", "restaurant"])
def test_bare_logs_and_no_domain(name):
    """With nothing but prompts, what was meant and what was heard."""
    bare = [
        dialogsim.Call(
            turns=tuple(dataclasses.replace(each, state=None) for each in call.turns),
            closing=call.closing,
        )
        for call in logs(name)[:800]
    ]
    found = dialogsim.compare(dialogsim.fit(bare).study, bare, dialogues=1000)
    assert found.statistics["turns"].simulated == pytest.approx(
        found.statistics["turns"].real, rel=0.1
    )
    assert found.likelihood["study"].unexplained < 0.04


def test_what_was_never_seen_is_possible():
    study = fitted("restaurant").study
    assert study["channel"]["substitutions"]["bye"]["nothing"] > 0
    assert study["users"][0]["omits"]["food"] > 0


def refitted(study, calls=300, edit=lambda call: call):
    logged = [edit(call) for call in dialogsim.simulate_logs(study, dialogues=calls)]
    return dialogsim.fit(logged).study


@pytest.mark.parametrize("manager", [{"confirm": "none"}, {"verify": "yes-detection"}])
@pytest.mark.parametrize("endings", [{}, {"closing": (), "ending": None}], ids=["whole", "open"])
def test_what_happens_after_the_last_turn(manager, endings):
    study = {"domain": "train", "manager": manager, "channel": {"wrong_value": 0.05, "lost": 0.1}}
    found = refitted(study, 100, lambda call: dataclasses.replace(call, **endings))
    assert found["manager"].get("confirm") == manager.get("confirm")
    assert found["users"][0]["hang_up"] < 0.01


def test_a_wish_that_offers_never_mention():
    def quieter(call):
        turns = [
            dataclasses.replace(
                turn,
                prompt=tuple(
                    act for act in turn.prompt if (act.kind, act.subject) != ("result", "area")
                ),
            )
            for turn in call.turns
        ]
        return dataclasses.replace(call, turns=tuple(turns))

    areas = {
        each["name"]: each["area"]
        for each in refitted("restaurant", edit=quieter)["domain"]["database"]
    }
    truth = {
        each["name"]: each["area"]
        for each in dialogsim.load("restaurant").document["domain"]["database"]
    }
    assert sum(truth[name] == area for name, area in areas.items()) > 0.8 * len(areas)


def test_saying_the_same_again_is_no_habit():
    assert len(refitted("tv", 600)["users"]) == 1


def test_a_domain_of_other_calls_is_refused():
    with pytest.raises(dialogsim.InputError, match="cannot express most"):
        dialogsim.fit(logs("banking")[:20], domain="restaurant")


def test_thousands_of_shares_sum_to_one():
    shares = Ledger().shares("", dict.fromkeys(range(7000), 1) | {0: 2})
    assert sum(shares.values()) == pytest.approx(1, abs=1e-9)
    assert shares[0] == pytest.approx(2 / 7001, rel=0.02)


def test_thresholds_come_back():
    study = dialogsim.load("bus", {"manager.tracker": "top"})
    found = dialogsim.fit(dialogsim.simulate_logs(study, dialogues=1000))
    assert found.study["manager"]["thresholds"]["reject"] == pytest.approx(0.3, abs=0.07)
    assert not found.success.is_off


def test_it_says_when_it_cannot_copy_the_system():
    assert fitted("bus").success.is_off


def test_thin_logs_of_many_tasks_give_a_flow_that_keeps_to_the_task():
    names = [f"s{number}" for number in range(20)]
    menu = {"prompt": "ask_task", "next": [{"if": f"task({n})", "to": n} for n in names]}
    done = [{"if": "yes", "do": "commit", "to": "end"}]
    states = {n: {"prompt": ["confirm_task", f"ask({n})"], "task": n, "next": done} for n in names}
    flow = {"start": "menu", "states": {"menu": menu, "end": {"end": "goodbye"}} | states}
    domain = {"slots": {n: ["1", "2"] for n in names}, "tasks": {n: {"slots": [n]} for n in names}}
    calls = list(
        dialogsim.simulate_logs({"domain": domain, "manager": {"flow": flow}}, dialogues=40)
    )
    ways = dialogsim.fit(calls).study["manager"]["flow"]["states"]["menu"]["next"]
    assert sorted(str(way["to"]) for way in ways) == sorted({call.tasks[0].name for call in calls})


def test_a_default_and_how_often_it_is_kept_are_inferred():
    slots = {"drug": {"size": 20}, "pickup": ["counter", "post", "locker"]}
    task = {"slots": ["drug"], "optional": {"pickup": "post"}, "keeps_default": 0.4}
    study = {"domain": {"slots": slots, "tasks": {"refill": task}}, "channel": {"lost": 0.1}}
    fit = dialogsim.fit(list(dialogsim.simulate_logs(study, dialogues=1000)))
    found = fit.study["domain"]["tasks"]["refill"]
    assert (found["slots"], found["optional"]) == (["drug"], {"pickup": "post"})
    assert float(found["keeps_default"]) == pytest.approx(0.4, abs=0.06)
    assert "flow" not in fit.study["manager"] and not fit.length.is_off
