"""Against a server in a process of its own, on loopback."""

import contextlib
import http.client
import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogsim
from dialogsim.plugins import ask, confirm, done, goodbye
from dialogsim.plugins.bots.client import Client
from support.helpers import SHOP, command, prompts, write

NOISY = {"lost": 0.1, "misunderstood": 0.2, "no_as_yes": 0.2}
WORDED_SHOP = {
    "slots": SHOP["slots"],
    "tasks": {"buy": SHOP["tasks"]["buy"]},
    "wording": {
        "prompts": {"ask(item)": "What would you like?", "ask(count)": "How many?"},
        "replies": {"inform": ["{value}.", "Make it {value}."], "yes": ["Yes.", "Yep."]},
    },
}
REPLIES = {
    "So, {count} of {item}?": ["confirm(count)", "confirm(item)"],
    "Ordered!": "done(buy)",
    "Have a * day.": "goodbye",
}


@contextlib.contextmanager
def serving(*arguments):
    line = [sys.executable, Path(__file__).with_name("faulty_bot.py"), *arguments]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with serving() as url:
        yield url


@pytest.fixture
def url(server):
    received(server)
    return server


def received(url):
    """The messages since it was last asked."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    connection.request("GET", "/received")
    messages = json.load(connection.getresponse())
    connection.close()
    return messages


def study(bot, domain="train", dialogues=6, **others):
    whole = {"domain": domain, "dialogues": dialogues, "manager": {"bot": bot}, **others}
    return dialogsim.load(whole, trust=True)


def rasa(url, **bot):
    return study({"url": url, "protocol": "rasa", "replies": REPLIES, **bot}, WORDED_SHOP, 20)


class SameInPython:
    def __init__(self, call):
        self.slots, self.known = call.tasks["book"], {}

    def respond(self, heard):
        if len(self.known) == len(self.slots) and heard.has("yes"):
            return [done("book", self.known), goodbye()]
        self.known |= heard.values
        missing = [ask(slot) for slot in self.slots if slot not in self.known]
        return missing or [confirm(*pair) for pair in self.known.items()]


def test_a_bot_holds_the_same_calls_as_its_strategy_in_python(url):
    finished = dialogsim.run(study(url, dialogues=150, channel=NOISY))
    twin = {"domain": "train", "channel": NOISY, "manager": {"python": SameInPython}}
    assert finished.results == dialogsim.run(twin, dialogues=150).results
    assert finished.results[0].metrics["success"].mean < 1
    messages = received(url)
    assert len({message["conversation"] for message in messages}) == 150
    assert finished.bots[0].replies == len(messages)


def test_conversations_run_at_once(url):
    """The bot answers only when four are waiting."""
    [result] = dialogsim.run(
        study({"url": f"{url}/together", "concurrency": 4}, dialogues=4)
    ).results
    assert result.metrics["success"].mean == 1


@pytest.mark.parametrize(
    ("path", "cause"),
    {
        **dict.fromkeys(["slow", "trickle"], "timeout"),
        **dict.fromkeys(["drop", "cut"], "connection"),
        **dict.fromkeys(["crash", "moved"], "error"),
        **dict.fromkeys(["blank", "nothing"], "empty"),
        **dict.fromkeys(["html", "list", "keys", "deep", "huge"], "malformed"),
        **dict.fromkeys(["kind", "slot", "shape"], "malformed"),
    }.items(),
)
def test_a_failure_is_the_bots_and_its_turn_is_not_sent_again(url, path, cause):
    timeout = 1 if cause == "timeout" else 30
    finished = dialogsim.run(study({"url": f"{url}/{path}", "timeout": timeout, "concurrency": 2}))
    [result], [report] = finished.results, finished.bots
    assert {name: count for name, count in result.endings.items() if count} == {
        "completed": 4,
        "bot_failure": 2,
    }
    assert result.failed == {"bot_failure": [1, 4]}
    failures = report.failures[cause]
    assert (failures.calls, failures.first, failures.turn) == (2, 1, 1)
    turns = [(message["conversation"], message["turn"]) for message in received(url)]
    assert len(turns) == len(set(turns)) == 4 * 3 + 2 * 2


def test_a_reply_can_come_in_chunks_and_close_the_connection(url):
    assert dialogsim.run(study(f"{url}/chunks")).results[0].metrics["success"].mean == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_https_needs_a_certificate_that_is_trusted(url, here, monkeypatch):
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bot"
    making += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out bot.pem"
    subprocess.run(making.split(), check=True, capture_output=True)
    with serving("bot.pem", "key.pem") as secure:
        with pytest.raises(dialogsim.InputError, match=r"not trusted.*SSL_CERT_FILE"):
            dialogsim.run(study(secure))
        monkeypatch.setenv("SSL_CERT_FILE", str(here / "bot.pem"))
        assert dialogsim.run(study(secure)).results[0].metrics["success"].mean == 1
        [report] = dialogsim.run(study(f"{secure}/drop")).bots
        assert report.failures["connection"].calls == 2


NAMES = st.sampled_from(["item", "count", "buy", "tea", "2", "", 2, None, True, []])
KINDS = st.sampled_from(
    ["ask", "confirm", "done", "result", "offer", "topic", "rephrase", "yes", 1]
)
ACTS = st.fixed_dictionaries({"kind": KINDS}, optional={"subject": NAMES, "value": NAMES})
WORDS = st.sampled_from(["So, ", "2", " of ", "tea", "?", "Ordered!", "\n", " ", "\ud800", "{"])
TEXTS = st.lists(WORDS).map("".join) | NAMES
MESSAGES = st.fixed_dictionaries({}, optional={"acts": st.lists(ACTS) | NAMES, "text": TEXTS})
SHOPS = [
    study({"url": "http://127.0.0.1", "protocol": each, "replies": REPLIES}, WORDED_SHOP)
    for each in ("json", "rasa")
]


@given(st.sampled_from(SHOPS), st.lists(MESSAGES | st.lists(MESSAGES) | NAMES, max_size=4))
def test_whatever_a_bot_replies_the_call_ends(shop, replies):
    """Nothing is sent: the replies stand in for the connection."""
    bodies = iter([json.dumps(reply).encode() for reply in replies])
    with mock.patch.multiple(
        Client, _exchange=lambda *_: (200, next(bodies, b"")), require_listener=lambda _: None
    ):
        call = dialogsim.replay(shop, 0)
    assert call.ending in ("bot_failure", "hung_up")
    assert "".join(turn.prompt.words for turn in call.turns).encode()


def test_records_and_transcripts_are_of_the_calls_that_were_held(url, here):
    dialogsim.run(study(f"{url}/crash"), out="out", records=True, transcripts="failed")
    assert len(received(url)) == 4 * 3 + 2 * 2
    failed = [json.loads(line) for line in Path("out/transcripts.jsonl").read_text().splitlines()]
    assert [call["index"] for call in failed] == [1, 4]
    assert failed[0]["turns"][-1]["prompt"]["words"].startswith("(error: HTTP status 500")


def test_a_bot_gets_hypotheses_records_and_its_token(url, monkeypatch):
    monkeypatch.setenv("DIALOGSIM_TOKEN", "sesame")
    bot = {"url": f"{url}/chatter", "token_from": "DIALOGSIM_TOKEN"}
    call = dialogsim.replay(study(bot, "banking", channel={"nbest": 3}), 0)
    opening, first, _ = received(url)
    assert opening["records"] == call.goals[0].values and opening["token"] == "Bearer sesame"
    scores = [guess.score for guess in call.turns[0].hypotheses]
    assert [each["score"] for each in first["hypotheses"]] == scores


def test_a_bot_that_is_never_understood_fails_and_its_words_are_listed(url):
    [report] = dialogsim.run(study(f"{url}/chatter")).bots
    assert report.failures["unmapped"].calls == 6 and report.unmapped == {"Nice weather.": 18}


def test_callers_speak_in_sentences_after_the_recognisers_errors(url):
    loaded = dialogsim.load(rasa(url), {"channel.wrong_value": 0.3})
    finished = dialogsim.run(loaded)
    assert finished.results[0].metrics["success"].mean == 1
    assert set(finished.bots[0].unmapped) == {"Lovely."} and finished.bots[0].assumed == 0
    assert {"Yes.", "Yep.", "tea.", "Make it tea."} <= {each["message"] for each in received(url)}
    turns = [turn for _, call in finished.transcripts() for turn in call.turns if turn.heard]
    misheard = [turn for turn in turns if turn.heard.acts != turn.meant.acts]
    assert misheard
    for turn in misheard:
        assert all(act.value in turn.heard.words for act in turn.heard.acts if act.value)


def test_callers_can_speak_to_rasa_in_intents(url):
    loaded = rasa(url, speech="acts", intents={"task(buy)": "shop"})
    call = dialogsim.replay(loaded, 0)
    item, count = call.goals[0].values.values()
    assert [message["message"] for message in received(url)] == [
        *("/shop", f'/inform{{"item": "{item}"}}', f'/inform{{"count": "{count}"}}', "/affirm")
    ]
    assert prompts(call)[-1] == f"done(buy) result(item={item}) result(count={count}) goodbye"


def test_rasas_tracker_shows_what_it_really_ordered(url):
    """This one orders 3, whatever it read back."""
    for _, call in dialogsim.run(rasa(f"{url}/api")).transcripts():
        assert call.wrong_transaction == (call.goals[0].values["count"] != "3")


def test_values_that_a_bot_never_showed_are_reported_as_assumed(url):
    replies = REPLIES | {"So, {count} of {item}?": "confirm(item)"}
    assert dialogsim.run(rasa(url, replies=replies)).bots[0].assumed == 20


def test_rasas_empty_list_is_a_failure(url):
    assert dialogsim.run(rasa(f"{url}/raising")).bots[0].failures["empty"].calls == 20


def test_a_wrong_address_is_refused_before_any_call():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(dialogsim.InputError, match="no bot listens there"):
            dialogsim.run(study(f"http://127.0.0.1:{deaf.getsockname()[1]}"))


def test_the_command_line_calls_a_files_url_only_when_trusted(url, here):
    write("s.yaml", f"domain: train\ndialogues: 6\nmanager: {{bot: '{url}/crash'}}")
    refused = command("run", "s.yaml")
    assert refused.returncode == 2 and "--trust" in refused.stderr and not received(url)
    shown = command("run", "s.yaml", "--trust").stdout
    assert "failed 2 calls" in shown and "call 1, turn 1: HTTP status 500" in shown
    named = command("run", "train", "--manager", url, "--dialogues", 3)
    assert named.returncode == 0 and "failed 0 calls" in named.stdout


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        ({"url": "localhost:5005"}, "expected a URL"),
        ({"url": "http://me:secret@127.0.0.1"}, "use `token_from`"),
        ({"url": "http://127.0..1"}, "not the name of a host"),
        ({"token_from": "HOME"}, "must begin with DIALOGSIM_"),
        ({"replies": {"Where?": "ask(orign)"}}, "did you mean 'origin'"),
        ({"replies": {"To {town}?": "ask(origin)"}}, "there is no blank 'town'"),
        ({"replies": {"Right?": "confirm(origin)"}}, "needs {origin}"),
        ({"speech": "acts"}, "is for `protocol: rasa`"),
    ],
)
def test_mistakes_in_the_settings(bot, complaint):
    manager = {"bot": {"url": "http://127.0.0.1"} | bot}
    [mistake] = dialogsim.validate({"domain": "train", "manager": manager})
    assert complaint in mistake
