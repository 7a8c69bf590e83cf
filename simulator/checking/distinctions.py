"""Everything in a study that treats some values of a slot differently from others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from dialogsim.agents.channels.slot_noise import Rates
from dialogsim.agents.channels.substitution import Substitution
from dialogsim.agents.demand import Request
from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goals
from dialogsim.agents.managers.form import Default
from dialogsim.agents.portion import NO_LIMIT
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.conditions import VALUE, Condition, Operation, Step
from dialogsim.domains.tables import Dependency, Slot, SlotValue

_COMPARISONS = (Operation.EQUAL, Operation.LESS, Operation.AT_MOST)
_OTHER_FACT = NONE  # among the slots that a cell depends on


class Distinctions:
    def __init__(self, slots: list[Slot], parts: Iterable[object]) -> None:
        self.slots = slots
        self.named: dict[int, set[int]] = defaultdict(set)  # by slot, as are these three
        self.needed: dict[int, set[int]] = defaultdict(set)  # or some goal could not be drawn
        self.tests: dict[int, list[Callable[[int], Hashable]]] = defaultdict(list)
        self.irregular: set[int] = set()  # any two of their values may differ
        self.pools = {slot.index: {slot.index} for slot in slots}  # renamed only together
        for part in parts:
            self.read(part)

    def meet(self, first: int, second: int) -> None:
        """The values of these slots are compared with each other."""
        if second not in self.pools[first]:
            pool = self.pools[first] | self.pools[second]
            self.pools |= dict.fromkeys(pool, pool)

    def read(self, part: object) -> None:
        match part:
            case Condition():
                self.read_condition(part, VALUE)
            case SlotValue(slot, value) | Default(Slot(index=slot), value) if value != NONE:
                self.named[slot].add(value)
            case Dependency(source, target, implied):
                for cause, effect in enumerate(implied):
                    if effect != NONE:
                        self.named[source].add(cause)
                        self.named[target].add(effect)
            case Rates():
                self.read_rates(part)
            case Substitution():
                self.read_substitution(part)
            case Catalogue(columns):
                for slot, column in enumerate(columns):
                    self.named[slot] |= {*column.cells, column.dont_care} - {NONE}
            case Request() if not part.task.is_search():
                self.read_request(part)

    def read_rates(self, rates: Rates) -> None:
        if rates.confusable != NO_LIMIT:
            self.irregular.add(rates.slot.index)
        for value, confusion in enumerate(rates.confusions):
            if confusion.values:
                self.named[rates.slot.index] |= {value, *confusion.values}

    def read_substitution(self, substitution: Substitution) -> None:
        first = substitution.first_of_kind[Kind.INFORM]
        for points in {id(points): points for points in substitution.points}.values():
            for slot in self.slots:
                for substitute in points[first + slot.index].substitutes:
                    if substitute.keeps_value:
                        self.meet(slot.index, substitute.subject)

    def read_request(self, request: Request) -> None:
        goal = Goals.with_room(1, len(self.slots)).add(request.task)
        dice = Dice.for_stream(0, 0)  # these found a possible goal when the study was read
        while not request.try_to_draw(goal, dice):
            pass
        bound = {slot for constraint in request.task.constraints for slot in constraint.slots}
        bound |= {given.slot for given in request.fixed}
        for slot in request.task.slots:
            if slot.index in bound or slot.cumulative:
                self.needed[slot.index].add(goal.details[slot.index].value)

    def read_condition(self, condition: Condition, value_fact: int) -> None:
        """Values matter through comparisons alone, so it is enough to look at those."""
        plain: dict[int, int] = {}  # the cells that hold a slot's value as it is
        sources: dict[int, set[int]] = defaultdict(set)  # the slots that a number depends on
        for step in condition.steps:
            if step.operation == Operation.FACT:
                sources[step.cell] = {step.right if step.left == value_fact else _OTHER_FACT}
                if step.left == value_fact:
                    plain[step.cell] = step.right
                continue
            cells = [step.left] if step.operation == Operation.LOOK_UP else [step.left, step.right]
            involved = {source for cell in cells for source in sources[cell]}
            if step.operation in _COMPARISONS and involved - {_OTHER_FACT}:
                self.read_comparison(condition, step, plain, sources)
                involved = {_OTHER_FACT}
            sources[step.cell] = involved

    def read_comparison(
        self, condition: Condition, step: Step, plain: dict[int, int], sources: dict[int, set[int]]
    ) -> None:
        involved = sources[step.left] | sources[step.right]
        equality = step.operation == Operation.EQUAL and step.left in plain
        if equality and step.right in plain:
            self.meet(plain[step.left], plain[step.right])
        elif equality and not sources[step.right]:
            self.named[plain[step.left]].add(int(condition.cells[step.right]))
        elif len(involved) == 1:

            def test(value: int) -> float:
                condition.holds(_Everything(value))
                return condition.cells[step.cell]

            self.tests[involved.pop()].append(test)
        else:
            self.irregular |= involved - {_OTHER_FACT}


@dataclass(frozen=True)
class _Everything:
    """Facts that all have one value."""

    value: int

    def fact(self, fact: int, subject: int) -> float:
        return float(self.value)
