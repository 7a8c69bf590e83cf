"""Which intentions a syntax lets a person put together, and in what order."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from dialogsim.domains.acts import Kind
from dialogsim.domains.intentions import Intention
from dialogsim.domains.networks import ChoicePoint, Syntax

Agenda = tuple[ChoicePoint, ...]
Said = tuple[Intention, ...]


def intentions_in(syntax: Syntax) -> list[Intention]:
    found = {option.intention(): None for point in syntax.every_point() for option in point.options}
    return sorted(
        found, key=lambda each: (each.kind not in (Kind.YES, Kind.NO), each.kind == Kind.INFORM)
    )


@functools.lru_cache(maxsize=4096)
def _within(point: ChoicePoint) -> frozenset[Intention]:
    further = (_within(each) for option in point.every_option() for each in option.then)
    return frozenset(option.intention() for option in point.options).union(*further)


def can_join(syntax: Syntax, said: Sequence[Intention], new: Intention) -> bool:
    """Only what is said at the same choice points can stand in its way."""
    rivals = frozenset().union(*(own for own in map(_within, syntax.points) if new in own))
    others = [each for each in said if each in rivals]
    return not others or arrange(syntax, [*others, new], whole=False) is not None


def arrange(syntax: Syntax, said: Sequence[Intention], whole: bool = True) -> Said | None:
    """The intentions in an order in which a walk through the syntax says them, if one does.

    Unless `whole`, the walk may say others too, which tells whether they can be part of one.
    """
    waiting: list[tuple[Agenda, Said, Said]] = [(tuple(syntax.points), tuple(said), ())]
    seen = set()
    while waiting:
        agenda, left, order = waiting.pop()
        if not whole:  # the other choice points may then say what they like
            agenda = tuple(point for point in agenda if not _within(point).isdisjoint(left))
        if not left and not (agenda and whole):
            return order
        if (agenda, left) in seen or not set(left) <= frozenset().union(*map(_within, agenda)):
            continue
        seen.add((agenda, left))
        for option in reversed(agenda[0].every_option()):
            rest, intention = (*option.then, *agenda[1:]), option.intention()
            if option.kind == Kind.NOTHING or not whole:
                waiting.append((rest, left, order))
            if intention in left:
                at = left.index(intention)
                waiting.append((rest, left[:at] + left[at + 1 :], (*order, intention)))
    return None
