import json
import math
import shutil
from pathlib import Path

import pytest

from dialogsim import InputError
from dialogsim.logs.notation import read_acts
from dialogsim.logs.reading import read_logs


def act(name, *slots):
    return {"act": name, "slots": list(slots)}


def write_call(folder):
    turn = {
        "output": {
            "dialog-acts": [
                act("canthelp", ["food", "thai"], ["area", "west"]),
                act("request", ["slot", "food"]),
            ],
            "aborted": True,
        },
        "input": {
            "end-time": 4.5,
            "live": {
                "asr-hyps": [{"asr-hyp": "any", "score": math.log(0.25)}],
                "slu-hyps": [
                    {"slu-hyp": [act("inform", ["this", "dontcare"])], "score": 0.7},
                    {"slu-hyp": [], "score": 0.3},
                ],
            },
            "batch": {"asr-hyps": [{"asr-hyp": "unused", "score": 0}], "cnet": []},
        },
    }
    about = {"dialog-manager": 2, "acoustic-condition": 0}
    log = {"session-id": folder.name, "caller-id": "c", "system-specific": about, "turns": [turn]}
    labels = {
        "turns": [{"semantics": {"json": [act("reqalts"), act("affirm")]}, "goal-labels": {}}],
        "task-information": {
            "goal": {"constraints": [["food", "greek"]], "request-slots": ["phone"]},
            "feedback": {"success": False},
        },
    }
    folder.mkdir(parents=True)
    (folder / "log.json").write_text(json.dumps(log, indent=4))
    (folder / "label.json").write_text(json.dumps(labels, indent=4))


@pytest.fixture
def release(here):
    for name in ("A/one", "B/two", "A/three"):
        write_call(Path("release/data", name))
    Path("release/scripts/config").mkdir(parents=True)
    Path("release/scripts/config/dstc2_dev.flist").write_text("B/two\nA/one\n")
    Path("release/scripts/config/dstc2_train.flist").write_text("A/three\n")
    return Path("release")


def ids(path, split=None):
    return [call.id for call in read_logs(path, split)]


def test_a_call_keeps_its_meaning(release):
    [call] = read_logs(release, "train")
    [turn], [task] = call.turns, call.tasks
    assert (call.caller, call.system, call.success, call.split) == ("c", "2", False, "train")
    assert (task.constraints, task.requests) == ({"food": "greek"}, ("phone",))
    assert turn.prompt == read_acts("not_found(food=thai, area=west) ask(food)")
    assert turn.heard == read_acts("inform(this=dontcare)") and turn.hypotheses[1].acts == ()
    assert [(each.words, round(each.score, 9)) for each in turn.word_hypotheses] == [("any", 0.25)]
    assert turn.meant == read_acts("another yes")
    assert (turn.barge_in, turn.answer_end) == (True, 4.5)


@pytest.mark.parametrize("packing", ["gztar", "zip", "tar"])
def test_an_archive_gives_what_its_folder_does(release, packing):
    archive = shutil.make_archive("packed", packing, release)
    assert read_logs(archive) == read_logs(release)
    assert ids(archive, "dstc2_dev") == ["two", "one"]  # the list's order


@pytest.mark.parametrize(("packing", "kept"), [("gztar", 300), ("gztar", -5), ("tar", 10240)])
def test_an_archive_cut_short_is_not_taken_for_a_smaller_one(release, packing, kept):
    archive = Path(shutil.make_archive("packed", packing, release))
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(InputError, match="is damaged"):
        read_logs(archive)


def test_any_part_of_the_release_is_read(release):
    assert ids(release / "data", "dev") == ["two", "one"]
    assert ids(release / "data/A", "dev") == ids(release / "data/A/one/log.json") == ["one"]
    Path("mine.flist").write_text("A/one\r\nA/three\r\n")
    assert ids(release, "mine.flist") == ["one", "three"]
    with pytest.raises(InputError, match="did you mean 'train'"):
        ids(release, "trian")
    shutil.rmtree(release / "scripts")
    (release / "data/A/one/label.json").unlink()
    assert [call.is_labelled for call in read_logs(release)] == [False, True, True]


def test_a_list_names_a_call_by_its_group_too(release):
    write_call(release / "data/B/three")
    assert ids(release, "train") == ["three"]


def test_every_broken_call_is_named(release):
    log = release / "data/A/one/log.json"
    line = log.read_text().splitlines().index(" " * 28 + '"score": 0.7') + 1
    log.write_text(log.read_text().replace("0.7", '"high"'))
    (release / "data/B/two/label.json").write_text('{\n"turns": [')
    assert ids(release, "train") == ["three"]
    (release / "data/A/three/log.json").unlink()
    with pytest.raises(InputError) as caught:
        read_logs(release)
    three, two, one = caught.value.mistakes
    assert one.startswith(f"{log}:{line}: turns.0.input.live.slu-hyps.0.score: expected a number")
    assert two.startswith("release/data/B/two/label.json:2: not valid JSON")
    assert three.endswith("three/label.json:1: has no log.json beside it")
    shutil.rmtree(release / "data/A/three")
    with pytest.raises(InputError, match=r"train.flist:1: A/three is listed, and is not in"):
        read_logs(release, "train")


def test_the_public_calls_have_their_published_statistics(public_data):
    calls = read_logs(public_data / "dstc2/dstc2_traindev.tar.gz", "dev")
    turns = [turn for call in calls for turn in call.turns]
    assert (len(calls), len(turns)) == (506, 3934)
    counts = [
        sum(len(turn.meant) for turn in turns),
        sum(set(turn.heard) == set(turn.meant) for turn in turns),
        sum(any(set(each.acts) == set(turn.meant) for each in turn.hypotheses) for turn in turns),
        sum(len(turn.hypotheses) for turn in turns),
    ]
    assert [round(count / 3934, 3) for count in counts] == [1.195, 0.582, 0.720, 3.944]
