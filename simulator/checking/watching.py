"""Playing one steered call, with rules looking on."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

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
from dialogsim.results.transcript import Transcript, Turn


def claims_of(call: SteeredCall, only: Iterable[str] | None, mistakes: Mistakes) -> list[Claim]:
    """A built-in property can be named even if the study does not list it."""
    point = call.point
    claims = build_claims(point.settings, point.domain, call.dialogue.state_names, point.mistakes)
    if only is not None:
        known = {name: Claim(name, name, PropertySettings()) for name in BUILT_IN}
        known |= {claim.name: claim for claim in claims}
        names = [
            name if name in known or spelling(name) not in known else spelling(name)
            for name in only
        ]
        claims = [
            claim
            for name in dict.fromkeys(names)
            if (claim := mistakes.look_up(name, known, "property"))
        ]
    if not claims and not mistakes.found:
        mistakes.add("there is no property to check")
    mistakes.raise_any()
    return claims


def rule_for(claim: Claim, call: SteeredCall) -> Rule:
    own = PythonRule if claim.kind == "python" else ConditionRule
    return RULES.get(claim.kind, own)(claim, call)


def watch(
    call: SteeredCall, rules: Iterable[Rule], steering: Steering
) -> tuple[Transcript, dict[Rule, Counterexample]]:
    """The whole call, and for each rule that it breaks, the call up to that turn."""
    memories = {rule: [rule.first_memory] for rule in rules}
    for rule in memories:
        rule.held = ()
    answered: list[Turn] = []
    found = {}
    call.listeners.append(lambda: answered.append(call.namer.turn(call.dialogue)))
    try:
        for exchange in call.play(steering):
            for rule in [rule for rule in memories if memories[rule]]:
                try:
                    memories[rule] = _after(rule, memories[rule], exchange)
                except Broken as broken:
                    fault, memories[rule] = str(call.error or broken), []
                    transcript, script = call.transcript(answered), script_of(call.turns)
                    found[rule] = Counterexample(call.errors, fault, transcript, script)
    finally:
        call.listeners.pop()
    return call.transcript(answered), found


def _after(rule: Rule, memories: list[Hashable], exchange: Exchange) -> list[Hashable]:
    seen = rule.sees(exchange)
    following = (rule.next_memories(memory, exchange, seen) for memory in memories)
    return list({memory: None for each in following for memory in each})
