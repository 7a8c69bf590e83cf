"""Every kind of user, channel, manager and aid works with every other, or is refused at once."""

import itertools

import pytest

import dialogsim
from dialogsim.plugins import ask, done, goodbye, inform


class Plain:
    """A user, a channel, a tracker and a manager of one's own, each as simple as can be."""

    def __init__(self, call):
        self.call, self.known = call, {}

    def reply(self, prompt):
        return [inform(*pair) for pair in self.call.goal.values.items()] if self.call.goal else []

    def carry(self, prompt, said):
        return said

    def update(self, evidence):
        return evidence.scores

    def respond(self, heard):
        self.known |= heard.values
        [(task, slots)] = self.call.tasks.items()
        missing = [ask(slot) for slot in slots if slot not in self.known]
        return missing or [done(task, self.known), goodbye()]


ENTRIES = [{"name": "Ash", "a": "1", "b": "2"}, {"name": "Elm", "a": "2", "b": "2"}]
SLOTS = {"a": ["1", "2"], "b": ["1", "2"]}
TASKS = {
    "transaction": {"slots": SLOTS, "tasks": {"t": {"slots": ["a", "b"]}}},
    "search": {"database": ENTRIES, "tasks": {"t": {"kind": "search", "slots": ["a", "b"]}}},
}
USERS = {
    "goal-directed": {"volunteer": 0.5, "confused": 0.1},
    "untidy": {"omits": {"a": 0.3}, "needless": {"b": 0.2}},
    "bigram": {"model": "bigram"},
    "own": {"python": Plain},
}
CHANNELS = {
    "slots": {"lost": 0.1, "misunderstood": 0.1},
    "substitution": {"substituted": 0.1, "inserted": 0.1},
    "nbest": {"wrong_value": 0.2, "retry_error": 0.3, "nbest": 3},
    "own": {"python": Plain},
}
AIDS = {
    "none": {},
    "thresholds": {"thresholds": {"reject": 0.3, "accept": 0.9}},
    "williams": {"tracker": "williams"},
    "adaptive and clarify": {"tracker": "adaptive", "clarify": {}},
    "own": {"tracker": {"python": Plain}},
}
MANAGERS = ("frame", "flow", "own")


def study(task, manager, user, channel, aid):
    last = {"prompt": "offer", "next": [{"if": "bye", "to": "end"}, {"to": "last"}]}
    if task == "transaction":
        ways = [{"if": "yes", "do": "commit", "to": "end"}, {"to": "last"}]
        last = {"prompt": ["confirm(a)", "confirm(b)"], "next": ways}
    first = {"prompt": ["ask(a)", "ask(b)"], "next": {"if": "complete", "to": "last"}}
    flow = {"states": {"first": first, "last": last, "end": {"end": "goodbye"}}}
    strategy = {"frame": {}, "flow": {"flow": flow}, "own": {"python": Plain}}[manager]
    parts = {"users": [USERS[user]], "channel": CHANNELS[channel], "manager": strategy | AIDS[aid]}
    return {"domain": TASKS[task], "turn_limit": 8, "dialogues": 6, **parts}


@pytest.mark.parametrize(("task", "manager", "aid"), list(itertools.product(TASKS, MANAGERS, AIDS)))
def test_every_pairing(task, manager, aid):
    for user, channel in itertools.product(USERS, CHANNELS):
        document = study(task, manager, user, channel, aid)
        if manager == "own" and aid != "none":  # it weighs the scores itself
            assert "remove it" in dialogsim.validate(document)[0]
            continue
        loaded = dialogsim.load(document)
        [result] = dialogsim.run(loaded, engine="mesa").results
        calls = list(dialogsim.simulate_logs(loaded))
        assert result.metrics["turns"].mean == sum(len(call.turns) for call in calls) / 6
        if "own" in (user, channel, aid):
            with pytest.raises(dialogsim.InputError, match="run on the Mesa engine"):
                dialogsim.run(loaded, engine="compiled")
        else:
            assert dialogsim.run(loaded, engine="compiled").results == [result]


@pytest.mark.parametrize(("task", "manager"), list(itertools.product(TASKS, MANAGERS)))
def test_every_command(task, manager):
    aids = ["none"] * 4 if manager == "own" else list(AIDS)[1:]
    for user, channel, aid in zip(USERS, reversed(CHANNELS), aids, strict=True):
        loaded = dialogsim.load(study(task, manager, user, channel, aid))
        calls = list(dialogsim.simulate_logs(loaded, dialogues=20))
        assert dialogsim.compare(loaded, calls, dialogues=20).off == []
        assert dialogsim.fit(calls).calls == 20
        assert dialogsim.replay(loaded, 3).success == calls[3].success
        if user == "bigram":
            with pytest.raises(dialogsim.InputError, match="goal"):
                dialogsim.check(loaded)
        else:
            assert dialogsim.check(loaded, only="no_loop", search="sample", samples=3).properties
