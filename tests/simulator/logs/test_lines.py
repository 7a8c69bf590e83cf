import gzip
import json
import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import dialogsim
from dialogsim import InputError, NamedAct
from dialogsim.logs.calls import Call, Hypothesis, Turn
from dialogsim.logs.meaning import goals_of, resolve_this
from dialogsim.logs.notation import read_acts, write_acts
from dialogsim.logs.reading import read_logs
from dialogsim.logs.simulated import simulated_calls
from dialogsim.logs.writing import write_logs

OSLO = NamedAct("inform", "city", "Oslo")


def mistakes_in(path, text):
    path.write_text(text, "utf-8")
    with pytest.raises(InputError) as caught:
        read_logs(path.name)
    return list(caught.value.mistakes)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ('no inform(city="Oslo")', [NamedAct("no"), OSLO]),
        ("No(), Inform( city = Oslo )", [NamedAct("no"), OSLO]),
        ("inform(city='Oslo', day=1.10)", [OSLO, NamedAct("inform", "day", "1.10")]),
        ("inform(city=\u201cOslo\u201d)", [OSLO]),
        ("inform(inn=King's Arms) inform(inn=Queen's)", None),
        ('inform(city="a) \\"b\\", c")', [NamedAct("inform", "city", 'a) "b", c')]),
        ("request(phone) go-back", [NamedAct("request", "phone"), NamedAct("go_back")]),
        ("nothing", []),
        ("", []),
    ],
)
def test_acts_are_read_as_people_type_them(text, acts):
    inns = [NamedAct("inform", "inn", "King's Arms"), NamedAct("inform", "inn", "Queen's")]
    assert list(read_acts(text)) == (inns if acts is None else acts)


@given(st.lists(st.builds(NamedAct, st.just("inform"), st.text(), st.none() | st.text())))
def test_any_act_survives_writing(acts):
    assume(all(unicodedata.is_normalized("NFC", act.value or "") for act in acts))
    assert list(read_acts(write_acts(acts))) == acts


def test_simulated_calls_come_back_whole_and_agree_with_the_run(here):
    study = dialogsim.load("banking")
    calls = list(simulated_calls(study.only_point(), 60))
    assert read_logs(write_logs(calls, "calls.jsonl")) == calls
    metrics = dialogsim.run(study, dialogues=60, engine="mesa", workers=1).results[0].metrics
    assert sum(len(call.turns) for call in calls) / 60 == pytest.approx(metrics["turns"].mean)
    assert sum(call.success for call in calls) / 60 == pytest.approx(metrics["success"].mean)
    with pytest.raises(InputError, match="exists already"):
        write_logs(calls, "calls.jsonl")


def test_nearly_everything_is_optional_and_values_stay_text(here):
    text = (
        '\ufeff{"turns": [{"heard": "inform(city=Oslo)", "meant": null, "goal": {"pin":1.10}}]}\r\n'
        '\r\n{"id": 7, "turns": [{"heard": ["yes", "no"]}]}'
    )
    (here / "a.jsonl.GZ").write_bytes(gzip.compress(text.encode()))
    first, second = read_logs("a.jsonl.GZ")
    assert first.turns == (Turn(hypotheses=(Hypothesis((OSLO,), 1),), goal={"pin": "1.10"}),)
    assert (first.id, second.id) == ("a.jsonl.GZ:1", "7")
    assert [each.score for each in second.turns[0].hypotheses] == pytest.approx([2 / 3, 1 / 3])


def test_every_broken_call_is_named_by_its_line(here):
    lines = {
        '{"id": "a", "turns": []}': None,
        '{"turns": [{"ment": "yes"}]}': "of this part; did you mean 'meant'",
        '{"turns": [{"heard": [{"acts": "yes", "score": 80}]}]}': "score: expected a probability",
        '{"turns": [{"heard": [{"acts": "yes", "score": NaN}]}]}': "score: expected a probability",
        '{"turns": [{"prompt": "ask(city"}]}': "prompt: cannot read the acts",
        '{"turns": [': "not valid JSON",
        '{"turns": [], "turns": []}': "given twice",
        '{"format": 2, "turns": []}': "is in format '2'",
        "[" * 100_000: "nested too deeply",
        '{"turns": [], "caller": "\\ud800"}': "half a character",
        '{"turns": [{"meant": "' + "yes " * 1001 + '"}]}': "the limit of 1,000 acts",
        "{}": "turns: is missing",
        '{"turns": [], "id": "a"}': "the call 'a' is also at a.jsonl:1",
    }
    found = mistakes_in(here / "a.jsonl", "\n".join(lines))
    assert len(found) == len(lines) - 1
    for number, (mistake, cause) in enumerate(zip(found, [*lines.values()][1:], strict=True), 2):
        assert mistake.startswith(f"a.jsonl:{number}: ") and cause in mistake


def test_an_accent_is_the_same_however_it_is_stored(here):
    turn = {"heard": "inform(a=\u00eb)", "meant": "inform(a=e\u0308)", "goal": {"a": "e\u0308"}}
    (here / "a.jsonl").write_text(json.dumps({"turns": [turn]}))
    [[read]] = [call.turns for call in read_logs("a.jsonl")]
    assert (read.meant, read.goal) == (read.heard, {"a": "\u00eb"})


def test_a_folder_of_logs_and_its_splits(here):
    for split in ("train", "dev"):
        (here / f"{split}.jsonl").write_text(json.dumps({"id": split, "split": split, "turns": []}))
    assert [call.id for call in read_logs(here)] == ["dev", "train"]
    assert [call.id for call in read_logs(here, "train")] == ["train"]
    with pytest.raises(InputError, match="did you mean 'train'"):
        read_logs(here, "trian")


def test_this_is_the_slot_in_question():
    answer = read_acts("inform(this=dontcare)")
    for prompt in ("echo(food=thai) ask(area)", "confirm(area=west)", "choose(area=a, area=b)"):
        assert resolve_this(answer, read_acts(prompt)) == read_acts("inform(area=dontcare)")
    assert resolve_this(answer, read_acts("echo(food=thai)")) == answer


def test_the_goal_follows_from_what_was_meant():
    script = [
        ("welcome", "inform(a=1, b=2)", {"a": "1", "b": "2"}),
        ("confirm(c=3)", "yes deny(b=2)", {"a": "1", "c": "3"}),
        ("ask(a)", "inform(this=4)", {"a": "4", "c": "3"}),
        ("done(book)", "inform(b=5)", {"b": "5"}),
    ]
    turns = [Turn(read_acts(prompt), meant=read_acts(meant)) for prompt, meant, _ in script]
    assert goals_of(Call(turns=(*turns, Turn()))) == [*(goal for *_, goal in script), None]
