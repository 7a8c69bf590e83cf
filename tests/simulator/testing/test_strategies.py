from hypothesis import find, given, settings

import dialogsim
from dialogsim.testing.strategies import channels, dialogues, goals, users


def misheard(call):
    return [turn for turn in call.turns if turn.heard and turn.heard != turn.meant]


@settings(max_examples=25)
@given(users(), channels())
def test_users_and_channels_fit_any_domain(user, channel):
    assert dialogsim.validate({"domain": "banking", "users": [user], "channel": channel}) == []


@given(goals("banking"))
def test_goals_meet_the_constraints(wanted):
    assert wanted[0].task == "identify" and 2 <= len(wanted) <= 4
    for goal in wanted:
        assert goal.task != "transfer" or goal.values["from"] != goal.values["to"]


@given(dialogues("train", errors=1))
def test_dialogues_keep_to_their_errors(call):
    assert len(misheard(call)) <= 1 and call.success


def test_dialogues_shrink_toward_no_errors():
    hasty = dialogues("train", {"manager.confirm": "none"}, errors=5)
    call = find(hasty, lambda call: call.wrong_transaction)
    [turn] = misheard(call)
    assert len(set(turn.heard.acts) - set(turn.meant.acts)) == 1
    assert set(call.goals[0].values.values()) == {"1"}
