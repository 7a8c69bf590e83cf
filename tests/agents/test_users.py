import pytest

import dialogsim
from support.helpers import (
    BUY_TEA,
    SHOP,
    calls,
    meant,
    near,
    prompts,
    replies,
    scripted,
    share_near,
    simulate,
    slots,
)

TRACK_TWO = [{"tasks": [{"track": {"order": 1}}, {"track": {"order": 2}}]}]


def shop(user, scenarios=BUY_TEA, **manager):
    return {"domain": SHOP, "scenarios": scenarios, "users": [user], "manager": manager}


def test_it_corrects_every_wrong_slot_and_only_those_whatever_its_reply():
    scenarios = [{"tasks": [{"book": {"a": 1, "b": 2, "c": 3}}]}]
    study = {"domain": slots(3), "scenarios": scenarios, "users": [{"reply": "one"}]}
    assert replies(scripted(study, "a=9 b=2 c=9"))[1] == "no inform(a=1) inform(c=3)"


@pytest.mark.parametrize("announce", [True, False])
def test_it_cancels_a_wrong_task_and_supplies_its_details_again(announce):
    call = scripted(shop({"volunteer": 1}, announce=announce), "task(track)")
    whole = "task(buy) inform(item=tea) inform(count=2)"
    assert replies(call)[:3] == [whole, "cancel", whole]
    assert call.success


def test_it_does_not_volunteer_a_detail_twice():
    call = scripted(shop({"volunteer": 1}, ask=1))
    assert replies(call)[1:3] == ["inform(item=tea)", "yes inform(count=2)"]


def test_it_hangs_up_when_it_is_asked_for_a_task_and_has_none():
    call = scripted(shop({}), "=", "=", "=", "yes")
    assert replies(call)[-2:] == ["no", "hang_up"]
    assert (call.ending, call.success) == ("hung_up", True)


@pytest.mark.parametrize(("carry_on", "reply"), [(0, "yes"), (1, "yes task(track)")])
def test_carry_on(carry_on, reply):
    call = scripted(shop({"carry_on": carry_on, "combine": 0}, TRACK_TWO))
    assert replies(call)[3] == reply
    assert call.success


def test_two_tasks_in_one_utterance():
    call = scripted(
        shop({"combine": 1, "volunteer": 1}, TRACK_TWO, confirm="none", initiative="user")
    )
    assert replies(call) == ["task(track) inform(order=1) also(track) inform(order=2)", "no"]
    assert (
        prompts(call)[1] == "done(track) result(order=1) done(track) result(order=2) anything_else"
    )


def test_a_goal_can_be_achieved_in_part_and_a_wrong_enquiry_is_harmless():
    study = shop(
        {"combine": 1, "volunteer": 1, "carry_on": 1}, TRACK_TWO, confirm="none", initiative="user"
    )
    call = scripted(study, "task(track) order=7 also(track) order=2")
    assert replies(call)[1:] == ["yes task(track) inform(order=1)", "no"]
    assert call.success


def test_a_wrong_transaction_is_not_tried_again():
    call = scripted(shop({}, confirm="none"), "=", "item=jam count=2")
    assert replies(call)[-1] == "no"
    assert (call.success, call.wrong_transaction) == (False, True)


@pytest.mark.parametrize(
    ("recovery", "following"), [("go-back", "topic(buy) ask(item)"), ("start-over", "ask_task")]
)
def test_recovery_from_a_wrong_echo(recovery, following):
    call = scripted(shop({"recovery": recovery}, ask=1, confirmation="implicit"), "=", "item=jam")
    assert replies(call)[2] == recovery.replace("-", "_")
    assert prompts(call)[3] == following
    assert call.success


def test_it_misses_the_end_of_an_overlong_prompt():
    call = scripted(shop({"attention": 1}), "=", "item=tea count=3")
    assert replies(call)[1:3] == ["inform(item=tea)", "yes"]
    assert call.wrong_transaction


def test_it_steers_through_a_network_to_what_is_due():
    points = {
        "outer": {"inform(b)": {"chance": 0, "then": ["inner"]}, "nothing": None},
        "inner": {"inform(a)": 0, "nothing": None},
    }
    domain = slots(2) | {"choice_points": points, "syntaxes": {"book": ["yes_or_no", "outer"]}}
    [call] = calls(domain, 1, manager={"ask": 1})
    assert [act.subject for act in call.turns[0].meant.acts] == ["b", "a"]


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ({}, 0.2),
        ({"volunteer": 0.9}, 0.9),
        ({"volunteer": 0.9, "choices": {"b": {"inform(b)": 0.6}}}, 0.6),
        (
            {
                "choices": {"b": {"nothing": 1}},
                "in": {"book": {"choices": {"b": {"inform(b)": 0.4}}}},
            },
            0.4,
        ),
    ],
)
def test_chances_back_off(user, expected):
    point = {"inform(b)": {"chance": 0.7, "in": {"book": 0.2, "confirm_book": 0}}, "nothing": None}
    domain = slots(2) | {"choice_points": {"b": point}}
    metrics = simulate(domain, users=[user], manager={"ask": 1, "initiative": "user"}).metrics
    assert near(metrics["turns"], 3 - expected)


def test_confused_turns_lengthen_a_call():
    assert near(simulate(slots(1), users=[{"confused": 0.2}]).metrics["turns"], 2 / 0.8)


def test_confusion_by_state_and_kind():
    user = {"in": {"confirm_book": {"confused": {"silence": 0.1, "help": 0.3}}}}
    said = [meant(call) for call in calls(slots(1), 600, users=[user])]
    assert all(each[0].startswith("inform") for each in said)
    assert share_near((each[1] == "help" for each in said), 0.3)


def test_reprompts_help():
    user = {"confused": {"mumble": 0.5}, "helped": 1}
    assert near(simulate(slots(1), users=[user]).metrics["turns"], 3)


@pytest.mark.parametrize(
    ("gives_up", "metric"), [("hang-up", "hang_ups"), ("operator", "contained")]
)
def test_patience(gives_up, metric):
    user = {"patience": 3, "gives_up": gives_up}
    metrics = simulate(slots(1), users=[user], channel={"lost": 0.5}).metrics
    assert near(metrics["success"], 0.75)
    assert near(metrics[metric], 0.25 if metric == "hang_ups" else 0.75)


def test_chance_hang_ups_and_requests_for_an_operator():
    assert near(simulate(slots(1), users=[{"hang_up": 0.1}]).metrics["hang_ups"], 1 - 0.9**2)
    assert near(simulate(slots(1), users=[{"operator": 0.1}]).metrics["contained"], 0.9**2)


def test_it_hangs_up_when_no_operator_comes():
    assert replies(scripted(shop({"operator": 1}, operator=False))) == ["operator"] * 3 + [
        "hang_up"
    ]


def test_out_of_scope():
    call = scripted(shop({"out_of_scope": 1, "gives_up": "operator"}))
    assert replies(call) == ["out_of_scope"] * 3 + ["operator"]
    assert near(simulate(SHOP, users=[{"out_of_scope": 0.2}]).metrics["success"], 0.8)


def test_false_denials():
    settings = {"users": [{"false_denial": 0.25}], "manager": {"verify": "yes-detection"}}
    assert near(simulate(slots(1), **settings).metrics["turns"], 1 + 1 / 0.75)


def test_users_scenarios_and_tasks_come_in_their_shares():
    users = [{"name": "a", "share": 0.2}, {"name": "b"}, {"name": "c"}]
    domain = SHOP | {"tasks": SHOP["tasks"] | {"buy": {"slots": ["item"], "frequency": 3}}}
    result = simulate(domain | {"tasks_per_call": {1: 0.5, 2: 0.5}}, users=users)
    assert [group.dialogues for group in result.by_user.values()] == pytest.approx(
        [2e4, 4e4, 4e4], abs=600
    )
    assert result.by_task["track"].dialogues == pytest.approx(5e4 * (0.25 + 1 - 0.75**2), abs=600)
    result = simulate(SHOP, scenarios=[{"share": 0.1, "tasks": ["buy"]}, {"tasks": ["track"]}])
    assert result.by_scenario["scenario 1"].dialogues == result.by_task["buy"].dialogues
    assert result.by_task["buy"].dialogues == pytest.approx(1e4, abs=400)


def test_goals_follow_the_weights_within_the_constraints():
    values = {"values": {"x": 3, "y": 1, "z": 0}}
    domain = {"slots": {"from": values, "to": ["y", "x", "z"]}, "constraints": ["from != to"]}
    domain["tasks"] = {"go": {"slots": ["from", "to"]}}
    goals = [call.goals[0].values for call in calls(domain, 600)]
    assert all(goal["from"] not in (goal["to"], "z") for goal in goals)
    assert share_near((goal["from"] == "x" for goal in goals), 0.75)


def test_the_bigram_user_follows_the_chances_and_ignores_its_goal():
    domain = slots(1, 4) | {"choice_points": {"a": {"inform(a)": 0.25, "nothing": None}}}
    metrics = simulate(domain, users=[{"model": "bigram"}], manager={"confirm": "none"}).metrics
    assert near(metrics["turns"], 4)
    assert near(metrics["success"], 0.25)


def test_the_bigram_user_is_slower_and_less_successful_at_the_bank():
    result = simulate(
        "banking", 5000, users=[{"name": "aimless", "model": "bigram"}, {"name": "keen"}]
    )
    aimless, keen = (group.metrics for group in result.by_user.values())
    assert aimless["turns"].low > keen["turns"].high
    assert aimless["success"].high < keen["success"].low


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"users": [{"share": 0.5}, {"share": 0.4}]}, "sum to 0.9"),
        ({"users": [{"name": "a"}, {"name": "a"}]}, "2 are called 'a'"),
        ({"users": [{"model": "bigram", "reply": "one"}]}, "a bigram user has no goal"),
        ({"users": [{"confused": {"help": 0.6, "silence": 0.6}}]}, "sum to 1.2"),
        ({"users": [{"in": {"by": {}}}]}, "did you mean 'buy'?"),
        ({"users": [{"choices": {"item": {"yes": 1}}}]}, "there is no option 'yes'"),
        ({"scenarios": [{"tasks": [{"buy": {"item": "tee"}}]}]}, "did you mean 'tea'?"),
        ({"scenarios": [{"tasks": [{"buy": {"order": 1}}]}]}, "no slot of buy called 'order'"),
    ],
)
def test_impossible_callers_are_refused(settings, message):
    [mistake] = dialogsim.validate({"domain": SHOP, **settings})
    assert message in mistake


def test_echoes_do_not_drown_out_the_question():
    manager = {"ask": 1, "confirmation": "implicit"}
    assert (
        simulate(slots(3), 10, users=[{"attention": 1}], manager=manager).metrics["turns"].mean == 4
    )


def test_it_goes_back_only_once_and_then_corrects():
    user = {"volunteer": 1, "recovery": "go-back"}
    call = scripted(shop(user, confirmation="implicit", slots={"item": {"default": "jam"}}))
    assert replies(call).count("go_back") == 1
    assert call.success


def test_it_gives_up_when_cancel_is_not_understood():
    call = scripted(shop({}, commands=[]), "task(track)")
    assert replies(call)[1:] == ["cancel"] * 3 + ["hang_up"]


def test_the_shortcut_for_callers_who_never_volunteer_says_what_the_walk_would():
    point = dialogsim.load("train", {"manager.confirm": 2}).only_point()
    quick, walking = point.new_dialogue(), point.new_dialogue()
    assert not quick.users[0].speaker.volunteers
    walking.users[0].speaker.volunteers = True
    for index in range(100):
        quick.begin(index), walking.begin(index)
        while quick.step() & walking.step():
            assert quick.said.equals(walking.said)
        assert quick.ending == walking.ending


def test_the_bigram_user_knows_its_pin():
    result = simulate("banking", 100, users=[{"model": "bigram"}])
    assert result.by_task["identify"].metrics["success"].mean == 1
