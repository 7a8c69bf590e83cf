"""The walk through a syntax that gave a logged utterance."""

import functools
from typing import NamedTuple

from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.intentions import Intention
from dialogsim.domains.networks import ChoicePoint, Option, Syntax


class Step(NamedTuple):
    """A choice point that an utterance went through."""

    point: ChoicePoint
    option: Option
    position: int  # of the act that it gave, or NONE
    parent: int  # the position of the act that led to the point, or NONE


@functools.lru_cache(maxsize=100_000)
def parse(syntax: Syntax, acts: tuple[Intention, ...]) -> tuple[Step, ...] | None:
    """The walk that gives these intentions, in any order, or None."""
    if len(acts) == 1 and acts[0].kind >= Kind.SILENCE:
        return ()
    agenda = [(point, NONE) for point in reversed(syntax.points)]
    second = next((at for at, act in enumerate(acts) if act.kind == Kind.ALSO), len(acts))
    left = {act: at for at, act in enumerate(acts[: second + 1])}
    steps = []
    while agenda:
        point, parent = agenda.pop()
        option = next((each for each in point.options if each.intention() in left), point.null)
        if option is point.null and not point.optional:
            return None
        position = left.pop(option.intention(), NONE)
        steps.append(Step(point, option, position, parent))
        if option.kind == Kind.ALSO:
            left = {act: at for at, act in enumerate(acts) if at > second}
        leader = parent if position == NONE else position
        agenda += [(each, leader) for each in reversed(option.then)]
    whole = sum(step.position != NONE for step in steps) == len(acts)
    return tuple(steps) if whole else None
