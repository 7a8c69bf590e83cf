import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from dialogsim import InputError
from dialogsim.logs.calls import Call, Turn, WordHypothesis
from dialogsim.logs.meaning import goals_of
from dialogsim.logs.reading import read_logs
from dialogsim.logs.simulated import simulate_logs
from dialogsim.tracking import learned
from dialogsim.tracking.api import apply_tracker, load_tracker, score_tracker, train_tracker
from dialogsim.tracking.linear import Classifier


def changed(calls, **fields):
    return [
        dataclasses.replace(call, turns=tuple(dataclasses.replace(t, **fields) for t in call.turns))
        for call in calls
    ]


def accuracy(tracker, calls):
    return score_tracker(tracker, calls).joint.accuracy


def chances(beliefs):
    return [
        {(slot, value): each for slot in belief.goal for value, each in belief.goal[slot].items()}
        for belief in beliefs
    ]


def test_it_learns_from_words_what_the_parser_gets_wrong(model, invent):
    calls = invent(150, seed=1)
    score = score_tracker(model, calls)
    assert score.joint.accuracy > 0.85 > 0.6 > accuracy("focus", calls)
    assert score.joint.calibration.error < 0.06
    for verifier in score.verifiers.values():
        assert verifier.roc.area > verifier.own_roc.area + 0.05
    assert list(score.verifiers) == ["word", "utterance", "slot"]


def test_it_does_as_well_on_values_that_it_never_saw(model, invent):
    new = ("oolong", "sencha", "assam", "earl grey", "rooibos", "matcha")
    familiar = accuracy(model, invent(150, seed=1))
    assert accuracy(model, invent(150, seed=1, values=new)) > familiar - 0.02


def test_new_values_that_the_words_do_not_spell_are_tracked_by_their_scores(model, turn):
    words = (WordHypothesis("i want thai please", 1.0),)
    call = Call(turns=(turn("ask(food)", {"inform(food=F17)": 0.9}, word_hypotheses=words),))
    assert apply_tracker(model, [call])[0][0].best("food")[0] == "F17"


def test_it_tracks_a_slot_that_it_never_saw(model, turn):
    call = Call(turns=(turn("ask(size)", {"inform(size=tall)": 0.9, "inform(size=small)": 0.1}),))
    assert apply_tracker(model, [call])[0][0].best("size")[0] == "tall"


def test_it_needs_no_words(model, invent):
    calls = changed(invent(150, seed=1), word_hypotheses=())
    score = score_tracker(model, calls).joint
    assert score.accuracy > score.top_accuracy and score.calibration.error < 0.08


def test_a_belief_rests_on_no_label_no_later_turn_and_no_other_call(model, invent):
    calls = invent(6, seed=2, values=("thai", "greek", "oolong", "assam"))
    silent = dataclasses.replace(calls[0].turns[0], word_hypotheses=())
    calls[0] = dataclasses.replace(calls[0], turns=(silent, *calls[0].turns[1:]))
    bare = changed(calls, meant=None, transcription=None)
    for call, whole in zip(bare, apply_tracker(model, calls), strict=True):
        for length in (1, 3):
            [early] = apply_tracker(model, [dataclasses.replace(call, turns=call.turns[:length])])
            assert chances(early) == [
                pytest.approx(each, abs=1e-4) for each in chances(whole[:length])
            ]


def test_a_long_call_keeps_up_and_an_empty_one_is_no_trouble(model, turn):
    turns = tuple(turn("ask(food)", {f"inform(food=dish{n})": 0.95}) for n in range(200))
    long, none, blank = apply_tracker(
        model, [Call(turns=turns), Call(turns=()), Call(turns=(Turn(),))]
    )
    assert long[-1].best("food")[0] == "dish199" and len(long[-1].goal["food"]) < 40
    assert (
        none == []
        and apply_tracker(model, [Call(turns=(Turn(),))])[0][0].goal.keys() == blank[0].goal.keys()
    )


def test_goals_alone_are_enough_to_learn_from(invent):
    calls = [
        dataclasses.replace(
            call,
            turns=tuple(
                dataclasses.replace(each, meant=None, goal=goal)
                for each, goal in zip(call.turns, goals_of(call), strict=True)
            ),
        )
        for call in invent(100, seed=0)
    ]
    assert accuracy(train_tracker(calls), invent(100, seed=1)) > 0.8


def test_simulated_calls_are_tracked_as_real_ones_are():
    calls = list(simulate_logs("bus", dialogues=160))
    for kind in ("discriminative", "williams", "adaptive"):
        joint = score_tracker(train_tracker(calls[:80], kind=kind), calls[80:]).joint
        assert joint.accuracy > joint.top_accuracy, kind


def test_a_saved_model_gives_the_same_beliefs(model, invent, here):
    calls = invent(5, seed=3)
    model.save("model.json")
    Path("model.json").write_text(json.dumps(json.loads(Path("model.json").read_text()), indent=1))
    assert apply_tracker("model.json", calls) == apply_tracker(model, calls)
    with pytest.raises(InputError, match="exists already"):
        train_tracker(calls, "model.json")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:5000], "is damaged, or is not"),
        (lambda text: text.replace("0.1", "0.2", 1), "does not match its checksum"),
        (lambda text: text.replace('"format":1', '"format":2'), "is in format '2'"),
        (lambda text: "[1]", "is not a model"),
    ],
)
def test_a_damaged_model_is_refused(model, here, damage, message):
    path = model.save("model.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=f"^model.json: .*{message}"):
        load_tracker("model.json")


def test_training_and_scoring_need_labels(invent):
    calls = changed(invent(30, seed=0), meant=None)
    with pytest.raises(InputError, match="training needs 10 calls"):
        train_tracker(calls)
    with pytest.raises(InputError, match="has no labels"):
        score_tracker("focus", calls)


@pytest.mark.slow
def test_on_real_calls_it_is_accurate_and_calibrated_and_each_verifier_helps(public_data):
    """On other callers within train, so that dev stays fit for the published figures."""
    calls = read_logs(public_data / "dstc2/dstc2_traindev.tar.gz", "train")
    callers = sorted({call.caller for call in calls})
    model = train_tracker([call for call in calls if call.caller in callers[::3]])
    score = score_tracker(model, [call for call in calls if call.caller in callers[1::3]])
    assert score.joint.accuracy > score.joint.top_accuracy + 0.05
    assert score.joint.accuracy > 0.71 and score.joint.calibration.error < 0.06
    assert score.confidence.log_loss < score.confidence.own_log_loss
    for name in ("word", "utterance", "slot"):
        assert score.verifiers[name].roc.area > score.verifiers[name].own_roc.area


@pytest.mark.parametrize("count", [2, 3])
def test_the_classifier_finds_the_weights_that_scikit_learn_does(count):
    dice = np.random.default_rng(0)
    features = sparse.csr_matrix(
        dice.random((2000, 6)) < [0.5, 0.5, 0.3, 0.2, 0.1, 0.05], dtype=float
    )
    classes = (features @ dice.normal(size=(6, count)) + dice.gumbel(size=(2000, count))).argmax(1)
    expected = LogisticRegression().fit(features, classes).predict_proba(features)
    assert abs(Classifier.fit(features, classes, count).chances(features) - expected).mean() < 0.005


def test_the_ranker_of_long_logs_learns_from_a_sample(invent, monkeypatch):
    monkeypatch.setattr(learned, "MOST_ROWS", 1000)
    assert accuracy(train_tracker(invent(100, seed=0)), invent(50, seed=1)) > 0.8
