import json
from pathlib import Path

import pytest

import dialogsim

pytestmark = pytest.mark.usefixtures("here")

SERVICE = {
    "service_name": "../Tables 1",
    "slots": [
        {"name": "city", "is_categorical": False, "possible_values": []},
        {"name": "outside", "is_categorical": True, "possible_values": ["True", "no"]},
        {"name": "phone"},
    ],
    "intents": [
        {"name": "Find", "required_slots": ["city"], "optional_slots": {"outside": "dontcare"}},
        {"name": "Book", "is_transactional": True, "required_slots": ["city", "outside"]},
    ],
}


def imported(services):
    Path("schema.json").write_text(json.dumps(services, indent=1), encoding="utf-8-sig")
    return dialogsim.import_sgd("schema.json", "out")


def test_a_service_becomes_a_domain():
    [path] = imported([SERVICE])
    assert path.parent == Path("out")
    settings = dialogsim.load(path).only_point().domain.settings
    assert {name: (slot.values, slot.size) for name, slot in settings.slots.items()} == {
        "city": ([], 1000),
        "outside": (["True", "no", "dontcare"], None),
    }
    assert [task.kind for task in settings.tasks.values()] == ["enquiry", "transaction"]
    assert settings.tasks["Find"].optional == {"outside": "dontcare"}
    goals = [dialogsim.replay(path, index).goals[0] for index in range(40)]
    assert {goal.values["outside"] for goal in goals if goal.task == "Book"} == {"True", "no"}


@pytest.mark.parametrize(
    ("services", "message"),
    [
        ([SERVICE, SERVICE], "an earlier service is written to"),
        ([{"service_name": "x"}], "schema.json:3: 0.intents: this key is missing"),
        ([SERVICE | {"slots": []}], "there is no slot 'city'"),
        ([], "expected a list of services"),
    ],
)
def test_nothing_is_written_from_a_bad_schema(services, message):
    with pytest.raises(dialogsim.InputError, match=message):
        imported(services)
    assert not Path("out").exists()


def test_broken_json():
    Path("schema.json").write_text('[\n{"service_name": }]')
    with pytest.raises(dialogsim.InputError, match=r"schema\.json:2: not valid JSON"):
        dialogsim.import_sgd("schema.json", "out")


def test_the_public_schemas(public_data):
    paths = dialogsim.import_sgd(public_data / "sgd" / "train_schema.json", "out")
    assert len(paths) == 26
    users = [{"volunteer": 0.5, "confused": 0.1}, {"reply": "one"}]
    for path in paths:
        clean, noisy = (
            dialogsim.run(path, {"users": users, "channel": channel}, dialogues=20_000)
            .results[0]
            .metrics
            for channel in ({}, {"lost": 0.1, "misunderstood": 0.2, "substituted": 0.02})
        )
        assert clean["success"].mean == 1
        assert noisy["turns"].low > clean["turns"].high
