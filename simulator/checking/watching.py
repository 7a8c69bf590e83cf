"""Playing one steered call, with rules looking on."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable

from dialogsim.checking.built_in import RULES
from dialogsim.checking.call import SteeredCall
from dialogsim.checking.exchanges import Exchange
from dialogsim.checking.findings import Counterexample
from dialogsim.checking.own_rules import ConditionRule, PythonRule
from dialogsim.checking.rule import Broken, Rule
from dialogsim.checking.steering import Steering, script_of
from dialogsim.claims import Claim, build_claims
from dialogsim.configs.properties import BUILT_IN, PropertySettings
from dialogsim.domains.mistakes import Mistakes, spelling
from dialogsim.point import Point
from dialogsim.results.transcript import Transcript, Turn


def claims_of(
    point: Point, only: Iterable[str] | None, mistakes: Mistakes, errors: int | None = None
) -> list[Claim]:
    """A built-in property can be named even if the study does not list it."""
    states = point.new_dialogue().state_names
    listed = build_claims(point.settings, point.domain, states, point.mistakes)
    claims = {claim.name: claim for claim in listed}
    if only is not None:
        known = {name: Claim(name, name, PropertySettings()) for name in BUILT_IN} | claims
        claims = {}
        for name in map(str, only):
            name = name if name in known or spelling(name) not in known else spelling(name)
            if claim := mistakes.look_up(name, known, "property"):
                claims[name] = claim
    if not claims and not mistakes.found:
        mistakes.add("there is no property to check")
    mistakes.raise_any()
    return [claim if errors is None else allowing(claim, errors) for claim in claims.values()]


def allowing(claim: Claim, errors: int) -> Claim:
    return claim._replace(settings=claim.settings.model_copy(update={"errors": errors}))


class Trial:
    """A call of its own, and a rule for each claim."""

    def __init__(self, point: Point, claims: Iterable[Claim] = ()) -> None:
        self.call = SteeredCall(point)
        self.rules = [_kind_of(claim)(claim, self.call) for claim in claims]
        self.answered: list[Turn] = []

    def watch(self, steering: Steering, names: Container[str] = ()) -> dict[str, Counterexample]:
        """For each of these rules that the call breaks, the call up to that turn."""
        call, found = self.call, {}
        memories = {rule: [rule.first_memory] for rule in self.rules if rule.name in names}
        for rule in self.rules:
            rule.held = ()
        self.answered = []
        call.listeners.append(lambda: self.answered.append(call.namer.turn(call.dialogue)))
        try:
            for exchange in call.play(steering):
                for rule in [rule for rule in memories if memories[rule]]:
                    try:
                        memories[rule] = _after(rule, memories[rule], exchange)
                    except Broken as broken:
                        fault, memories[rule] = str(call.error or broken), []
                        found[rule.name] = Counterexample(
                            call.errors, fault, self.transcript(), script_of(call.turns)
                        )
                if memories and not any(memories.values()):
                    break
        finally:
            call.listeners.pop()
        return found

    def transcript(self) -> Transcript:
        return self.call.transcript(self.answered)


def _kind_of(claim: Claim) -> type[Rule]:
    return RULES.get(claim.kind, PythonRule if claim.kind == "python" else ConditionRule)


def _after(rule: Rule, memories: list[Hashable], exchange: Exchange) -> list[Hashable]:
    seen = rule.sees(exchange)
    following = (rule.next_memories(memory, exchange, seen) for memory in memories)
    return list({memory: None for each in following for memory in each})
