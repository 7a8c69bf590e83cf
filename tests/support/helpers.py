"""Short ways to run studies, and to hold a scripted call with a manager or a user."""

import math
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import dialogsim
from dialogsim.testing import scripted as scripted


def slots(count, size=1000):
    """A domain with one task, whose slots are a, b, c and so on."""
    names = "abcdefgh"[:count]
    return {
        "slots": {name: {"size": size} for name in names},
        "tasks": {"book": {"slots": [*names]}},
    }


SHOP = {
    "slots": {"item": ["tea", "jam", "oil"], "count": ["1", "2", "3"], "order": {"size": 9}},
    "tasks": {
        "buy": {"slots": ["item", "count"]},
        "track": {"slots": ["order"], "kind": "enquiry", "together_with": ["track"]},
    },
}
BUY_TEA = [{"tasks": [{"buy": {"item": "tea", "count": "2"}}]}]


def simulate(domain, dialogues=100_000, **study):
    return dialogsim.run(
        {"domain": domain, **study}, dialogues=dialogues, engine="compiled"
    ).results[0]


def near(estimate, truth):
    """Within about four standard errors."""
    return estimate.mean == pytest.approx(truth, abs=estimate.high - estimate.low + 1e-9)


def share_near(hits, truth):
    hits = list(hits)
    error = math.sqrt(truth * (1 - truth) / len(hits))
    return sum(hits) / len(hits) == pytest.approx(truth, abs=4 * error)


def calls(domain, count, **study):
    loaded = dialogsim.load({"domain": domain, **study})
    return [dialogsim.replay(loaded, index, engine="mesa") for index in range(count)]


def meant(call):
    return [str(turn.meant) for turn in call.turns if turn.meant]


def prompts(call):
    return [str(turn.prompt).replace('"', "") for turn in call.turns]


def replies(call):
    return [text.replace('"', "") for text in meant(call)]


def write(name, text):
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return name


def mistakes_in(text, name="f.yaml"):
    return dialogsim.validate(write(name, text))


def command(*arguments, **options):
    line = [sys.executable, "-m", "dialogsim", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **options)
