"""Saved counterexamples. Version 0.2.0 wrote the stored ones."""

import contextlib
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogsim
from support.helpers import slots

STORED = Path(__file__).parents[1] / "counterexamples-1"
TERSE = {"users": [{"reply": "part"}], "manager": {"commands": []}}
BANKING = dialogsim.load("banking")


@pytest.mark.parametrize(
    ("name", "study", "changes", "errors"),
    [
        ("no_wrong_transaction", "banking", {}, 2),
        ("finishes", "bus", {}, 1),
        ("cancel_works", "train", TERSE, 0),
    ],
)
def test_format_1_replays_turn_for_turn(name, study, changes, errors):
    path = STORED / f"{name}.yaml"
    [finding] = dialogsim.recheck(study, path, changes).properties.values()
    written, broken = yaml.safe_load(path.read_text()), finding.counterexample
    assert (finding.name, broken.errors) == (name, errors)
    assert (broken.goals, broken.turns) == (written["goals"], written["turns"])


def test_a_saved_call_is_neither_replaced_nor_passed_when_it_is_stale(here):
    study = {"extends": "train", "manager": {"confirm": "none"}}
    dialogsim.check(study, only="no_wrong_transaction", out="bad")
    with pytest.raises(dialogsim.InputError, match="exists already"):
        dialogsim.check(study, only="no_wrong_transaction", out="bad")
    saved = Path("bad/no_wrong_transaction.yaml")
    assert not dialogsim.recheck(study, saved).passed
    with pytest.raises(dialogsim.InputError, match="no longer happens"):
        dialogsim.recheck(study, saved, {"channel.misunderstood": 0})


def test_whatever_your_code_raises_is_saved_and_opens_again(here):
    class Raving:
        def respond(self, heard):
            raise ValueError("a\n\x1b[31m\0\ud800" + "x" * 10_000)

    study = {"domain": slots(1), "manager": {"python": Raving}}
    dialogsim.check(study, only="no_loop", out="bad")
    assert not dialogsim.recheck(study, "bad").passed


ROLLS = st.lists(st.sampled_from([-1, 0, 1, 2, 0.5, 10**30, 1e308, -2, "x", None]), max_size=3)
KINDS = ["option", "happens", "error", "goes wrong", "cancel", "value amount", "wrong amount", "?"]
PLACES = ["goals", "goal 2", "turn 3 user", "turn 3 channel", "turn 6 channel", "turn x"]
DICE = st.dictionaries(st.sampled_from(PLACES), st.dictionaries(st.sampled_from(KINDS), ROLLS))


@settings(max_examples=25)
@given(DICE, st.sampled_from([{}, {}, {}, {"turns": []}, {"property": 3}, {"goals": None}]))
def test_an_edited_file_replays_or_is_refused_clearly(dice, others):
    written = yaml.safe_load((STORED / "no_wrong_transaction.yaml").read_text())
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(dialogsim.InputError):
        edited = written | {"dice": written["dice"] | dice} | others
        Path(folder, "edited.yaml").write_text(yaml.safe_dump(edited))
        assert [*dialogsim.recheck(BANKING, folder).properties] == ["edited.yaml"]
