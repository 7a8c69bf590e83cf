"""The logged system as a flow: a state for each question, with guards from a decision tree."""

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import networkx
import numpy as np

from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.graphs import reached_from
from dialogsim.fitting.counting import CLEARLY, Ledger, surprise
from dialogsim.fitting.decisions import COMMITS, GOODBYE, HAND_OVER, Decision, Shadow
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import Question, Script

FEWEST_DECISIONS = 15  # for a state to have transitions of its own
MOST_TRANSITIONS = 14  # of a state, or more in a domain with many tasks or slots
BITS_FOR_A_GUARD = 15.0
ROUTE, BEGIN = "route_any", "begin_call"


def fit_flow(
    scripts: list[Script], shadow: Shadow, domain: Domain, ledger: Ledger
) -> dict[str, Any]:
    """A manager's settings."""
    decisions = Counter(each for script in scripts for each in shadow.decisions(script))
    writer = _FlowWriter(
        shadow, ledger, MOST_TRANSITIONS + 2 * (len(domain.tasks) - 1) + len(domain.slots_in_use)
    )
    by_state: dict[tuple[str, bool], Counter[Decision]] = defaultdict(Counter)
    for decision, count in decisions.items():
        by_state[decision.state, decision.mumbled][decision] = count
    firsts = Counter(
        shadow.places[script.scenes[0].question].name for script in scripts if script.scenes
    )
    states: dict[str, dict[str, Any]] = {BEGIN: {"next": [{"to": writer.targets(BEGIN, firsts)}]}}
    for question, place in shadow.places.items():
        mumbled = by_state[place.name, True]
        ways = (
            writer.ways(place.name, mumbled, ["mumble"])
            if mumbled.total() >= FEWEST_DECISIONS / 3
            else []
        )
        own = by_state[place.name, False]
        ways += (
            writer.ways(place.name, own, []) if own.total() >= FEWEST_DECISIONS else [{"to": ROUTE}]
        )
        states[place.name] = _state(question, place, domain) | {"next": ways}
    answered = Counter(
        {each: count for each, count in decisions.items() if each.state not in COMMITS.values()}
    )
    if any(state["next"][-1]["to"] == ROUTE for state in states.values()):
        states[ROUTE] = {"next": writer.ways(ROUTE, answered, [])}
    for commit, after in COMMITS.items():
        states[commit] = {"next": [{"do": "commit", "to": after}]}
        states[after] = {"next": writer.ways(after, by_state[after, False], [])}
    states |= {name: {"next": [way]} for name, way in shadow.detours.items()}
    states |= {GOODBYE: {"end": "goodbye"}, HAND_OVER: {"end": "failure"}}
    home = [
        place.name for question, place in shadow.places.items() if question.texts == ("ask_task",)
    ]
    start = BEGIN if len(firsts) > 1 else next(iter(firsts))
    flow = {"start": start} | ({"home": home[0]} if home else {})
    return _line(scripts, shadow, ledger) | {
        "flow": flow | {"states": _pruned(states, [start, *home[:1]])}
    }


def _state(question: Question, place: Place, domain: Domain) -> dict[str, Any]:
    state: dict[str, Any] = {
        "prompt": list(question.texts) if question.texts[1:] else question.texts[0]
    }
    if question.task.name and (
        len(domain.tasks) > 1 or not question.task.slots or "confirm_task" in question.texts
    ):
        state["task"] = question.task.name
    if place.syntax.name not in (question.task.name, *question.texts):
        state["syntax"] = place.syntax.name
    return state


def _line(scripts: list[Script], shadow: Shadow, ledger: Ledger) -> dict[str, Any]:
    asked = {code.kind for script in scripts for scene in script.scenes for code in scene.asked}
    line: dict[str, Any] = (
        {} if Kind.TOPIC in asked or len(shadow.form.tasks) == 1 else {"announce": False}
    )
    overlooks = {}
    for name in ("first", "change"):
        count, total = (
            shadow.uptake[name, True],
            shadow.uptake[name, True] + shadow.uptake[name, False],
        )
        if count > 0.02 * total and surprise(count, total, 0.02) > CLEARLY:
            overlooks[name] = ledger.chance(f"manager.overlooks.{name}", count, total)
    for slot in dict.fromkeys(slot for slot, told in shadow.mentions if told):
        count, total = (
            shadow.mentions[slot, True],
            shadow.mentions[slot, True] + shadow.mentions[slot, False],
        )
        chance = ledger.chance(f"manager.slots.{slot}.mention", count, total)
        line.setdefault("slots", {})[slot] = {"mention": chance}
    if failures := shadow.outcomes[Kind.UNAVAILABLE]:
        failure = ledger.chance("manager.backend.failure", failures, shadow.outcomes.total())
        line["backend"] = {"failure": failure, "then": "continue"}
    if overlooks and (reject := _threshold(shadow.confidences[False], shadow.confidences[True])):
        return line | {"thresholds": {"reject": reject}}
    return line | ({"overlooks": overlooks} if overlooks else {})


def _threshold(ignored: list[float], taken: list[float]) -> float | None:
    """The confidence below which as many values fall as were ignored, if they are mostly those."""
    if not ignored:
        return None
    threshold = float(np.quantile(ignored + taken, len(ignored) / (len(ignored) + len(taken))))
    return round(threshold, 3) if np.mean(np.array(ignored) <= threshold) > 2 / 3 else None


def _pruned(states: dict[str, dict[str, Any]], starts: list[str]) -> dict[str, Any]:
    """Without what cannot be reached, and with a way out of calls that no log saw end."""
    graph = networkx.DiGraph()
    for name, state in states.items():
        for way in state.get("next", []):
            graph.add_edges_from(
                (name, to) for to in ([way["to"]] if isinstance(way["to"], str) else way["to"])
            )
    graph.add_nodes_from(states)
    finishing = reached_from([GOODBYE, HAND_OVER], graph.reverse())
    for name in states:
        if name not in finishing and "prompt" in states[name]:
            states[name]["next"].insert(0, {"if": "operator", "to": HAND_OVER})
            graph.add_edge(name, HAND_OVER)
    reachable = reached_from(starts, graph)
    return {name: state for name, state in states.items() if name in reachable}


class _FlowWriter:
    def __init__(self, shadow: Shadow, ledger: Ledger, most: int) -> None:
        self.terms, self.ledger, self.most = list(shadow.terms.items()), ledger, most
        facts = {name.replace("known(", "ask(", 1): at for at, name in enumerate(shadow.terms)}
        self.asks_for = {
            place.name: [facts[text] for text in question.texts if text in facts]
            for question, place in shadow.places.items()
        }

    def ways(
        self, state: str, decisions: Counter[Decision], guards: list[str]
    ) -> list[dict[str, Any]]:
        from sklearn.tree import DecisionTreeClassifier

        if not decisions:
            return [{"to": GOODBYE}]
        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=self.most,
            min_impurity_decrease=BITS_FOR_A_GUARD / decisions.total(),
            random_state=0,
        )
        facts, targets = (
            np.array([each.facts for each in decisions]),
            [each.target for each in decisions],
        )
        with warnings.catch_warnings(action="ignore"):  # that few rows have many classes
            tree.fit(facts, targets, sample_weight=list(decisions.values()))
        leaves: dict[int, Counter[Decision]] = defaultdict(Counter)
        for leaf, (decision, count) in zip(tree.apply(facts), decisions.items(), strict=True):
            leaves[leaf][decision] = count
        ways = []
        for leaf, path in self.leaves(tree.tree_, 0, guards):
            for own, counts in self.by_what_is_known(leaves[leaf], path):
                guard = " and ".join(own)
                to = self.targets(f"{state}.next[{guard or 'else'}]", counts)
                ways.append({"if": guard, "to": to} if guard else {"to": to})
        return ways

    def by_what_is_known(
        self, decisions: Counter[Decision], guards: list[str]
    ) -> Iterator[tuple[list[str], Counter[str]]]:
        """However thin the evidence, it must not come to ask for a value that it has."""
        counts: Counter[str] = Counter()
        for decision, count in decisions.items():
            counts[decision.target] += count
        for fact in (fact for target in counts for fact in self.asks_for.get(target, [])):
            known = Counter({each: count for each, count in decisions.items() if each.facts[fact]})
            if known and (unknown := decisions - known):
                yield from self.by_what_is_known(known, [*guards, self.terms[fact][0]])
                yield from self.by_what_is_known(unknown, guards)
                return
        yield guards, counts

    def leaves(self, tree: Any, node: int, guards: list[str]) -> Iterator[tuple[int, list[str]]]:
        """The first transition that holds is taken, so the other branch needs no negation."""
        if tree.children_left[node] < 0:
            yield node, guards
            return
        name, term = self.terms[tree.feature[node]]
        bound = int(tree.threshold[node]) if name == "matches" else round(tree.threshold[node], 3)
        guard = name if term.truth else f"{name} > {bound}"
        narrower = [each for each in guards if not each.startswith(f"{name} > ")]
        yield from self.leaves(tree, tree.children_right[node], [*narrower, guard])
        yield from self.leaves(tree, tree.children_left[node], guards)

    def targets(self, where: str, counts: Counter[str]) -> str | dict[str, float]:
        """A move that was seen once in hundreds is taken for a flaw in our view of the system."""
        common = {
            to: count for to, count in counts.most_common() if count > 1 or counts.total() < 100
        }
        shares = self.ledger.shares(f"manager.flow.states.{where}", common or counts)
        return shares if len(shares) > 1 else next(iter(shares))
