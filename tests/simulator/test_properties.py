"""What holds for every study."""

import json
from collections import Counter

import pytest
from hypothesis import given

import dialogsim
from dialogsim.engines.choice import choose_engine
from dialogsim.results.transcript import NamedAct, transcribe
from dialogsim.testing.strategies import studies
from support.grammar import fits
from support.helpers import SHOP, command

CALLS = 25
ENDINGS = {"completed", "hung_up", "operator", "dialogue_failure", "backend_failure", "turn_limit"}


def transcripts(study, engine):
    point = study.only_point()
    playing = choose_engine(engine, CALLS).for_point(point)
    return [transcribe(point, index, playing.turns(index)) for index in range(CALLS)]


@given(studies())
def test_both_engines_hold_the_same_valid_calls_and_every_call_ends(document):
    study = dialogsim.load(document)
    calls = transcripts(study, "mesa")  # first, because Python checks every index
    assert calls == transcripts(study, "compiled")
    for call in calls:
        assert call.ending in ENDINGS
        assert len(call.turns) - 1 <= document["turn_limit"]
        for turn in call.turns:
            for utterance in filter(None, (turn.meant, turn.heard)):
                assert fits(study.only_point().domain, turn.syntax, utterance.acts), turn

    # A run reuses its parts from call to call, while each replay starts afresh.
    [result] = dialogsim.run(study, dialogues=CALLS, engine="mesa").results
    assert +Counter(result.endings) == Counter(call.ending for call in calls)
    assert result.metrics["success"].mean == sum(call.success for call in calls) / CALLS
    assert result.metrics["turns"].mean == sum(len(call.turns) - 1 for call in calls) / CALLS


@given(studies())
def test_totals_do_not_depend_on_the_engine_or_the_workers(document):
    study = dialogsim.load(
        document, {"dialogues": 120, "sweep": {"manager.operator": [True, False]}}
    )
    expected = dialogsim.run(study, engine="mesa").to_dict()
    for workers in (1, 2, 5):
        assert dialogsim.run(study, engine="compiled", workers=workers).to_dict() == expected


@given(studies())
def test_goal_directed_callers_say_only_what_is_true(document):
    document["users"] = [user | {"model": "goal-directed"} for user in document["users"]]
    for call in transcripts(dialogsim.load(document), "compiled"):
        if any(goal.task == "find" for goal in call.goals):
            continue  # its goal may have changed
        truths = {pair for goal in call.goals for pair in goal.values.items()}
        for turn in call.turns:
            informs = [act for act in turn.meant.acts if act.kind == "inform"] if turn.meant else []
            assert {(act.subject, act.value) for act in informs} <= truths


def test_the_grammar_check_refuses_what_does_not_fit():
    domain = dialogsim.load({"domain": SHOP}).only_point().domain
    buy, item, order = (
        NamedAct("task", "buy"),
        NamedAct("inform", "item"),
        NamedAct("inform", "order"),
    )
    assert fits(domain, "ask_task", [buy, item])
    for acts in ([], [item], [buy, order], [buy, item, item], [buy, NamedAct("help")]):
        assert not fits(domain, "ask_task", acts)


@pytest.mark.parametrize("engine", ["mesa", "compiled"])
def test_other_processes_give_the_same_output(engine, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "4711")
    printed = command(
        "run", "banking", "--dialogues", 10_500, "--workers", 2, "--engine", engine, "--json"
    )
    here = dialogsim.run("banking", dialogues=10_500, workers=1, engine="compiled")
    assert json.loads(printed.stdout) == here.to_dict()


def test_one_points_habits_do_not_reach_the_next():
    habits = [{"amount": {"inform(amount)": 0.9}}, {}, {"amount": {"inform(amount)": 0.1}}]
    swept = dialogsim.run("banking", {"sweep": {"users.0.choices": habits}}, dialogues=300)
    for own, result in zip(habits, swept.results, strict=True):
        [alone] = dialogsim.run("banking", {"users.0.choices": own}, dialogues=300).results
        assert alone.metrics == result.metrics


def test_another_seed_gives_other_calls():
    assert dialogsim.replay("train", 0, seed=1).goals != dialogsim.replay("train", 0, seed=2).goals
    assert dialogsim.replay("train", 0, seed=2).goals != dialogsim.replay("train", 1, seed=1).goals


def test_two_strategies_meet_the_same_callers():
    mix = {"users": [{"name": "a"}, {"name": "b", "reply": "one"}]}
    for index in range(20):
        one, other = (dialogsim.replay(name, index, mix) for name in ("banking", "banking-fixed"))
        assert one.user == other.user
        assert [goal.values for goal in one.goals] == [goal.values for goal in other.goals]
