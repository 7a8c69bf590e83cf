import json
import re
import socket
import urllib.request

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogsim
from dialogsim.pages.controls import controls_of
from dialogsim.pages.live import Sample
from dialogsim.pages.server import ROUTES, Page
from support.helpers import slots, write

hosting = pytest.importorskip("dialogsim.pages.hosting", reason="the live page needs Flask")

STUDY = {
    "domain": slots(2),
    "users": [{"name": "one", "share": 0.5}, {"name": "two"}],
    "channel": {"nbest": 3},
    "manager": {"tracker": "williams"},
    "variants": {"clear": {}, "noisy": {"channel.lost": 0.3}},
}


@pytest.fixture(scope="module")
def host():
    return hosting.Host(Page(dialogsim.load(STUDY), "auto", 300))


@pytest.fixture(scope="module")
def post(host):
    return lambda name, **request: host.test_client().post(host.home + name, **request)


def test_the_download_is_the_study_that_the_page_shows(post, here):
    values = {
        "channel.lost": 0.4,
        "users.0.share": 1,
        "manager.tracker.kind": "top",
        "manager.ask": "1",
    }
    asked = {"now": {"point": 1, "values": values}}
    study = dialogsim.load(write("now.yaml", post("settings", json=asked).text))
    settings = study.only_point().settings
    assert [user.share for user in settings.users] == pytest.approx([2 / 3, 1 / 3])
    assert (settings.channel.lost, settings.manager.tracker.kind, settings.manager.ask) == (
        0.4,
        "top",
        1,
    )
    turns = dialogsim.run(study, dialogues=300).results[0].metrics["turns"].mean
    assert f"<b>{turns:.1f}</b>" in post("numbers", json=asked).text


def test_changes_from_a_pin_are_those_of_a_paired_comparison():
    study = dialogsim.load("banking", {"sweep": {"manager.give_up_after": [1, 9]}, "path": {}})
    [comparison] = dialogsim.run(study, dialogues=500).comparisons
    best, other = (Sample(point, 500, "auto") for point in reversed(study.points))
    changes, expected = other.tiles(best).changes, comparison.overall.others[0].differences
    assert changes == expected | {"hang_ups": changes["hang_ups"]}


@pytest.mark.parametrize(
    ("name", "asked", "cause"),
    [
        ("numbers", {"now": {"values": {"manager.python": "own.py:Own"}}}, "not a setting"),
        ("numbers", {"now": {"values": {"channel.lost": 2}}}, "cannot be"),
        ("numbers", {"now": {"values": {"users.0.share": 0, "users.1.share": 0}}}, "no callers"),
        ("numbers", {"now": {"point": 2}}, "no point 2"),
        ("steps", {"call": -1}, "call:"),
        ("say", {"game": "none"}, "start another"),
    ],
)
def test_a_bad_request_is_explained(post, name, asked, cause):
    response = post(name, json=asked)
    assert (response.status_code, cause in response.text) == (422, True)


def test_it_answers_only_its_own_page(host, post):
    assert post("settings", json={}, headers={"Origin": "http://localhost"}).status_code == 200
    assert post("settings", json={}, headers={"Origin": "http://localhost:1"}).status_code == 403
    assert post("settings", data="{}", content_type="text/plain").status_code == 415
    assert host.test_client().get(host.home, headers={"Host": "other.example"}).status_code == 400


def test_it_answers_only_those_who_have_its_address(host):
    client = host.test_client()
    for path in ("/", "/static/live.js", "/guess/", "/enter/guess", host.home[:-2] + "/"):
        response = client.get(path)
        assert (response.status_code, host.home in response.text) == (404, False)
    assert client.post("/settings", json={}).status_code == 404
    entrance = host.new_entrance()
    assert client.get(entrance).location == host.home
    assert client.get(entrance).status_code == 404


def test_it_listens_on_loopback_and_frees_its_port(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with dialogsim.serve("train", dialogues=10) as page:
        port = int(re.match(r"http://127\.0\.0\.1:(\d+)/", page.url)[1])
        assert page._server.socket.getsockname()[0] == "127.0.0.1"
        page.open_in_browser()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert direct.open(opened[0]).url == page.url != opened[0]
        with pytest.raises(dialogsim.InputError, match=f"port {port}"):
            dialogsim.serve("train", port=port)
    socket.create_server(("127.0.0.1", port)).close()


TEXT = st.text(st.characters(), max_size=6) | st.sampled_from(["a", "1", "all", "top", "inform"])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.floats(0, 1) | TEXT
ANYTHING = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(TEXT, SCALARS, max_size=2)
PATHS = st.sampled_from([each.path for each in controls_of(dialogsim.load(STUDY).points[0])])
SETTINGS = st.fixed_dictionaries(
    {"values": st.dictionaries(PATHS, st.floats(0, 1) | ANYTHING, max_size=2)},
    optional={"point": st.integers(-1, 2)},
)
KINDS = st.sampled_from(["inform", "yes", "no", "task", "help", "ask"]) | TEXT
ACTS = st.fixed_dictionaries({"kind": KINDS}, optional={"subject": TEXT, "value": TEXT})
FIELDS = {"now": SETTINGS, "pinned": SETTINGS, "call": st.integers(), "acts": st.lists(ACTS)}


@settings(max_examples=60)
@given(
    st.sampled_from([name for name in ROUTES if name not in ("paths", "spread")]),
    st.fixed_dictionaries({}, optional=FIELDS),
    st.dictionaries(st.sampled_from([*FIELDS, "game", "noise"]), ANYTHING, max_size=1),
)
def test_any_request_is_answered_or_explained(post, name, asked, spoiled):
    game = re.search(r'data-game="(\w+)"', post("start", json={"call": 0}).text)[1]
    body = json.dumps({"game": game} | asked | spoiled)
    assert post(name, data=body, content_type="application/json").status_code in (200, 422)
