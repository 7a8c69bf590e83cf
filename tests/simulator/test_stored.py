"""What earlier releases wrote, unchanged, opens and gives the same calls."""

import json
import shutil
from pathlib import Path

import pandas
import pytest

import dialogsim

FIRST = Path(__file__).with_name("format-1")
SECOND = FIRST / "0.2.0"


def numbers_in(node, path=""):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from numbers_in(node[key], f"{path}.{key}")
    elif path != ".version":
        yield path, node


def assert_has(found, stored):
    """Later releases may add to it."""
    expected, now = dict(numbers_in(stored)), dict(numbers_in(found))
    assert {path: now[path] for path in expected} == pytest.approx(expected)


def test_the_first_releases_study():
    study = dialogsim.load(FIRST)
    assert list(study.points[0].domain.tasks) == ["identify", "transfer", "balance", "quote"]
    assert [point.parameters["channel.lost"] for point in study.points] == [0.0, 0.1]


def test_a_run_with_its_records_and_transcripts(here):
    stored = SECOND / "run"
    run = dialogsim.run(stored, baseline=stored, out="again", records=True, transcripts="failed")
    assert run.regressions == []
    results = json.loads((stored / "results.json").read_text())
    assert_has(run.to_dict() | {"regressions": None}, results)
    for name, read in (
        ("results.csv", pandas.read_csv),
        ("results.parquet", pandas.read_parquet),
        ("records.parquet", pandas.read_parquet),
    ):
        pandas.testing.assert_frame_equal(read(here / "again" / name), read(stored / name))
    calls = (folder / "transcripts.jsonl" for folder in (here / "again", stored))
    assert_has(*([*map(json.loads, path.read_text().splitlines())] for path in calls))


def test_an_optimums_study_gives_its_best_result():
    best = json.loads((SECOND / "optimum" / "optimum.json").read_text())["results"][0]
    assert_has(dialogsim.run(SECOND / "optimum").to_dict()["results"][0], best | {"parameters": {}})


def test_a_population():
    stored = pandas.read_csv(SECOND / "population" / "population.csv").drop(columns="format")
    pandas.testing.assert_frame_equal(dialogsim.population(SECOND / "population"), stored)


def test_a_study_that_names_code_and_a_bot():
    own, tracked, served = (point.settings for point in dialogsim.load(SECOND / "own").points)
    assert (own.manager.python, own.users[0].python) == ("mine:Form", "mine:Caller")
    assert tracked.manager.tracker.python == "mine:Adding"
    assert served.manager.bot.intents == {"yes": "affirm"}


def test_another_releases_unfinished_run_is_neither_resumed_nor_lost(here):
    shutil.copytree(SECOND / "unfinished", "out")
    study = {"extends": "train", "dialogues": 20, "sweep": {"channel.lost": [0, 0.1]}}
    with pytest.raises(dialogsim.InputError, match="unfinished run of another study or version"):
        dialogsim.run(study, out="out")
    assert Path("out/unfinished.jsonl").exists()
    assert dialogsim.run(study, out="out", replace=True).results == dialogsim.run(study).results
