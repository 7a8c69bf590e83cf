"""Whatever a file holds, it is used or refused with a clear error."""

import contextlib
import copy
import gzip
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogsim
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn, WordHypothesis
from dialogsim.logs.notation import read_acts

STORED = Path(__file__).parents[1] / "format-1-logs"
FEW = settings(max_examples=settings.default.max_examples // 4)

LINE = (STORED / "calls.jsonl").read_text().splitlines()[0]
ROWS = """call,turn,prompt,heard,score,heard_2,score_2,meant,goal,requests,answer_end,success
a,1,ask(city),"inform(city=""Oslo"")",0.6,no,0.3,yes,city=Oslo,phone,4.5,true
a,2,confirm(city=Oslo),no,0.9,,,nothing,,,,
"""
ACTS = [{"act": "inform", "slots": [["food", "thai"]]}]
LIVE = {"slu-hyps": [{"slu-hyp": ACTS, "score": 1}], "asr-hyps": [{"asr-hyp": "a", "score": -1}]}
DSTC2 = {
    "log.json": {
        "session-id": "a",
        "system-specific": {"dialog-manager": 1},
        "turns": [{"output": {"dialog-acts": ACTS}, "input": {"live": LIVE, "end-time": 1}}],
    },
    "label.json": {
        "turns": [{"semantics": {"json": ACTS}, "goal-labels": {"food": "thai"}}],
        "task-information": {"goal": {"constraints": [["food", "thai"]]}},
    },
}
ODD = [None, True, 0, -1, 1e308, 10**400, float("nan"), "", "\ud800", "a(\ud800)", "a(b=\0)"]
ODD += ['a(b="\\ud800")', "a(=)", [], {}, [[]], [{}], [None], {"": None}, {"\ud800": "a"}]
BYTES = [b"", b"\0", b"\xff", b'"', b"\\", b"\n", b"\r", b"(", b")", b",", b";", b"=", b"1e999"]


def is_refused_clearly():
    return contextlib.suppress(dialogsim.InputError)


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 5, len(content)]))
        content = content[:start] + draw(st.sampled_from(BYTES)) + content[end:]
    return content


@st.composite
def altered(draw, document):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    document = copy.deepcopy(document)
    listed = list(places(document))
    node, key = listed[draw(st.integers(0, len(listed) - 1))]
    node[key] = draw(st.sampled_from(ODD))
    return json.dumps(document).encode()


def variations(document):
    return altered(document) | damaged(json.dumps(document).encode())


def use(path):
    """What is read can be written and tracked."""
    with is_refused_clearly():
        calls = dialogsim.read_logs(path)
        dialogsim.write_logs(calls, "out.jsonl", replace=True)
        dialogsim.apply_tracker("top", calls, "out.json", replace=True)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.jsonl", variations(json.loads(LINE))),
        ("a.jsonl.gz", damaged(gzip.compress(LINE.encode(), mtime=0))),
        ("a.csv", damaged(ROWS.encode())),
    ],
)
@FEW
@given(data=st.data())
def test_logs(here, name, contents, data):
    Path(name).write_bytes(data.draw(contents))
    use(name)


@pytest.mark.parametrize("name", [*DSTC2, "zip", "tar", "gztar", "xztar"])
@FEW
@given(data=st.data())
def test_dstc2(here, name, data):
    Path("call").mkdir(exist_ok=True)
    for each, document in DSTC2.items():
        Path("call", each).write_text(json.dumps(document))
    if name in DSTC2:
        Path("call", name).write_bytes(data.draw(variations(DSTC2[name])))
        return use("call")
    if not (whole := next(here.glob("whole.*"), None)):
        whole = Path(shutil.make_archive("whole", name, "call"))
    archive = Path(whole.name.replace("whole", "damaged"))
    archive.write_bytes(data.draw(damaged(whole.read_bytes())))
    use(archive)


@pytest.mark.parametrize("name", ["adaptive.json", "adaptive-output.json"])
@FEW
@given(data=st.data())
def test_models_and_outputs(here, name, data):
    document = json.loads((STORED / name).read_text())
    if "sessions" in document:
        del document["sessions"][1:]
    Path("tracker.json").write_bytes(data.draw(variations(document)))
    Path("a.jsonl").write_text(LINE)
    with is_refused_clearly():
        list(dialogsim.score_tracker("tracker.json", "a.jsonl").report())


def acts(*texts):
    return st.lists(st.sampled_from(texts), max_size=3).map(lambda own: read_acts(" ".join(own)))


ANSWERS = acts(
    *("inform(a=1)", "inform(a=2)", "inform(b=dontcare)", "inform(this=3)", "inform(b)", "yes"),
    *('inform(a="")', 'inform("x y"=NO)', "inform(yes=1)", "no", "task(t)", "task(u)", "also(u)"),
    *("task", "request(c)", "another", "bye", "mumble", "start_over", "go_back", "deny(a=1)"),
    *("operator", "hang_up", "odd()"),
)
PROMPTS = acts(
    *("ask(a)", "ask(b)", "ask", "confirm(a=1)", "confirm(b)", "echo(b=2)", "welcome", "ask_task"),
    *("confirm_task(t)", "topic(u)", "done(t)", "done", "offer(name=n)", "result(a=1)", "goodbye"),
    *("result(c=4)", "not_found(a=2)", "anything_else", "rejected(t)", "no_match", "hand_over"),
)
SCORES = st.sampled_from([0.0, 0.4, 1.0])
TURNS = st.builds(
    Turn,
    PROMPTS,
    state=st.sampled_from([None, "s", "hang_up", "a b"]),
    hypotheses=st.lists(st.builds(Hypothesis, ANSWERS, SCORES), max_size=3).map(tuple),
    word_hypotheses=st.sampled_from([(), (WordHypothesis("", 0),), (WordHypothesis("a 1", 1),)]),
    transcription=st.sampled_from([None, "1"]),
    meant=ANSWERS,
)
TASKS = [(), (), (Task("t", {"a": "1"}, ("c",)),), (Task(),), (Task("u"), Task("t", {"b": "2"}))]
CALLS = st.builds(
    Call,
    turns=st.lists(TURNS, max_size=4).map(tuple),
    tasks=st.sampled_from(TASKS),
    closing=PROMPTS,
    success=st.sampled_from([None, True, False]),
)


@FEW
@given(st.lists(CALLS, min_size=1, max_size=3))
def test_any_calls_are_fitted(calls):
    try:
        fitted = dialogsim.fit(calls, types=1)
    except dialogsim.InputError as error:
        assert str(error).startswith("logs: ")  # and not a place in a study that nobody wrote
    else:
        list(dialogsim.compare(fitted.study, calls, dialogues=3).report())


@settings(FEW, max_examples=FEW.max_examples // 5)
@given(st.lists(CALLS, min_size=1, max_size=3), st.sampled_from(["discriminative", "adaptive"]))
def test_any_calls_are_tracked(calls, kind):
    with is_refused_clearly():
        list(
            dialogsim.score_tracker(dialogsim.train_tracker(calls * 10, kind=kind), calls).report()
        )
