from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import dialogsim
from dialogsim.domains.reading import parse_yaml
from dialogsim.domains.writing import to_yaml
from support.helpers import mistakes_in, write

pytestmark = pytest.mark.usefixtures("here")

TRICKY = ["yes", "no", "NO", "off", "0123", "12:30", "1.10", "2027-01-04", "null", "~", "台北"]
PLAIN = "slots:\n  city: [Bodø, 台北]\ntasks:\n  book: {slots: [city]}\n"


def values_of(path, slot="city"):
    return list(dialogsim.load(path).only_point().domain.slots[slot].values.listed)


@pytest.mark.parametrize("form", ["[{}]", "{{values: [{}]}}"])
def test_values_are_text_as_typed(form):
    listed = form.format(", ".join(TRICKY))
    assert (
        values_of(write("d.yaml", f"slots:\n  no: {listed}\ntasks:\n  on: {{slots: [no]}}"), "no")
        == TRICKY
    )


def test_keys_are_text_as_typed():
    weighted = "".join(f"      {value}: 1\n" for value in TRICKY)
    write("d.yaml", f"slots:\n  city:\n    values:\n{weighted}tasks:\n  book: {{slots: [city]}}")
    assert values_of("d.yaml") == TRICKY


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        f"# A title\n\n---\n{PLAIN}\n\n---\n".encode(),
        PLAIN.replace("slots", "Slots").replace("tasks", "TASKS").encode(),
    ],
)
def test_files_as_people_save_them(content):
    Path("d.yaml").write_bytes(content)
    assert values_of("d.yaml") == ["Bodø", "台北"]


def test_numbers_and_keywords_as_people_write_them():
    write(
        "s.yaml",
        """
        domain: train
        dialogues: 1e6
        seed: 1_000_000
        channel: {lost: 1e-3, misunderstood: 20%, No-As-Yes: .5, keypad: null}
        manager: {verify: Yes_Detection, ask: ALL, confirm: 0}
        users:
        """,
    )
    settings = dialogsim.load("s.yaml").only_point().settings
    assert (settings.dialogues, settings.seed) == (10**6, 10**6)
    assert (settings.channel.lost, settings.channel.misunderstood, settings.channel.no_as_yes) == (
        0.001,
        0.2,
        0.5,
    )
    assert (settings.manager.verify, settings.manager.ask, settings.manager.confirm) == (
        "yes-detection",
        "all",
        "none",
    )


def test_every_mistake_is_reported_at_once_with_its_line():
    write("d.yaml", "slots:\n  city: [a]\n  city: [b]\ntasks:\n  book:\n    slots: [cty]\n")
    found = mistakes_in(
        """
        domain: d.yaml
        chanel: {lost: 0.1}
        users:
          - name: a
            reply: everything
          - share: 0,5
        manager:
          order: [town]
        """
    )
    assert found == [
        "d.yaml:3: the key 'city' is given twice; keep one",
        "d.yaml:6: tasks.book.slots.0: there is no slot 'cty'; did you mean 'city'?",
        "f.yaml:2: chanel: unknown key; did you mean 'channel'?",
        "f.yaml:5: users.0.reply: 'everything' is not allowed; choose from all, part, one",
        "f.yaml:6: users.1.share: expected a number, not '0,5'; write 1000 or 0.5, without a comma",
        "f.yaml:8: manager.order.0: there is no slot 'town'; choose from city",
    ]


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 8)}]\n" for level in range(20)
)
TOWER = "a0: &a0 x\n" + "".join(
    f"a{level + 1}: &a{level + 1} [*a{level}]\n" for level in range(2000)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f.yaml:1: expected a domain or a study"),
        ("slots:\n\tcity: [a]", "f.yaml:2: not valid YAML"),
        ("a: [1, 2\nb: 3", "that starts on line 1"),
        ("a: 1\n---\nb: 2", "a second document"),
        ("a: &a [*a]", "no anchor 'a' ends before here"),
        ("a: " + "[" * 100_000, "more than 40 deep"),
        (BOMB, "with aliases expanded"),
        (f"format: 1\n{BOMB}", "more than 2,000,000 items"),
        (TOWER, "nested more than 40 deep"),
        ("#" * 16_000_001, "larger than the limit"),
        ("domain: train\nformat: 2", "upgrade dialogsim"),
        (
            "domain: trian",
            "f.yaml:1: there is no file or bundled domain 'trian'; did you mean 'train'?",
        ),
        ("domain: train\nlost: 0.1", "f.yaml:2: lost: unknown key; it belongs under channel"),
        ("domain: train\nchannel: {lost: 0,1}", "without a comma"),
        ("domain: train\nchannel: {lost:0.1}", "put a space after the colon"),
        ("domain: f.yaml", "is a study; name it under `extends`"),
        ("tasks: {a: }\nchannel: {}", "f.yaml:2: channel: belongs in a study"),
        ("slots: {a: 100}\ntasks: {t: {slots: a}}", "f.yaml:1: slots.a: expected its values"),
        ("seed: 1", "a study needs `domain:`"),
        ("extends: f.yaml", "extends itself"),
        ("domain: train\nseed: !!python/object/apply:os.getpid []", "expected a number"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files(text, message):
    [mistake] = mistakes_in(text)
    assert message in mistake


def test_a_file_in_another_encoding():
    Path("d.yaml").write_bytes("slots:\n  city: [Bodø]".encode("latin-1"))
    [mistake] = dialogsim.validate("d.yaml")
    assert mistake.startswith("d.yaml:2: ")
    assert "save it as UTF-8" in mistake


texts = st.text(st.characters(codec="utf-8"), min_size=1).filter(
    lambda text: text != "<<"
) | st.sampled_from(TRICKY)
documents = st.recursive(
    texts, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=8
)


@given(documents)
def test_what_is_written_is_read_back(document):
    once = parse_yaml(to_yaml(document).encode(), "text", {})
    assert once == document
    assert parse_yaml(to_yaml(once).encode(), "text", {}) == document


def paths_in(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from paths_in(node[key], (*path, key))


BANK = yaml.load(to_yaml(dialogsim.load("banking-scenarios").document), yaml.BaseLoader)
ODD = [
    None,
    "",
    "x",
    "-1",
    "0",
    "1e99",
    "nan",
    "pin",
    "yes",
    "main",
    "ask()",
    [],
    {},
    ["x"],
    [[]],
    {"x": "1"},
]


@given(st.sampled_from(list(paths_in(BANK))[1:]), st.sampled_from(ODD))
def test_a_damaged_study_runs_or_gets_a_clear_error(path, odd):
    document = node = yaml.safe_load(yaml.safe_dump(BANK))
    for step in path[:-1]:
        node = node[step]
    node[path[-1]] = odd
    try:
        assert dialogsim.run(document, dialogues=20, engine="mesa").results[0].dialogues == 20
    except dialogsim.InputError as error:
        assert error.mistakes


@pytest.mark.parametrize("name", dialogsim.bundled()["studies"])
def test_the_bundled_studies_load_without_libyaml(name, monkeypatch):
    monkeypatch.setattr("dialogsim.domains.reading._PARSER", yaml.BaseLoader)
    assert dialogsim.validate(name) == []
