import pytest

from dialogsim import InputError
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn, WordHypothesis
from dialogsim.logs.notation import read_acts
from dialogsim.logs.reading import read_logs

CLEAN = """\
call,turn,prompt,heard,score,heard_2,score_2,recognised,meant,goal,constraints,success
a,1,ask(city),inform(city=Tromsø),0.6,,0.3,tromsø,inform(city=Oslo),city=Oslo,city=Oslo,
a,2,confirm(city=Tromsø),no,0.9,,,,nothing,,,false
b,1,welcome,,,,,,,nothing,,true
"""
FIRST = Turn(
    prompt=read_acts("ask(city)"),
    hypotheses=(Hypothesis(read_acts("inform(city=Tromsø)"), 0.6), Hypothesis((), 0.3)),
    word_hypotheses=(WordHypothesis("tromsø", 1),),
    meant=read_acts("inform(city=Oslo)"),
    goal={"city": "Oslo"},
)
SECOND = Turn(
    read_acts("confirm(city=Tromsø)"), hypotheses=(Hypothesis(read_acts("no"), 0.9),), meant=()
)
CALLS = [
    Call(id="a", turns=(FIRST, SECOND), tasks=(Task(None, {"city": "Oslo"}),), success=False),
    Call(id="b", turns=(Turn(read_acts("welcome"), goal={}),), success=True),
]
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.", "0,"),
        CLEAN.replace(",", "\t").replace("0.9", "90%"),
        "Calls of May, by turn\n\n" + CLEAN + ",,,\n",
        HEADER.upper().replace("CALL", "Session ID").replace("_", " ") + "".join(ROWS),
        HEADER + "".join([ROWS[1], ROWS[2], HEADER, ROWS[0]]),
        CLEAN.replace(",true", ",") + "b,,,,,,,,,,,TRUE\n",
        "".join(f"{line},extra\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_table_is_read_as_people_save_it(here, text):
    (here / "a.csv").write_bytes(text.encode())
    assert read_logs("a.csv") == CALLS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("meant", "ment", "a.csv:1: there is no column 'ment'; did you mean 'meant'"),
        ("heard_2", "notes", "a.csv:1: has scores for 'heard_2'"),
        ("call", "who", "a.csv:1: there is no header"),
        ("0.9", "90", "a.csv:3: heard.score: expected a probability"),
        (",no,", ",i want oslo,", "a.csv:3: heard: 'i want oslo' looks like words"),
        ("a,2", "a,1", "a.csv:3: turn: this call has such a turn at a.csv:2"),
        ("a,2", ",2", "a.csv:3: call: is empty"),
        ("Oslo,\n", "Oslo,true\n", "a.csv:3: success: differs"),
        ("true\n", "true\nThe end\n", "a.csv:5: has only 'The end'"),
        ("true\n", "true,x\n", "a.csv:4: has more cells than the header"),
        ("welcome", '"welcome', "a.csv:4: not valid CSV"),
        ("welcome", "\udce5", "a.csv:4: is not UTF-8"),
    ],
)
def test_a_mistake_is_named_by_its_line(here, old, new, message):
    (here / "a.csv").write_bytes(CLEAN.replace(old, new).encode(errors="surrogateescape"))
    with pytest.raises(InputError) as caught:
        read_logs("a.csv")
    assert str(caught.value).startswith(message)
