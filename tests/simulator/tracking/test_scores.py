import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from dialogsim import InputError
from dialogsim.cli.tracking import track
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import SLOT_QUESTIONS
from dialogsim.logs.reading import read_logs
from dialogsim.logs.writing import write_logs
from dialogsim.tracking import diagnosis, rules
from dialogsim.tracking.accuracy import accuracies, lead
from dialogsim.tracking.api import apply_tracker, score_tracker
from dialogsim.tracking.beliefs import Belief
from dialogsim.tracking.curves import calibration, contest, roc
from dialogsim.tracking.generative import Generative, Habits
from dialogsim.tracking.verification import decisions


def test_accuracy_and_l2_on_a_call_worked_by_hand(turn):
    turns = (
        turn("welcome", "hello", "inform(a=x)"),  # nothing has been heard, so it is not scored
        turn("ask(a)", "inform(a=y)", "inform(a=x)"),
        turn("ask(b)", "inform(this=dontcare)", "inform(this=dontcare)"),
    )
    beliefs = [{}, {"a": {"x": 0.3, "y": 0.2}}, {"a": {"x": 0.8}, "b": {"dontcare": 0.6}}]
    joint, slots = accuracies([Call(turns=turns)], [list(map(Belief, beliefs))])
    assert (joint.turns, joint.accuracy, joint.top_accuracy) == (2, 0.5, 0)
    assert (slots["a"].turns, slots["b"].turns, slots["b"].l2) == (2, 1, approx(0.32))
    first, second = 0.7**2 + 0.2**2 + 0.5**2, 0.52**2 + 0.32**2 + 0.12**2 + 0.08**2
    assert joint.l2 == approx((first + second) / 2)


@pytest.mark.parametrize("rule", [rules.baseline, rules.focus])
def test_the_rules_start_afresh_when_a_task_is_done(rule, turn):
    first = turn("ask(a)", "inform(a=x)", "inform(a=x)")
    second = turn("done(identify) ask(b)", "inform(b=y)", "inform(b=y)")
    assert [list(goal) for goal in rule(Call(turns=(first, second)))] == [["a"], ["b"]]


def test_a_lead_is_paired_by_call(turn):
    """It gains 1, 0, 0 and 1 in four calls: a mean of 0.5, with a deviation of the root of 1/3."""
    calls = [Call(turns=(turn("ask(a)", "inform(a=x)", "inform(a=x)"),))] * 4
    first, second = ([[Belief({"a": {value: 1.0}})] for value in own] for own in ("xxyx", "yxyy"))
    found = lead(calls, first, second)
    assert (found.mean, found.margin) == (0.5, approx(1.96 * math.sqrt(1 / 3) / 2))


def test_the_four_mechanisms_on_calls_worked_by_hand(turn):
    """Equation 1 multiplies each prior by each score. The priors are a 0.55 and the others 0.15."""

    def call(truth, *lists):
        scored = [{f"inform(s={value})": score for value, score in each.items()} for each in lists]
        return Call(turns=tuple(turn("ask(s)", each, f"inform(s={truth})") for each in scored))

    calls = [
        call("b", {"b": 0.4, "c": 0.6}),  # c has the higher score, and is wrong
        call("a", {"b": 0.6, "a": 0.4}),  # 0.55 * 0.4 > 0.15 * 0.6
        call("c", {"b": 0.55, "c": 0.45}, {"d": 0.55, "c": 0.45}),  # only c is on both lists
        call("b", {"b": 0.97}, {"c": 0.4, "d": 0.3}),  # 0.97 * 0.1 > 0.0075 * 0.4
    ]
    counts = {"s": {"a": 5500, "b": 1500, "c": 1500, "d": 1500}}
    tracker = Generative(counts, {"s": Habits(truthful=1, changes=0, repeats=0)}, adaptive=False)
    beliefs = [list(map(Belief, tracker.track(each))) for each in calls]
    assert beliefs[1][0].goal["s"] == approx({"a": 0.22 / 0.31, "b": 0.09 / 0.31}, abs=1e-3)
    found = diagnosis.mechanisms(calls, beliefs)["s"]
    assert {name: (each.wins, each.losses, each.gain) for name, each in found.items()} == {
        "asr_reranking": (0, 1, -1 / 6),
        "prior_reranking": (1, 0, 1 / 6),
        "nbest_synthesis": (1, 0, 1 / 6),
        "confidence_aggregation": (1, 0, 1 / 6),
        "other": (0, 0, 0),
    }


def test_priors_and_requests(turn):
    def call(value, *prompts):
        return Call(turns=tuple(turn(each, "yes", f"inform(s={value})") for each in prompts))

    calls = [call("a", "ask(s)", "ask(s)"), *[call("a", "ask(s)")] * 2, call("b", "welcome")]
    found = diagnosis.divergences(calls, {"s": {"b": 9_000_000, "a": 1_000_000}})["s"]
    assert found.even == approx(0.75 * math.log(1.5) + 0.25 * math.log(0.5))
    assert found.prior == approx(0.75 * math.log(7.5) + 0.25 * math.log(0.25 / 0.9), abs=1e-4)
    assert diagnosis.times_requested(calls) == {"s": [0.25, 0.5, 0.25]}


def test_mcnemars_test_and_calibration():
    found = contest([(True, False)] * 8 + [(False, True)] * 2 + [(True, True)] * 10, 20)
    assert (found.gain, found.p_value) == (0.3, approx(2 * (1 + 10 + 45) / 1024))
    found = calibration([0.25] * 4 + [1.0], [True, True, False, False, False])
    assert found.error == approx((4 * 0.25 + 1) / 5)


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 0.9, 1]), st.booleans())))
def test_the_area_under_the_curve(cases):
    chances, right = zip(*cases, (0.5, True), (0.5, False), strict=True)
    curve = roc(chances, right)
    assert curve.area == approx(roc_auc_score(right, chances))
    assert curve.true_accepts[-1] == approx(sum(right) / len(right))


def test_false_acceptance_and_rejection_are_those_of_jungs_table_10():
    accepted = [True] * (4445 + 378) + [False] * (414 + 3837)
    found = decisions(accepted, [True] * 4445 + [False] * 378 + [True] * 414 + [False] * 3837)
    assert found.wrong_among_accepted == approx(0.0783, abs=1e-4)
    assert found.right_among_rejected == approx(0.0973, abs=1e-4)
    assert found.accepted_among_wrong == 378 / (378 + 3837)


def test_the_commands_train_apply_and_score(invent, here):
    def run(line):
        result = CliRunner().invoke(track, line.split(), catch_exceptions=False)
        return result.stdout

    write_logs(invent(40, seed=0), "calls.jsonl")
    run("train calls.jsonl --out model.json --kind adaptive")
    assert json.loads(run("apply model.json calls.jsonl --out out.json --json"))["turns"] == 160
    session = json.loads(Path("out.json").read_text())["sessions"][0]
    assert session["session-id"] == "0-0"
    assert set(session["turns"][0]) == {"goal-labels", "method-label", "requested-slots"}
    direct, filed = (
        json.loads(run(f"score {each} calls.jsonl --json")) for each in ("model.json", "out.json")
    )
    assert direct["joint"]["accuracy"] == filed["joint"]["accuracy"]
    assert f"accuracy {direct['joint']['accuracy']:.4f}" in run("score model.json calls.jsonl")
    assert "McNemar p" in score_tracker("out.json", "calls.jsonl")._repr_html_()
    with pytest.raises(InputError, match="lacks the call '1-0'"):
        score_tracker("out.json", invent(1, seed=1))
    with pytest.raises(InputError, match="is also an input"):
        apply_tracker("focus", "calls.jsonl", "calls.jsonl", replace=True)
    with pytest.raises(InputError, match="did you mean 'focus'"):
        apply_tracker("focsu", "calls.jsonl")


def test_another_trackers_whole_goals_are_scored_as_it_gave_them(turn, here):
    call = Call(id="c", turns=(turn("welcome", "inform(a=x, b=y)", "inform(a=x, b=y)"),))
    whole = [{"slots": {"a": "x", "b": "y"}, "score": 0.6}]
    turns = [{"goal-labels": {}, "goal-labels-joint": whole}]
    Path("out.json").write_text(json.dumps({"sessions": [{"session-id": "c", "turns": turns}]}))
    joint = score_tracker("out.json", [call]).joint
    assert (joint.accuracy, joint.l2) == (1, approx(0.32))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda output: output.update(format=2), "is in format '2'"),
        (lambda output: output["sessions"].extend(output["sessions"]), "has the call 'c' twice"),
        (
            lambda output: output["sessions"][0]["turns"][0]["goal-labels"]["a"].update(y=1),
            "over 1",
        ),
    ],
)
def test_an_output_that_could_be_misread_is_refused(turn, here, edit, message):
    calls = [Call(id="c", turns=(turn("welcome", "inform(a=x)", "inform(a=x)"),))]
    apply_tracker("top", calls, "out.json")
    edit(output := json.loads(Path("out.json").read_text()))
    Path("out.json").write_text(json.dumps(output))
    with pytest.raises(InputError, match=message):
        score_tracker("out.json", calls)


def test_the_challenges_rules_score_as_published(public_data):
    calls = read_logs(public_data / "dstc2/dstc2_traindev.tar.gz", "dev")
    for rule, published in {"baseline": 0.5010, "focus": 0.6121}.items():
        score = score_tracker(rule, calls)
        assert (score.joint.turns, round(score.joint.accuracy, 4)) == (3836, published)
    beliefs = [list(map(Belief, rules.focus(call, SLOT_QUESTIONS))) for call in calls]
    assert round(accuracies(calls, beliefs)[0].accuracy, 4) == 0.6251
    errors = score.repeated_errors
    assert (round(errors.first_try_error, 3), round(errors.retry_error, 3)) == (0.244, 0.609)


def test_a_tracker_that_needs_training_says_so(invent):
    with pytest.raises(InputError, match="track train LOGS --kind williams"):
        score_tracker("williams", invent(1, seed=0))
