"""What both kinds of manager do around their strategy."""

import pytest

from support.helpers import near, prompts, scripted, simulate, slots

FLOW = {
    "states": {
        "first": {"prompt": "ask(a)", "next": {"if": "known(a)", "to": "second"}},
        "second": {"prompt": "ask(b)", "next": {"if": "known(b)", "do": "commit", "to": "bye"}},
        "bye": {"end": "goodbye"},
    }
}


@pytest.fixture(params=[{"ask": 1, "confirm": "none"}, {"flow": FLOW}], ids=["frame", "flow"])
def line(request):
    return lambda **settings: {"domain": slots(2), "manager": request.param | settings}


@pytest.mark.parametrize(
    ("heard", "following"),
    [
        ("silence", "no_input ask(b)"),
        ("mumble", "no_match ask(b)"),
        ("out_of_scope", "no_match ask(b)"),
        ("yes", "no_match ask(b)"),
        ("help", "explain ask(b)"),
        ("repeat", "ask(b)"),
        ("go_back", "ask(a)"),
        ("start_over", "ask(a)"),
        ("cancel", "ask(a)"),
        ("operator", "hand_over"),
    ],
)
def test_commands(line, heard, following):
    call = scripted(line(), "=", heard)
    assert prompts(call)[2] == following
    assert call.success == (heard != "operator")


def test_a_command_that_the_line_lacks_is_a_no_match(line):
    call = scripted(line(commands=["help"], operator=False), "repeat", "operator")
    assert prompts(call)[1:3] == ["no_match ask(a)"] * 2


def test_reprompts_escalate_and_start_afresh(line):
    study = line()
    study["domain"] |= {"wording": {"prompts": {"no_match": ["One.", "Two."], "ask": ""}}}
    call = scripted(study, "mumble", "mumble", "mumble", "=", "mumble")
    assert [turn.prompt.words for turn in call.turns[1:6]] == ["One.", "Two.", "Two.", "", "One."]


def test_the_keypad_takes_over_for_the_rest_of_the_task(line):
    call = scripted(line(keypad_after=2), "silence", "mumble")
    assert prompts(call)[1:4] == ["no_input ask(a)", "no_match ask(a) keypad", "ask(b) keypad"]


def test_the_keypad_has_its_own_error_rate(line):
    metrics = simulate(**line(keypad_after=1), channel={"lost": 1, "keypad": 0.1}).metrics
    assert metrics["turns"].mean == 3
    assert near(metrics["success"], 0.9**2)


@pytest.mark.parametrize("operator", [True, False])
def test_giving_up(line, operator):
    metrics = simulate(**line(give_up_after=3, operator=operator), channel={"lost": 0.5}).metrics
    failed = 1 - (1 - 0.5**3) ** 2
    assert near(metrics["dialogue_failures"], failed)
    assert near(metrics["contained"], 1 - failed if operator else 1)


def test_a_back_end_that_fails(line):
    metrics = simulate(**line(backend={"failure": 0.3, "retries": 1})).metrics
    assert near(metrics["backend_failures"], 0.09)
    assert near(metrics["contained"], 0.91)
    assert metrics["wrong_transactions"].mean == 0


def test_a_caller_tries_again_when_the_call_goes_on_after_a_failure():
    manager = {"backend": {"failure": 0.5, "then": "continue"}, "anything_else": True}
    metrics = simulate(slots(1), manager=manager).metrics
    assert near(metrics["turns"], 3 * 2)
    assert near(metrics["success"], 1)
    assert near(metrics["backend_failures"], 0.5)


def test_a_call_cut_off_by_the_turn_limit_is_counted(line):
    result = simulate(**line(), dialogues=10, channel={"lost": 1}, turn_limit=7)
    assert (result.metrics["turns"].mean, result.endings["turn_limit"]) == (7, 10)
    assert result.failed == {"turn_limit": [0, 1, 2]}


def test_a_call_that_ends_on_its_last_allowed_turn_is_not_cut_off(line):
    assert simulate(**line(), dialogues=10, turn_limit=2).endings["completed"] == 10
