"""Every file, command and snippet in the manual works, in the order of its page."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import dialogsim
from dialogsim.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLAIN_COMMAND = re.compile(r"dialogsim ((?:[\w ./=-]|'[^']*')+)")


def run_shell(code, environment):
    """Commands that need no shell run in this process, which saves seconds of imports each."""
    plain = [PLAIN_COMMAND.fullmatch(line) for line in code.splitlines()]
    if not all(plain):
        subprocess.run(["bash", "-ec", code], env=environment, check=True)
        return
    for line in plain:
        result = CliRunner().invoke(app, shlex.split(line[1]), catch_exceptions=False)
        assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, here):
    for folder in ("benchmarks", "examples"):
        (here / folder).symlink_to(ROOT / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "DIALOGSIM_BENCHMARK_SCALE": "0.0001"}
    names = {}
    for heading, code in re.findall(r"(?ms)^```([^\n]*)\n(.*?)^```$", page.read_text("utf-8")):
        match heading.split():
            case ["yaml"]:
                name = code.splitlines()[0].removeprefix("# ")
                Path(name).write_text(code, "utf-8")
                assert dialogsim.validate(name) == []
            case ["json" | "csv" | "python", name]:
                Path(name).write_text(code, "utf-8")
            case ["sh"]:
                run_shell(code, environment)
            case ["python"]:
                exec(code, names)
            case other:
                assert other == ["sh", "setup"]  # what CI itself runs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8", "replace")  # images
        headings = [
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings


def test_the_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["reference"]
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == reference()


@pytest.mark.slow
def test_the_benchmarks_other_tables_have_the_rows_of_the_manual():
    tables = ["--only=starting", "--only=commands", "--only=bots"]
    command = [sys.executable, ROOT / "benchmarks" / "speed.py", "--scale=0.0001", *tables]
    printed = subprocess.check_output(command, text=True)
    rows = set(re.findall(r"(?m)^\| ((?!`run train|`run bus|-)[^|]+) \|", printed))
    assert len(rows) > 20
    manual = (ROOT / "docs" / "speed.md").read_text("utf-8")
    assert [row for row in rows if f"| {row} |" not in manual] == []
