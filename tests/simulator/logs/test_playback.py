"""The compiled engine's tape gives the calls that transcripts do."""

import pytest
from hypothesis import given, settings

import dialogsim
from dialogsim.engines.choice import choose_engine
from dialogsim.logs import playback
from dialogsim.logs.simulated import from_transcript
from dialogsim.testing.strategies import studies


def assert_same_calls(study, count):
    point = study.only_point()
    taped = playback.Playback(point, choose_engine("compiled", count).for_point(point))
    told = [dialogsim.replay(study, index, engine="mesa") for index in range(count)]
    assert list(taped.calls(count)) == list(map(from_transcript, told))


@pytest.mark.parametrize("name", ["banking", "restaurant", "bus", "tv"])
def test_bundled_studies(name, monkeypatch):
    monkeypatch.setattr(playback, "AT_ONCE", 400)
    assert_same_calls(dialogsim.load(name, {"timing.pause": 1, "users.*.barge_in": 0.5}), 10)


@settings(max_examples=12)
@given(studies())
def test_any_study(document):
    assert_same_calls(dialogsim.load(document), 3)
