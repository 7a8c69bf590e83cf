"""Syntaxes as networks of choice points (Scheffler and Young, section 2.3)."""

from __future__ import annotations

from dialogsim.domains.acts import NONE, Act, Kind
from dialogsim.domains.intentions import Intention
from dialogsim.domains.parts import part


@part
class Option:
    """Adds one intention to the utterance, or nothing, and more choice points to the agenda."""

    kind: Kind
    subject: int
    then: list[ChoicePoint]
    leads_to: list[Act]  # every intention of the same task that can follow from it

    def intention(self) -> Intention:
        return Intention(self.kind, self.subject)


@part
class ChoicePoint:
    name: str
    index: int
    options: list[Option]  # those that say something
    null: Option
    optional: bool  # whether the null option may be taken
    nested: bool  # whether any option has choice points after it
    chances: list[float]  # of the options, and last of the null option
    chances_in: dict[str, list[float]]  # in particular states or syntaxes
    written: bool  # whether the domain gives any of the chances

    def every_option(self) -> list[Option]:
        return [*self.options, self.null] if self.optional else self.options


@part
class Syntax:
    name: str
    points: list[ChoicePoint]
    intentions: frozenset[Intention]  # all that it can express about the task in hand
    free_for: int = NONE  # the task whose slots it allows in any combination, if there is one

    def every_point(self) -> list[ChoicePoint]:
        found = dict.fromkeys(self.points)
        waiting = list(found)
        while waiting:
            for option in waiting.pop().every_option():
                waiting.extend(point for point in option.then if point not in found)
                found.update(dict.fromkeys(option.then))
        return list(found)


@part
class Agenda:
    """The stack of choice points still to be visited."""

    stack: list[ChoicePoint]
    size: int = 0

    def start(self, syntax: Syntax) -> None:
        self.size = 0
        self.push(syntax.points)

    def push(self, points: list[ChoicePoint]) -> None:
        top = self.size + len(points)
        for position in range(len(points)):
            self.stack[top - 1 - position] = points[position]
        self.size = top

    def pop(self) -> ChoicePoint:
        self.size -= 1
        return self.stack[self.size]
