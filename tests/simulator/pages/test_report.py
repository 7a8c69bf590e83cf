import dataclasses
import html
import json
import re
import shutil
from pathlib import Path

import pytest

import dialogsim
from dialogsim.pages import composing, summary
from support.helpers import command, slots, write

USERS = [{"name": "patient", "share": 0.8}, {"name": "hasty", "patience": 1}]
RIVALS = {
    "domain": slots(1),
    "dialogues": 20_000,
    "users": USERS,
    "channel": {"wrong_value": 0.4},
    "variants": {
        "check": {"manager.verify": "yes-detection"},
        "trust": {"manager.confirm": "none"},
    },
}


def titles(report):
    return [section.title for section in report.sections]


def test_it_opens_with_who_wins_by_how_much_for_whom_and_where_calls_fail():
    """Checking gives the patient 100% and the hasty none. Trusting gives everyone 60%."""
    findings = dialogsim.report(RIVALS).findings
    lead = re.fullmatch(
        r"“check” wins on success, by ([\d.]+) points .* over “trust”\.", findings[0]
    )
    assert float(lead[1]) == pytest.approx(20, abs=2)
    rest = " ".join(findings[1:])
    gain = re.search(r"type “hasty” do better with “trust”, by ([\d.]+) points", rest)
    assert float(gain[1]) == pytest.approx(60, abs=3)
    assert "All the calls that fail are given up by the caller" in rest
    assert "of the calls drop out at “confirm_book”" in rest


def test_a_difference_within_noise_is_no_win():
    twins = {"variants": {"one": {}, "other": {}}, "dialogues": 100}
    assert dialogsim.report("train", twins).findings[0].startswith("There is no clear winner")


def test_strategies_are_named_in_words_and_a_rival_by_what_differs():
    sweep = {"manager.ask": [1, "all"], "manager.confirm": [2, "none"], "channel.lost": [0.1]}
    run = dialogsim.run("train", {"sweep": sweep, "minimize": "turns"}, dialogues=500)
    assert re.fullmatch(
        "“ask all at once, never confirm” wins on turns at 10% slots lost, by .* "
        "over the variation “(ask 1|confirm 2) at a time”.",
        next(summary.about_run(run)),
    )


def test_groups_that_are_alike_have_no_worst():
    """Of fifty, the two extremes' intervals are apart by chance."""
    users = [{"name": f"type {number}"} for number in range(50)]
    [result] = dialogsim.run("train", {"users": users}, dialogues=50_000).results
    success = [group.metrics["success"] for group in result.by_user.values()]
    assert min(each.high for each in success) < max(each.low for each in success)
    assert "worst" not in " ".join(summary.about_result(result))


def test_points_need_not_have_the_same_metrics():
    study = {
        "variants": {"timed": {"timing": {}}, "plain": {}},
        "sweep": {"channel.lost": [0, 0.1]},
    }
    assert "Sweep" in titles(dialogsim.report("train", study, dialogues=20))


def test_a_saved_folder_gives_the_same_report(here):
    changes = {"dialogues": 300, "transitions": True, "sweep": {"channel.lost": [0, 0.2]}}
    run = dialogsim.run("lin-lee-16", changes | {"goals": ["success > 0.9"]}, out="saved")
    fresh = dialogsim.report(run)
    assert {"Strategies", "Sweep", "Operating regions", "Slot transitions", "Flow"} <= set(
        titles(fresh)
    )
    assert dialogsim.report("saved").to_html() == fresh.to_html()


def test_folders_of_an_earlier_release_of_a_search_and_of_a_population(here):
    earlier = dialogsim.report(Path(__file__).parents[1] / "format-1")
    assert "Paths" in titles(earlier)
    search = {"search": {"manager.ask": [1, "all"]}, "minimize": ["turns"], "dialogues": 300}
    dialogsim.optimize("train", search).save("best")
    assert "the best for turns is “ask all at once”" in dialogsim.report("best").findings[0]
    command("population", "train", "--set", "population={callers: 20, days: 3}", "--out", "days")
    assert titles(dialogsim.report("days")) == ["Retention"]


@pytest.mark.parametrize("followed", [300, 100])
def test_calls_are_not_replayed_from_a_study_that_was_edited(here, monkeypatch, followed):
    """Every call succeeds before and after, and only some may be followed."""
    monkeypatch.setattr(composing, "MOST_FOLLOWED", followed)
    dialogsim.run({"domain": slots(2), "channel": {"lost": 0.1}}, dialogues=300, out="saved")
    assert "Paths" in titles(dialogsim.report("saved"))
    study = Path("saved/study.yaml")
    study.write_text(study.read_text().replace("lost: 0.1", "lost: 0.6"))
    assert "no longer gives these results" in dialogsim.report("saved").sections[-1].blocks[0]


def test_saved_code_runs_only_with_trust(here):
    shutil.copy(Path(__file__).parents[3] / "examples" / "careful.py", "careful.py")
    write("own.yaml", "domain: train\ndialogues: 20\nmanager: {python: 'careful.py:Careful'}")
    dialogsim.run(dialogsim.load("own.yaml", trust=True), out="saved")
    assert "only with --trust" in dialogsim.report("saved").to_html()
    assert "Calls" in titles(dialogsim.report("saved", trust=True))
    command("report", "train", "--dialogues", 5, "--manager", "careful.py:Careful")
    assert "A typical success" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "has no results.json"), ("{", "Invalid JSON"), ('{"format": 2}', "format")],
)
def test_a_broken_folder_is_explained(here, content, cause):
    dialogsim.run("train", dialogues=5, out="saved")
    if content:
        Path("saved/results.json").write_text(content)
    else:
        for name in ("results.json", "study.yaml"):
            Path("saved", name).unlink()
    with pytest.raises(dialogsim.InputError, match=cause):
        dialogsim.report("saved")


@pytest.mark.parametrize("added", ["minimize: turns", "prices: {turn: 1}", "goals: [turns < 9]"])
def test_results_are_not_ranked_by_aims_that_were_added_since(here, added):
    dialogsim.run(RIVALS, dialogues=5, out="saved")
    write("saved/study.yaml", Path("saved/study.yaml").read_text() + added)
    with pytest.raises(dialogsim.InputError, match="run that again"):
        dialogsim.report("saved")


def test_misheard_parts_are_marked():
    page = html.unescape(dialogsim.report("banking", dialogues=40).to_html())
    assert '<mark class="lost">inform(amount="927")</mark>' in page
    assert '<mark class="misheard">inform(amount="550")</mark>' in page


def test_logs_can_stand_alone():
    report = dialogsim.report(logs=list(dialogsim.simulate_logs("bus", dialogues=30)))
    assert report.findings[0].startswith("Of 30 logged calls")
    assert titles(report) == ["Real calls' paths", "Real calls' flow", "Confidence scores"]


def test_real_calls_stand_beside_simulated_ones():
    real = list(dialogsim.simulate_logs("train", {"channel.lost": 0.5}, dialogues=100))
    report = dialogsim.report("train", logs=real, dialogues=100)
    assert "Real beside simulated" in titles(report)
    assert re.search("is off: success is [^;]*; turns is", " ".join(report.findings))


def test_a_million_calls_make_a_small_file(here):
    finished = command("report", "train", "--dialogues", "1e6", "--out", "train.html", "--json")
    assert "1,000,000 calls" in json.loads(finished.stdout)["findings"][0]
    assert "train: 1,000,000 calls, path score" in Path("train.html").read_text("utf-8")
    assert Path("train.html").stat().st_size < 3e6


def test_no_file_is_replaced_unasked(here):
    write("taken.html", "mine")
    for out in ("taken.html", "report.txt"):
        with pytest.raises(dialogsim.InputError, match=out):
            dialogsim.report("train", out=out)
    assert Path("taken.html").read_text() == "mine"


def test_results_show_themselves_in_a_notebook():
    run = dialogsim.run(RIVALS, dialogues=300)
    assert "wins on success" in run._repr_html_()
    assert "<svg" in run.results[0]._repr_html_()
    assert "Please say your PIN." in dialogsim.replay("banking", 0)._repr_html_()
    calls = list(dialogsim.simulate_logs("train", dialogues=10))
    assert "<table" in dialogsim.compare("train", calls, dialogues=10)._repr_html_()
    assert "neutral path" in dialogsim.paths("train", dialogues=20)._repr_html_()


def test_a_folder_with_a_study_and_no_results_is_run(here):
    dialogsim.init("taxi")
    assert "of 50 calls succeed" in dialogsim.report("taxi", dialogues=50).findings[0]


def test_a_search_names_its_goals_and_has_no_front_for_one_objective():
    """Trusting takes the fewest turns, so the winner is the best only under the goal."""
    search = {"manager.confirm": ["none", "all"], "manager.verify": ["yes-detection"]}
    study = {"domain": slots(1), "channel": {"wrong_value": 0.4}, "dialogues": 300}
    aims = {"search": search, "minimize": "turns", "goals": ["success > 0.9"]}
    optimum = dialogsim.optimize(study | aims)
    report = dialogsim.report(optimum)
    assert "the best for turns that meets the goals" in report.findings[0]
    assert report.findings[1].startswith("The goal “success > 0.9” is met; success is ")
    finalists = dataclasses.replace(optimum, results=optimum.results * 2)
    assert "Pareto" not in dialogsim.report(finalists).to_html()
