"""Files that 0.2.0 wrote open whole, and give what they gave then.

The calls are simulated. The networks of the stored tracker have two units each, to keep it small.
"""

import json
from pathlib import Path

import pytest

import dialogsim

STORED = Path(__file__).parents[1] / "format-1-logs"
CALLS = STORED / "calls.jsonl"


def test_logs_lose_nothing(here):
    written = dialogsim.write_logs(dialogsim.read_logs(CALLS), "again.jsonl")
    assert written.read_text() == CALLS.read_text()


@pytest.mark.parametrize("kind", ["discriminative", "adaptive"])
def test_a_model_gives_the_same_beliefs(kind, here):
    model, output = STORED / f"{kind}.json", STORED / f"{kind}-output.json"
    assert dialogsim.load_tracker(model).save("again.json").read_text() == model.read_text()
    dialogsim.apply_tracker(model, CALLS, "now.json")
    now, then = (
        json.loads(path.read_text(), parse_float=number)["sessions"]
        for path, number in (
            (Path("now.json"), float),
            (output, lambda text: pytest.approx(float(text), abs=2e-5)),
        )
    )
    assert now == then
    direct, filed = (dialogsim.score_tracker(each, CALLS).joint for each in (model, output))
    assert direct.accuracy == filed.accuracy


def test_a_model_gives_the_same_scores_and_verdicts():
    model = dialogsim.load_tracker(STORED / "adaptive.json")
    verdict, turn = model.verify(CALLS)[0][0], model.rescored(CALLS)[0].turns[0]
    found = [verdict.words[0][1], verdict.utterance, *verdict.slots.values()]
    found += [each.score for each in turn.hypotheses]
    assert found == pytest.approx([0.90299, 0.56535, 0.88518, 0.82643, 0.53159, 0.3655], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "means"),
    [("study", [0.56, 3.38]), ("bigram", [0.12, 3.74]), ("what-if", [0.56, 3.38, 0.78, 3.7])],
)
def test_a_fitted_study_gives_the_same_calls(name, means):
    results = dialogsim.run(STORED / "fitted" / f"{name}.yaml", dialogues=50).results
    found = [each.metrics[metric].mean for each in results for metric in ("success", "turns")]
    assert found == pytest.approx(means)
