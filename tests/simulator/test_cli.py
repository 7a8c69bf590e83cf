import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.helpers import command, write

pytestmark = pytest.mark.usefixtures("here")


def test_run_names_a_failed_call_that_replay_shows():
    printed = command(
        "run", "train", "--dialogues", "2e3", "--seed", 9, "--set", "channel.lost=0.3"
    )
    assert "train: 2,000 calls, seed 9" in printed.stdout
    hint = printed.stdout.split("See one with: dialogsim ")[1].split()
    shown = command(*hint).stdout
    assert "Failure (wrong transaction)" in shown
    assert "<- misheard" in shown


def test_json_is_alone_on_standard_output():
    printed = command("run", "train", "--dialogues", 100, "--json", "--out", "out")
    [result] = json.loads(printed.stdout)["results"]
    assert (result["parameters"], result["dialogues"]) == ({}, 100)
    assert list(result["by_user"]["plain"]["metrics"]["success"]) == ["mean", "low", "high"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run bankng", "did you mean 'banking'?"),
        (
            "run train --set channel.lost=2",
            "--set channel.lost=2: channel.lost: expected a probability",
        ),
        ("run banking --set users.0.share=0.5", "with --set users.0.share=0.5: users: the prob"),
        ("run train --set lost", "expected a path and a value"),
        ("run train --dialogues 0", "--dialogues: dialogues: must be from 1 to"),
        ("run train --workers 0", "workers: must be from 1"),
        ("run train --out taken", "study.yaml: exists already"),
        ("init taken", "study.yaml: exists already"),
        ("import sgd missing.json --out x", "missing.json: cannot be read"),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(arguments, message):
    Path("taken").mkdir()
    write("taken/study.yaml", "mine")
    printed = command(*arguments.split())
    assert (printed.returncode, printed.stdout) == (2, "")
    assert message in printed.stderr
    assert "Traceback" not in printed.stderr
    assert [path.read_text() for path in Path("taken").iterdir()] == ["mine"]


def test_users_text_stays_text_in_the_terminal():
    write("s.yaml", 'extends: train\nusers: [{name: "[red]\\e[2J台"}, {name: b}]')
    printed = command(
        "run", "s.yaml", "--dialogues", 50, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert r"[red]\x1b[2J\u53f0" in printed.stdout


def test_help_imports_nothing_heavy():
    code = "import sys, dialogsim.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "mesa", "pydantic", "networkx", "pandas"} & set(loaded)


def test_only_a_large_first_run_compiles_and_only_once(here):
    fresh = {"env": os.environ | {"NUMBA_CACHE_DIR": str(here / "cache")}}
    notes = [
        command("run", study, "--dialogues", dialogues, **fresh).stderr
        for study, dialogues in (("train", 1000), ("train", 20_000), ("banking", 1000))
    ]
    assert ["Compiling" in note for note in notes] == [False, True, False]
    assert ["compiled engine" in note for note in notes] == [False, True, True]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("engine", ["compiled", "mesa"])
def test_ctrl_c_stops_a_run_cleanly(engine):
    reader, writer = os.openpty()
    arguments = ["run", "train", "--dialogues", "1e12", "--workers", "2", "--engine", engine]
    line = [sys.executable, "-m", "dialogsim", *arguments]
    terminal = {"stderr": writer, "env": os.environ | {"TERM": "xterm"}, "start_new_session": True}
    with subprocess.Popen(line, **terminal) as process, os.fdopen(reader, "rb", 0) as screen:
        os.close(writer)
        shown = b""
        while b"Calling" not in shown:
            shown += screen.read(1000)
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):  # once every process has let go of the terminal
            while more := screen.read(1000):
                shown += more
    assert process.returncode == 130
    assert b"Traceback" not in shown
