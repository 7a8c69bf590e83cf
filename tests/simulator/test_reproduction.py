"""The page on what reproduces, and Lin and Lee's transition probabilities."""

import runpy
from pathlib import Path

import pytest

import dialogsim

DOCS = Path(__file__).parents[2] / "docs"
CALLS = 1_000_000


@pytest.mark.slow
def test_the_reproduction_page_is_current():
    reproduction = runpy.run_path(str(DOCS / "make_reproduction.py"))["reproduction"]
    assert (DOCS / "reproduction.md").read_text("utf-8") == reproduction()


# The figures are those of a separate simulation of the same rules, as text to keep their digits.
@pytest.mark.parametrize(
    ("manager", "no_as_yes", "expected"),
    [
        (
            {},
            0,
            {
                "q": ".482",
                "p_prime": ".103",
                "s": ".0654",
                "s_prime": ".085",
                "verified_wrong": ".0343",
            },
        ),
        (
            {"confirm": 1},
            0,
            {
                "q": ".9925",
                "p_prime": ".0075",
                "s": ".186",
                "s_prime": ".200",
                "verified_wrong": ".0584",
            },
        ),
        (
            {"verify": "individual-slot-consistency"},
            0,
            {"p_prime": ".071", "verified_wrong": ".0724"},
        ),
        (
            {"verify": "slot-and-logic-consistency"},
            0.1,
            {"s": ".0070", "s_prime": ".0098", "verified_wrong": ".0041"},
        ),
    ],
    ids=["VSC", "VSC-1C", "VISC", "VSLC"],
)
def test_lin_and_lees_transition_probabilities(manager, no_as_yes, expected):
    channel = {"lost": 0.2, "misunderstood": 0.3, "no_as_yes": no_as_yes}
    study = {"domain": "train", "channel": channel, "manager": manager, "transitions": True}
    transitions = dialogsim.run(study, dialogues=CALLS).results[0].transitions
    for name, text in expected.items():
        figure, rounding = float(text), 0.5 / 10 ** (len(text) - 1)
        # Slots in a call move together, so a call counts as one trial. Both simulations have error.
        error = (2 * figure * (1 - figure) / CALLS) ** 0.5
        assert getattr(transitions, name) == pytest.approx(figure, abs=3 * error + rounding), name
