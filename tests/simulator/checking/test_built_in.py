"""Managers with one planted bug each, and correct ones."""

import pytest

import dialogsim
from dialogsim.plugins import anything_else, ask, ask_task, confirm, done, goodbye, topic

CAFE = {
    "slots": {"drink": ["tea", "juice"], "size": ["small", "large"]},
    "tasks": {"order": {"slots": ["drink", "size"]}, "hours": {"kind": "enquiry"}},
}
STUDY = {
    "domain": CAFE,
    "users": [{"confused": {"silence": 0.05, "help": 0.02}}],
    "channel": {
        "wrong_value": 0.1,
        "lost": 0.05,
        "substitutions": {"yes": {"no": 0.02}, "task(hours)": {"task(order)": 0.02}},
    },
}


class Waiter:
    """Asks for each slot and confirms it, one at a time."""

    def __init__(self, call):
        self.slots_of = dict(call.tasks)
        self.clear()

    def clear(self):
        self.task, self.known, self.verified, self.checking = None, {}, set(), None

    def respond(self, heard):
        if heard.has("cancel"):
            self.cancel()
        elif self.task:
            self.take_in(heard)
        elif heard.has("no"):
            return goodbye()
        else:
            self.task = heard.task
        return self.go_on() if self.task else ask_task()

    def cancel(self):
        self.clear()

    def take_in(self, heard):
        if self.checking and self.agrees(heard):
            self.verified.add(self.checking)
        elif self.checking and heard.has("no"):
            self.deny(heard)
        for slot, value in heard.values.items():
            if slot not in self.verified:
                self.learn(slot, value)

    def agrees(self, heard):
        return heard.has("yes")

    def deny(self, heard):
        del self.known[self.checking]

    def learn(self, slot, value):
        self.known[slot] = value

    def go_on(self):
        for slot in self.slots_of[self.task]:
            if slot not in self.verified:
                self.checking = slot if slot in self.known else None
                question = confirm(slot, self.known[slot]) if self.checking else ask(slot)
                return [topic(self.task), question]
        return self.commit()

    def commit(self):
        report = done(self.task, self.known if self.task == "order" else {})
        self.clear()
        return [report, anything_else()]


class TrustsCorrections(Waiter):
    def deny(self, heard):
        if self.checking in heard.values:
            self.known |= heard.values
            self.verified.add(self.checking)


class TakesSilenceForYes(Waiter):
    def agrees(self, heard):
        return heard.has("yes") or heard.has("silence")


class NeverConfirmsSize(Waiter):
    def learn(self, slot, value):
        super().learn(slot, value)
        self.verified |= {slot} & {"size"}


class CommitsTheFirstValue(Waiter):
    def clear(self):
        super().clear()
        self.first = {}

    def learn(self, slot, value):
        super().learn(slot, value)
        self.first.setdefault(slot, value)

    def commit(self):
        self.known = self.first
        return super().commit()


class RunsOutOfLargeJuice(Waiter):
    def commit(self):
        if self.known == {"drink": "juice", "size": "large"}:
            self.known["size"] = "small"
        return super().commit()


class IgnoresCorrections(Waiter):
    def deny(self, heard):
        pass

    def learn(self, slot, value):
        self.known.setdefault(slot, value)


class IgnoresCancel(Waiter):
    def cancel(self):
        pass


class KeepsValuesAfterCancel(Waiter):
    def cancel(self):
        self.task = self.checking = None


class StartsOverOnNo(Waiter):
    def deny(self, heard):
        self.known, self.verified = {}, set()


class ForgetsToServeAfterHelp(Waiter):
    asked_for_help = False

    def respond(self, heard):
        self.asked_for_help |= heard.has("help")
        return super().respond(heard)

    def commit(self):
        return goodbye() if self.asked_for_help else super().commit()


class RaisesOnASecondNo(Waiter):
    denials = 0

    def deny(self, heard):
        self.denials += 1
        assert self.denials < 2
        super().deny(heard)


def check(manager, **options):
    return dialogsim.check(STUDY | {"manager": {"python": manager}}, **options).properties


# The fewest errors, and then the fewest prompts, were worked out from each bug.
BUGS = [
    (TrustsCorrections, "no_wrong_transaction", 2, 6),
    (TakesSilenceForYes, "confirms_before_commit", 1, 6),
    (NeverConfirmsSize, "confirms_before_commit", 0, 5),
    (CommitsTheFirstValue, "no_wrong_transaction", 1, 7),
    (RunsOutOfLargeJuice, "no_wrong_transaction", 0, 6),
    (IgnoresCorrections, "no_loop", 1, 6),
    (IgnoresCancel, "cancel_works", 0, 3),
    (KeepsValuesAfterCancel, "cancel_works", 0, 5),
    (StartsOverOnNo, "no_asking_again", 1, 6),
    (ForgetsToServeAfterHelp, "finishes", 1, 3),
    (RaisesOnASecondNo, "finishes", 2, 4),
]


@pytest.mark.parametrize(("manager", "name", "errors", "prompts"), BUGS)
def test_each_bug_is_caught_with_a_minimal_call(manager, name, errors, prompts):
    finding = check(manager, only=name, errors=2, samples=1)[name]
    assert (finding.holds, finding.exhaustive) == (False, True)
    assert finding.counterexample.size == (errors, prompts)


@pytest.mark.parametrize(("manager", "name", "errors", "prompts"), BUGS)
def test_sampling_catches_it_too_and_shrinks_it_to_a_minimal_call(manager, name, errors, prompts):
    finding = check(manager, only=name, errors=2, search="sample", samples=300)[name]
    assert finding.counterexample.size == (errors, prompts)


def test_the_manager_without_a_bug_is_not_accused():
    for finding in check(Waiter, errors=3, samples=100).values():
        assert finding.holds and finding.exhaustive and not finding.bounds, finding


@pytest.mark.parametrize(
    "manager",
    [
        {"verify": "yes-detection"},
        {"verify": "yes-detection", "ask": 1, "confirm": 1, "initiative": "user"},
        {"verify": "slot-and-logic-consistency", "ask": "part", "confirm": "part"},
        {"verify": "yes-detection", "slots": {"size": {"default": "small"}}},
        {"verify": "yes-detection", "backend": {"failure": 0.5, "then": "continue"}},
    ],
)
def test_careful_frames_are_not_accused(manager):
    users = [*STUDY["users"], {"reply": "one", "hang_up": 0.1, "operator": 0.1, "patience": 3}]
    findings = dialogsim.check(STUDY | {"manager": manager, "users": users}, errors=2)
    for finding in findings.properties.values():
        assert finding.holds and finding.exhaustive, finding


def test_finishes_counts_the_turns_after_the_last_error():
    """The frame needs four: the task, the values, a yes, and a no to anything else."""

    def holds(within):
        properties = {"finishes": {"within": within, "errors": 0}}
        return dialogsim.check({"domain": CAFE, "properties": properties}).passed

    assert holds(4) and not holds(3)


def test_a_call_that_is_cut_off_does_not_finish():
    finding = dialogsim.check(STUDY | {"turn_limit": 4}).properties["finishes"]
    assert (finding.errors, finding.counterexample.transcript.ending) == (1, "turn_limit")
