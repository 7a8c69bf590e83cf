"""However a file or an override is damaged, it is read or gets a clear error."""

import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import dialogsim
from dialogsim.cli.options import Changes
from dialogsim.configs.schema import StudySettings

pytestmark = pytest.mark.usefixtures("here")

SEARCH = {"tasks": {"find": {"kind": "search", "slots": "food", "popularity": "visits"}}}
CITIES = {"slots": {"city": ["a", "b"]}, "tasks": {"go": {"slots": "city"}}}
INTENT = {"name": "go", "required_slots": ["city"], "description": "x"}
FORMS = (
    "forms: {go: {required_slots: [city]}}\nslots: {city: {type: text}}\n"
    'nlu: [{intent: say, examples: \'- to [a](city) or [b]{"entity": "city"}\'}]\n'
    "rules: [{steps: [{intent: say}, {action: go}, {active_loop: null}]}]"
)
READERS = {
    "study.yaml": (
        "domain: train\nusers: [{name: a, share: 1}]\nsweep: {seed: {from: 1, to: 2, step: 1}}",
        dialogsim.load,
    ),
    "venues.csv": (
        'name,food,visits\nNila,thai,2\n"Bo, Mar",fish,1\n',
        lambda path: dialogsim.load(SEARCH | {"database": path}),
    ),
    "venues.json": (
        '[{"name": "Nila", "food": "thai", "visits": 2}, {"name": "Bo", "at": [1]}]',
        lambda path: dialogsim.load(SEARCH | {"database": path}),
    ),
    "matrix.csv": (
        ",a,b,total\na,8,2,10\nb,1,9,10\n",
        lambda path: dialogsim.load({"domain": CITIES}, {"channel.slots.city.confusions": path}),
    ),
    "curve.csv": (
        "threshold;lost\n0,2;5%\n0,5;0,1\n",
        lambda path: dialogsim.load("train", {"operating_curve": path}),
    ),
    "schema.json": (
        json.dumps([{"service_name": "s", "slots": [{"name": "city"}], "intents": [INTENT]}]),
        lambda path: dialogsim.import_sgd(path, "out", replace=True),
    ),
    "domain.yml": (FORMS, lambda path: dialogsim.import_rasa(path, "out", replace=True)),
}
PIECES = [*',;:"\n\r\0[]{}%#-0 ', "", "null", "*a", "1e999", "\\ud800", "\udcff"]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(PIECES)), min_size=1, max_size=2
)


@pytest.mark.parametrize("name", READERS)
def test_files(name):
    whole, read = READERS[name]
    Path(name).write_text(whole)
    assert read(name)

    @given(edits)
    def read_damaged(changes):
        text = whole
        for share, length, piece in changes:
            at = int(share * len(text))
            text = text[:at] + piece + text[at + length :]
        Path(name).write_bytes(text.encode(errors="surrogateescape"))
        with contextlib.suppress(dialogsim.InputError):
            assert read(name)

    read_damaged()


PATHS = [
    f"{path}.{key}".lstrip(".").replace("*", "0")
    for path, section in StudySettings.sections()
    for key in section.key_names()
]
VALUES = ["", "x", "-1", "1", "1e99", "[]", "{}", "[x]", "[[]]", "{x: 1}", "[{}]", "{seed: [1]}"]


@given(st.sampled_from(PATHS), st.sampled_from(VALUES))
@example("operating_curve", '"\\0"')
@example("sweep.seed", "{from: 0, to: 1e-12, step: 1}")
def test_overrides(path, value):
    with contextlib.suppress(dialogsim.InputError):
        assert Changes(assignments=[f"{path}={value}"]).load("train").points
