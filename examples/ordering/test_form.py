"""A Rasa project's form, a manager for it in Python, and the tests that an engineer would keep.

Run it with `pytest examples/ordering`.
"""

from pathlib import Path

import pytest

import dialogsim
from dialogsim.testing import assert_holds, assert_meets_goals

HERE = Path(__file__).parent


def load_study(folder):
    imported = dialogsim.import_rasa(HERE.parent / "pizza-bot", folder)
    settings = {
        "domain": str(imported.path),
        "dialogues": 200,
        "channel": {"wrong_value": 0.15, "lost": 0.05, "deleted": 0.02},
        "manager": {"python": f"{HERE / 'form.py'}:Form"},
        "properties": {"no_wrong_transaction": 2, "confirms_before_commit": 1, "cancel_works": 1},
        "goals": ["success > 0.98", "turns < 5"],
    }
    return dialogsim.load(settings, trust=True)


@pytest.fixture
def study(tmp_path):
    return load_study(tmp_path)


def test_no_call_breaks_it(study):
    assert_holds(study, samples=50)


def test_it_meets_its_goals(study):
    assert_meets_goals(study)


def test_the_check_catches_a_form_that_takes_silence_for_yes(study):
    with pytest.raises(AssertionError, match="confirms_before_commit"):
        assert_holds(study, {"manager.options.needs_yes": False}, only="confirms_before_commit")
