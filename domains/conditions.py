"""Conditions, as straight-line programs that both engines run."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import Protocol

from dialogsim.domains.parts import part

VALUE = 0
"""The fact that every source knows: the value of the slot that is the subject."""


class Facts(Protocol):
    def fact(self, fact: int, subject: int) -> float:
        """A number, 0 or 1 for a truth, or NaN for what is not known."""


class Operation(IntEnum):
    FACT = 0
    LOOK_UP = 1
    AND = 2
    OR = 3
    EQUAL = 4
    LESS = 5
    AT_MOST = 6
    ADD = 7
    SUBTRACT = 8
    MULTIPLY = 9
    DIVIDE = 10


@part
class Step:
    """One operation. `left` and `right` are cells, or else a fact and its subject."""

    operation: Operation
    left: int
    right: int
    cell: int  # where its result goes
    table: list[float]

    def compute(self, left: float, right: float) -> float:
        """Truths are 0 and 1, and are combined without branches, which would be unpredictable."""
        operation = self.operation
        if operation == Operation.LESS:
            return 1.0 * (left < right)
        if operation == Operation.AT_MOST:
            return 1.0 * (left <= right)
        if operation == Operation.EQUAL:
            return 1.0 * (left == right)
        if operation == Operation.AND or operation == Operation.MULTIPLY:
            return left * right
        if operation == Operation.OR:
            return left + right - left * right
        if operation == Operation.ADD:
            return left + right
        if operation == Operation.SUBTRACT:
            return left - right
        if operation == Operation.DIVIDE:
            return left / right if right != 0 else math.nan
        return self.table[int(left)] if 0 <= left < len(self.table) else math.nan


@part
class Condition:
    """True when its last cell is. Constants are in their cells from the start."""

    steps: list[Step]
    cells: list[float]
    text: str = ""

    @staticmethod
    def always() -> Condition:
        return Condition([], [1.0])

    def holds(self, facts: Facts) -> bool:
        cells = self.cells
        for step in self.steps:
            if step.operation == Operation.FACT:
                cells[step.cell] = facts.fact(step.left, step.right)
            else:
                cells[step.cell] = step.compute(cells[step.left], cells[step.right])
        return cells[len(cells) - 1] != 0

    def subjects(self, fact: int) -> list[int]:
        """What the condition asks this fact about."""
        asked = [step for step in self.steps if step.operation == Operation.FACT]
        return [step.right for step in asked if step.left == fact]

    def bounds(self) -> list[tuple[int, float]]:
        """Each subject that is compared with a plain number, and that number."""
        made = {step.cell: step for step in self.steps}
        return [
            (made[one].right, self.cells[other])
            for step in self.steps
            if step.operation in (Operation.EQUAL, Operation.LESS, Operation.AT_MOST)
            for one, other in ((step.left, step.right), (step.right, step.left))
            if one in made and made[one].operation == Operation.FACT and other not in made
        ]
