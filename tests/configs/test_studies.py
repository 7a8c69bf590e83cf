from pathlib import Path

import jsonschema
import numpy as np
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
        ("seed: [1, 1]", "f.yaml:3: sweep.seed: has a value twice"),
        ("channel: {lost: [0.1]}", "as in channel.lost: [a, b]"),
        ("channel.lost: {from: 0, to: 1, step: 0.3}", "does not lead from `from` to `to` evenly"),
        ("channel.lost: {from: 0, to: 1, step: 1e-9}", "has 1,000,000,001 points"),
        ("channel.lost: {from: 1, to: 0, points: 3}", "needs `to` above `from`"),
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
    copied, original = (dialogsim.load(each).points[-1].document for each in ("copy", name))
    assert (
        dialogsim.run(copied, dialogues=50).results == dialogsim.run(original, dialogues=50).results
    )


@pytest.mark.parametrize(
    ("kind", "folder"), [("study", sources.BUNDLED), ("domain", domain.BUNDLED)]
)
def test_the_json_schema_accepts_the_bundled_files_and_refuses_a_typo(kind, folder):
    validator = jsonschema.Draft202012Validator(dialogsim.json_schema(kind))
    for path in folder.glob("*.yaml"):
        validator.validate(document := yaml.safe_load(path.read_text()))
        assert not validator.is_valid(document | {"nmae": "x"})


def test_ranges_and_variants():
    variants = {"as is": None, "short": {"manager": {"confirm": 1}, "turn_limit": 9}}
    sweep = {
        "channel.lost": {"from": 0, "to": 0.3, "step": 0.1},
        "seed": {"from": 1, "to": 3, "points": 2},
    }
    study = dialogsim.load("train", {"sweep": sweep, "variants": variants, "manager.ask": 2})
    assert [tuple(point.parameters.values()) for point in study.points] == [
        (name, lost, seed) for name in variants for lost in (0, 0.1, 0.2, 0.3) for seed in (1, 3)
    ]
    last = settings(study, {"variant": "short", "channel.lost": 0.3, "seed": 3})
    assert last == study.points[-1].settings
    assert (last.manager.ask, last.manager.confirm, last.turn_limit) == (2, 1, 9)


@pytest.mark.parametrize(
    ("shares", "changes", "expected"),
    [
        ([0.5, 0.3, 0.2], {"users.0.share": 0}, [0, 0.6, 0.4]),
        ([0.5, 0.3, 0.2], {"users.0.share": 0.1, "users.1.share": 0.1}, [0.1, 0.1, 0.8]),
        ([1, 0, 0], {"users.0.share": 0.5}, [0.5, 0.25, 0.25]),
        ([0.5, 0.3, None], {"users.0.share": 0.1}, [0.1, 0.3, 0.6]),
    ],
)
def test_other_shares_make_room_for_one_that_is_set(shares, changes, expected):
    study = dialogsim.load(
        {"domain": "train", "users": [{"share": share} for share in shares]}, changes
    )
    assert study.only_point().new_dialogue().shares == pytest.approx(expected)


CURVE = [
    {"threshold": 1, "channel.lost": 0.1, "channel.misunderstood": 0.25},
    {"threshold": 2, "channel.lost": 0.2, "channel.misunderstood": 0.05},
]


@pytest.mark.parametrize(
    "text",
    [
        "threshold,lost,misunderstood\n1,0.1,0.25\n2,0.2,0.05",
        "\ufeffOur threshold tests;;\r\n\r\nThreshold; Lost ;MISUNDERSTOOD\r\n"
        "1;0,1;25%\r\n;;\r\n2;,2;5e-2\r\n",
        '"threshold"\t"channel.lost"\t"misunderstood"\t\n1\t0.1\t0.25\t\n# tuned\n2\t0.2\t0.05\t\n',
        "threshold,lost,Remarks,misunderstood\n1,0.1,,0.25\n2,0.2,too strict,0.05\n",
        ",threshold,lost,misunderstood\n0,1,0.1,0.25\n1,2,0.2,0.05\n",
    ],
)
def test_curves_as_people_save_them(text):
    Path("curve.csv").write_bytes(text.encode())
    study = dialogsim.load("train", {"operating_curve": "curve.csv"})
    assert [point.parameters for point in study.curve] == CURVE
    assert settings(study, {"threshold": 2}) == study.curve[1].settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lost,misunderstood\n0.1,0.2", "curve.csv:1: expected a header"),
        ("threshold,lost\n1,0,1", "curve.csv:2: '1' is under no column"),
        ("threshold,lost\n\n1,", "curve.csv:3: has no value for lost"),
        ("threshold,lost\n1,0.1\n2,12", "curve.csv:3: channel.lost: expected a probability"),
        (
            "threshold,lost\n#REF!,0.1",
            "curve.csv:2: operating_curve.0.threshold: expected a number",
        ),
        (
            "threshold,lost\n1,0.1\n1.0,0.2",
            "curve.csv:3: operating_curve.1.threshold: is in an earlier",
        ),
        ("threshold,lsot\n1,0.1", "did you mean 'lost'?"),
        ("threshold,lost,Lost\n1,0,0", "a column is named twice"),
    ],
)
def test_bad_curves(text, message):
    write("curve.csv", text)
    [mistake] = dialogsim.validate("train", {"operating_curve": "curve.csv"})
    assert message in mistake


@pytest.mark.parametrize("values", [(1, 2), range(1, 3), np.arange(1, 3), {1, 2}, iter([1, 2])])
def test_any_of_pythons_sequences_can_be_swept(values):
    study = dialogsim.load("train", {"sweep": {"seed": values}})
    assert [point.settings.seed for point in study.points] == [1, 2]


def test_a_variant_is_made_before_the_swept_values():
    variant = {"users": [{"name": "a", "share": 0.5}, {"name": "b", "share": 0.5}]}
    sweep = {"users.a.share": [0.1], "channel.slots.date": [{"lost": 0.3}]}
    changes = {"variants": {"two": variant}, "sweep": sweep}
    study = {"domain": "train", "channel": {"slots": {"date": {"wrong_value": 0.5}}}}
    found = settings(study | changes)
    assert [user.share for user in found.users] == [0.1, 0.9]
    assert found.channel.slots["date"].wrong_value == 0


def test_a_saved_study_holds_the_domains_that_it_varies():
    dialogsim.init("inner")
    write("inner/s.yaml", "domain: train\ndialogues: 50\nsweep: {domain: [domain.yaml, train]}")
    run = dialogsim.run("inner/s.yaml", out="out")
    Path("inner/domain.yaml").unlink()
    assert dialogsim.run("out").results == run.results


def test_an_unnamed_study_yaml_has_its_folders_name():
    Path("ferry").mkdir()
    assert dialogsim.load(write("ferry/study.yaml", "domain: train")).name == "ferry"


@pytest.mark.parametrize(
    ("sweep", "overrides"),
    [
        ({"channel": [{"deleted": 0.1}]}, {"channel.lost": 0.2}),
        ({"channel.lost": [0, 0.2], "channel": [{"deleted": 0.1}]}, {}),
    ],
)
def test_a_sweep_never_silently_undoes_a_setting(sweep, overrides):
    [mistake] = dialogsim.validate({"domain": "train", "sweep": sweep}, overrides)
    assert "would undo channel.lost" in mistake


def test_an_override_adds_an_axis_or_changes_one():
    study = {"domain": "train", "sweep": {"seed": {"from": 1, "to": 9, "step": 1}}}
    points = dialogsim.load(study, {"sweep.seed.to": 2, "sweep.channel.lost": [0.1]}).points
    assert [each.parameters for each in points] == [
        {"seed": seed, "channel.lost": 0.1} for seed in (1, 2)
    ]


def test_a_loaded_study_can_sweep_what_it_was_given():
    lossy = dialogsim.load("train", {"channel.lost": 0.2})
    assert len(dialogsim.load(lossy, {"sweep": {"channel.lost": [0, 0.1]}}).points) == 2


def test_a_search_is_held_against_overrides_only_when_it_is_run():
    study = {"extends": "train", "search": {"manager.slots": [{}]}}
    slot = next(iter(dialogsim.load("train").points[0].domain.slots))
    loaded = dialogsim.load(study, {f"manager.slots.{slot}.confirmation": "none"})
    with pytest.raises(dialogsim.InputError, match="would undo"):
        dialogsim.optimize(loaded)


def test_a_share_is_not_compared_with_a_percentage():
    [mistake] = dialogsim.validate("train", {"goals": "wrong_transactions < 5"})
    assert "did you mean 5%" in mistake
    assert not dialogsim.validate("train", {"goals": "success * 100 > 90 and turns < 9"})


def test_a_loaded_domain_is_checked_against_a_new_manager():
    domain = {"slots": {"a": {"size": 2}}, "tasks": {"t": {"slots": ["a"]}}}
    options = {"inform(a)": {"chance": 0.5, "in": {"nowhere": 0.1}}, "nothing": None}
    domain |= {"choice_points": {"a": options}}
    loaded = dialogsim.load({"domain": domain})
    flow = {"states": {"bye": {"end": "goodbye"}}}
    assert any("nowhere" in each for each in dialogsim.validate(loaded, {"manager.flow": flow}))
