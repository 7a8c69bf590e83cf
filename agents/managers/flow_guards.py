"""The words that a flow's guards may use."""

from dialogsim.agents.managers.flow import Fact
from dialogsim.domains.acts import COMMANDS, Kind
from dialogsim.domains.condition_parser import Term, Vocabulary
from dialogsim.domains.domain import Domain
from dialogsim.domains.tasks import slot_terms

_IN_SEARCH = (Kind.REQUEST, Kind.ANOTHER, Kind.THANKS, Kind.BYE)


def guard_vocabulary(domain: Domain, counters: dict[str, int]) -> Vocabulary:
    def truth(fact: Fact, subject: int = 0) -> Term:
        return Term(fact, subject, truth=True)

    def about_slots(fact: Fact) -> dict[str, Term]:
        return {name: truth(fact, slot.index) for name, slot in domain.slots.items()}

    said = [kind for kind in (Kind.YES, Kind.NO, *COMMANDS) if kind != Kind.HANG_UP]
    outcomes = (Kind.DONE, Kind.REJECTED, Kind.IMPOSSIBLE, Kind.UNAVAILABLE)
    names = {
        **{kind.name.lower(): truth(Fact.SAID, kind) for kind in said},
        **{kind.name.lower(): truth(Fact.OUTCOME, kind) for kind in outcomes},
        "changed": truth(Fact.ANY_CHANGED),
        "complete": truth(Fact.COMPLETE),
        "possible": truth(Fact.POSSIBLE),
        "busy": truth(Fact.BUSY),
    }
    if domain.searches:
        names |= {kind.name.lower(): truth(Fact.SAID_IN_SEARCH, kind) for kind in _IN_SEARCH}
        names |= {"matches": Term(Fact.MATCHES, 0), "offered": truth(Fact.OFFERED)}
    functions = {
        "known": about_slots(Fact.KNOWN),
        "heard": about_slots(Fact.HEARD),
        "changed": about_slots(Fact.CHANGED),
        "task": {name: truth(Fact.TASK, task.index) for name, task in domain.tasks.items()},
        "confidence": {
            name: Term(Fact.CONFIDENCE, slot.index) for name, slot in domain.slots.items()
        },
        "count": {name: Term(Fact.COUNT, index) for name, index in counters.items()},
    }
    return Vocabulary(names | slot_terms(domain.slots), functions)
