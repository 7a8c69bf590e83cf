import pytest

import dialogsim
from support.helpers import SHOP, calls, simulate


def network(points, **syntaxes):
    return {"choice_points": points, "syntaxes": syntaxes or {"extra": list(points)[:1]}}


def task(**settings):
    return {"tasks": {"buy": {"slots": ["item", "count"], **settings}}}


def slot(**settings):
    return {"slots": SHOP["slots"] | {"item": settings}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (slot(), "a slot needs `values"),
        (slot(values=["a", "a"]), "'a' is listed 2 times"),
        (slot(values=["a", "b"], size=1), "is less than the 2 values"),
        (slot(values=["a", "b"], weights=[1]), "needs a weight for each"),
        (
            slot(values=["a"], depends_on={"slot": "item", "values": {"a": "a"}}),
            "depend on each other",
        ),
        (task(frequency=0), "a frequency above 0"),
        (task(optional={"order": "x"}), "its values are 1 to 9"),
        (task(together_with=["by"]), "did you mean 'buy'?"),
        (task(constraints=["order > 1"]), "not one of buy's"),
        (task(constraints=["count > 3"]), "random goals met the constraint 'count > 3'"),
        ({"constraints": ["count < order"]}, "no task has all the slots"),
        ({"tasks_per_call": {1: 0.5, 2: 0.2}}, "sum to 0.7"),
        (
            network({"p": {"yes": {"then": ["q"]}}, "q": {"no": {"then": ["p"]}}}),
            "endless: p -> q -> p",
        ),
        (network({"p": {"yes": None}, "q": {"no": None}}), "choice_points.q: is unreachable"),
        (network({"p": {"yes": {"then": ["nowhere"]}}}), "there is no choice point 'nowhere'"),
        (network({"p": {"yes": 0.5, "no": 0.4}}), "sum to 0.9"),
        (network({"p": {"inform": None}}), "inform needs a slot"),
        (
            network({"p": {"inform(item)": {"then": ["item"]}}}),
            "inform(item) can come at two places",
        ),
        (network({}, extra=["after_track", "item"]), "must come last"),
        (network({}, buy=["yes_or_no", "item"]), "the syntax buy cannot express inform(count)"),
        (network({}, buy=["item", "count"]), "cannot express yes, no"),
        (network({"which_task": {"task(buy)": None}}), "no syntax in use can express task(track)"),
        (
            network({"item": {"inform(item)": {"in": {"confirm_by": 1}}}}),
            "did you mean 'confirm_buy'?",
        ),
        (network({"p": {"nothing": None}}), "has only `nothing`"),
        (
            network({"p": {"inform(order)": 1}}, buy=["yes_or_no", "item", "count", "p"]),
            "demands something",
        ),
        (
            network({"p": {"yes": None, "no": {"then": ["item", "count"]}}}, buy=["p"]),
            "express inform(item)",
        ),
        (network({}, ask_tsk=["which_task"]), "did you mean 'ask_task'?"),
        (
            {"tasks": SHOP["tasks"] | {"who": {"slots": "order", "kind": "identification"}}},
            "known from who",
        ),
        ({"groups": [["yes", "no"], ["yes"]]}, "in a group already"),
        ({"wording": {"prompts": {"ask(item)": "Which {itme}?"}}}, "did you mean 'item'?"),
        (
            {"slots": {f"s{number}": ["a"] for number in range(1001)}},
            "more than the limit of 1,000",
        ),
    ],
)
def test_mistakes(changes, message):
    found = dialogsim.validate(SHOP | changes)
    assert message in found[0]


def test_a_domain_alone_runs_without_errors():
    metrics = dialogsim.run(SHOP, dialogues=100).results[0].metrics
    assert (metrics["success"].mean, metrics["turns"].mean) == (1, 4)


def test_wording_is_the_most_particular_that_is_given():
    wording = {
        "prompts": {
            "ask": "Your {slot}?",
            "ask(count)": "How many?",
            "done(buy)": "{count} {item}.",
        },
        "replies": {"inform": "{value}!"},
    }
    domain = {"slots": {"item": ["{count}"], "count": ["2"]}, "wording": wording} | task()
    [call] = calls(domain, 1)
    assert call.turns[0].prompt.words == "Your item? How many?"
    assert call.turns[0].meant.words == "{count}! 2!"
    assert call.turns[-1].prompt.words == "2 {count}. Goodbye."


def test_large_domains():
    slots = {f"s{number}": {"size": 10**9} for number in range(200)}
    slots["s0"] = {"values": {f"v{number}": 1 + number for number in range(100_000)}}
    domain = {"slots": slots, "tasks": {"book": {"slots": list(slots)}}}
    channel, manager = (
        {"wrong_value": 0.01, "substituted": 0.001},
        {"verify": "slot-and-logic-consistency"},
    )
    assert simulate(domain, 500, channel=channel, manager=manager).metrics["success"].mean > 0.99
