"""Opt-in: DIALOGSIM_RASA names the `rasa` program of an environment that has Rasa 3."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

import dialogsim
from support.helpers import near

RASA = os.environ.get("DIALOGSIM_RASA")
PROJECT = Path(__file__).parents[3] / "examples" / "pizza-bot"

pytestmark = pytest.mark.skipif(not RASA, reason="DIALOGSIM_RASA does not name Rasa's program")


@pytest.fixture(scope="module")
def pizza(tmp_path_factory):
    """A study of the bot, which is trained and served on loopback, with its imported domain."""
    folder = tmp_path_factory.mktemp("rasa")
    project = shutil.copytree(PROJECT, folder / "pizza")
    quiet = os.environ | {"RASA_TELEMETRY_ENABLED": "false", "HOME": str(folder)}
    subprocess.run([RASA, "train", "--quiet"], cwd=project, env=quiet, check=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    line = [RASA, "run", "--interface", "127.0.0.1", "--port", str(port), "--enable-api", "--quiet"]
    study = {
        "domain": str(dialogsim.import_rasa(project, folder).path),
        "manager": {"bot": {"url": f"http://127.0.0.1:{port}", "protocol": "rasa", "timeout": 60}},
    }
    with subprocess.Popen(line, cwd=project, env=quiet) as server:
        try:
            loaded, deadline = dialogsim.load(study, trust=True), time.monotonic() + 180
            while dialogsim.replay(loaded, 0).ending == "bot_failure":
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(1)
            yield loaded
        finally:
            server.kill()


def outcome(study, changes, dialogues):
    finished = dialogsim.run(study, changes, dialogues=dialogues)
    [result], [report] = finished.results, finished.bots
    print(changes, result.metrics["success"], result.metrics["turns"], report, finished.seconds)
    assert not (report.failures or report.unmapped or report.assumed)
    return result.metrics


@pytest.mark.parametrize("speech", ["sentences", "acts"])
def test_without_errors_every_call_takes_four_turns_and_succeeds(pizza, speech):
    intents = {"task(pizza_form)": "order_pizza"} if speech == "acts" else {}
    metrics = outcome(pizza, {"manager.bot.speech": speech, "manager.bot.intents": intents}, 100)
    assert (metrics["success"].mean, metrics["turns"].mean) == (1, 4)


def test_a_no_heard_as_yes_orders_the_wrong_pizza_as_often_as_it_should(pizza):
    """Only the topping is misheard, half the time, and every no is heard as a yes.

    The correction that comes with the no is right half the time, and Rasa takes it as it submits.
    """
    changes = {
        "manager.bot.speech": "acts",
        "manager.bot.intents": {"task(pizza_form)": "order_pizza"},
        "channel": {"slots": {"topping": {"wrong_value": 0.5}}, "no_as_yes": 1},
    }
    assert near(outcome(pizza, changes, 400)["wrong_transactions"], 0.5 * 0.5)


def test_it_recovers_from_wrong_values_in_sentences(pizza):
    metrics = outcome(pizza, {"channel.wrong_value": 0.2}, 200)
    assert metrics["success"].mean > 0.9 and metrics["turns"].mean > 4
