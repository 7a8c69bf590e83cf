"""What a flow's guards can ask, for the decision trees to choose from."""

import functools

from dialogsim.agents.managers.flow import Flow
from dialogsim.agents.managers.flow_guards import guard_vocabulary
from dialogsim.domains.domain import Domain
from dialogsim.domains.tables import Task

Known = tuple[tuple[int, float], ...]
"""The position and the value of each fact that is not zero."""

_ALWAYS = ("yes", "no", "changed", "complete", "possible", "busy", "done", "rejected", "impossible")
_IN_SEARCHES = ("bye", "thanks", "request", "another", "offered", "matches")


class Facts:
    def __init__(self, flow: Flow, domain: Domain, with_confidence: bool) -> None:
        vocabulary, in_use = guard_vocabulary(domain, {}), set(domain.slots_in_use)
        names = (*_ALWAYS, *(_IN_SEARCHES if domain.searches else ()))
        terms = {name: vocabulary.names[name] for name in names if name not in domain.slots}
        self.flow, self.general = flow, len(terms)
        self.of_slots = ("known", "heard", *["confidence"] * with_confidence)
        for function in ("task", *self.of_slots):
            for name, term in vocabulary.functions[function].items():
                if function == "task" or name in in_use:
                    terms[f"{function}({name})"] = term
        self.terms = list(terms.items())
        self.about = functools.cache(self._about)

    def now(self, *earlier: Task) -> Known:
        """`earlier` are the other tasks that have been in hand in this turn."""
        fact, asked = self.flow.fact, self.about(self.flow.form.task, *earlier)
        return tuple([(at, value) for at, name, subject in asked if (value := fact(name, subject))])

    def _about(self, *tasks: Task) -> list[tuple[int, int, int]]:
        """Facts about other tasks and their slots are all zero."""
        names = {f"task({task.name})" for task in tasks} | {
            f"{function}({slot.name})"
            for function in self.of_slots
            for task in tasks
            for slot in task.slots
        }
        return [
            (at, term.fact, term.subject)
            for at, (name, term) in enumerate(self.terms)
            if at < self.general or name in names
        ]
