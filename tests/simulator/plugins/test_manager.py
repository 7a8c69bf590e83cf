import json
import shutil
from pathlib import Path

import pytest

import dialogsim
from dialogsim.configs.code import find_code
from dialogsim.plugins import (
    PluginError,
    act,
    anything_else,
    ask,
    ask_task,
    confirm,
    done,
    goodbye,
    hand_over,
    not_found,
    offer,
    topic,
)
from support.helpers import BUY_TEA, SHOP, command, prompts, share_near, slots, write

CAREFUL = Path(__file__).parents[3] / "examples" / "careful.py"
Careful = find_code(f"{CAREFUL}:Careful", trusted=True)
NOISY = {"lost": 0.1, "misunderstood": 0.2, "no_as_yes": 0.05}
ENGINES = ["mesa", "compiled"]


def run(manager, domain="train", engine="compiled", dialogues=300, **study):
    whole = {"domain": domain, "manager": {"python": manager}, **study}
    return dialogsim.run(whole, dialogues=dialogues, engine=engine).results[0]


def script(*turns):
    class Scripted:
        def __init__(self, call):
            self.turns = list(turns)

        def respond(self, heard):
            return self.turns.pop(0) if self.turns else goodbye()

    return Scripted


def call_with(*turns, **study):
    whole = {"domain": SHOP, "scenarios": BUY_TEA, "manager": {"python": script(*turns)}}
    return dialogsim.replay(whole | study, 0)


class Teller:
    """For any domain. It uses all that a call offers, so that the engines can be compared."""

    def __init__(self, call):
        self.call, self.task, self.known = call, next(iter(call.identifications), None), {}

    def respond(self, heard):
        if heard.has("operator"):
            return hand_over()
        if heard.has("no") and not self.task:
            return goodbye()
        if heard.has("cancel") and self.task not in self.call.identifications:
            self.task, self.known = None, {}
        self.task = self.task or heard.task
        if not self.task:
            return [act("no_match"), ask_task()]
        wanted = self.call.tasks[self.task]
        for slot, value in heard.hypotheses[-1].acts.values.items():
            if slot in wanted and self.call.happens(heard.confidence(slot, value) + 0.5):
                self.known[slot] = value
        if missing := [slot for slot in wanted if slot not in self.known]:
            named = [] if self.task in self.call.identifications else [topic(self.task)]
            return [*named, ask(self.call.choose(missing))]
        task, known, self.known = self.task, self.known, {}
        if task in self.call.identifications and known != self.call.records:
            return [act("rejected", task), ask(wanted[0])]
        self.task = None
        return [done(task, known), anything_else()]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_tutorial_manager_holds_the_same_calls_as_the_frame_that_it_imitates(engine):
    study = {"domain": "train", "channel": NOISY, "dialogues": 300}
    frame = {"verify": "yes-detection", "initiative": "system"}
    [built_in] = dialogsim.run(study | {"manager": frame}, engine="compiled").results
    own = run(Careful, engine=engine, channel=NOISY)
    assert own.metrics["success"].mean < 1
    assert (own.metrics, own.failed) == (built_in.metrics, built_in.failed)


class Guide:
    """Offers at once, as the frame does with no confirmation and a large `offer_within`."""

    def __init__(self, call):
        self.call, self.values, self.entry = call, {}, None

    def respond(self, heard):
        if heard.has("bye"):
            return [done("find"), goodbye()]
        self.values |= heard.values
        wishes = {slot: value for slot, value in self.values.items() if value != "dontcare"}
        if not (found := self.call.find(self.values)):
            self.entry = None
            return not_found(wishes)
        last, asked = self.entry, heard.subjects("request")
        self.entry = found[
            (found.index(last) + heard.has("another")) % len(found) if last in found else 0
        ]
        told = asked if asked and self.entry == last else [*wishes, *asked]
        only = [act("no_other")] if heard.has("another") and self.entry == last else []
        return [*only, offer(self.entry["name"], {slot: self.entry[slot] for slot in told})]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_search_holds_the_same_calls_as_under_the_frame(engine):
    study = {"users": [{"another": 0.3, "volunteer": 0.4}], "channel": {"wrong_value": 0.2}}
    frame = {"confirm": "none", "initiative": "user", "offer_within": 1000}
    built_in = dialogsim.run({"domain": "restaurant", "manager": frame, **study}, dialogues=300)
    own = run(Guide, "restaurant", engine, **study)
    assert own.metrics == built_in.results[0].metrics


def test_the_tutorial_manager_is_short_and_is_the_one_in_the_manual():
    assert len(CAREFUL.read_text().splitlines()) < 40
    assert CAREFUL.read_text() in (CAREFUL.parents[1] / "docs" / "own-manager.md").read_text(
        "utf-8"
    )


@pytest.mark.parametrize("nbest", [None, 3])
def test_both_engines_give_the_same_results_and_records(nbest):
    study = {
        "domain": "banking",
        "manager": {"python": Teller},
        "users": [{"confused": 0.1, "operator": 0.02, "helped": 0.5}, {"model": "bigram"}],
        "channel": NOISY | {"substituted": 0.05, "nbest": nbest},
        "turn_limit": 25,
    }
    mesa, compiled = (dialogsim.run(study, dialogues=250, engine=each) for each in ENGINES)
    assert (mesa.engine, compiled.engine) == tuple(ENGINES)
    assert mesa.results == compiled.results
    assert 0 < mesa.results[0].metrics["success"].mean < 0.9
    [records] = compiled.records()
    replayed = [dialogsim.replay(study, index).success for index in range(20)]
    assert list(records["success"][:20]) == replayed


def test_taking_values_on_trust_succeeds_as_often_as_none_is_wrong():
    class Trusting:
        def respond(self, heard):
            return [done("book", heard.values), goodbye()] if heard else [ask("a"), ask("b")]

    result = run(Trusting, slots(2), dialogues=5000, channel={"wrong_value": 0.2})
    hits = round(result.metrics["success"].mean * 5000)
    assert share_near([1] * hits + [0] * (5000 - hits), 0.8**2)


def test_options_are_swept_and_compared_with_a_built_in_manager():
    variants = {
        "frame": {"manager.verify": "yes-detection", "manager.confirm": 1},
        "own": {"manager.python": Careful, "manager.options.at_once": 1},
    }
    study = {"domain": slots(3), "variants": variants, "sweep": {"channel.lost": [0, 0.2]}}
    finished = dialogsim.run(study, dialogues=300, engine="compiled")
    turns = [result.metrics["turns"].mean for result in finished.results]
    assert sorted(turns)[:2] == [4, 4] and len(finished.comparisons) == 2


def test_it_replaces_a_flow_and_says_which_of_its_states_are_missed(caplog):
    study = dialogsim.load("banking", {"manager": {"python": Teller}})
    assert "'ask_from', 'ask_amount'" in caplog.text
    assert "anything_else" in study.only_point().settings.channel.within


def test_returning_callers_are_the_same_on_both_engines():
    changes = {"manager": {"python": Careful}, "population": {"callers": 150, "days": 3}}
    mesa, compiled = (dialogsim.population("train", changes, engine=each) for each in ENGINES)
    assert mesa.equals(compiled) and len(mesa) > 0


def test_classes_can_be_swept_and_saved(here):
    sweep = {"manager.python": [Careful, Teller]}
    dialogsim.run("train", {"manager": {}, "sweep": sweep}, dialogues=20, out="out")
    results = json.loads(Path("out/results.json").read_text())["results"]
    assert [each["parameters"]["manager.python"].split(":")[1] for each in results] == [
        "Careful",
        "Teller",
    ]


def test_a_question_stands_until_another_is_put():
    call = call_with(ask_task(), ask("item"), act("no_match"), [done("buy"), act("no_input")])
    assert prompts(call)[2] == "no_match ask(item)"
    assert str(call.turns[2].meant) == 'inform(item="tea")'
    assert prompts(call)[3] == "done(buy) result(item) result(count) no_input ask_task"
    assert call.wrong_transaction and call.ending == "hung_up"


def test_a_slot_that_is_left_out_takes_its_default():
    domain = SHOP | {"tasks": {"buy": {"slots": ["item"], "optional": {"count": "2"}}}}
    assert call_with([done("buy", {"item": "tea"}), goodbye()], domain=domain).success


def test_a_hand_over_is_the_managers_failure_unless_the_caller_asked_for_it():
    assert call_with(ask_task(), hand_over()).ending == "dialogue_failure"
    assert call_with(ask_task(), hand_over(), users=[{"operator": 1}]).ending == "operator"


@pytest.mark.parametrize("engine", ENGINES)
def test_an_exception_names_the_dialogue_the_turn_and_the_line(engine):
    class Fragile:
        def __init__(self, call):
            self.index, self.turn = call.index, 0

        def respond(self, heard):
            self.turn += 1
            return {}["oops"] if (self.index, self.turn) == (70, 3) else ask("date")

    expected = r"Fragile: dialogue 70, turn 3: raised KeyError: 'oops' \(.*test_manager.py:\d+, in"
    with pytest.raises(PluginError, match=expected) as caught:
        run(Fragile, engine=engine, turn_limit=4)
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("said", "complaint"),
    [
        (None, "must return an act or a list of acts, not None"),
        ("ask(item)", "must return an act or a list of acts, not 'ask(item)'"),
        ([], "said nothing"),
        (ask("itme"), "there is no slot 'itme'; did you mean 'item'?"),
        (confirm("item", "tee"), "item has no value 'tee'"),
        (confirm("count", 2), "values are text"),
        (act("confirm", "item"), "needs a value"),
        (act("yes"), "there is no act 'yes'"),
        ([ask("item")] * 500, "said 500 acts at once"),
        ([done("buy")] * 17, "more than 16 tasks"),
    ],
)
def test_impossible_acts_are_explained(engine, said, complaint):
    with pytest.raises(PluginError) as caught:
        run(script(ask_task(), said), SHOP, engine)
    assert "dialogue 0, turn 2: " in str(caught.value) and complaint in str(caught.value)


@pytest.mark.parametrize(
    ("manager", "complaint"),
    [
        ({"python": Careful, "confirm": 2}, "manager.confirm: does nothing"),
        ({"python": Careful, "options": {"at_onec": 1}}, "'at_onec'"),
        ({"python": Path}, "must be a class with a method `respond`"),
        ({"python": "careful.py"}, "like mine.py:Careful"),
        ({"options": {"x": 1}}, "name one under `python`"),
    ],
)
def test_mistakes_in_the_settings(manager, complaint):
    [mistake] = dialogsim.validate({"domain": "train", "manager": manager})
    assert complaint in mistake


def test_a_file_runs_no_code_until_it_is_trusted(here):
    Path("team").mkdir()
    write("team/mine.py", f"open('ran', 'w').close()\n{CAREFUL.read_text()}")
    study = write("team/s.yaml", "domain: train\ndialogues: 9\nmanager: {python: mine.py:Careful}")
    assert dialogsim.validate(study) == []
    for use in (dialogsim.run, lambda study: dialogsim.replay(study, 0), dialogsim.CallModel):
        with pytest.raises(dialogsim.InputError, match=r"s.yaml:3: .* add --trust"):
            use(study)
    assert not Path("ran").exists()
    first = dialogsim.run(dialogsim.load(study, trust=True), out="out")
    assert first.results == dialogsim.run(dialogsim.load("out", trust=True)).results


def test_the_command_line_shares_the_calls_among_processes(here):
    shutil.copy(CAREFUL, "mine.py")
    line = ["run", "train", "--manager", "mine.py:Careful", "--set", "channel.lost=0.1", "--json"]
    shared = command(*line, "--dialogues", 10_001, "--engine", "mesa", "--workers", 2)
    alone = run(Careful, dialogues=10_001, channel={"lost": 0.1, "misunderstood": 0.2})
    [result] = json.loads(shared.stdout)["results"]
    assert result["metrics"]["turns"]["mean"] == alone.metrics["turns"].mean
