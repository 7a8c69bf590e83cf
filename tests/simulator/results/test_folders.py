import errno
import itertools
import json
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas
import pytest

import dialogsim

pytestmark = pytest.mark.usefixtures("here")

SWEEP = {"extends": "train", "dialogues": 20, "sweep": {"channel.lost": [0, 0.1]}}
HOPELESS = SWEEP | {"sweep": {"manager.ask": [1]}, "goals": "turns < 0"}


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="a folder cannot be locked")
def test_a_second_run_into_a_folder_is_refused_at_once():
    def intrude(calls):
        with pytest.raises(dialogsim.InputError, match="another run is saving here"):
            dialogsim.run(SWEEP, seed=2, out="out", replace=True)

    first = dialogsim.run(SWEEP, out="out", progress=intrude)
    assert json.loads(Path("out/results.json").read_text()) == first.to_dict()


def test_results_never_replace_the_study_that_somebody_wrote():
    dialogsim.init("taxi")
    written = Path("taxi/study.yaml").read_text()
    with pytest.raises(dialogsim.InputError, match="only copy"):
        dialogsim.run("taxi", dialogues=5, out="taxi", replace=True)
    assert Path("taxi/study.yaml").read_text() == written
    dialogsim.run("taxi", dialogues=5, out="saved")
    dialogsim.run("saved", dialogues=6, out="saved", replace=True)
    assert dialogsim.load("saved").dialogues == 6


@pytest.mark.parametrize("moves", range(4))
def test_wherever_replacing_stops_the_results_are_those_of_the_study_beside_them(moves):
    dialogsim.run("train", dialogues=5, out="out", records=True)
    move, count = Path.replace, itertools.count()

    def interrupted(path, target):
        if next(count) == moves:
            raise KeyboardInterrupt
        return move(path, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        dialogsim.run("train", dialogues=6).save("out", replace=True)
    calls = dialogsim.load("out").dialogues
    assert calls == (6 if moves else 5)
    assert len(names_in("out")) == max(moves, 1)
    for path in Path("out").glob("*.parquet"):
        assert pandas.read_parquet(path).calls[0] == calls


def test_a_full_disk_keeps_the_old_results_and_the_finished_points(monkeypatch, caplog):
    old = dialogsim.run("train", dialogues=5, out="out").to_json()

    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(dialogsim.InputError, match="No space"):
        patch.setattr("dialogsim.analysis.run.to_parquet", full)
        dialogsim.run(SWEEP, out="out", replace=True)
    assert Path("out/results.json").read_text().strip() == old
    Path("out/.results.json-writing-killed").mkdir()
    dialogsim.run(SWEEP, out="out", replace=True)
    assert "Resuming, with 2 of 2 points" in caplog.text
    assert names_in("out") == ["results.csv", "results.json", "results.parquet", "study.yaml"]


def test_a_run_that_fails_leaves_no_folder():
    with pytest.raises(dialogsim.InputError, match="workers"):
        dialogsim.run("train", out="out", workers=0)
    assert names_in(".") == []


def test_records_of_variants_that_measure_different_things():
    study = {"extends": "train", "variants": {"plain": {}, "timed": {"timing": {}}}}
    dialogsim.run(study, dialogues=3, out="out", records=True)
    records = pandas.read_parquet("out/records.parquet")
    assert list(records.call_time > 0) == [False] * 3 + [True] * 3


def test_any_kind_of_number_from_python_is_saved():
    run = dialogsim.run("train", {"sweep.seed": [Fraction(2), Decimal(3)]}, dialogues=5, out="out")
    assert [each.metrics for each in dialogsim.run("out").results] == [
        each.metrics for each in run.results
    ]


def test_it_warns_of_a_saved_study_too_large_to_open(monkeypatch, caplog):
    run = dialogsim.run("train", dialogues=1)
    run.save("fits")
    assert not caplog.text
    monkeypatch.setattr("dialogsim.results.files.MOST_ITEMS", 2)
    run.save("over")
    assert "too large to be opened" in caplog.text


@pytest.mark.parametrize(("limit", "most"), [("MOST_BYTES", 6000), ("MOST_ITEMS", 900)])
def test_a_saved_study_opens_though_it_outgrows_its_files(monkeypatch, limit, most):
    Path("inns.csv").write_text(
        "name,area,price\n" + "".join(f"inn {each},{each % 7},{each % 3}\n" for each in range(400))
    )
    search = {"kind": "search", "slots": ["area", "price"], "offers": "name"}
    domain = {"database": "inns.csv", "tasks": {"find": search}}
    monkeypatch.setattr(f"dialogsim.domains.reading.{limit}", most)
    run = dialogsim.run({"domain": domain}, dialogues=20, out="out")
    assert dialogsim.run("out").results == run.results
    Path("typed.yaml").write_text("# Mine\n" + Path("out/study.yaml").read_text())
    with pytest.raises(dialogsim.InputError, match=f"{most:,}"):
        dialogsim.load("typed.yaml")


def test_no_command_replaces_a_study_that_has_no_results():
    dialogsim.init("taxi")
    written = Path("taxi/study.yaml").read_text()
    Path("taxi/noisy.yaml").write_text("extends: study.yaml")
    with pytest.raises(dialogsim.InputError, match="only copy"):
        dialogsim.run("taxi/noisy.yaml", dialogues=5, out="taxi", replace=True)
    with pytest.raises(dialogsim.InputError, match="only copy"):
        dialogsim.optimize(HOPELESS).save("taxi", replace=True)
    assert Path("taxi/study.yaml").read_text() == written


def test_a_search_that_finds_nothing_keeps_the_old_study_aside():
    dialogsim.run("train", dialogues=5, out="out")
    dialogsim.optimize(HOPELESS).save("out", replace=True)
    assert names_in("out") == ["optimum.json", "previous-study.yaml"]
    assert dialogsim.load("out/previous-study.yaml").dialogues == 5
    Path("out/study.yaml").write_text("domain: train")
    with pytest.raises(dialogsim.InputError, match="only copy"):
        dialogsim.run("out", dialogues=5, out="out", replace=True)


def test_other_peoples_files_neither_block_a_run_nor_go_with_it():
    Path("out").mkdir()
    Path("out/population.csv").write_text("Oslo,700000")
    dialogsim.run("train", dialogues=5, out="out")
    dialogsim.run("train", dialogues=5, out="out", replace=True)
    assert Path("out/population.csv").read_text() == "Oslo,700000"
