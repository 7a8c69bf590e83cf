"""Search tasks, in scripted calls and against closed forms."""

import pytest

import dialogsim
from support.helpers import calls, near, prompts, replies, scripted, share_near, simulate

DATABASE = [
    {"Name": "Ash", "food": "thai", "area": "north", "phone": "1"},
    {"Name": "Elm", "food": "thai", "area": "south", "phone": "2"},
    {"Name": "Fir", "food": "Thai", "area": "south", "phone": "3"},
    {"Name": "Oak", "food": "greek", "area": "north"},
]
FRAME = {"ask": 1, "confirm": "none"}
FLOW = {
    "flow": {
        "states": {
            "food": {"prompt": "ask(food)", "next": {"if": "known(food)", "to": "route"}},
            "route": {
                "next": [{"if": "matches > 1 and not known(area)", "to": "area"}, {"to": "offer"}]
            },
            "area": {"prompt": "ask(area)", "next": "route"},
            "offer": {"prompt": "offer", "next": [{"if": "bye", "to": "end"}, {"to": "offer"}]},
            "end": {"end": "goodbye"},
        }
    }
}
EITHER = pytest.mark.parametrize("manager", [FRAME, FLOW], ids=["frame", "flow"])


def guide(**task):
    search = {"kind": "search", "slots": ["food", "area"], "details": {"phone": 1}} | task
    return {"slots": {"food": ["welsh"]}, "database": DATABASE, "tasks": {"find": search}}


def call(manager, *heard, food="thai", area="south", **user):
    scenarios = [{"tasks": [{"find": {"food": food, "area": area}}]}]
    study = {"domain": guide(), "manager": manager, "scenarios": scenarios, "users": [user]}
    return scripted(study, *heard)


@EITHER
def test_a_call_without_errors(manager):
    held = call(manager)
    assert prompts(held)[:4] == [
        "ask(food)",
        "ask(area)",
        "offer(name=Elm) result(food=thai) result(area=south)",
        "offer(name=Elm) result(phone=2)",
    ]
    assert replies(held)[2:] == ["request(phone)", "bye thanks"]
    assert held.success


@EITHER
def test_a_wrong_offer_is_corrected(manager):
    held = call(manager, "=", "area=north")
    assert prompts(held)[2].startswith("offer(name=Ash)")
    assert replies(held)[2] == "inform(area=south)"
    assert held.success


@EITHER
def test_it_asks_for_another(manager):
    assert prompts(call(manager, another=1))[3].startswith("offer(name=Fir)")
    alone = call(manager, area="north", another=1)
    assert prompts(alone)[3].startswith("no_other offer(name=Ash)")
    assert alone.success


@EITHER
def test_a_wish_that_matches_nothing_is_dropped(manager):
    held = call(manager, food="greek", area="south")
    assert "not_found(food=greek) not_found(area=south)" in prompts(held)
    assert held.goals[0].values == {"food": "greek", "area": "dontcare"}
    assert held.success


@EITHER
def test_a_misheard_wish_is_not_given_up(manager):
    held = call(manager, "food=welsh")
    assert (prompts(held)[1], replies(held)[1]) == ("not_found(food=welsh)", "inform(food=thai)")


@EITHER
def test_success_needs_a_fitting_entry_and_its_details(manager):
    assert not call(manager, "=", "=", "bye").success
    assert not call(manager, "=", "area=north", "request(phone)", "bye").success


def test_goals_follow_the_domain():
    domain = guide(wishes={"food": 1, "area": 0.3}, unmatched={"food": 0.4}, details={"phone": 0.6})
    held = calls(domain, 600, manager=FRAME)
    assert share_near((each.goals[0].values["area"] != "dontcare" for each in held), 0.3)
    assert share_near((each.goals[0].details == ["phone"] for each in held), 0.6)
    assert share_near(("not_found" in " ".join(prompts(each)) for each in held), 0.4)
    assert share_near((each.goals[0].values["food"] == "greek" for each in held), 0.25)
    assert all(each.success for each in held)


def test_turns_with_lost_requests():
    channel = {"substitutions": {"request(phone)": {"nothing": 0.2}}}
    result = simulate(guide(), channel=channel, manager={"confirm": "none"})
    assert near(result.metrics["turns"], 1 + 1 / 0.8 + 1)


def test_a_caller_who_omits_and_adds():
    user = {"in": {"asked": {"omits": {"area": 0.25}}, "first_offer": {"needless": {"food": 0.4}}}}
    held = calls(guide(), 400, users=[user], manager={"confirm": "none"})
    assert share_near(("area" not in replies(each)[0] for each in held), 0.25)
    answers = [replies(each)[1] for each in held if "area" in replies(each)[0]]
    assert share_near(("food" in answer for answer in answers), 0.4)


def test_a_tracker_expects_callers_not_to_care():
    run = dialogsim.run("restaurant", {"manager.tracker": "adaptive"}, dialogues=2000)
    assert run.results[0].metrics["success"].mean > 0.98


def test_a_caller_whose_thanks_are_ignored_takes_leave():
    [held] = calls(guide() | {"tasks_per_call": 2}, 1, manager={"anything_else": False})
    assert replies(held)[-4:] == [*["thanks"] * 3, "bye thanks"]


def test_insertions():
    held = calls(guide(), 400, channel={"substitutions": {"nothing": {"another": 0.3}}})
    assert share_near(("another" in str(each.turns[0].heard) for each in held), 0.3)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"database": []}, "a search needs a `database`"),
        ({"database": [*DATABASE, DATABASE[0]]}, "two entries are called 'Ash'"),
        ({"tasks.find.details": ["fone"]}, "no column 'fone'; did you mean 'phone'?"),
        ({"tasks.find.wishes": {"phone": 0.5}}, "no slot of this task called 'phone'"),
        ({"tasks.find.wishes": {"food": 2}}, "wishes.food: expected a probability"),
        ({"tasks.find.popularity": "area"}, "expected a number"),
        ({"tasks.find.kind": "enquiry"}, "needs `kind: search`"),
    ],
)
def test_mistakes(changes, complaint):
    changes = {f"domain.{path}": value for path, value in changes.items()}
    assert any(complaint in each for each in dialogsim.validate({"domain": guide()}, changes))
