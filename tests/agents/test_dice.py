import numpy as np
from scipy import stats

from dialogsim.agents.dice import Dice, Streams


def test_the_generator_is_splitmix64():
    dice = Dice(key=0, counter=1234567)
    assert [dice._bits() for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_streams_and_dialogues_are_even_and_independent():
    streams, draws = Streams.seeded(0), []
    for dialogue in range(8000):
        streams.begin(dialogue)
        draws.append([dice.one_of(4) for dice in (streams.goals, streams.goals, streams.user)])
    first, second, other = np.array(draws).T
    cells = 64 * first[1:] + 16 * second[1:] + 4 * other[1:] + first[:-1]
    assert stats.chisquare(np.bincount(cells, minlength=256)).pvalue > 0.001


def test_an_option_without_weight_is_never_taken():
    dice = Dice.for_stream(1, 0)
    assert {dice.option([0.0, 0.1, 0.0, 0.2, 0.0]) for _ in range(500)} == {1, 3}
