"""Steering through every way in which one turn can go."""

from __future__ import annotations

import bisect
import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Detail, Goal, Goals
from dialogsim.checking.call import SteeredCall
from dialogsim.checking.steered_parts import SteeredRequest
from dialogsim.checking.steering import IS_ERROR, UNREPEATABLE, NotSearchableError, Option, Steering
from dialogsim.checking.values import Group, Groups, InUse, Value
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import Slot

Result = TypeVar("Result")
Fork = tuple[list[int], int, int, int]
"""The options that a run of the turn took, how many to take again, and the range of the next."""

Waiting = dict[int, list[Fork]]
"""The branches of a turn that are yet to be run, by their errors."""

MOST_DECISIONS = 5_000  # in one turn
MOST_OPTIONS = 10_000


class _DeadEndError(BaseException):
    """The branch is impossible."""


class Enumerating(Steering):
    """Follows a branch, and then takes the first option that is no error. It notes the others."""

    def __init__(self, call: SteeredCall, groups: Groups, most_errors: int) -> None:
        super().__init__()
        self.call, self.groups, self.most_errors = call, groups, most_errors
        self.forces_cancel = self.met_an_error = False
        self.runs = 0
        self.acceptance: dict[SteeredRequest, float] = {}
        self.scratch = Goals.with_room(1, len(call.point.domain.slots)).storage[0]
        self.start({}, [], {})
        call.steering = self
        requests = [part for part in call.parts if isinstance(part, SteeredRequest)]
        self.acceptance = {each: self.acceptance_of(each) for each in requests}
        for number, goal in enumerate(call.dialogue.goals.storage, 1):
            goal.details = [LateDetail(goal=goal, number=number) for _ in goal.details]

    def start(self, in_use: InUse, taken: list[int], waiting: Waiting) -> None:
        self.in_use: dict[Group, Sequence[int]] = dict(in_use)
        self.taken, self.depth, self.waiting = taken, 0, waiting
        self.likelihood, self.errors = 1.0, 0

    def each(
        self, run: Callable[[], Result], in_use: InUse, waiting: Waiting, errors: int
    ) -> Iterator[Result]:
        """Run the branches that wait with so many errors, and add to those with more."""
        forks = waiting[errors]
        while forks:
            earlier, depth, first, stop = forks.pop()
            if first + 1 < stop:
                forks.append((earlier, depth, first, stop - 1))
            self.start(in_use, [*earlier[:depth], stop - 1] if stop else [], waiting)
            self.runs += 1
            try:
                result = run()
            except _DeadEndError:
                continue
            yield result

    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option:
        taken, depth = self.taken, self.depth
        if depth == len(taken):
            if depth == MOST_DECISIONS:
                raise NotSearchableError(f"one turn takes over {depth:,} random decisions")
            free, count = bisect.bisect(options, False, key=IS_ERROR), len(options)
            if free < count:
                self.met_an_error = True
                if self.errors < self.most_errors:
                    self.waiting[self.errors + 1].append((taken, depth, free, count))
            if not free:
                raise _DeadEndError
            if free > 1:
                self.waiting[self.errors].append((taken, depth, 1, free))
            taken.append(0)
        elif taken[depth] >= len(options):
            raise NotSearchableError(UNREPEATABLE)
        option = options[taken[depth]]
        self.depth += 1
        self.likelihood *= option[1]
        return option

    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int:
        value = self.choose(party, kind, self.groups.options(slot, right, self.in_use))[0]
        assert isinstance(value, int)
        if isinstance(value, Value) and value not in (used := self.in_use.get(value.group, ())):
            self.in_use[value.group] = (*used, value)
        return value

    def choose_number(self, party: str, count: int) -> int:
        if count > MOST_OPTIONS:
            raise NotSearchableError(f"one decision has {count:,} options")
        return int(self.choose(party, "", [(each, 1 / count, False) for each in range(count)])[0])

    def cancels(self) -> bool:
        return self.forces_cancel

    def until(self, request: SteeredRequest, attempt: Callable[[], bool]) -> None:
        if not attempt():
            raise _DeadEndError
        self.likelihood /= self.acceptance.get(request, 1)

    def acceptance_of(self, request: SteeredRequest) -> float:
        """The chance that one draw gives a possible goal."""
        if not request.task.constraints or request.task.is_search():
            return 1.0
        self.scratch.begin(request.task)
        draws = self.each(lambda: request.fill(self.scratch, 0), {}, new_waiting(), 0)
        total = 0.0
        for _ in draws:
            total += self.likelihood
            if self.runs > MOST_OPTIONS:
                raise NotSearchableError(f"{request.task.name} has too many different goals")
        return total

    def postpones(self, request: SteeredRequest, goal: Goal) -> bool:
        """Otherwise each task would be searched again for every set of values of the later ones."""
        if request.task.defaults:
            return False
        request.try_to_draw(goal, Dice.for_stream(0, 0))  # for all that is not a value
        for slot in request.task.slot_indexes:
            detail = goal.details[slot]
            assert isinstance(detail, LateDetail)
            detail.drawn, detail.request = NONE, request
        return True

    def draw_now(self, request: SteeredRequest, goal: Goal, number: int) -> None:
        self.scratch.begin(request.task)
        request.fill(self.scratch, number)
        for slot in request.task.slot_indexes:
            goal.details[slot].value = self.scratch.details[slot].value


def new_waiting() -> Waiting:
    """For a turn that nothing is known about yet."""
    return defaultdict(list, {0: [([], 0, 0, 0)]})


@dataclasses.dataclass(eq=False, repr=False, kw_only=True)
class LateDetail(Detail):
    """A detail whose goal gets its values when one of them is first read."""

    goal: Goal = dataclasses.field(compare=False)
    number: int = dataclasses.field(compare=False)
    drawn: int = NONE
    request: SteeredRequest | None = None

    @property  # type: ignore[misc]
    def value(self) -> int:
        if self.request is not None:
            steering = self.request.call.steering
            assert isinstance(steering, Enumerating)
            steering.draw_now(self.request, self.goal, self.number)
        return self.drawn

    @value.setter
    def value(self, value: int) -> None:
        self.drawn, self.request = value, None
