"""Where calls go on Boda's chart."""

import pytest
from hypothesis import given, settings

import dialogsim
from dialogsim.agents.trail import Mark
from dialogsim.charts import path_chart
from dialogsim.charts.ladder import Place, rows_of
from dialogsim.charts.traffic import Outcome
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn
from dialogsim.logs.notation import read_acts
from dialogsim.testing.strategies import studies
from support.helpers import slots

TRIP = (Task("trip", {"city": "Oslo", "day": "Monday"}),)


def route(*exchanges, closing="done(trip)", tasks=TRIP, **call):
    """Each step of one call: its row, and its marks."""
    turns = tuple(
        Turn(read_acts(prompt), hypotheses=(Hypothesis(read_acts(heard), 1.0),))
        for prompt, heard in (each.split("|") for each in exchanges)
    )
    paths = dialogsim.paths(
        logs=[Call(tasks=tasks, turns=turns, closing=read_acts(closing), **call)]
    )
    labels = {place: row.label for row in rows_of(paths) for place in row.places}
    return [
        " ".join([labels[step.target], *(mark.name for mark in Mark if step.marks & mark)])
        for step in paths.steps.sort_values("turn").itertuples()
    ]


CITY, DAY = "ask(city)|inform(city=Oslo)", "ask(day)|inform(day=Monday)"
SURE_OF_CITY, SURE_OF_DAY = "confirm(city=Oslo)|yes", "confirm(day=Monday)|yes"


def test_the_neutral_path_takes_every_row():
    assert route(CITY, SURE_OF_CITY, DAY, SURE_OF_DAY) == ["city", "✓ city", "day", "success"]


def test_a_rejection_turns_down_and_an_error_stays_level():
    steps = route(
        CITY, "confirm(city=Oslo)|no", "ask(city)|mumble", closing="ask(city)", success=False
    )
    assert steps == ["city", "start REJECTED", "start", "caller gave up"]


def test_a_verification_that_never_comes_was_skipped():
    assert route(CITY, DAY, SURE_OF_DAY) == ["(✓ city) SKIPPED", "day", "success"]


def test_a_verification_that_comes_later_was_not():
    steps = route(CITY, DAY, "confirm(city=Oslo) confirm(day=Monday)|yes")
    assert steps == ["city", "city + day", "success"]


def test_an_echo_verifies_while_it_asks():
    steps = route(CITY, "echo(city=Oslo) " + DAY, SURE_OF_DAY)
    assert steps == ["city", "day IMPLICIT", "success"]


def test_a_value_that_the_manager_did_not_take_does_not_count():
    both = "ask(city)|inform(city=Oslo) inform(day=Monday)"
    assert route(both, SURE_OF_CITY, DAY, SURE_OF_DAY) == ["city", "✓ city", "day", "success"]


def test_an_answer_that_is_not_covered_gains_nothing():
    steps = route(
        "ask(city)|inform(city=Rome) inform(day=Monday)", "not_covered(city=Rome) " + CITY
    )
    assert steps[0] == "start REJECTED"


def test_a_menu_leads_to_a_sub_dialogue_and_back():
    tasks = (Task("weather", {"city": "Oslo"}), Task("film", {"day": "Monday"}))
    steps = route(
        *("ask_task|task(weather)", CITY, SURE_OF_CITY),
        "done(weather) anything_else|task(film) inform(day=Monday)",
        *(SURE_OF_DAY, "done(film) anything_else|no"),
        tasks=tasks,
        closing="goodbye",
    )
    assert steps == ["chosen CHOSEN", "city", "done", "day CHOSEN", "done", "success"]


def test_a_search_goes_on_to_offers_and_details():
    steps = route(
        "welcome|inform(city=Rome)",
        "not_found(city=Rome)|inform(city=Oslo)",
        "offer(name=Fjord)|request(phone)",
        "offer(name=Fjord) result(phone=1)|bye",
        closing="",
    )
    assert steps == ["start REJECTED", "offer SKIPPED", "details", "success"]


def test_logs_that_never_show_an_end_are_not_all_hang_ups():
    assert route(CITY, closing="") == ["end, outcome not logged"]
    report = dialogsim.report(logs=[Call(turns=()), Call(turns=(Turn(),))])
    assert report.findings == ["2 logged calls do not say how they ended, so they have no score."]
    assert "path score" not in report.to_html()


def shape(paths):
    """Logs number their tasks and slots in their own order, so places are compared by name."""

    def named(packed):
        task, held, verified = Place.of(packed)
        if packed < 0 or task < 0:
            return packed
        names = paths.tasks[task].slots
        sets = [
            frozenset(name for at, name in enumerate(names) if bits >> at & 1)
            for bits in (held, verified)
        ]
        return paths.tasks[task].name, *(sets if held else [verified])

    return {
        (step.turn, named(step.source), named(step.target), step.marks, step.barge_in): step.calls
        for step in paths.steps.itertuples()
    }


@pytest.mark.parametrize("name", ["banking", "bus", "tv", "restaurant"])
def test_simulated_calls_and_their_logs_give_the_same_paths(name):
    study = dialogsim.load(
        name, {"dialogues": 200, "users.0.barge_in": 0.3, "users.0.hang_up": 0.02}
    )
    simulated = dialogsim.paths(study, engine="compiled")
    logged = dialogsim.paths(logs=list(dialogsim.simulate_logs(study)))
    assert logged.score.mean == pytest.approx(simulated.score.mean)
    assert logged.drop_outs().keys() <= set(simulated.states)
    assert logged.barge_in_rate == pytest.approx(0.3, abs=0.06)

    failures = Outcome.GOAL_NOT_MET, Outcome.BROKEN_OFF, Outcome.HANG_UP

    def without_failures(paths):  # a log does not say which failures were wrong transactions
        return {step: calls for step, calls in shape(paths).items() if step[2] not in failures}

    assert without_failures(logged).items() <= without_failures(simulated).items()
    assert logged.outcomes[Outcome.SUCCESS] == simulated.outcomes[Outcome.SUCCESS]


@settings(max_examples=12)
@given(studies())
def test_any_study_has_the_same_paths_on_both_engines_and_loses_no_call(study):
    on_mesa, compiled = (
        dialogsim.paths(study, dialogues=12, engine=name) for name in ("mesa", "compiled")
    )
    assert shape(on_mesa) == shape(compiled)
    steps = compiled.steps
    assert steps.calls[steps.turn == 1].sum() == sum(compiled.outcomes.values()) == 12
    assert {place for row in rows_of(compiled) for place in row.places} >= set(steps.target)


@pytest.mark.parametrize("count", [10, 30])
def test_rows_grow_with_the_slots_and_not_with_their_combinations(count):
    names = [f"slot {number}" for number in range(count)]
    domain = {"slots": {name: ["x", "y"] for name in names}, "tasks": {"book": {"slots": names}}}
    study = {"domain": domain, "users": [{"reply": "part"}], "manager": {"confirm": 3}}
    paths = dialogsim.paths(study, dialogues=5000)
    assert paths.steps.target.nunique() > 2 * count + 6
    assert len(rows_of(paths)) <= 2 * count + 6


def test_a_call_longer_than_the_chart_still_counts():
    endless = {"domain": slots(1), "channel": {"lost": 1}, "turn_limit": 150}
    paths = dialogsim.paths(endless, dialogues=3)
    assert (paths.outcomes[Outcome.BROKEN_OFF], paths.score.mean, paths.turns) == (3, -1, 150)
    assert (paths.steps.turn.max(), paths.steps.target.min(), paths.drop_outs()["book"]) == (
        100,
        2**24,
        3,
    )


def test_real_calls_are_drawn_with_their_barge_ins(public_data):
    calls = dialogsim.read_logs(public_data / "dstc2" / "dstc2_traindev.tar.gz", "dev")
    paths = dialogsim.paths(logs=calls)
    interrupted = sum(turn.barge_in for call in calls for turn in call.turns)
    assert paths.steps.calls[paths.steps.barge_in > 0].sum() == interrupted > 0
    assert paths.outcomes[Outcome.SUCCESS] == sum(call.success for call in calls)
    drawn = path_chart(paths).to_svg()
    assert all(
        words in drawn for words in ("506 calls", "barge-in", "offer", "past the trial limit")
    )


def test_a_row_tells_what_is_verified_from_what_is_only_given():
    manager = {"confirm": 1, "ask": "part", "verify": "yes-detection"}
    paths = dialogsim.paths({"domain": slots(2), "manager": manager}, dialogues=200)
    first, second = paths.tasks[0].slots
    labels = {row.label for row in rows_of(paths)}
    assert {f"✓ {first}, {second} given", f"✓ {second}, {first} given"} <= labels


def test_tasks_that_are_too_many_share_one_ladder():
    slots = {f"{task}{unit}": ["x", "y"] for task in range(20) for unit in "ab"}
    tasks = {f"t{task}": {"slots": [f"{task}a", f"{task}b"]} for task in range(20)}
    tasks["t7"]["frequency"] = 20
    study = {"domain": {"slots": slots, "tasks": tasks}, "manager": {"script": list(slots)}}
    rows = rows_of(dialogsim.paths(study, dialogues=1000))
    own, shared = ([row.label for row in rows if len(row.tasks) == size] for size in (1, 19))
    assert own == ["chosen", "7a", "✓ 7a", "7b", "done"]
    assert shared == ["chosen", "1 given", "1 given, 1 ✓", "2 given, 1 ✓", "done"]


def test_logged_states_past_the_limit_count_as_one(monkeypatch):
    monkeypatch.setattr("dialogsim.charts.logged.MOST_STATES", 3)
    asking = read_acts("ask(city)")
    calls = [
        Call(
            tasks=TRIP, turns=(Turn(asking, state="a"), Turn(asking, state=last)), ending="hung_up"
        )
        for last in "bcde"
    ]
    assert dialogsim.paths(logs=calls).drop_outs() == {"b": 1, "(other states)": 3}
