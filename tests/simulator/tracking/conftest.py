import random

import pytest

from dialogsim.logs.calls import Call, Hypothesis, Turn, WordHypothesis
from dialogsim.logs.notation import read_acts
from dialogsim.tracking.api import train_tracker

FOODS = ("thai", "greek", "french", "modern welsh", "korean", "cuban")


def _turn(prompt, heard, meant=None, **others):
    scored = heard.items() if isinstance(heard, dict) else [(heard, 1.0)]
    return Turn(
        read_acts(prompt),
        hypotheses=tuple(Hypothesis(read_acts(acts), score) for acts, score in scored),
        meant=None if meant is None else read_acts(meant),
        **others,
    )


def _invent(count, seed, values=FOODS, slot="food"):
    """Calls whose parser takes "not thai" for a wish, and whose scores only hint at the truth."""
    dice, calls = random.Random(seed), []
    for number in range(count):
        turns = []
        for _ in range(4):
            value, other = dice.sample(values, 2)
            wanted = not turns or dice.random() < 0.4
            words = f"i want {value} please" if wanted else f"anything but {value}"
            misheard = dice.random() < 0.15
            top, second = (other, value) if misheard else (value, other)
            score = dice.uniform(0.4, 0.7) if misheard else dice.uniform(0.55, 0.95)
            shares = {top: score, second: 1 - score}
            turns.append(
                _turn(
                    "anything_else" if turns else f"ask({slot})",
                    {f"inform({slot}={each})": share for each, share in shares.items()},
                    f"inform({slot}={value})" if wanted else "",
                    transcription=words,
                    word_hypotheses=tuple(
                        WordHypothesis(words.replace(value, each), share)
                        for each, share in shares.items()
                    ),
                )
            )
        calls.append(Call(id=f"{seed}-{number}", caller=str(number % 20), turns=tuple(turns)))
    return calls


@pytest.fixture(scope="session")
def turn():
    return _turn


@pytest.fixture(scope="session")
def invent():
    return _invent


@pytest.fixture(scope="session")
def model():
    return train_tracker(_invent(300, seed=0))
