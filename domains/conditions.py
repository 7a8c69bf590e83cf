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
    CONSTANT = 0
    FACT = 1
    LOOK_UP = 2
    NOT = 3
    AND = 4
    OR = 5
    EQUAL = 6
    LESS = 7
    AT_MOST = 8
    ADD = 9
    SUBTRACT = 10
    MULTIPLY = 11
    DIVIDE = 12


@part
class Step:
    """One operation. `left` and `right` are earlier steps, or else a fact and its subject."""

    operation: Operation
    left: int
    right: int
    table: list[float]

    def compute(self, left: float, right: float) -> float:
        operation = self.operation
        if operation == Operation.LOOK_UP:
            return self.table[int(left)] if 0 <= left < len(self.table) else math.nan
        if operation == Operation.ADD:
            return left + right
        if operation == Operation.SUBTRACT:
            return left - right
        if operation == Operation.MULTIPLY:
            return left * right
        if operation == Operation.DIVIDE:
            return left / right if right != 0 else math.nan
        return 1.0 if self.compare(left, right) else 0.0

    def compare(self, left: float, right: float) -> bool:
        operation = self.operation
        if operation == Operation.NOT:
            return left == 0
        if operation == Operation.AND:
            return left != 0 and right != 0
        if operation == Operation.OR:
            return left != 0 or right != 0
        if operation == Operation.EQUAL:
            return left == right
        return left < right if operation == Operation.LESS else left <= right


@part
class Condition:
    """True when its last step is, and when it has no steps."""

    steps: list[Step]
    results: list[float]
    text: str = ""

    def holds(self, facts: Facts) -> bool:
        result = 1.0
        for position in range(len(self.steps)):
            step = self.steps[position]
            if step.operation == Operation.FACT:
                result = facts.fact(step.left, step.right)
            elif step.operation == Operation.CONSTANT:
                result = step.table[0]
            else:
                result = step.compute(self.results[step.left], self.results[step.right])
            self.results[position] = result
        return result != 0

    def subjects(self, fact: int) -> list[int]:
        """What the condition asks this fact about."""
        asked = [step for step in self.steps if step.operation == Operation.FACT]
        return [step.right for step in asked if step.left == fact]
