"""Against a server in a process of its own, on loopback."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

import dialogsim

BOT = Path(__file__).parents[1] / "plugins" / "faulty_bot.py"


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([sys.executable, BOT], stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.kill()


def study(url):
    channel = {"wrong_value": 0.3, "no_as_yes": 0.3}
    whole = {"domain": "train", "channel": channel, "manager": {"bot": url}}
    return dialogsim.load(whole, trust=True)


def test_a_bot_is_sampled_and_its_counterexample_replays(url, here):
    findings = dialogsim.check(study(url), only=["no_loop", "cancel_works"], samples=300, out="bad")
    sampled, broken = findings.properties.values()
    assert sampled.holds and not sampled.exhaustive and "no proof" in sampled.verdict
    assert (broken.holds, broken.errors) == (False, 0)
    assert not dialogsim.recheck(study(url), "bad").passed


def test_a_bots_calls_are_held_at_once(url):
    """The bot answers only when four are waiting."""
    changes = {"manager.bot": {"url": f"{url}/together", "concurrency": 4}}
    loaded = dialogsim.load(study(url), changes)
    [finding] = dialogsim.check(loaded, only="finishes", errors=0, samples=4).properties.values()
    assert finding.holds and "sample of 4 " in finding.verdict


def test_a_wrong_address_breaks_no_property():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(dialogsim.InputError, match="no bot listens there"):
            dialogsim.check(study(f"http://127.0.0.1:{deaf.getsockname()[1]}"))


def test_a_bot_that_does_not_answer_passes_nothing(url):
    findings = dialogsim.check(study(f"{url}/chatter"), samples=5)
    assert findings.properties["finishes"].counterexample.fault == "the bot fails to answer"
    assert "The bot failed in" in findings.properties["no_loop"].verdict
    with pytest.raises(dialogsim.InputError, match="failed in every dialogue"):
        dialogsim.check(study(f"{url}/chatter"), only="no_loop", samples=5)
