"""Every kind of user, channel, manager and aid works with every other, or is refused at once.

`run` plays all their combinations on both engines. Each other command meets every kind, and
between them the commands meet every two kinds together.
"""

import http.server
import itertools
import json
import re
import threading

import pytest

import dialogsim
from dialogsim.pages.server import Asked, Page
from dialogsim.plugins import ask, done, goodbye, inform


class Plain:
    """A user, a channel, a tracker and a manager of one's own, each as simple as can be."""

    def __init__(self, call):
        self.call, self.known = call, {}

    def reply(self, prompt):
        return [inform(*pair) for pair in self.call.goal.values.items()] if self.call.goal else []

    def carry(self, prompt, said):
        return said[:-1] if self.call.goes_wrong(0.3) else said

    def update(self, evidence):
        return evidence.scores

    def respond(self, heard):
        self.known |= heard.values
        [(task, slots)] = self.call.tasks.items()
        missing = [ask(slot) for slot in slots if slot not in self.known]
        return missing or [done(task, self.known), goodbye()]


class Bot(http.server.BaseHTTPRequestHandler):
    """It asks for both slots until one answer has them."""

    def do_POST(self):
        heard = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["acts"]
        values = {act["subject"]: act["value"] for act in heard if act["kind"] == "inform"}
        acts = [*done("t", values), goodbye()] if len(values) == 2 else [ask("a"), ask("b")]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"acts": list(map(vars, acts))}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with http.server.HTTPServer(("127.0.0.1", 0), Bot) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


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
    "top and thresholds": {"tracker": "top", "thresholds": {"reject": 0.3, "accept": 0.9}},
    "williams": {"tracker": "williams"},
    "adaptive and clarify": {"tracker": "adaptive", "clarify": {}},
    "own": {"tracker": {"python": Plain}},
}
MANAGERS = ("frame", "flow", "own", "bot")
CALLS = 6


def study(url, task, manager, user, channel, aid):
    last = {"prompt": "offer", "next": [{"if": "bye", "to": "end"}, {"to": "last"}]}
    if task == "transaction":
        ways = [{"if": "yes", "do": "commit", "to": "end"}, {"to": "last"}]
        last = {"prompt": ["confirm(a)", "confirm(b)"], "next": ways}
    first = {"prompt": ["ask(a)", "ask(b)"], "next": {"if": "complete", "to": "last"}}
    flow = {"states": {"first": first, "last": last, "end": {"end": "goodbye"}}}
    own = {"flow": {"flow": flow}, "own": {"python": Plain}, "bot": {"bot": {"url": url}}}
    strategy = own.get(manager, {}) | AIDS[aid]
    parts = {"users": [USERS[user]], "channel": CHANNELS[channel], "manager": strategy}
    return {"domain": TASKS[task], "turn_limit": 8, "dialogues": CALLS, **parts}


def is_refused(manager, aid):
    return manager in ("own", "bot") and aid != "none"  # it weighs the scores itself


def on_each_engine(kinds, work):
    """What both engines give. Some parts have only the Mesa engine, and the other says so."""
    _, manager, *others = kinds
    found = work("mesa")
    if manager == "bot" or "own" in others:
        with pytest.raises(dialogsim.InputError, match="run on the Mesa engine"):
            work("compiled")
    else:
        assert work("compiled") == found
    return found


@pytest.mark.parametrize(("task", "manager", "aid"), list(itertools.product(TASKS, MANAGERS, AIDS)))
def test_run(url, task, manager, aid):
    for user, channel in itertools.product(USERS, CHANNELS):
        kinds = task, manager, user, channel, aid
        if is_refused(manager, aid):
            assert "remove it" in dialogsim.validate(study(url, *kinds))[0]
        else:
            run(dialogsim.load(study(url, *kinds), trust=True), kinds)


def run(study, kinds):
    [result] = on_each_engine(kinds, lambda engine: dialogsim.run(study, engine=engine).results)
    assert result.metrics["turns"].mean == turns_of(study)
    assert not result.endings["bot_failure"]


def turns_of(study):
    return sum(len(call.turns) for call in dialogsim.simulate_logs(study)) / CALLS


def replay(study, kinds):
    call = on_each_engine(kinds, lambda engine: dialogsim.replay(study, 3, engine=engine))
    assert call.success == list(dialogsim.simulate_logs(study))[3].success


def optimize(study, kinds):
    search = {"variants": {"long": {}, "short": {"turn_limit": 1}}, "minimize": "turns"}
    best = on_each_engine(
        kinds, lambda name: dialogsim.optimize(study, search, engine=name).results
    )
    assert best[0].metrics["turns"].mean <= 1


def priorities(study, kinds):
    enough = {"dialogues": 20}  # for halving the errors to change a call
    assert on_each_engine(kinds, lambda name: dialogsim.priorities(study, enough, engine=name))


def population(study, kinds):
    few = {"population": {"callers": 4, "days": 2}}
    days = on_each_engine(
        kinds, lambda name: dialogsim.population(study, few, engine=name).to_csv()
    )
    assert "\n0,1,all,all,4," in days


def paths(study, kinds):
    found = on_each_engine(kinds, lambda engine: dialogsim.paths(study, engine=engine).turns)
    assert found == turns_of(study)


def report(study, kinds):
    assert "Paths" in [section.title for section in dialogsim.report(study).sections]


def serve(study, kinds):
    page = Page(study, "auto", CALLS)
    shown = re.search(r"turns</span> <b>(.*?)</b>", page.numbers(Asked(pinned={})))
    assert float(shown[1]) == pytest.approx(turns_of(study), abs=0.051)
    assert "Turn 1 of" in page.steps(Asked())


def play(study, kinds):
    call = dialogsim.play(study, lambda now: now.suggestion, index=0)
    assert call.turns[0].meant.acts


def check(study, kinds):
    if "bigram" in kinds:
        with pytest.raises(dialogsim.InputError, match="goal"):
            dialogsim.check(study)
    else:
        assert dialogsim.check(study, only="no_loop", search="sample", samples=3).properties


def fit_and_compare(study, kinds):
    calls = list(dialogsim.simulate_logs(study, dialogues=20))
    assert dialogsim.compare(study, calls, dialogues=20).off == []
    assert dialogsim.fit(calls).calls == 20


def resample(study, kinds):
    calls = list(dialogsim.simulate_logs(study, dialogues=20))
    rivals = {"variants": {"short": {"turn_limit": 1}, "long": {}}, "maximize": "turns"}
    found = dialogsim.resample(study, calls, rivals, fits=2, dialogues=CALLS)
    assert found.standings[0].strategy == {"variant": "long"}


def track(study, kinds):
    calls = list(dialogsim.simulate_logs(study))
    beliefs = dialogsim.apply_tracker("focus", calls)
    assert [len(each) for each in beliefs] == [len(call.turns) for call in calls]


COMMANDS = [
    *(replay, optimize, priorities, population, paths, report),
    *(serve, play, check, fit_and_compare, resample, track),
]
EVERY = [
    kinds
    for kinds in itertools.product(TASKS, MANAGERS, USERS, CHANNELS, AIDS)
    if not is_refused(kinds[1], kinds[4])
]


def together(kinds, size):
    return set(itertools.combinations(enumerate(kinds), size))


def share_out():
    """Each command takes what brings it most new kinds, and then the table most new pairs."""
    singles, pairs = ({kinds: together(kinds, size) for kinds in EVERY} for size in (1, 2))
    unpaired, table = set().union(*pairs.values()), {}
    for command in COMMANDS:
        unmet, table[command] = set().union(*singles.values()), []
        while unmet:
            gains = {
                each: (len(singles[each] & unmet), len(pairs[each] & unpaired)) for each in EVERY
            }
            table[command].append(kinds := max(gains, key=gains.get))
            unmet, unpaired = unmet - singles[kinds], unpaired - pairs[kinds]
    assert not unpaired
    return table


TABLE = share_out()


@pytest.mark.parametrize("command", COMMANDS)
def test_command(url, command):
    for kinds in TABLE[command]:
        print(kinds)  # shown if it fails
        command(dialogsim.load(study(url, *kinds), trust=True), kinds)
