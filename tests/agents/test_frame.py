import pytest

from support.helpers import BUY_TEA, SHOP, near, prompts, replies, scripted, simulate, slots


def two_slots(**manager):
    scenarios = [{"tasks": [{"book": {"a": 1, "b": 2}}]}]
    return {"domain": slots(2), "scenarios": scenarios, "manager": manager}


DONE = "done(book) result(a=1) result(b=2) goodbye"


@pytest.mark.parametrize(
    ("verify", "heard", "following"),
    [
        ("slot-consistency", "no", "done(book) result(a=1) result(b=7) goodbye"),
        ("slot-consistency", "yes b=2", "confirm(a=1) confirm(b=2)"),
        ("individual-slot-consistency", "no b=2", "confirm(b=2)"),
        ("yes-detection", "yes b=2", "done(book) result(a=1) result(b=7) goodbye"),
        ("yes-detection", "no", "confirm(a=1) confirm(b=7)"),
        ("slot-and-logic-consistency", "yes b=2", "confirm(a=1) confirm(b=2)"),
        ("slot-and-logic-consistency", "no b=7", "confirm(a=1) confirm(b=7)"),
        ("slot-and-logic-consistency", "yes", "done(book) result(a=1) result(b=7) goodbye"),
    ],
)
def test_verification(verify, heard, following):
    call = scripted(two_slots(verify=verify), "a=1 b=7", heard)
    assert prompts(call)[1:3] == ["confirm(a=1) confirm(b=7)", following]
    assert call.success == ("done" not in following)


def test_one_prompt_asks_and_confirms():
    assert prompts(scripted(two_slots(), "b=2"))[1] == "confirm(b=2) ask(a)"


@pytest.mark.parametrize(
    ("initiative", "second"),
    [("system", "confirm(a=1) ask(b)"), ("user", "confirm(a=1) confirm(b=2)")],
)
def test_initiative(initiative, second):
    assert prompts(scripted(two_slots(ask=1, initiative=initiative), "a=1 b=2"))[1] == second


def test_a_verified_slot_takes_no_value():
    call = scripted(two_slots(ask=1, initiative="user"), "=", "=", "yes a=9")
    assert prompts(call)[-1] == DONE


def test_implicit_confirmation_is_corrected_in_passing():
    call = scripted(two_slots(ask=1, confirmation="implicit"), "a=9")
    assert prompts(call) == ["ask(a)", "echo(a=9) ask(b)", "confirm(a=1) confirm(b=2)", DONE]
    assert replies(call)[1] == "no inform(a=1) inform(b=2)"


def test_an_echo_that_is_not_denied_is_verified():
    call = scripted(two_slots(ask=1, confirmation="implicit", verify="yes-detection"))
    assert prompts(call) == ["ask(a)", "echo(a=1) ask(b)", "confirm(b=2)", DONE]


def test_order_and_script():
    assert prompts(scripted(two_slots(ask=1, order=["b"])))[:2] == ["ask(b)", "confirm(b=2) ask(a)"]
    assert prompts(scripted(two_slots(script=["b"])))[:3] == ["ask(b)", "confirm(b=2)", "ask(a)"]


def test_one_slot_can_go_unconfirmed():
    assert prompts(scripted(two_slots(slots={"a": {"confirmation": "none"}})))[1] == "confirm(b=2)"


def test_a_wrong_default_is_confirmed_and_corrected():
    call = scripted(two_slots(slots={"a": {"default": 5}}))
    assert prompts(call) == ["confirm(a=5) ask(b)", "confirm(a=1) confirm(b=2)", DONE]


def test_a_profile_is_right_as_often_as_it_says():
    manager = {"confirm": "none", "slots": {"a": {"profile": 0.8}}}
    metrics = simulate(slots(1, 2), manager=manager).metrics
    assert near(metrics["success"], 0.8)
    assert (metrics["turns"].mean, metrics["efficiency"].mean) == (0, 1)


def test_an_optional_slot_costs_a_turn_only_when_the_caller_wants_another_value():
    task = {"optional": {"seat": "any"}, "keeps_default": 0.6}
    domain = {"slots": {"seat": ["any", "aisle"]}, "tasks": {"book": task}}
    assert near(simulate(domain).metrics["turns"], 1 + 0.4 * 0.5)


@pytest.mark.parametrize(
    ("hour", "manager", "expected"),
    [
        (3, {}, ["ask(hour)", "confirm(hour=3)"]),
        (9, {}, ["ask(hour)", "confirm(hour=9) ask(half)", "confirm(half=pm)"]),
        (3, {"dependencies": False}, ["ask(half) ask(hour)", "confirm(half=pm) confirm(hour=3)"]),
    ],
)
def test_dependent_slots(hour, manager, expected):
    half = {"values": ["am", "pm"], "depends_on": {"slot": "hour", "values": {3: "pm"}}}
    domain = {
        "slots": {"half": half, "hour": [3, 9]},
        "tasks": {"book": {"slots": ["half", "hour"]}},
    }
    scenarios = [{"tasks": [{"book": {"hour": hour, "half": "pm"}}]}]
    call = scripted({"domain": domain, "scenarios": scenarios, "manager": manager})
    assert prompts(call)[:-1] == expected
    assert call.success


def test_a_broken_constraint_is_asked_again():
    study = two_slots(confirm="none")
    study["domain"] |= {"constraints": ["a != b"]}
    assert prompts(scripted(study, "a=2 b=2")) == [
        "ask(a) ask(b)",
        "impossible(book) ask(a) ask(b)",
        DONE,
    ]


def test_several_tasks():
    assert prompts(scripted({"domain": SHOP, "scenarios": BUY_TEA})) == [
        "ask_task",
        "topic(buy) ask(item) ask(count)",
        "topic(buy) confirm(item=tea) confirm(count=2)",
        "done(buy) result(item=tea) result(count=2) anything_else",
        "goodbye",
    ]


def test_a_transaction_without_slots_is_confirmed_by_name():
    domain = SHOP | {"tasks": SHOP["tasks"] | {"close": {}}}
    call = scripted({"domain": domain, "scenarios": BUY_TEA}, "task(close)")
    assert prompts(call)[:3] == ["ask_task", "confirm_task(close)", "ask_task"]
    assert call.success


def test_identification_comes_first_and_is_checked_by_the_back_end():
    call = scripted({"domain": "banking"}, "pin=1")
    assert prompts(call)[:2] == ["ask(pin)", "rejected(identify) ask(pin)"]
    assert prompts(call)[2].endswith("ask_task")


def test_an_implied_value_goes_with_the_value_that_implied_it():
    implied = {"values": ["p", "q"], "depends_on": {"slot": "a", "values": {"x": "p"}}}
    domain = slots(3) | {
        "slots": {"a": ["x", "y"], "b": ["x", "y"], "c": implied},
        "constraints": "a != b",
    }
    scenarios = [{"tasks": [{"book": {"a": "y", "b": "x", "c": "q"}}]}]
    manager = {"slots": {"a": {"default": "x", "confirmation": "none"}}}
    assert scripted({"domain": domain, "scenarios": scenarios, "manager": manager}).success
