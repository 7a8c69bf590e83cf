"""Checks that a manager's syntaxes let callers say what it needs to hear."""

from collections.abc import Iterable

from dialogsim.agents.demand import Demand
from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import Syntax


def require(
    syntax: Syntax, needed: Iterable[Intention], domain: Domain, mistakes: Mistakes
) -> None:
    if missing := [each for each in dict.fromkeys(needed) if each not in syntax.intentions]:
        listed = ", ".join(map(domain.intentions.write, missing))
        mistakes.add(f"the syntax {syntax.name} cannot express {listed}; add a choice point for it")


def require_tasks(syntaxes: Iterable[Syntax], demand: Demand, mistakes: Mistakes) -> None:
    offered = frozenset().union(*(syntax.intentions for syntax in syntaxes))
    for task in demand.wanted_tasks():
        if Intention(Kind.TASK, task.index) not in offered:
            mistakes.add(
                f"no syntax in use can express task({task.name}); "
                "offer it, or give it `frequency: 0`"
            )
