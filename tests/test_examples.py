"""The examples do their jobs. The tutorial's commands are run with the rest of the manual."""

import runpy
from pathlib import Path

import dialogsim

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def test_the_pharmacy_is_the_tutorials_and_gives_what_it_says():
    tutorial = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for name in ("line.yaml", "study.yaml"):
        assert (EXAMPLES / "pharmacy" / name).read_text("utf-8") in tutorial
    [first] = dialogsim.run(EXAMPLES / "pharmacy").results
    denial = dialogsim.replay(EXAMPLES / "pharmacy", 41).turns[4]
    assert (str(denial.meant), str(denial.heard)) == ('no inform(pickup="delivery")', "no")
    best = dialogsim.optimize(EXAMPLES / "pharmacy").results[0]
    assert best.meets_goals and not first.meets_goals
    assert best.parameters["manager.verify"] == "slot-and-logic-consistency"
    for result in (first, best):
        success, turns = (result.metrics[name].mean for name in ("success", "turns"))
        wrong = result.by_task["refill"].metrics["wrong_transactions"].mean
        assert f"| {success:.1%} | {turns:.2f} | {wrong:.2%} |" in tutorial


def test_the_tests_of_a_python_manager_pass(here):
    example = runpy.run_path(str(EXAMPLES / "ordering" / "test_form.py"))
    tests = [test for name, test in example.items() if name.startswith("test_")]
    assert len(tests) == 3
    study = example["load_study"](here)
    for test in tests:
        test(study)


def test_trackers_that_weigh_the_whole_list_beat_the_top_hypothesis(here):
    example = runpy.run_path(str(EXAMPLES / "research.py"))
    logs = [example["simulated"](40, seed) for seed in (1, 2)]
    resemblance, scores = example["study_logs"](*logs)
    assert resemblance.calls == 40
    top, williams = scores["top"].joint, scores["williams"].joint
    assert williams.accuracy > top.accuracy + top.margin
    assert Path("trackers.png").read_bytes().startswith(b"\x89PNG")
