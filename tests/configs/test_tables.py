import json
from pathlib import Path

import pytest

import dialogsim
from dialogsim.configs.matrices import read_matrix
from dialogsim.domains.databases import read_database

pytestmark = pytest.mark.usefixtures("here")

VENUES = 'name,food,phone\nNila,thai,0123\n"Ó, Mar",null,\n'
ENTRIES = [{"name": "Nila", "food": "thai", "phone": "0123"}, {"name": "Ó, Mar", "food": "null"}]
COUNTS = ",a,b,c\na,80,15,5\nb,0,30,10\nc,,,7\n"
CHANCES = {"a": {"b": 0.15, "c": 0.05}, "b": {"c": 0.25}, "c": {}}


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", VENUES),
        ("a.csv", "\ufeffVenues, by name\r\n\r\n" + VENUES.replace("\n", "\r\n") + ",,\r\n"),
        ("a.csv", "Venues;;\nname;food;phone\nNila;thai;0123\nÓ, Mar;null;\n"),
        ("a.tsv", "\tname\tfood\tphone\n0\tNila\tthai\t0123\n1\tÓ, Mar\tnull\n"),
        ("a.json", json.dumps(ENTRIES, indent="\t")),
        (
            "a.json",
            json.dumps({"venues": [ENTRIES[0] | {"at": [1, 2]}, ENTRIES[1] | {"phone": None}]}),
        ),
        ("a.jsonl", "\n".join(map(json.dumps, ENTRIES))),
    ],
)
def test_a_database_as_people_save_it(name, text):
    assert read_database(saved(name, text)) == ENTRIES


def test_a_databases_cells_stay_text_and_know_their_lines():
    [first, second] = read_database(saved("a.json", '[\n{"Fee": 1.10},\n{"fee": true}]'))
    assert (first, second, second["Fee"].place) == ({"Fee": "1.10"}, {"Fee": "true"}, "a.json:3")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", VENUES + "Pod,greek,1,2\n", "a.csv:4: '2' is under no column"),
        ("a.csv", VENUES + '"Pod,greek,1\nHut,thai,2\n', "a.csv:4: not valid CSV"),
        ("a.csv", "name,Name\na,b", "a.csv:1: a column is named twice"),
        ("a.csv", "name,food\n", "a.csv:1: has no entries"),
        ("a.json", '[{"a": "b"},\n{"a": "c"}', "a.json:3: not valid JSON"),
        ("a.json", '[\n"Nila"]', "a.json:2: expected an entry"),
        ("a.json", '[{"a": 1, "a": 2}]', "a.json:1: the key 'a' is given twice"),
    ],
)
def test_bad_databases(name, text, message):
    with pytest.raises(dialogsim.InputError, match=f"^{message}"):
        read_database(saved(name, text))


def test_the_public_database(public_data):
    entries = read_database(public_data / "dstc2/CamRestDB.json")
    assert (len(entries), entries[0]["phone"]) == (110, "01223 323737")


@pytest.mark.parametrize(
    "text",
    [
        COUNTS,
        COUNTS.replace(",a,b,c", ",A,B,C"),
        "Week 3, all lines\n\n,heard,,\nmeant" + COUNTS,
        ",a,b,c,All\na,80,15,5,100\nb,0,30,10,40\nc,0,0,7,7\nAll,80,45,22,147\n",
        "meant;c;b;a;support\na;0,05;0,15;0,8;100\nb;0,25;0,75;0;40\nc;1;0;0;7\n",
        ",a,b,c\na,80%,15%,5%\nb,-,75%,25%\nc,-,-,100%\n",
        "".join(f",{line}\n" for line in COUNTS.splitlines()),
    ],
)
def test_a_matrix_as_people_save_it(text):
    found = read_matrix(saved("m.csv", text))
    assert {meant: {key: float(row[key]) for key in row} for meant, row in found.items()} == CHANCES


def test_rates_of_error_alone_are_not_scaled_up_and_all_can_be_a_value():
    assert read_matrix(saved("m.csv", ",a,b\na,,0.1\nb,20%,\n")) == {
        "a": {"b": "0.1"},
        "b": {"a": "0.2"},
    }
    assert read_matrix(saved("m.csv", ",one,all\none,9,1\nall,1,3\n"))["all"] == {"one": "0.25"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,,3\nb,2,\n", "m.csv:2: does not say how often 'a' was heard right"),
        (",a,nothing\na,9,1\nnothing,2,\n", "m.csv:3: does not say how often 'nothing'"),
        (",a,b\na,0.9,0.4\nb,0.1,0.6\n", "m.csv:1: its columns add up to 1, not its rows"),
        ("predicted" + COUNTS, "m.csv:1: its rows are 'predicted'"),
        (COUNTS.replace("80", '"1,080"'), "m.csv:2: a: 1,080 may have thousands"),
        (COUNTS.replace("80", "n/a"), "m.csv:2: a: expected a number"),
        (COUNTS.replace("80", "-80"), "m.csv:2: a: expected a count or a rate"),
        (COUNTS + "a,1,1,1\n", "m.csv:5: 'a' is there twice"),
        ("", "m.csv:1: expected a confusion matrix"),
    ],
)
def test_bad_matrices(text, message):
    with pytest.raises(dialogsim.InputError, match=f"^{message}"):
        read_matrix(saved("m.csv", text))


def test_matrices_become_the_channel_and_are_saved_with_the_study():
    saved("own/acts.csv", ",Transfer,balance,none\nTransfer,90,6,4\n")
    saved("own/from.csv", ",savings,deposit\nsavings,3,1\n")
    study = """\
domain: banking
dialogues: 30
channel: {substitutions: acts.csv}
variants: {plain: {}, confused: {channel.slots.from.confusions: from.csv}}
"""
    saved("own/study.yaml", study)
    run = dialogsim.run("own/study.yaml", out="out")
    channel = run.study.points[1].settings.channel
    assert channel.substitutions == {"task(transfer)": {"task(balance)": 0.06, "nothing": 0.04}}
    assert channel.slots["from"].confusions == {"savings": {"deposit": 0.25}}
    saved("own/from.csv", ",savings,deposti\nsavings,3,1\n")
    assert dialogsim.run("out").results == run.results
    [mistake] = dialogsim.validate("own/study.yaml")
    assert mistake.startswith("own/from.csv:2: ") and "did you mean 'deposit'" in mistake
    [mistake] = dialogsim.validate("banking", {"sweep": {"channel.substitutions": ["a.csv"]}})
    assert "`variants`" in mistake


def test_a_database_is_found_beside_the_file_that_names_it_and_saved_with_the_study():
    saved("own/venues.csv", VENUES)
    saved("other.json", json.dumps([{"name": "Pod", "food": "greek"}]))
    domain = "database: venues.csv\nslots: {}\ntasks: {find: {kind: search, slots: [food]}}\n"
    saved("own/domain.yaml", domain)
    run = dialogsim.run("own/domain.yaml", dialogues=20, out="out")
    other = dialogsim.load("own/domain.yaml", {"domain.database": "other.json"})
    assert other.document["domain"]["database"] == [{"name": "Pod", "food": "greek"}]
    Path("own/venues.csv").unlink()
    assert dialogsim.load("out").document["domain"]["database"] == ENTRIES
    assert dialogsim.run("out").results == run.results


def test_a_total_under_a_database_is_no_entry():
    with pytest.raises(dialogsim.InputError, match=r"a\.csv:4: looks like a total"):
        read_database(saved("a.csv", VENUES + "Total,,123\n"))
    assert len(read_database(saved("a.csv", VENUES + "Total,diesel,123\n"))) == 3
    assert len(read_database(saved("a.csv", VENUES + "Sum 41,,123\n"))) == 3


ONE_WAY, OTHER_WAY = "caf\xe9", "cafe\u0301"


def test_an_accent_stored_in_two_ways_makes_one_value():
    search = {
        "slots": {"food": [ONE_WAY]},
        "database": [{"name": "Nila", "food": OTHER_WAY}],
        "tasks": {"find": {"kind": "search", "slots": "food"}},
    }
    values = dialogsim.load(search).points[0].domain.slots["food"].values
    assert values.listed == (ONE_WAY, "dontcare")
    matrix = saved("m.csv", f",{OTHER_WAY},bar\n{ONE_WAY},3,1\n")
    assert read_matrix(matrix) == {ONE_WAY: {"bar": "0.25"}}
    trip = {
        "slots": {"from": [ONE_WAY], "to": [OTHER_WAY, "bar"]},
        "tasks": {"go": {"slots": ["from", "to"], "constraints": "from != to"}},
    }
    assert {dialogsim.replay(trip, at).goals[0].values["to"] for at in range(9)} == {"bar"}
    twice = dialogsim.validate(trip, {"domain.slots.from": [ONE_WAY, OTHER_WAY]})
    assert "listed 2 times" in twice[0]
    [misnamed] = dialogsim.validate({"slots": {ONE_WAY: [1]}, "tasks": {"a": {"slots": OTHER_WAY}}})
    assert "accents stored in another way" in misnamed
