import pytest

import dialogsim
from support.helpers import near, simulate, slots

# Two questions, an answer of two acts, two checks, a yes, and then done and goodbye.
TIMING = {"prompt": 3, "answer": 0.7, "pause": 0.25}
PROMPTS, REST = 4 * 3, 3 * 0.7 + 2 * 0.25 + 2 * 3


@pytest.mark.parametrize(
    ("more", "seconds"),
    [
        ({}, PROMPTS + REST),
        ({"prompts": {"ask(a)": 10, "ask": 1, "result": 0.5}}, 10 + 1 + 6 + REST + 1),
        ({"states": {"confirm_book": 1}}, 6 + 1 + REST),
    ],
)
def test_a_flawless_call_takes_the_sum_of_its_parts(more, seconds):
    metrics = simulate(slots(2), 50, timing=TIMING | more).metrics
    assert metrics["call_time"].mean == pytest.approx(seconds)


def test_barging_in_saves_half_of_a_prompt_on_average():
    metrics = simulate(slots(2), timing=TIMING, users=[{"barge_in": 0.4}]).metrics
    assert near(metrics["call_time"], PROMPTS * (1 - 0.4 / 2) + REST)
    assert near(metrics["barge_ins"], 2 * 0.4)


def test_a_condition_can_ask_for_the_time():
    own = {"brief": f"call_time < {PROMPTS + REST - 0.001}"}
    result = simulate(slots(2), timing=TIMING, users=[{"barge_in": 0.5}], metrics=own)
    assert near(result.metrics["brief"], 1 - 0.5**2)


def test_a_manager_can_forbid_it():
    result = simulate(slots(2), 50, users=[{"barge_in": 1}], manager={"barge_in": False})
    assert result.metrics["barge_ins"].mean == 0


def test_an_interruption_can_be_harder_to_recognise():
    study = {"channel": {"wrong_value": 0.1}, "manager": {"confirm": "none"}}
    result = simulate(slots(1), users=[{"barge_in": 0.5}], timing={"barge_in_errors": 3}, **study)
    assert near(result.metrics["success"], 1 - (0.5 * 0.1 + 0.5 * 0.3))


def test_measuring_leaves_the_calls_as_they_were_on_either_engine():
    plain = dialogsim.run("banking", dialogues=300).results[0].metrics
    on_mesa, compiled = (
        dialogsim.run(
            "banking", {"users.0.barge_in": 0.5, "path": {}}, dialogues=300, engine=name
        ).results[0]
        for name in ("mesa", "compiled")
    )
    assert on_mesa == compiled
    assert set(compiled.metrics) - set(plain) == {"path_score", "call_time", "barge_ins"}
    assert plain.items() <= compiled.metrics.items()


def test_simulated_logs_have_the_times():
    study = {"domain": slots(2), "timing": TIMING, "users": [{"barge_in": 1}]}
    first, second = next(dialogsim.simulate_logs(study)).turns
    assert first.barge_in
    assert first.prompt_start == 0 < first.answer_start < 6
    assert second.prompt_start == pytest.approx(first.answer_start + 2 * 0.7 + 0.25)


def test_unknown_prompts_and_states_are_named():
    timing = {"prompts": {"ask(dat)": 1}, "states": {"bok": 1}}
    mistakes = " ".join(dialogsim.validate("train", {"timing": timing}))
    assert "did you mean 'date'" in mistakes
    assert "did you mean 'book'" in mistakes
