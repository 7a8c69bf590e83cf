import socket

import pytest

import dialogsim
from support.helpers import slots, write

server = pytest.importorskip("dialogsim.pages.server", reason="the live page needs Flask")

STUDY = {
    "domain": slots(2),
    "users": [{"name": "one", "share": 0.5}, {"name": "two"}],
    "channel": {"nbest": 3},
    "manager": {"tracker": "williams"},
    "variants": {"clear": {}, "noisy": {"channel.lost": 0.3}},
}


@pytest.fixture(scope="module")
def client():
    return server.new_app(server.Page(dialogsim.load(STUDY), "auto", 300)).test_client()


def test_the_download_is_the_study_that_the_page_shows(client, here):
    values = {
        "channel.lost": 0.4,
        "users.0.share": 1,
        "manager.tracker.kind": "top",
        "manager.ask": "1",
    }
    asked = {"now": {"point": 1, "values": values}}
    study = dialogsim.load(write("now.yaml", client.post("/settings", json=asked).text))
    settings = study.only_point().settings
    assert [user.share for user in settings.users] == pytest.approx([2 / 3, 1 / 3])
    assert (settings.channel.lost, settings.manager.tracker.kind, settings.manager.ask) == (
        0.4,
        "top",
        1,
    )
    turns = dialogsim.run(study, dialogues=300).results[0].metrics["turns"].mean
    assert f"<b>{turns:.1f}</b>" in client.post("/numbers", json=asked).text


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
def test_a_bad_request_is_explained(client, name, asked, cause):
    response = client.post(f"/{name}", json=asked)
    assert (response.status_code, cause in response.text) == (422, True)


def test_it_answers_only_its_own_page(client):
    assert (
        client.post("/settings", json={}, headers={"Origin": "http://localhost"}).status_code == 200
    )
    assert (
        client.post("/settings", json={}, headers={"Origin": "http://localhost:1"}).status_code
        == 403
    )
    assert client.post("/settings", data="{}", content_type="text/plain").status_code == 415
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    listening = server.open_server(dialogsim.load("train", {"dialogues": 10}), 0, "auto", None)
    assert listening.socket.getsockname()[0] == "127.0.0.1"
    listening.server_close()
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(dialogsim.InputError, match="port"),
    ):
        dialogsim.serve("train", port=taken.getsockname()[1])
