from collections import Counter

import pytest

import dialogsim
from dialogsim.results.transcript import transcribe
from support.helpers import BUY_TEA, SHOP, near, share_near, simulate, slots


def turns(domain, count=3000, **study):
    """The first turn of many calls."""
    point = dialogsim.load({"domain": domain, "turn_limit": 1, **study}).only_point()
    dialogue, found = point.new_dialogue(), []
    for index in range(count):
        dialogue.begin(index)
        dialogue.step()
        found.append(transcribe(point, index, [dialogue]).turns[0])
    return found


def values(utterance):
    return {act.subject: act.value for act in utterance.acts if act.kind == "inform"}


@pytest.mark.parametrize("covariance", [-0.06, 0, 0.1])
def test_losses_and_misunderstandings_with_their_covariance(covariance):
    heard = turns(slots(1), channel={"lost": 0.3, "misunderstood": 0.2, "covariance": covariance})
    both = 0.06 + covariance
    assert share_near((not values(turn.heard) for turn in heard), 0.3 - both)
    assert share_near((turn.heard == turn.meant for turn in heard), 1 - 0.3 - 0.2 + both)


def test_a_wrong_value_lands_on_any_slot_and_is_never_the_goals():
    scenarios = [{"tasks": [{"book": {"a": 1, "b": 2}}]}]
    heard = turns(
        slots(2, 2), channel={"misunderstood": 1}, manager={"ask": 1}, scenarios=scenarios
    )
    assert {str(turn.heard) for turn in heard} == {'inform(a="2")', 'inform(a="1") inform(b="1")'}
    assert share_near((len(turn.heard.acts) == 2 for turn in heard), 0.5)


@pytest.mark.parametrize(("ask", "lost"), [(1, 0.1), (2, 0.5), (3, 0.5)])
def test_rates_by_slot_and_by_count(ask, lost):
    channel = {"lost": 0.1, "by_count": {2: {"lost": 0.5}}, "slots": {"b": {"lost": 0}}}
    heard = turns(slots(3), 1500, channel=channel, manager={"ask": ask})
    assert share_near(("a" not in values(turn.heard) for turn in heard), lost)
    assert all(("b" in values(turn.heard)) == (ask > 1) for turn in heard)


def test_yes_heard_as_no():
    metrics = simulate(
        slots(1), channel={"yes_as_no": 0.2}, manager={"verify": "yes-detection"}
    ).metrics
    assert near(metrics["turns"], 1 + 1 / 0.8)


def test_confusions_between_values():
    channel = {"slots": {"item": {"confusions": {"tea": {"oil": 0.3}}}}}
    heard = turns(SHOP, channel=channel, scenarios=BUY_TEA, users=[{"volunteer": 1}])
    assert {values(turn.heard)["item"] for turn in heard} == {"tea", "oil"}
    assert share_near((values(turn.heard)["item"] == "oil" for turn in heard), 0.3)


def test_after_a_substitution_the_substitutes_branch_is_filled_at_random():
    channel = {"substitutions": {"task(buy)": {"task(track)": 0.3, "nothing": 0.1}}}
    heard = turns(SHOP, channel=channel, scenarios=BUY_TEA, users=[{"volunteer": 1}])
    assert {str(turn.meant) for turn in heard} == {'task(buy) inform(item="tea") inform(count="2")'}
    assert share_near((str(turn.heard) == "mumble" for turn in heard), 0.1)
    astray = [turn.heard for turn in heard if turn.heard.acts[0].subject == "track"]
    assert len(astray) == pytest.approx(900, abs=100)
    assert {slot for each in astray for slot in values(each)} == {"order"}
    assert share_near(
        (each.acts[1:2] != [] and each.acts[1].kind == "inform" for each in astray), 0.5
    )


def test_substitutions_back_off_from_the_state_to_the_general_rates():
    channel = {
        "deleted": 0.5,
        "substitutions": {"inform(a)": {"nothing": 0.2}, "inform(b)": {"nothing": 1}},
    }
    channel["in"] = {"book": {"inform(b)": {"nothing": 0.1}}}
    heard = turns(slots(3), channel=channel)
    for slot, deleted in (("a", 0.2), ("b", 0.1), ("c", 0.5)):
        assert share_near((slot not in values(turn.heard) for turn in heard), deleted)


def test_a_written_group_lets_one_slot_pass_for_another():
    domain = slots(2) | {"groups": [["inform(a)", "inform(b)"]]}
    channel = {"substitutions": {"inform(a)": {"inform(b)": 1}}}
    [turn] = turns(domain, 1, channel=channel, manager={"ask": 1})
    assert values(turn.heard) == {"b": values(turn.meant)["a"]}


def test_commands_are_misheard_as_commands_but_silence_is_not():
    users = [{"confused": {"help": 0.5, "silence": 0.5}}]
    pairs = Counter(
        (str(t.meant), str(t.heard))
        for t in turns(slots(1), users=users, channel={"substituted": 1})
    )
    assert {heard for said, heard in pairs if said == "silence"} == {"silence"}
    assert {heard for said, heard in pairs if said == "help"} == {
        *("mumble", "repeat", "cancel", "go_back", "start_over", "operator", "out_of_scope")
    }


@pytest.mark.parametrize(
    ("channel", "message"),
    [
        ({"lost": 0.1, "misunderstood": 0.2, "covariance": 0.5}, "must be from -0.02 to 0.08"),
        ({"lost": 1.5}, "expected a probability"),
        ({"substituted": 0.6, "deleted": 0.6}, "sum to 1.2"),
        ({"substitutions": {"yes": {"task(buy)": 0.1}}}, "not in the intention group of yes"),
        ({"slots": {"itme": {"lost": 0.1}}}, "did you mean 'item'?"),
        ({"in": {"anything_els": {}}}, "did you mean 'anything_else'?"),
    ],
)
def test_impossible_channels_are_refused(channel, message):
    [mistake] = dialogsim.validate({"domain": SHOP, "channel": channel})
    assert message in mistake


def test_a_rows_own_intention_means_heard_right_and_a_wrong_value_is_named():
    channel = {"substitutions": {"inform(a)": {"inform(a)": 0.7, "wrong_value": 0.3}}}
    assert near(
        simulate(slots(1), channel=channel, manager={"confirm": "none"}).metrics["success"], 0.7
    )


def test_the_longest_utterance_has_room_for_every_substitute_and_stray():
    domain = slots(8) | {
        "tasks_per_call": 2,
        "groups": [[f"inform({slot})" for slot in "abcdefgh"]],
    }
    domain["tasks"]["book"]["together_with"] = "book"
    study = {"domain": domain, "users": [{"volunteer": 1, "combine": 1}], "turn_limit": 1}
    study["channel"] = {"substituted": 1, "misunderstood": 1}
    assert (
        dialogsim.run(study, dialogues=500, engine="mesa").results[0].endings["turn_limit"] == 500
    )
