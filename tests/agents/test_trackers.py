"""Equation 1 against examples worked by hand, and against a table of every value."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogsim.agents.trackers.bayesian import Assumptions, BayesianTracker, Prior
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.domains.acts import NONE


def evidence(scores=(), **answer):
    found = Evidence.with_room(20)
    for value, score in dict(scores).items():
        found.add(value, score)
    for name, number in answer.items():
        setattr(found, name, number)
    return found


def beliefs(prior, *turns, truthful=1.0, **assumptions):
    size = prior if isinstance(prior, int) else len(prior)
    chances = [] if isinstance(prior, int) else prior
    tracker = BayesianTracker.of(Prior.of(size, chances), Assumptions(truthful, **assumptions))
    for turn in turns:
        tracker.update(turn)
    return [tracker.chance_of(value) for value in range(min(size, 4))]


def test_a_prior_reranks_the_list():
    # 0.1 x 0.5, 0.6 x 0.3, and 0.2 x 0.1 and 0.1 x 0.1 off the list: 0.26 in all.
    found = beliefs([0.1, 0.6, 0.2, 0.1], evidence({0: 0.5, 1: 0.3}))
    assert found == pytest.approx([5 / 26, 18 / 26, 2 / 26, 1 / 26])


def test_a_value_that_is_second_twice_wins():
    # 0.5 x 0.05, 0.4 x 0.4, 0.05 x 0.5 and 0.05 x 0.05: 0.2125 in all.
    found = beliefs(4, evidence({0: 0.5, 1: 0.4}), evidence({2: 0.5, 1: 0.4}))
    assert found == pytest.approx([10 / 85, 64 / 85, 10 / 85, 1 / 85])


def test_a_denial_goes_by_the_user_action_model():
    # No has the chance 0.1 under the value asked about, and 0.9 under the others.
    found = beliefs([0.5, 0.3, 0.2], evidence(checked=0, no=1.0), truthful=0.9)
    assert found == pytest.approx([0.1, 0.54, 0.36])


def test_a_denial_of_two_values_counts_less_against_each():
    found = beliefs([0.8, 0.2], evidence(checked=0, no=1.0, others_right=0.5))
    assert found == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize("size", [100, 10**15])
def test_under_even_priors_the_first_belief_is_the_score(size):
    found = beliefs(size, evidence({0: 0.6, 1: 0.1}))
    assert found[:2] == pytest.approx([0.6, 0.1])


def test_only_the_adaptive_tracker_follows_a_changed_goal():
    turns = evidence({0: 0.9}), evidence({0: 0.9}), evidence({1: 0.9})
    assert beliefs(100, *turns)[0] > 0.99
    assert beliefs(100, *turns, changes=0.1)[1] > 0.45


def test_a_repeated_value_counts_for_less():
    # Even odds become (0.5 / (1 + 0.5 x 0.5 x 100)) to (0.5 / 100), in place of 100 to 1.
    twice = evidence({0: 0.5}), evidence({0: 0.5})
    assert beliefs(101, *twice)[0] == pytest.approx(100 / 101)
    assert beliefs(101, *twice, repeats=0.5)[0] == pytest.approx(100 / 126)


lists = st.dictionaries(st.sampled_from([NONE, *range(8)]), st.floats(0.01, 0.2), max_size=5)


@given(st.lists(st.floats(0.01, 1), min_size=8, max_size=8), st.lists(lists, max_size=6))
def test_it_equals_a_table_of_every_value(weights, turns):
    truthful, table = 0.9, np.array(weights) / sum(weights)
    tracker = BayesianTracker.of(Prior.of(8, table.tolist()), Assumptions(truthful))
    acts = np.where(np.eye(8), truthful, (1 - truthful) / 7)
    for scores in turns:
        tracker.update(evidence(scores))
        if listed := {value: score for value, score in scores.items() if value != NONE}:
            rest = max(1 - sum(scores.values()), 0) / (8 - len(listed))
            recogniser = np.array([listed.get(value, rest) for value in range(8)])
            table *= recogniser @ acts + scores.get(NONE, 0) / 8
            table /= table.sum()
    assert [tracker.chance_of(value) for value in range(8)] == pytest.approx(table)


def test_a_full_tracker_keeps_its_likeliest_values():
    tracker = BayesianTracker.of(Prior.of(10**6, []), Assumptions(0.99), room=4)
    for other in range(1, 50):
        tracker.update(evidence({other: 0.3, 0: 0.2}))
    assert tracker.best() == 0
    assert tracker.chance_of(0) == pytest.approx(1)
