"""The condition language: a small, checked subset of Python's expressions. Nothing is run."""

from __future__ import annotations

import ast
import functools
import itertools
import math
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field

from dialogsim.domains.conditions import Condition, Operation, Step
from dialogsim.domains.mistakes import Mistakes, advice, shorten
from dialogsim.domains.settings import read_number
from dialogsim.domains.values import Values

MOST_CHARACTERS = 1_000
MOST_NESTING = 50

_ARITHMETIC = {
    ast.Add: Operation.ADD,
    ast.Sub: Operation.SUBTRACT,
    ast.Mult: Operation.MULTIPLY,
    ast.Div: Operation.DIVIDE,
}
_QUOTED = r""""[^"]*"|'[^']*'"""


@dataclass(frozen=True)
class Term:
    """Something that a condition can name: a truth, a number, or one of some values."""

    fact: int
    subject: int = 0
    truth: bool = False
    values: Values | None = None


@dataclass(frozen=True)
class Vocabulary:
    names: Mapping[str, Term]
    functions: Mapping[str, Mapping[str, Term]] = field(default_factory=dict)

    @functools.cached_property
    def awkward_words(self) -> re.Pattern[str]:
        """`from`, `check-in`, `5%` and `AND` are not Python's, so they are replaced first."""
        names = set(self.names).union(*self.functions.values()) - {"and", "or", "not", "in"}
        listed = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        return re.compile(
            rf"{_QUOTED}|(?<![\w.])(?:(?P<percent>\d*\.?\d+ ?%)|(?P<name>{listed})(?![\w(])"
            r"|(?P<keyword>(?ai:and|or|not|in|true|false))(?!\w))"
        )


def parse_condition(text: str, vocabulary: Vocabulary, mistakes: Mistakes) -> Condition:
    parser = _Parser(vocabulary)
    try:
        parser.truth(parser.read(parser.tree(text), 0))
    except ValueError as error:
        mistakes.add(f"in {shorten(text)}: {error}")
        return Condition.always()
    return Condition(parser.steps, parser.cells, text)


@dataclass(frozen=True)
class _Result:
    cell: int
    name: str = "this"
    truth: bool = False
    values: Values | None = None


_Operand = _Result | str  # quoted text means nothing until it is compared


class _Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.steps: list[Step] = []
        self.cells: list[float] = []
        self.replaced: dict[str, str] = {}

    def tree(self, text: str) -> ast.expr:
        if len(text) > MOST_CHARACTERS:
            raise ValueError(f"longer than the limit of {MOST_CHARACTERS:,} characters")
        python = self.vocabulary.awkward_words.sub(self.replace, text).replace("≠", "!=")
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(" ".join(python.splitlines()).strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(
                "not a condition; write one like `a == 'x' and not b > 1`, with straight quotes"
            ) from None

    def replace(self, match: re.Match[str]) -> str:
        if match["percent"]:
            return f" {float(read_number(match[0]))} "
        if keyword := (match["keyword"] or "").lower():
            return keyword.title() if keyword in ("true", "false") else keyword
        if not match["name"] or match["name"].isdigit():
            return match[0]
        self.replaced[stand_in := f"_name_{len(self.replaced)}"] = match["name"]
        return stand_in

    def read(self, node: ast.expr, depth: int) -> _Operand:
        if depth > MOST_NESTING:
            raise ValueError(f"nested more than {MOST_NESTING} deep")
        read = functools.partial(self.read, depth=depth + 1)
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Constant(bool(truth)):
                return _Result(self.constant(truth), truth=True)
            case ast.Constant(int(number) | float(number)):
                return _Result(self.constant(float(read_number(number))), str(number))
            case ast.Name(name):
                return self.term(name, self.vocabulary.names, " (values need quotes)")
            case ast.Call(ast.Name(function), arguments, []):
                return self.call(self.replaced.get(function, function), arguments)
            case ast.UnaryOp(ast.Not(), operand):
                return self.negate(self.truth(read(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                zero = self.constant(0)
                return _Result(self.add(Operation.SUBTRACT, zero, self.number(read(operand))))
            case ast.BoolOp(operator, operands):
                operation = Operation.AND if isinstance(operator, ast.And) else Operation.OR
                return self.join(operation, [read(operand) for operand in operands])
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                cells = self.number(read(left)), self.number(read(right))
                return _Result(self.add(_ARITHMETIC[type(operator)], *cells))
            case ast.Compare(
                left, [ast.In() | ast.NotIn() as within], [ast.List(items) | ast.Tuple(items)]
            ) if items:
                sought = read(left)
                found = self.join(Operation.OR, [self.equal(sought, read(item)) for item in items])
                return found if isinstance(within, ast.In) else self.negate(found.cell)
            case ast.Compare(left, operators, others):
                pairs = itertools.pairwise([read(operand) for operand in (left, *others)])
                tests = [self.compare(op, *pair) for op, pair in zip(operators, pairs, strict=True)]
                return self.join(Operation.AND, list(tests))
        raise ValueError("use only names, numbers, quoted text, comparisons, + - * /, and, or, not")

    def term(self, name: str, known: Mapping[str, Term], remark: str = "") -> _Result:
        name = self.replaced.get(name, name)
        if name not in known:
            raise ValueError(f"{shorten(name)} is not known{remark}; {advice(name, known)}")
        term = known[name]
        cell = self.add(Operation.FACT, term.fact, term.subject)
        return _Result(cell, name, term.truth, term.values)

    def call(self, function: str, arguments: list[ast.expr]) -> _Result:
        functions = self.vocabulary.functions
        if function not in functions:
            raise ValueError(f"no function {shorten(function)}; {advice(function, functions)}")
        match arguments:
            case [ast.Name(name) | ast.Constant(str(name))]:
                return self.term(name, functions[function])
        raise ValueError(f"{function}() takes one name")

    def compare(self, operator: ast.cmpop, left: _Operand, right: _Operand) -> _Result:
        match operator:
            case ast.Eq():
                return self.equal(left, right)
            case ast.NotEq():
                return self.negate(self.equal(left, right).cell)
            case ast.Gt() | ast.GtE():
                left, right = right, left
            case ast.Is() | ast.IsNot() | ast.In() | ast.NotIn():
                raise ValueError("compare with ==, !=, <, <=, >, >= or `in [a, b]`")
        operation = Operation.LESS if isinstance(operator, ast.Lt | ast.Gt) else Operation.AT_MOST
        return self.test(operation, self.number(left), self.number(right))

    def equal(self, left: _Operand, right: _Operand) -> _Result:
        """Values are equal when their text is, whatever their places in two slots' lists."""
        if isinstance(left, str) or (isinstance(right, _Result) and _has_list(right)):
            left, right = right, left
        if isinstance(left, _Result) and left.values:
            if isinstance(right, str):
                if (index := left.values.index(right)) is None:
                    raise ValueError(left.values.complaint(right, left.name))
                return self.test(Operation.EQUAL, left.cell, self.constant(index))
            if right.values:
                translated = left.cell
                if left.values.listed and left.values != right.values:
                    found = map(right.values.index, left.values.listed)
                    table = [math.nan if index is None else index for index in found]
                    translated = self.add(Operation.LOOK_UP, left.cell, table=table)
                return self.test(Operation.EQUAL, translated, right.cell)
        return self.test(Operation.EQUAL, self.number(left), self.number(right))

    def number(self, operand: _Operand) -> int:
        if isinstance(operand, str):
            raise ValueError(f"the text {shorten(operand)} can only be == or != to a slot")
        if not operand.values:
            return operand.cell
        if not operand.values.listed:
            return self.add(Operation.ADD, operand.cell, self.constant(1))
        try:
            table = operand.values.numbers
        except ValueError:
            raise ValueError(f"the values of {operand.name} are not all numbers") from None
        return self.add(Operation.LOOK_UP, operand.cell, table=table)

    def truth(self, operand: _Operand) -> int:
        if isinstance(operand, str) or not operand.truth:
            name = shorten(operand) if isinstance(operand, str) else operand.name
            raise ValueError(f"{name} is neither true nor false; compare it with something")
        return operand.cell

    def join(self, operation: Operation, operands: list[_Operand]) -> _Result:
        first, *others = map(self.truth, operands)
        for other in others:
            first = self.add(operation, first, other)
        return _Result(first, truth=True)

    def negate(self, cell: int) -> _Result:
        return self.test(Operation.SUBTRACT, self.constant(1), cell)

    def test(self, operation: Operation, left: int, right: int) -> _Result:
        return _Result(self.add(operation, left, right), truth=True)

    def constant(self, number: float) -> int:
        self.cells.append(float(number))
        return len(self.cells) - 1

    def add(
        self, operation: Operation, left: int, right: int = 0, table: list[float] | None = None
    ) -> int:
        self.steps.append(Step(operation, left, right, self.constant(0), table or []))
        return self.steps[-1].cell


def _has_list(operand: _Result) -> bool:
    return bool(operand.values and operand.values.listed)
