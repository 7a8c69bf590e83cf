"""The command, what its verdicts claim, and your own properties."""

import contextlib
import itertools
import json
import random
import sys
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialogsim
from dialogsim.plugins import ask, done, goodbye, inform
from support.helpers import command, slots, write

ONE_TRANSFER = {"scenarios": [{"tasks": ["transfer"]}]}


def misheard(turns):
    return [(turn["meant"], turn["heard"]) for turn in turns if "heard" in turn]


def only(study, **options):
    [finding] = dialogsim.check(study, **options).properties.values()
    return finding


def test_banking_has_the_papers_flaw_and_the_saved_call_tests_the_fix(here):
    printed = command(
        "check", "banking", "--json", "--only", "no-wrong-transaction", "--out", "bad"
    )
    [found] = json.loads(printed.stdout)["properties"]
    assert (printed.returncode, found["holds"], found["errors"]) == (1, False, 2)
    wrong = [turn for turn in found["transcript"] if turn["meant"] != turn["heard"]]
    assert [turn["heard"]["acts"][-1]["subject"] for turn in wrong] == ["amount", "amount"]

    again = command("check", "banking", "--replay", "bad")
    assert again.returncode == 1 and again.stdout.count("<- misheard") == 2
    [fixed] = dialogsim.recheck("banking-fixed", "bad").properties.values()
    assert fixed.holds and not fixed.exhaustive and "prompt 7 has changed" in fixed.verdict


def test_the_fixed_bank_survives_one_error_but_not_two():
    for finding in dialogsim.check("banking-fixed").properties.values():
        assert finding.verdict == "holds for every dialogue with up to 1 error and 100 turns."
    findings = dialogsim.check("banking-fixed", ONE_TRANSFER, errors=2).properties
    assert [name for name in findings if not findings[name].holds] == ["no_wrong_transaction"]
    assert misheard(findings["no_wrong_transaction"].counterexample.turns) == [
        ('inform(amount="1")', 'inform(amount="2")'),
        ('no inform(amount="1")', "yes"),
    ]


def test_an_invented_act_is_an_error_of_its_own():
    """Yes heard as no, with an amount that nobody said, is as bad as the paper's flaw."""
    study = ONE_TRANSFER | {"extends": "banking", "properties": {"no_wrong_transaction": 2}}
    finding = only(
        dialogsim.load(study, {"channel.slots.amount.wrong_value": 0}), only="no_wrong_transaction"
    )
    assert finding.errors == 2
    assert misheard(finding.counterexample.turns) == [("yes", 'no inform(amount="2")')]


def never(condition, domain, errors=0, **study):
    properties = {"mine": {"never": condition, "errors": errors}}
    return only({"domain": domain, "properties": properties, **study}, samples=200)


@pytest.mark.parametrize(
    ("condition", "goal"),
    [
        ("a == '777'", "book(a=777, b=1)"),
        ("a > 998 and a * 2 < 2000", "book(a=999, b=1)"),
        ("a == b and b == '5'", "book(a=5, b=5)"),
    ],
)
def test_a_condition_tells_apart_the_values_that_it_names(condition, goal):
    finding = never(f"done(book) and {condition}", slots(2))
    assert finding.exhaustive and finding.counterexample.goals == [goal]


@pytest.mark.parametrize(
    ("condition", "errors"),
    [
        ("done(transfer) and not achieved(identify)", None),
        ("asks(amount) and state != 'ask_amount'", None),
        ("state == 'confirm' and confirms(to) and from == to", None),
        ("asks(pin) and heard(pin)", 1),
        ("said(yes) and heard(no)", 1),
        ("said(amount) and not heard(amount)", 1),
        ("achieved(transfer) and task(transfer) and turns == 3", 0),
        ("achieved(transfer) and turns < 3", None),
    ],
)
def test_what_a_condition_can_ask(condition, errors):
    mine = {"properties": {"mine": {"never": condition}}}
    finding = only(ONE_TRANSFER | {"extends": "banking"} | mine, only="mine")
    assert finding.exhaustive and (None if finding.holds else finding.errors) == errors


TERMS = ["a", "b", "'1'", "0", "1e308", "turns", "state", "cost", "efficiency", "ending", "user"]
NUMBERS = st.sampled_from(TERMS) | st.builds(
    "{} {} {}".format, st.sampled_from(TERMS), st.sampled_from("+*/"), st.sampled_from(TERMS)
)
TRUTHS = st.sampled_from(["done(book)", "asks(a)", "not heard(b)", "success", "achieved(book)"])
TRUTHS |= st.builds("{} {} {}".format, NUMBERS, st.sampled_from(["==", "<", "in"]), NUMBERS)


@settings(max_examples=40)
@given(st.sampled_from(["always", "never", "at_end"]), st.lists(TRUTHS, min_size=1, max_size=2))
def test_any_condition_is_refused_clearly_or_sampling_does_not_beat_its_proof(kind, truths):
    study = {"domain": slots(2, 3), "channel": {"wrong_value": 0.1}}
    study["properties"] = {"mine": {kind: " and ".join(truths)}}
    with contextlib.suppress(dialogsim.InputError):
        searched, sampled = only(study), only(study, search="sample", samples=10)
        assert searched.exhaustive
        assert sampled.holds or (not searched.holds and searched.errors <= sampled.errors)


def test_a_search_task_is_searched_through_every_entry():
    domain = {
        "slots": {"food": ["thai", "greek", "fish"]},
        "database": [{"name": "Lotus", "food": "thai"}, {"name": "Delos", "food": "greek"}],
        "tasks": {"find": {"kind": "search", "slots": ["food"], "unmatched": {"food": 0.2}}},
    }
    findings = dialogsim.check({"domain": domain, "channel": {"wrong_value": 0.1}}).properties
    assert all(each.holds and each.exhaustive and not each.bounds for each in findings.values())
    assert never("food == 'fish'", domain).counterexample.goals == ["find(food=fish)"]


def test_guards_constraints_and_confusions_tell_values_apart():
    ways = [{"if": "a == '400'", "to": "bye"}, {"do": "commit", "to": "bye"}]
    flow = {"states": {"ask": {"prompt": "ask(a)", "next": ways}, "bye": {"end": "goodbye"}}}
    dropped = only({"domain": slots(1), "manager": {"flow": flow}}, only="finishes")
    assert dropped.counterexample.goals == ["book(a=400)"]

    assert never("a <= 900", slots(1) | {"constraints": ["a > 900"]}).holds
    letters = {"slots": {"a": [*"pqrs"]}, "tasks": {"book": {"slots": ["a"]}}}
    channel = {"slots": {"a": {"confusions": {"s": {"q": 0.1}}}}}
    confused = never("wrong_transaction", letters, 1, channel=channel, manager={"confirm": "none"})
    assert misheard(confused.counterexample.turns) == [('inform(a="s")', 'inform(a="q")')]


def test_values_that_cannot_be_grouped_are_named_as_a_bound_and_then_sampled():
    holding = never("a + b > 2000", slots(2))
    assert holding.holds and holding.bounds == ["a and b are each 1, 2 or 1000"]
    assert holding.bounds[0] in holding.verdict and "sample" in holding.verdict
    broken = never("a - b > 100 and a - b < 900", slots(2))
    assert not broken.holds


def test_long_lists_of_many_tasks_are_named_as_a_bound_and_then_sampled():
    tasks = {f"t{number}": {"kind": "enquiry"} for number in range(32)}
    domain = {"tasks": tasks, "tasks_per_call": {1: 0.5, 3: 0.5}}
    holding = never("done(t0) and not task(t0)", domain, errors=1)
    assert holding.bounds == ["the caller has fewer than 3 tasks"] and "sample" in holding.verdict
    assert len(never("turns > 2", domain, errors=1).counterexample.goals) == 3
    pairs = domain | {"tasks_per_call": {1: 0.5, 2: 0.5}}
    rare = never("task(t7) and task(t30)", pairs, errors=1)
    assert rare.exhaustive and sorted(rare.counterexample.goals) == ["t30()", "t7()"]


def test_a_search_that_is_cut_short_says_how_far_it_got():
    finding = only("banking-fixed", only="no_loop", budget=2_000, samples=20)
    assert (finding.holds, finding.exhaustive) == (True, False)
    assert finding.verdict.startswith("no break in a sample of 20 dialogues with up to 1 error,")
    assert "every dialogue with no errors" in finding.verdict and "budget" in finding.verdict


def test_a_verdict_does_not_depend_on_the_clock(monkeypatch):
    usual = only("train", only="no_loop"), only("train", only="no_loop", budget=1, samples=9)
    hours = itertools.count(step=3600)
    for clock in ("monotonic", "process_time", "perf_counter"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    slow = only("train", only="no_loop"), only("train", only="no_loop", budget=1, samples=9)
    assert slow == usual and slow[0].exhaustive
    assert slow[1].verdict.startswith("no break in a sample of 9 ")


def test_a_large_turn_takes_more_of_the_budget():
    def is_covered(idle):
        domain = slots(2)
        domain["slots"] |= {f"idle{number}": {"size": 2} for number in range(idle)}
        study = {"domain": domain, "channel": {"lost": 0.1}}
        return only(study, only="no_loop", budget=40, samples=1).exhaustive

    assert is_covered(0) and not is_covered(900)


def test_a_study_without_errors_says_so():
    assert "make no errors" in only({"domain": slots(2)}, only="finishes").verdict


@pytest.mark.parametrize(("accept", "errors"), [(0.9, 1), (None, 2)])
def test_each_interval_between_thresholds_is_tried(accept, errors):
    study = {
        "domain": slots(1),
        "channel": {"wrong_value": 0.1, "no_as_yes": 0.1, "nbest": 1},
        "manager": {"verify": "yes-detection", "thresholds": {"reject": 0.3, "accept": accept}},
    }
    findings = dialogsim.check(study, errors=2, samples=20).properties
    assert findings["no_wrong_transaction"].errors == errors
    assert findings["no_wrong_transaction"].exhaustive
    assert findings["no_loop"].holds  # however often a right guess can score low


class Hasty:
    def __init__(self, call):
        self.setup()

    def setup(self):
        pass

    def respond(self, heard):
        return [done("book", heard.values), goodbye()] if heard.values else ask("a")


class Locking(Hasty):
    def setup(self):
        self.lock = threading.Lock()


class Seeded(Hasty):
    def setup(self):
        self.chance = random.Random(1)


class Closing(Hasty):
    def setup(self):
        self.itself = lambda: self


class Gambling(Hasty):
    def setup(self):
        random.random()


class Hoarding(Hasty):
    def setup(self):
        self.model = bytes(1_000_000)


class Dithering(Hasty):
    def __init__(self, call):
        call.choose(range(10**6))


class LockingAfterALoss(Hasty):
    is_open = False

    def respond(self, heard):
        self.lock = threading.Lock() if self.is_open and not heard.values else None
        self.is_open = True
        return super().respond(heard)


def test_a_branch_that_cannot_be_searched_voids_every_proof():
    study = {"domain": slots(1), "channel": {"lost": 0.1}, "manager": {"python": LockingAfterALoss}}
    findings = dialogsim.check(study, samples=5).properties
    assert [name for name in findings if findings[name].exhaustive] == []
    assert findings["confirms_before_commit"].errors == 0


@pytest.mark.parametrize(
    "changes",
    [
        *({"manager.python": each} for each in (Locking, Seeded, Closing, Gambling)),
        *({"manager.python": each} for each in (Hoarding, Dithering)),
        {"manager.tracker": "williams", "channel.nbest": 3},
        {"manager.thresholds.reject": 0.1, "channel.nbest": 3},
    ],
)
def test_what_can_only_be_sampled_is_never_called_proof(changes):
    study = dialogsim.load({"domain": slots(1)}, changes)
    finding = only(study, only="no_wrong_transaction", samples=20)
    assert finding.holds and not finding.exhaustive
    assert "no proof" in finding.verdict and "every" not in finding.verdict


class Stammering:
    def __init__(self, call):
        self.call = call

    def reply(self, prompt):
        return [] if self.call.goes_wrong(0.1) else inform("a", self.call.goal.values["a"])


class Crackling:
    """It garbles the second utterance, if any."""

    def __init__(self, call):
        self.call, self.turns = call, 0

    def carry(self, prompt, said):
        self.turns += 1
        if self.turns == 2 and said.values and self.call.goes_wrong(0.1):
            return inform("a", self.call.wrong_value("a", said.values["a"]))
        return said


def test_a_caller_and_a_channel_of_your_own_are_searched():
    study = {"domain": slots(1, 3), "users": [{"python": Stammering}]}
    study |= {"channel": {"python": Crackling}, "manager": {"confirm": "none"}}
    finding = only(study, only="no_wrong_transaction", errors=3, samples=1)
    assert (finding.holds, finding.errors, finding.exhaustive) == (False, 2, True)


def test_a_python_property_runs_only_when_trusted(here):
    write("mine.py", "def brief(call):\n    assert len(call.turns) <= 3, 'too long'\n")
    write("s.yaml", "extends: train\nproperties: {brief: {python: 'mine.py:brief'}}")
    with pytest.raises(dialogsim.InputError, match=r"s\.yaml:2: .*--trust"):
        dialogsim.check("s.yaml")
    finding = only(dialogsim.load("s.yaml", trust=True), samples=20)
    assert (finding.errors, finding.counterexample.fault) == (1, "too long")


async def never_run(call):
    return False


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (never_run, "must be a plain function"),
        (lambda call: (yield), "must be a plain function"),
        (lambda call: sys.exit(0), "raised SystemExit"),
        (lambda call: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_python_property_that_judges_nothing_is_refused(function, complaint):
    with pytest.raises(dialogsim.InputError, match=complaint):
        dialogsim.check({"domain": slots(1), "properties": {"mine": {"python": function}}})


def test_findings_show_themselves():
    findings = dialogsim.check({"domain": slots(1), "manager": {"confirm": "none"}})
    assert "\nFAIL  confirms_before_commit: broken with 0 errors.\nok    fin" in repr(findings)
    shown = repr(findings.properties["confirms_before_commit"].counterexample).splitlines()
    assert shown[1:3] == ["  wants book(a=1)", '  1. prompt: ask(a) | meant: inform(a="1")']


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("[no_loops]", "did you mean 'no_loop'"),
        ("{no_loop: 21}", "from 0 to 20"),
        ("{no_loop: {within: 3}}", "`finishes` alone"),
        ("{finishes: {never: turns > 3}}", "is built in"),
        ("{mine: {never: success}}", "'success' is not known"),
        ("{mine: {never: asks(dat)}}", "did you mean 'date'"),
        ("{mine: {never: turns > 3, always: turns > 1}}", "two properties"),
        ("{mine: {python: mine}}", "a file and a function"),
        ("[no_loop, no_loop]", "twice"),
    ],
)
def test_mistakes_in_properties(here, written, complaint):
    [mistake] = dialogsim.validate(write("s.yaml", f"domain: train\nproperties: {written}"))
    assert mistake.startswith("s.yaml:2: ") and complaint in mistake


@pytest.mark.parametrize(
    ("properties", "names"),
    [
        ("No-Loop", ["no_loop"]),
        (["finishes", {"no_loop": 0}], ["finishes", "no_loop"]),
        ({"finishes": None, "no_loop": {"skip": True}}, ["finishes"]),
    ],
)
def test_ways_to_list_properties(properties, names):
    assert [*dialogsim.check({"domain": slots(1), "properties": properties}).properties] == names
