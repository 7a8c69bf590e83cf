"""The exhaustive search against brute force, and against calls that were played in full."""

import math
import random
from collections import defaultdict

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dialogsim
from dialogsim.agents.dice import Dice
from dialogsim.checking.drawing import Drawing
from dialogsim.checking.graph import Graph, Sight, Way
from dialogsim.checking.steering import Following, NotSearchableError, SteeredDice
from dialogsim.checking.watching import Trial, claims_of
from dialogsim.domains.acts import NONE
from dialogsim.results.transcript import transcribe
from dialogsim.testing.strategies import studies

TRIP = {
    "slots": {"from": ["x", "y", "z"], "to": ["x", "y", "z"]},
    "tasks": {"go": {"slots": ["from", "to"], "constraints": ["from != to"]}},
}


class Impossible(Exception):
    pass


def every_call(study, most_errors):
    """Each call's errors, chance and transcript. It tries every value, and merges nothing."""
    point = dialogsim.load(study).only_point()
    waiting = [[]]

    def pick(options):
        nonlocal errors, chance
        if len(taken) == len(branch):
            allowed = [each for each in options if each[1] and errors + each[2] <= most_errors]
            waiting.extend([*taken, each] for each in allowed[1:])
            branch.append(allowed[0])
        taken.append(option := branch[len(taken)])
        errors, chance = errors + option[2], chance * option[1]
        return option[0]

    def evenly(values):
        return pick([(value, 1 / len(values), 0) for value in values])

    class Brute(Dice):
        __slots__ = ()

        def happens(self, chance):
            return pick([(False, 1 - chance, 0), (True, chance, 0)])

        def goes_wrong(self, chance):
            return pick([(False, 1 - chance, 0), (True, chance, 1)])

        def one_of(self, count):
            return evenly(range(count))

        def option(self, weights):
            return pick([(at, weight / sum(weights), 0) for at, weight in enumerate(weights)])

        def error(self, odds):
            each = [(at, chance, 1) for at, chance in enumerate(odds.chances)]
            return pick([(NONE, 1 - odds.total, 0), *each])

        def value(self, slot):
            drawn.append(slot)
            if len(drawn) > 2:  # the first two broke the constraint
                raise Impossible
            return evenly(range(slot.size))

    dialogue = point.new_dialogue()
    for stream in ("goals", "user", "channel", "manager"):
        getattr(dialogue.streams, stream).__class__ = Brute

    def steps():
        dialogue.begin(0)
        while dialogue.step():
            yield dialogue
        yield dialogue

    while waiting:
        branch, taken, drawn, errors, chance = waiting.pop(), [], [], 0, 1.0
        try:
            call = transcribe(point, 0, steps())
        except Impossible:
            continue
        yield errors, chance, call


def pattern(call):
    """The call with its values numbered as they first come."""
    names = {}
    return tuple(
        (act.kind, act.subject, act.value and names.setdefault(act.value, len(names)))
        for turn in call.turns
        for utterance in filter(None, (turn.prompt, turn.meant, turn.heard))
        for act in utterance.acts
    )


CASES = {
    "wrong": ("not wrong_transaction", lambda call: not call.wrong_transaction),
    "failure": ("success", lambda call: call.success),
    "slow": ("turns <= 4", lambda call: len(call.turns) - 1 <= 4),
    "cut off": ("ending != 'turn_limit'", lambda call: call.ending != "turn_limit"),
}


@pytest.mark.parametrize(
    "manager",
    [
        {"confirm": "none"},
        {"verify": "slot-consistency"},
        {"verify": "yes-detection", "ask": 1, "give_up_after": 2},
        {"verify": "slot-and-logic-consistency", "confirm": 1, "initiative": "user"},
        {"verify": "individual-slot-consistency", "confirmation": "implicit", "ask": 1},
    ],
)
def test_it_agrees_with_brute_force_on_the_fewest_errors_and_the_likeliest_call(manager):
    study = {
        "domain": TRIP,
        "turn_limit": 5,
        "manager": manager,
        "users": [{"confused": {"mumble": 0.07, "go_back": 0.011}}],
        "channel": {"wrong_value": 0.2, "lost": 0.13, "no_as_yes": 0.05},
        "properties": {name: {"at_end": text, "errors": 2} for name, (text, _) in CASES.items()},
    }
    calls = list(every_call(study, 2))
    for name, finding in dialogsim.check(study).properties.items():
        breaking = [each for each in calls if not CASES[name][1](each[2])]
        assert finding.exhaustive and not finding.bounds
        assert finding.holds == (not breaking)
        if breaking:
            assert finding.errors == min(errors for errors, _, _ in breaking)
            chances = defaultdict(float)
            for errors, chance, call in breaking:
                chances[pattern(call)] += chance * (errors == finding.errors)
            found = chances[pattern(finding.counterexample.transcript)]
            assert found == pytest.approx(max(chances.values()))


def rigged(point):
    return Trial(point, claims_of(point, None, point.mistakes, errors=2))


def sights_of(point, steering):
    trial = rigged(point)
    exchanges = trial.call.play(steering)
    return [Sight(each, tuple(rule.sees(each) for rule in trial.rules)) for each in exchanges]


def graph_of(document):
    document["users"] = [user | {"model": "goal-directed"} for user in document["users"]]
    document["manager"].pop("tracker", None)  # these would only be sampled
    document["channel"].pop("confusable", None)
    document["channel"].get("nbest", {})["length"] = 1
    point = dialogsim.load(document).only_point()
    return point, Graph(rigged(point), budget=2_000)


def edges_from(graph, node, turn, errors, cancelling=False):
    way = Way(cancelling, turn == graph.turn_limit)
    return [graph.edges(node, way, each) for each in range(errors + 1)][-1]


@settings(max_examples=40)
@given(studies(), st.integers())
def test_merging_states_loses_no_call_and_adds_none(document, seed):
    chance = random.Random(seed)
    try:
        point, graph = graph_of(document)
        assume(not graph.limits.groups.limited)
        for _ in range(3):
            steering = Drawing(chance.randrange, 2, may_cancel=True)
            sights, nodes = sights_of(point, steering), {graph.root}
            for turn, sight in enumerate(sights if steering.errors_left >= 0 else []):
                errors, cancelling = sight.exchange.errors, sight.exchange.forced_cancel
                edges = [e for n in nodes for e in edges_from(graph, n, turn, errors, cancelling)]
                nodes = {edge.target for edge in edges if graph.sights[edge.sight] == sight}
                assert nodes

            path, node = [], graph.root
            while node and (edges := edges_from(graph, node, len(path), chance.random() < 0.2)):
                path.append(chance.choice(edges))
                node = path[-1].target
            replayed = sights_of(point, Following(graph.script_along(path)))
            assert replayed[: len(path)] == [graph.sights[edge.sight] for edge in path]
    except NotSearchableError as obstacle:
        assert "your code" not in str(obstacle)


def test_the_chances_of_a_turn_add_up_to_one():
    study = {"domain": TRIP, "users": [{"reply": "part"}], "channel": {"wrong_value": 0.2}}
    graph = Graph(rigged(dialogsim.load(study).only_point()), budget=2_000)
    [first] = edges_from(graph, graph.root, 0, 0)
    edges = [edge for errors in (0, 1, 2) for edge in edges_from(graph, first.target, 1, errors)]
    assert sum(math.exp(-edge.surprise) for edge in edges) == pytest.approx(1)
    both = [edge for edge in edges if len(graph.sights[edge.sight].exchange.said) == 2]
    assert sum(math.exp(-edge.surprise) for edge in both) == pytest.approx(1 / 3)


def test_every_method_of_the_dice_is_steered():
    built_on_others = {"similar_value", "for_stream"}
    public = {name for name in vars(Dice) if name[0] != "_" and callable(getattr(Dice, name))}
    assert public - built_on_others <= set(vars(SteeredDice))
