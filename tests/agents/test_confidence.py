"""N-best lists against their settings, and what managers make of scripted ones."""

import functools
import itertools

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

import dialogsim
from support.helpers import calls, near, prompts, scripted, share_near, simulate, slots

NOISY = {"lost": 0.1, "wrong_value": 0.3}


def answers(channel, count, **study):
    """The turns of each call in which a value was given."""
    channel = {"channel": channel, "manager": {"verify": "yes-detection"}}
    return [
        [turn for turn in call.turns if turn.meant and turn.meant.acts[-1].kind == "inform"]
        for call in calls(slots(1), count, **channel, **study)
    ]


@functools.cache
def first_lists():
    nbest = {"length": 4, "truth_on_list": 0.6, "separation": 0.8}
    return [turns[0] for turns in answers(NOISY | {"nbest": nbest}, 1500, turn_limit=1)]


def test_lists_have_their_length_and_falling_scores():
    for turn in first_lists():
        scores = [guess.score for guess in turn.hypotheses]
        assert len(set(map(str, turn.hypotheses))) == len(scores) <= 4
        assert scores == sorted(scores, reverse=True)
        assert sum(scores) <= 1
    assert np.mean([len(turn.hypotheses) for turn in first_lists()]) > 3.99


def test_the_truth_is_on_the_list_as_often_as_set():
    wrong = [turn for turn in first_lists() if turn.heard != turn.meant]
    assert share_near((turn.heard == turn.meant for turn in first_lists()), 0.9 * 0.7)
    assert share_near((str(turn.meant) in map(str, turn.hypotheses) for turn in wrong), 0.6)


def test_scores_are_calibrated_and_separate_as_set():
    scores = np.array([turn.hypotheses[0].score for turn in first_lists()])
    right = np.array([turn.heard == turn.meant for turn in first_lists()])
    area = mannwhitneyu(scores[right], scores[~right]).statistic / right.sum() / (~right).sum()
    assert area == pytest.approx(0.8, abs=0.04)
    for band in (scores < 0.5, scores > 0.8):
        assert share_near(right[band], scores[band].mean())


def test_errors_come_back_as_set():
    channel = {"wrong_value": 0.4, "retry_error": 0.5, "same_wrong_value": 0.7}
    heard = [
        [(turn.heard.acts[-1], turn.meant.acts[-1]) for turn in turns]
        for turns in answers(channel, 900)
    ]
    retries = [pair for call in heard for pair in itertools.pairwise(call)]
    assert share_near((call[0][0] != call[0][1] for call in heard), 0.4)
    assert share_near((now != meant for _, (now, meant) in retries), 1 - 0.6 * 0.5)
    assert share_near((now == last for (last, _), (now, meant) in retries if now != meant), 0.7)


def test_a_value_has_its_own_confusions():
    scenarios = [{"tasks": [{"book": {"a": "7"}}]}]
    heard = answers({"wrong_value": 1, "confusable": 3}, 40, scenarios=scenarios, turn_limit=1)
    assert len({str(turns[0].heard) for turns in heard}) == 3


TV = {
    "slots": {
        "show": ["news", "quiz", "film"],
        "channel": {
            "values": ["one", "two"],
            "depends_on": {"slot": "show", "values": {"quiz": "two"}},
        },
        "day": {"values": ["mon", "tue", "wed"], "covered": ["mon", "tue"]},
    },
    "tasks": {"record": {"slots": ["show", "channel", "day"]}},
}
FLOW = {
    "states": {
        "collect": {
            "prompt": ["ask(show)", "ask(channel)", "ask(day)"],
            "next": {"if": "complete", "to": "check"},
        },
        "check": {
            "prompt": ["confirm(show)", "confirm(day)"],
            "next": [{"if": "yes", "do": "commit", "to": "bye"}, {"if": "changed", "to": "check"}],
        },
        "bye": {"end": "goodbye"},
    }
}
EITHER = pytest.mark.parametrize(
    "strategy", [{"initiative": "user"}, {"flow": FLOW}], ids=["frame", "flow"]
)


def call(manager, *heard, show="news", day="mon"):
    wanted = {"show": show, "channel": "two" if show == "quiz" else "one", "day": day}
    study = {"domain": TV, "manager": manager, "scenarios": [{"tasks": [{"record": wanted}]}]}
    return scripted(study | {"channel": {"nbest": 5}}, *heard)


@EITHER
@pytest.mark.parametrize(
    ("score", "second"), [(0.2, "no_match ask"), (0.6, "confirm"), (0.9, "done")]
)
def test_two_thresholds(strategy, score, second):
    manager = strategy | {"thresholds": {"reject": 0.3, "accept": 0.8}}
    assert prompts(call(manager, {"show=news channel=one day=mon": score}))[1].startswith(second)


def test_a_guard_can_ask_for_confidence():
    way = {"if": "confidence(day) > 0.7", "do": "commit", "to": "bye"}
    collect = FLOW["states"]["collect"]
    states = FLOW["states"] | {"collect": collect | {"next": [way, collect["next"]]}}
    for score, second in ((0.8, "done"), (0.6, "confirm")):
        heard = {"show=news channel=one day=mon": score}
        assert prompts(call({"flow": {"states": states}}, heard))[1].startswith(second)


def test_after_a_denial_the_tracker_offers_its_next_best():
    manager = {"tracker": "williams", "script": ["show", "channel"]}
    heard = {"show=film": 0.5, "show=news": 0.4}, "no"
    assert prompts(call(manager, *heard))[1:3] == ["confirm(show=film)", "confirm(show=news)"]


def test_a_denied_value_with_no_rival_is_asked_for_again():
    manager = {"tracker": "williams", "script": ["show", "channel"]}
    assert prompts(call(manager, {"show=film": 0.6}, "no"))[2] == "ask(show)"


def test_a_default_that_is_confirmed_is_believed():
    domain = {
        "slots": {"a": {"size": 10**6}},
        "tasks": {"t": {"optional": {"a": "1"}, "keeps_default": 1}},
    }
    manager = {"tracker": "williams", "thresholds": {"reject": 0.5}}
    result = simulate(domain, 1000, manager=manager)
    assert result.metrics["success"].mean == result.metrics["turns"].mean == 1


# Confidence: show 0.7, day 0.4 and channel 1.
DOUBTFUL = {
    "show=film channel=one day=tue": 0.4,
    "show=film channel=one": 0.3,
    "channel=one": 0.3,
}


@EITHER
@pytest.mark.parametrize(
    ("priority", "order"),
    # Day scores 2/3 x 0.5 + 1/3 x 0.6 = 0.533. Show scores 2/3 x its priority + 0.1.
    [(0.66, ["ask(show)", "ask(day)"]), (0.64, ["ask(day)", "ask(show)"])],
)
def test_the_order_of_clarification(strategy, priority, order):
    manager = strategy | {"clarify": {"slot": 0.8}, "slots": {"show": {"priority": priority}}}
    held = call(manager, DOUBTFUL)
    assert prompts(held)[1:3] == order
    assert "confirm(show=news)" in prompts(held)[3]
    assert held.success


@pytest.mark.parametrize(("dependencies", "third"), [(True, "confirm"), (False, "ask(channel)")])
def test_a_dependency_spares_a_question(dependencies, third):
    manager = {"clarify": {"slot": 0.8}, "dependencies": dependencies}
    held = call(manager, {"show=film channel=one day=mon": 0.5, "day=mon": 0.4}, show="quiz")
    assert prompts(held)[1] == "ask(show)"
    assert prompts(held)[2].startswith(third)


@EITHER
def test_a_doubtful_utterance_is_said_again_but_not_for_ever(strategy):
    poor = {"show=news channel=one day=mon": 0.2}
    held = call(strategy | {"clarify": {"utterance": 0.3, "slot": 0}}, poor, poor, poor)
    assert [each.split()[0] for each in prompts(held)[1:4]] == [
        *["rephrase"] * 2,
        "confirm(show=news)",
    ]
    assert held.turns[0].meant == held.turns[1].meant == held.turns[2].meant


@EITHER
def test_a_value_that_is_not_covered(strategy):
    assert call(strategy, day="wed").ending == "hung_up"
    misheard = call(strategy, "show=news channel=one day=wed")
    assert prompts(misheard)[1].startswith("not_covered(day=wed) ask")
    assert misheard.success


def test_the_measures_against_closed_forms():
    assert near(simulate(TV).metrics["not_covered"], 1 / 3)
    # Perfect scores have every error, and nothing else, said again: 0.25 + 0.25 ** 2 times.
    channel = {"wrong_value": 0.25, "nbest": {"length": 1, "separation": 1, "usual_score": 0.5}}
    manager = {"confirm": "none", "clarify": {"utterance": 0.5, "slot": 0}}
    metrics = simulate(slots(1), 10_000, channel=channel, manager=manager).metrics
    assert near(metrics["rephrases"], 0.3125)
    assert near(metrics["total_turns"], 4 + 2 * 0.3125)
    assert near(metrics["top_accuracy"], 1 - 0.25**3)
    assert metrics["rephrases_warranted"].mean > 0.98


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"manager.thresholds": {"reject": 0.9, "accept": 0.3}}, "is above `accept`"),
        ({"manager.tracker": {"kind": "williams", "changes": 0.2}}, "does not use this"),
        ({"manager.tracker": {"kind": "adaptive", "priors": {"rout": {}}}}, "did you mean 'route'"),
        ({"channel.nbest.separation": 0.2}, "must be from 0.5"),
        ({"channel.nbest": 50}, "must be from 1 to 20"),
        ({"channel.nbest.length": {2: 0.5}}, "sum"),
    ],
)
def test_mistakes(changes, complaint):
    [mistake] = dialogsim.validate("bus", changes)
    assert complaint in mistake
