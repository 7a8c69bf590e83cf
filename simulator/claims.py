"""A study's properties, with their names resolved and their conditions parsed."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from dialogsim.configs.properties import BUILT_IN, PropertySettings
from dialogsim.configs.schema import StudySettings
from dialogsim.domains.acts import COMMANDS, Kind
from dialogsim.domains.condition_parser import Term, Vocabulary, parse_condition
from dialogsim.domains.conditions import Condition
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes, advice, spelling
from dialogsim.domains.values import Values
from dialogsim.measures import Field
from dialogsim.record import vocabulary_of

_OWN = ("always", "never", "at_end", "python")
# The rest of a call's record is known only once it is over.
_KNOWN_IN_A_TURN = ("user", "scenario", "ending", "turns", "wrong_transaction", "backend_failure")


class TurnFact(IntEnum):
    """What a property's condition can ask, beyond the fields of a call's record."""

    VALUE = 1000  # that the prompt reports as carried out, or else reads back
    STATE = 1001
    DONE = 1002
    ACHIEVED = 1003
    ASKS = 1004
    CONFIRMS = 1005
    SAID = 1006
    SAID_SLOT = 1007
    HEARD = 1008
    HEARD_SLOT = 1009


class Claim(NamedTuple):
    name: str
    kind: str  # a built-in property's name, or always, never, at_end or python
    settings: PropertySettings
    condition: Condition | None = None


def build_claims(
    settings: StudySettings, domain: Domain, states: Iterable[str], mistakes: Mistakes
) -> list[Claim]:
    """A study that lists no properties has the built-in ones."""
    written = settings.properties
    if all(each.skip for each in written.values()):
        skipped = set(map(spelling, written))
        written = {name: PropertySettings() for name in BUILT_IN if name not in skipped} | written
    claims = []
    for name, each in written.items():
        here = mistakes.at("properties", name)
        kind, condition = _kind_of(name, each, here), None
        if kind in ("always", "never", "at_end"):
            vocabulary = _vocabulary(settings, domain, states, kind == "at_end")
            condition = parse_condition(getattr(each, kind), vocabulary, here.at(kind))
        if each.within and kind != "finishes":
            here.at("within").add("is a setting of `finishes` alone; remove it")
        if not each.skip:
            claims.append(Claim(kind if kind in BUILT_IN else str(name), kind, each, condition))
    return claims


def _kind_of(name: str, settings: PropertySettings, mistakes: Mistakes) -> str:
    own = [key for key in _OWN if getattr(settings, key)]
    if spelling(name) in BUILT_IN:
        if own:
            mistakes.add("this name is built in; choose another")
        return spelling(name)
    if len(own) > 1:
        mistakes.add(f"has both `{own[0]}` and `{own[1]}`; make them two properties")
    elif not own:
        mistakes.add(
            "is not built in, and has no `always`, `never`, `at_end` or `python`; "
            + advice(spelling(name), BUILT_IN),
            on_key=True,
        )
    return own[0] if own else ""


def _vocabulary(
    settings: StudySettings, domain: Domain, states: Iterable[str], at_end: bool
) -> Vocabulary:
    def truths(fact: TurnFact, subjects: Iterable[str]) -> dict[str, Term]:
        return {name: Term(fact, index, truth=True) for index, name in enumerate(subjects)}

    def acts(fact: TurnFact) -> dict[str, Term]:
        kinds = (Kind.YES, Kind.NO, Kind.ANOTHER, Kind.THANKS, Kind.BYE, *COMMANDS)
        return {kind.name.lower(): Term(fact, kind, truth=True) for kind in kinds}

    record = vocabulary_of(settings, domain)
    functions = {**record.functions, "achieved": truths(TurnFact.ACHIEVED, domain.tasks)}
    if at_end:
        fields = {name: term for name, term in record.names.items() if term.fact in set(Field)}
        return Vocabulary(fields, functions)  # a check neither times calls nor scores their paths
    listed = tuple(dict.fromkeys(states))
    names = {name: record.names[name] for name in _KNOWN_IN_A_TURN}
    names["state"] = Term(TurnFact.STATE, values=Values(listed, len(listed)))
    for name, slot in domain.slots.items():
        names[name] = Term(TurnFact.VALUE, slot.index, values=slot.values)
    functions |= {
        "done": truths(TurnFact.DONE, domain.tasks),
        "asks": truths(TurnFact.ASKS, domain.slots),
        "confirms": truths(TurnFact.CONFIRMS, domain.slots),
        "said": acts(TurnFact.SAID) | truths(TurnFact.SAID_SLOT, domain.slots),
        "heard": acts(TurnFact.HEARD) | truths(TurnFact.HEARD_SLOT, domain.slots),
    }
    return Vocabulary(names, functions)
