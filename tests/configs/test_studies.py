from pathlib import Path

import jsonschema
import pytest
import yaml

import dialogsim
from dialogsim.configs import sources
from dialogsim.domains import domain
from support.helpers import mistakes_in, write

pytestmark = pytest.mark.usefixtures("here")


def settings(*arguments):
    return dialogsim.load(*arguments).only_point().settings


def test_a_domain_is_found_beside_the_file_that_names_it():
    dialogsim.init("inner")
    write("outer.yaml", "extends: inner/study.yaml\nchannel: {lost: 0.4, substituted: }")
    channel = settings("outer.yaml").channel
    assert (channel.lost, channel.misunderstood, channel.substituted) == (0.4, 0.1, 0)


def test_overrides_reach_into_lists_and_the_domain():
    dialogsim.init()
    changes = {"users.*.hang_up": 0.1, "users.newcomer.patience": 3, "users.0.reply": "part"}
    study = dialogsim.load("study.yaml", changes | {"domain.slots.booking.size": 7})
    users = study.only_point().settings.users
    assert [(user.hang_up, user.patience, user.reply) for user in users] == [
        (0.1, None, "part"),
        (0.1, 3, "one"),
    ]
    assert study.only_point().domain.slots["booking"].size == 7
    assert settings("train", {"users.0.reply": "one"}).users[0].reply == "one"


def test_a_sweep_runs_every_combination_as_it_would_run_alone():
    write(
        "s.yaml",
        "extends: train\ndialogues: 500\n"
        "sweep: {channel.lost: [0.1, 2e-1], manager.confirm: [1, all]}",
    )
    results = dialogsim.run("s.yaml").results
    assert [list(result.parameters.values()) for result in results] == [
        [0.1, 1],
        [0.1, "all"],
        [0.2, 1],
        [0.2, "all"],
    ]
    for result in results:
        assert (
            dialogsim.run("train", result.parameters, dialogues=500).results[0].metrics
            == result.metrics
        )
    assert len(dialogsim.load("s.yaml", {"channel.lost": 0.3}).points) == 2
    with pytest.raises(
        dialogsim.InputError, match=r"--set channel\.lost=0\.1 --set manager\.confirm=1"
    ):
        dialogsim.replay("s.yaml", 0)


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ("channel.lost:\n    - 0.1\n    - 7", "f.yaml:5: channel.lost: expected a probability"),
        ("channel.lots: [0.1, 0.2]", "f.yaml:3: channel.lots: unknown key; did you mean 'lost'?"),
        ("users.x.reply: [one]", "f.yaml:3: the list has no item 'x'"),
        ("seed: 3", "f.yaml:3: sweep.seed: expected a list"),
        (f"seed: {list(range(101))}\n  turn_limit: {list(range(1, 101))}", "has 10,100 points"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_in_a_sweep(sweep, message):
    [mistake] = mistakes_in(f"domain: train\nsweep:\n  {sweep}")
    assert message in mistake


@pytest.mark.parametrize("name", dialogsim.bundled()["studies"])
def test_a_bundled_study_can_be_copied_and_gives_the_same_calls(name):
    dialogsim.init("copy", name)
    assert "domain: domain.yaml" in Path("copy/study.yaml").read_text()
    copied, original = (dialogsim.run(each, dialogues=50).results for each in ("copy", name))
    assert copied == original


@pytest.mark.parametrize(
    ("kind", "folder"), [("study", sources.BUNDLED), ("domain", domain.BUNDLED)]
)
def test_the_json_schema_accepts_the_bundled_files_and_refuses_a_typo(kind, folder):
    validator = jsonschema.Draft202012Validator(dialogsim.json_schema(kind))
    for path in folder.glob("*.yaml"):
        validator.validate(document := yaml.safe_load(path.read_text()))
        assert not validator.is_valid(document | {"nmae": "x"})
