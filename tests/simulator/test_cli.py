import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dialogsim
from dialogsim.cli.app import main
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
        ("run train --out taken", "study.yaml: has no results of its own"),
        ("init taken", "study.yaml: exists already"),
        ("import sgd missing.json --out x", "missing.json: cannot be read"),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(arguments, message, monkeypatch, capsys):
    Path("taken").mkdir()
    write("taken/study.yaml", "mine")
    monkeypatch.setattr(sys, "argv", ["dialogsim", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
    assert [path.read_text() for path in Path("taken").iterdir()] == ["mine"]


def test_users_text_stays_text_in_the_terminal():
    write("s.yaml", 'extends: train\nusers: [{name: "[red]\\e[2J台"}, {name: b}]')
    printed = command(
        "run", "s.yaml", "--dialogues", 50, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert r"[red]\x1b[2J\u53f0" in printed.stdout


def test_a_closed_pipe_stops_neither_the_saving_nor_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["run", "train", "--dialogues", "9", "--set", "goals=turns<1", "--out", "out"]
    line = [sys.executable, "-m", "dialogsim", *arguments]
    finished = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writer)
    assert finished.returncode == 1
    assert finished.stderr.splitlines()[-1] == f"Wrote {Path('out/study.yaml')}"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_is_lost_is_an_error():
    line = [sys.executable, "-m", "dialogsim", "--version"]
    with Path("/dev/full").open("w") as full:
        finished = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert finished.returncode == 2
    assert finished.stderr == "standard output cannot be written to: No space left on device\n"


def test_help_imports_nothing_heavy():
    code = "import sys, dialogsim.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "mesa", "pydantic", "networkx", "pandas"} & set(loaded)


def test_only_a_large_first_run_compiles_and_only_once(here):
    fresh = {"env": os.environ | {"NUMBA_CACHE_DIR": str(here / "cache")}}
    small = command("run", "train", "--dialogues", 1000, **fresh).stderr
    assert "Compiling" not in small and "compiled engine" not in small
    line = [sys.executable, "-m", "dialogsim", "run", "train", "--dialogues", "20000"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **fresh) as large:
        first_note = large.stderr.readline()
        large.kill()
    assert "Compiling" in first_note
    dialogsim.run("train", dialogues=20_000)  # which fills the usual cache
    later = command("run", "banking", "--dialogues", 1000).stderr
    assert "Compiling" not in later and "compiled engine" in later


# Tests that run in the background pass on a deafness to Ctrl-C. The alarm ends a run that goes on.
AS_IN_A_TERMINAL = """
import signal
from dialogsim.cli.app import main
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(120)
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("engine", "is_killed"), [("compiled", False), ("mesa", False), ("mesa", True)]
)
def test_ctrl_c_or_a_kill_leaves_no_worker_behind(engine, is_killed):
    reader, writer = os.openpty()
    arguments = ["run", "train", "--dialogues", "1e12", "--workers", "2", "--engine", engine]
    line = [sys.executable, "-c", AS_IN_A_TERMINAL, *arguments]
    terminal = {"stderr": writer, "env": os.environ | {"TERM": "xterm"}, "start_new_session": True}
    with subprocess.Popen(line, **terminal) as process, os.fdopen(reader, "rb", 0) as screen:
        os.close(writer)
        shown = b""
        while b"Calling" not in shown:
            shown += screen.read(1000)
        if is_killed:
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):  # once every process has let go of the terminal
            while more := screen.read(1000):
                shown += more
    assert process.returncode == (-signal.SIGKILL if is_killed else 130)
    assert b"Traceback" not in shown
