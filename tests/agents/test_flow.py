import pytest

import dialogsim
from support.helpers import prompts, scripted, slots

TRANSFER = [{"tasks": [{"transfer": {"amount": 500, "from": "savings", "to": "checking"}}]}]
CLEAR_SPEAKER = [{"volunteer": 1}]


def bank(name, *heard):
    return scripted({"extends": name, "scenarios": TRANSFER, "users": CLEAR_SPEAKER}, "=", *heard)


MISHEARD_TWICE = "task(transfer) amount=900 from=savings to=checking", "no amount=50"


def test_the_bank_transfers_an_amount_that_is_misheard_twice():
    call = bank("banking", *MISHEARD_TWICE)
    assert prompts(call)[3].startswith("done(transfer) result(amount=50)")
    assert call.wrong_transaction
    assert not call.success


def test_the_fixed_bank_confirms_it_again():
    call = bank("banking-fixed", *MISHEARD_TWICE)
    assert prompts(call)[3].startswith("topic(transfer) confirm(amount=50)")
    assert (
        call.turns[3].prompt.words == "Transfer 50 pounds from savings to checking. Is that right?"
    )
    assert call.success


def flow(**states):
    scenarios = [{"tasks": [{"book": {"a": 1, "b": 2}}]}]
    return {"domain": slots(2), "scenarios": scenarios, "manager": {"flow": {"states": states}}}


def asking(*transitions):
    done = {"if": "complete", "do": "commit", "to": "bye"}
    return {"prompt": ["ask(a)", "ask(b)"], "next": [*transitions, done]}


BYE = {"end": "goodbye"}


@pytest.mark.parametrize(
    ("guard", "heard", "holds"),
    [
        ("a > 5 and not known(b)", ["a=7"], True),
        ("a > 5", ["b=7"], False),
        ("a == b", ["a=7", "b=7"], True),
        ("heard(a) and heard(b)", ["a=7", "b=7"], False),
        ("heard(a) and not changed(a)", ["a=7", "a=7"], True),
        ("heard(a) and not changed", ["a=7", "a=8"], False),
        ("silence", ["silence"], True),
        ("no", ["no"], True),
        ("task(book) and busy and possible", ["a=1"], True),
    ],
)
def test_guards(guard, heard, holds):
    study = flow(ask=asking({"if": guard, "to": "out"}), out={"end": "operator"}, bye=BYE)
    call = scripted(study | {"turn_limit": len(heard)}, *heard)
    assert (call.ending == "operator") == holds


def test_counters():
    counting = [
        {"if": "count(tries) == 2", "to": "out"},
        {"if": "no", "do": "count(tries)", "to": "ask"},
    ]
    call = scripted(flow(ask=asking(*counting), out={"end": "failure"}, bye=BYE), "no", "no", "no")
    assert (len(call.turns), call.ending) == (4, "dialogue_failure")


def test_confirming_an_unknown_slot_asks_for_it():
    check = {
        "prompt": ["confirm(a)", "confirm(b)"],
        "next": {"if": "complete and yes", "do": "commit", "to": "bye"},
    }
    assert prompts(scripted(flow(check=check, bye=BYE), "a=1"))[:2] == [
        "ask(a) ask(b)",
        "confirm(a=1) ask(b)",
    ]


def test_a_loop_of_commits_ends_the_call():
    spin = {
        "task": "book",
        "next": [{"if": "not busy", "to": "bye"}, {"do": "commit", "to": "spin"}],
    }
    assert scripted(
        flow(ask=asking({"if": "yes", "to": "spin"}), spin=spin, bye=BYE), "yes"
    ).ending == ("dialogue_failure")


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ({"ask": asking(), "bye": BYE, "lost": BYE}, "states.lost: is unreachable"),
        ({"ask": asking(), "bye": {"prompt": "ask(a)"}}, "states.bye: has no way out"),
        ({"ask": asking(), "bye": {"prompt": "ask(a)", "next": "ask"}}, "no state ends the call"),
        (
            {
                "ask": asking({"if": "no", "to": "pit"}),
                "pit": {"prompt": "ask(a)", "next": "pit"},
                "bye": BYE,
            },
            "states.pit: is a dead end",
        ),
        (
            {
                "ask": asking(),
                "bye": {"next": [{"if": "yes", "to": "end"}, {"to": "bye"}]},
                "end": BYE,
            },
            "bye -> bye can loop for ever",
        ),
        (
            {"ask": asking(), "bye": {"next": {"if": "yes", "to": "end"}}, "end": BYE},
            "last transition unguarded",
        ),
        ({"ask": asking({"to": "bye"}), "bye": BYE}, "is never taken"),
        ({"ask": asking(), "by": BYE}, "there is no state 'bye'; did you mean 'by'?"),
        ({"ask": {"prompt": "ask(a)", "next": "bye"}, "bye": BYE}, "no task is ever carried out"),
        (
            {"ask": asking({"if": "no", "do": "forgt", "to": "ask"}), "bye": BYE},
            "did you mean 'forget'?",
        ),
        ({"ask": asking({"if": "count(x) > 1", "to": "ask"}), "bye": BYE}, "'x' is not known"),
    ],
)
def test_flows_are_checked_before_they_run(states, message):
    found = dialogsim.validate(flow(**states))
    assert [message in each for each in found] == [True]


def test_a_syntax_must_express_what_its_state_asks():
    study = flow(ask=asking() | {"syntax": "only_a"}, bye=BYE)
    study["domain"] |= {"syntaxes": {"only_a": ["a"]}}
    [mistake] = dialogsim.validate(study)
    assert "the syntax only_a cannot express inform(b)" in mistake


def test_frame_settings_are_refused_for_a_flow():
    [mistake] = dialogsim.validate("banking", {"manager.confirm": 1})
    assert "manager.confirm: is a setting of the slot frame" in mistake


def test_a_partial_answer_is_progress_and_only_the_rest_is_asked():
    assert prompts(scripted(flow(ask=asking(), bye=BYE), "b=2"))[1] == "ask(a)"


def test_the_line_obeys_a_command_when_the_guard_on_it_is_false():
    study = flow(ask=asking({"if": "operator and known(a)", "to": "bye"}), bye=BYE)
    assert scripted(study, "operator").ending == "operator"
    assert scripted(study, "a=1", "operator").ending == "completed"


def test_a_task_with_an_unknown_slot_is_not_carried_out():
    call = scripted(flow(ask={"prompt": "ask(a)", "next": {"do": "commit", "to": "bye"}}, bye=BYE))
    assert prompts(call)[-1] == "impossible(book) goodbye"


def test_a_transaction_before_the_first_turn_is_not_blamed_on_the_last_calls_goal():
    study = flow(fee={"next": {"do": ["start(fee)", "commit"], "to": "ask"}}, ask=asking(), bye=BYE)
    study["domain"]["tasks"]["fee"] = {"frequency": 0}
    [result] = dialogsim.run(study | {"users": [{"hang_up": 1}]}, dialogues=20).results
    assert result.metrics["wrong_transactions"].mean == 1
    assert result.by_task["book"].metrics["wrong_transactions"].mean == 0
