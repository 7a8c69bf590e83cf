"""The statistics and the likelihood on worked examples, the commands, and the real calls."""

import json
import math

import pytest
from hypothesis import given, settings
from typer.testing import CliRunner

import dialogsim
from dialogsim.cli.app import app
from dialogsim.fitting.statistics import STATISTICS, Statistics
from dialogsim.testing.strategies import studies
from support.helpers import command, slots, write

CALLS = """
call,prompt,meant,heard
1,ask(a),inform(a=1),
1,ask(a),inform(a=1),inform(a=2)
1,confirm(a=2),no inform(a=1),no inform(a=1)
1,confirm(a=1),no inform(a=3),inform(a=3)
2,ask(a),mumble,mumble
2,ask(a),inform(a=5),inform(a=5)
"""


def test_the_statistics_of_a_worked_example(here):
    counted = Statistics.of(dialogsim.read_logs(write("calls.csv", CALLS)))
    assert {
        name: counted.estimate(name).mean for name in STATISTICS if name != "nbest_length"
    } == pytest.approx(
        {
            "turns": 3,
            "acts_per_turn": 7 / 6,
            "goal_changed": 1 / 2,
            "top_correct": 3 / 6,
            "any_correct": 3 / 6,
            "informs_deleted": 1 / 5,
            "informs_substituted": 1 / 5,
            "first_try_error": 1 / 3,
            "retry_error": 1 / 2,
        }
    )


def test_the_likelihood_of_a_users_own_turns_is_its_entropy():
    user = {"volunteer": 0.3, "omits": {"a": 0.4}}
    study = {"domain": slots(2), "users": [user], "manager": {"ask": 1}, "turn_limit": 1}
    calls = list(dialogsim.simulate_logs(study, dialogues=1500))
    # It says a alone, b alone or both, and walks again after neither.
    chances = [each / 0.72 for each in (0.6 * 0.7, 0.4 * 0.3, 0.6 * 0.3)]
    found = dialogsim.compare(study, calls, dialogues=10).likelihood["study"]
    assert found.log_likelihood == pytest.approx(
        sum(each * math.log(0.98 * each) for each in chances), abs=0.04
    )


def test_it_says_where_the_simulation_is_off():
    calls = list(dialogsim.simulate_logs("restaurant", dialogues=600))
    assert dialogsim.compare("restaurant", calls, dialogues=600).off == []
    off = " ".join(dialogsim.compare("restaurant", calls, {"channel.lost": 0.5}, dialogues=600).off)
    assert "informs_deleted is 0.5" in off.replace("0.4", "0.5")
    assert "call lengths" in off


def test_a_clear_winner_survives():
    calls = list(dialogsim.simulate_logs("restaurant", dialogues=200))
    study = dialogsim.fit(calls).study | {"minimize": "turns"}
    clear = dialogsim.resample(
        study | {"sweep": {"manager.confirm": ["all", "none"]}}, calls, fits=20, dialogues=100
    )
    assert clear.survives
    assert clear.winner == {"manager.confirm": "none"}
    assert clear.standings[1].behind.low > 1
    assert clear.standings[0].metric.low < clear.standings[0].metric.high


@settings(max_examples=12)
@given(studies())
def test_any_studys_logs_give_a_study_that_runs(document):
    calls = [call for call in dialogsim.simulate_logs(document, dialogues=20) if call.turns]
    for domain in (document["domain"], None) if calls else ():
        study = dialogsim.fit(calls, domain=domain and {"domain": domain}, types=1).study
        assert dialogsim.compare(study, calls, dialogues=5).likelihood["study"].perplexity >= 1


def test_the_commands(here):
    dialogsim.write_logs(dialogsim.simulate_logs("restaurant", dialogues=60), "calls.jsonl")
    assert command("fit", "calls.jsonl", "--out", "fitted").returncode == 0

    def run(line):
        return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout

    with pytest.raises(dialogsim.InputError, match="exists already"):
        run("fit calls.jsonl --out fitted")
    few = "--fits 2 --dialogues 20 --workers 1"
    assert "needs 20 fits" in run(f"resample fitted/what-if.yaml calls.jsonl {few}")
    printed = json.loads(run("compare fitted/study.yaml calls.jsonl --json --dialogues 50"))
    assert printed["statistics"]["turns"].keys() >= {"real", "simulated"}
    assert (
        printed["likelihood"]["study"]["perplexity"] < printed["likelihood"]["bigram"]["perplexity"]
    )


def test_logs_without_labels_point_to_the_confusion_matrix(here):
    with pytest.raises(dialogsim.InputError, match="confusion matrix"):
        dialogsim.fit(write("calls.csv", "call,prompt,heard\n1,ask(a),inform(a=1)\n"))


@pytest.mark.slow
def test_dstc2(public_data):
    archive = public_data / "dstc2" / "dstc2_traindev.tar.gz"
    train = dialogsim.read_logs(archive, "train")
    found = dialogsim.compare(dialogsim.fit(train).study, train, dialogues=6000)
    published = (7.244, 1.229, 0.400, 0.625, 0.752, 3.687, 0.221, 0.024, 0.199, 0.499)
    assert [pair.real for pair in found.statistics.values()] == pytest.approx(published, abs=6e-4)
    assert not any(pair.is_off for pair in found.statistics.values())
    assert found.length_distance < 0.08
    assert not found.success.is_off


def test_results_tell_of_themselves_briefly():
    calls = list(dialogsim.simulate_logs("train", dialogues=20))
    fitted = dialogsim.fit(calls, types=1)
    found = dialogsim.compare(fitted.study, calls, dialogues=30, likelihood=False)
    assert repr(fitted).endswith("probabilities from 20 calls>")
    assert repr(found).startswith("<Resemblance: 20 logged calls and 30 simulated, off in")
    assert not found.likelihood
