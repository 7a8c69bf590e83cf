import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogsim
from dialogsim.plugins import ask, confirm, done, goodbye
from dialogsim.testing import (
    assert_fixed,
    assert_holds,
    assert_meets_goals,
    check_manager,
    properties_of,
    scripted,
)
from support.helpers import slots

HASTY = {"extends": "train", "manager": {"confirm": "none"}}
DRINKS = {"slots": {"drink": ["green tea", "o'range"]}, "tasks": {"buy": {"slots": ["drink"]}}}


def test_a_failure_shows_the_call_and_the_saved_one_passes_once_it_is_fixed(here):
    with pytest.raises(AssertionError, match=r"(?s)no_wrong_transaction: .*1\. prompt: .* heard: "):
        assert_holds(HASTY, only="no_wrong_transaction", out="bad")
    with pytest.raises(AssertionError, match="still broken"):
        assert_fixed(HASTY, "bad")
    assert assert_fixed("train", "bad").passed
    assert [*assert_holds("train").properties] == properties_of("train")


def test_a_sample_passes_unless_every_call_must_be_searched():
    options = {"only": "no_loop", "budget": 1, "samples": 5}
    assert assert_holds("train", **options).passed
    with pytest.raises(AssertionError, match="used up its --budget"):
        assert_holds("train", exhaustive=True, **options)


class Careful:
    value = None

    def respond(self, heard):
        if heard.has("yes") and self.value:
            return [done("book", {"a": self.value}), goodbye()]
        self.value = heard.values.get("a")
        return confirm("a", self.value) if self.value else ask("a")


class Brittle(Careful):
    def respond(self, heard):
        return {}["start over"] if heard.has("start_over") else super().respond(heard)


def test_anyones_manager_meets_every_kind_of_turn():
    assert check_manager(Careful, slots(1), samples=20).passed
    with pytest.raises(AssertionError, match=r"turn 2: raised KeyError: 'start over'"):
        check_manager(Brittle, slots(1), samples=20)


@pytest.mark.parametrize(
    "line", ['drink="green tea"', 'inform(drink="green tea")', "drink=o'range"]
)
def test_a_script_can_hold_any_value(line):
    [check] = scripted({"domain": DRINKS}, line).turns[1].prompt.acts
    assert check.kind == "confirm" and check.value in line


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("drnk=tea", "did you mean 'drink'"),
        ("drink=milk", "no value 'milk'"),
        ('drink="green', "close each"),
        ("yess", "did you mean 'yes'"),
        ("", "silence"),
        ({"yes": 0.6, "no": 0.3}, "nbest"),
        ({"yes": 2}, "add up to 1"),
        (["yes"], "must be text"),
    ],
)
def test_mistakes_in_a_script(line, complaint):
    with pytest.raises(dialogsim.InputError, match=f"line 2: .*{complaint}"):
        scripted({"domain": DRINKS}, "=", line)


PIECES = st.sampled_from(
    [*'()="\\ \n', "inform(", "drink", "o'range", "yes ", "also(buy) ", "task(buy) ", "cancel "]
)


@settings(max_examples=40)
@given(st.lists(st.lists(PIECES, max_size=8).map("".join), max_size=2))
def test_any_script_is_played_or_refused_clearly(lines):
    with contextlib.suppress(dialogsim.InputError):
        assert scripted({"domain": DRINKS}, *lines).turns


def test_a_missed_goal_or_a_regression_shows_its_figures(here):
    study = {"domain": slots(1), "dialogues": 100, "users": [{"name": "any"}]}
    with pytest.raises(dialogsim.InputError, match="nothing could fail"):
        assert_meets_goals(study)
    assert assert_meets_goals(study, {"goals": ["turns < 3"]}, out="before").passed
    with pytest.raises(AssertionError, match=r"not met: quick\n  turns\(any\) is 2\.00"):
        assert_meets_goals(study, {"goals": {"quick": "turns(any) < 2"}})
    with pytest.raises(AssertionError, match=r"turns was 2\.00 .* in the baseline, and is"):
        assert_meets_goals(study, {"channel.lost": 0.5}, baseline="before")
