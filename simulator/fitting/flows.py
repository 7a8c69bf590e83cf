"""The logged system as a flow: a state for each question, with guards from a decision tree."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

import networkx
import numpy as np

from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.graphs import reached_from
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.counting import CLEARLY, Ledger, surprise
from dialogsim.fitting.decisions import COMMITS, GOODBYE, HAND_OVER, Decision, Shadow
from dialogsim.fitting.places import Place
from dialogsim.fitting.scales import Scale
from dialogsim.fitting.scenes import Question, Script
from dialogsim.fitting.transitions import TransitionWriter

FEWEST_DECISIONS = 15  # for a state to have transitions of its own
ROUTE, BEGIN = "route_any", "begin_call"


def fit_flow(corpus: Corpus, scale: Scale | None, ledger: Ledger) -> dict[str, Any]:
    """A manager's settings."""
    scripts, domain, shadow = corpus.scripts, corpus.domain, Shadow(corpus, scale)
    decisions = Counter(each for script in scripts for each in shadow.decisions(script))
    writer = TransitionWriter(shadow, domain, ledger)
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
        count, total = _out_of(shadow.uptake, name)
        if count > 0.02 * total and surprise(count, total, 0.02) > CLEARLY:
            overlooks[name] = ledger.chance(f"manager.overlooks.{name}", count, total)
    for slot in dict.fromkeys(slot for slot, told in shadow.mentions if told):
        chance = ledger.chance(f"manager.slots.{slot}.mention", *_out_of(shadow.mentions, slot))
        line.setdefault("slots", {})[slot] = {"mention": chance}
    if failures := shadow.outcomes[Kind.UNAVAILABLE]:
        failure = ledger.chance("manager.backend.failure", failures, shadow.outcomes.total())
        line["backend"] = {"failure": failure, "then": "continue"}
    if overlooks and (reject := _threshold(shadow.confidences[False], shadow.confidences[True])):
        return line | {"thresholds": {"reject": reject}}
    return line | ({"overlooks": overlooks} if overlooks else {})


def _out_of(counts: Counter[tuple[str, bool]], name: str) -> tuple[int, int]:
    return counts[name, True], counts[name, True] + counts[name, False]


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
