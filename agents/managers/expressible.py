"""Checks that a manager's syntaxes let callers say what it needs to hear."""

import functools
from collections.abc import Iterable

from dialogsim.agents.demand import Demand
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import ChoicePoint, Option, Syntax
from dialogsim.domains.tables import Task


def require(
    syntax: Syntax, task: Task, needed: Iterable[Intention], domain: Domain, mistakes: Mistakes
) -> None:
    """The task is the caller's, or NO_TASK if it could be any."""
    sayable = syntax.intentions if task.index == NONE else _sayable(syntax, task)
    if missing := [each for each in dict.fromkeys(needed) if each not in sayable]:
        listed = ", ".join(map(domain.intentions.write, missing))
        remedy = "add a choice point for it"
        if syntax.intentions.issuperset(missing):
            remedy = f"it demands something that a caller who wants {task.name} cannot say"
        mistakes.add(f"the syntax {syntax.name} cannot express {listed}; {remedy}")


def needs_of_search(task: Task) -> list[Intention]:
    requests = [Intention(Kind.REQUEST, slot) for slot in task.search.details.slots]
    return [*requests, Intention(Kind.BYE), Intention(Kind.THANKS)] if task.is_search() else []


def require_tasks(syntaxes: Iterable[Syntax], demand: Demand, mistakes: Mistakes) -> None:
    for task in demand.wanted_tasks():
        named = Intention(Kind.TASK, task.index)
        if not any(named in each.intentions and named in _sayable(each, task) for each in syntaxes):
            mistakes.add(
                f"no syntax in use can express task({task.name}); "
                "offer it, or give it `frequency: 0`"
            )


@functools.lru_cache(maxsize=1024)
def _sayable(syntax: Syntax, task: Task) -> set[Intention]:
    """What lies on a walk that a caller with this task can take to its end."""
    subjects = {Kind.INFORM: set(task.slot_indexes), Kind.TASK: {task.index}}
    subjects[Kind.REQUEST] = set(task.search.details.slots)

    def through(points: list[ChoicePoint]) -> set[Intention] | None:
        ways = [at(point) for point in points]
        return None if None in ways else set().union(*filter(None, ways))

    def after(option: Option) -> set[Intention] | None:
        if option.kind == Kind.ALSO or option.subject not in subjects.get(option.kind, [NONE]):
            return None
        rest = through(option.then)
        if rest is None:
            return None
        # What follows a no is open only to a caller with something to deny.
        return {option.intention(), *([] if option.kind == Kind.NO else rest)}

    @functools.cache
    def at(point: ChoicePoint) -> set[Intention] | None:
        ways = [way for way in map(after, point.every_option()) if way is not None]
        return set().union(*ways) if ways else None

    return through(syntax.points) or set()
