"""Logs as CSV: one row for each turn."""

import difflib
import itertools
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from pydantic import ValidationError

from dialogsim.domains.mistakes import InputError, Step, shorten, spelling
from dialogsim.domains.settings import read_number
from dialogsim.domains.spreadsheets import lines_of, read_sheet, with_decimal_point
from dialogsim.logs.calls import Call
from dialogsim.logs.lines import to_call
from dialogsim.logs.notation import read_pairs
from dialogsim.logs.problems import Problems, at, explained

_IDS = ("call", "call_id", "dialogue", "dialogue_id", "session_id", "conversation_id")
_OF_CALL = (
    *("caller", "user_type", "system", "conditions", "split", "success", "ending"),
    *("closing", "closing_words"),
)
_OF_TASK = {"task": "name", "constraints": "constraints", "requests": "requests"}
_TIMES = ("prompt_start", "prompt_end", "answer_start", "answer_end")
_OF_TURN = (
    *("prompt", "prompt_words", "state", "meant", "transcription", "goal", "requested"),
    *("method", "barge_in", *_TIMES),
)
_RANKED = {  # a column, which may end in _2, _3...: its list, and its key there
    "heard": ("heard", "acts"),
    "score": ("heard", "score"),
    "recognised": ("recognised", "words"),
    "recognised_score": ("recognised", "score"),
}
_COLUMNS = ("call", "turn", *_OF_CALL, *_OF_TASK, *_OF_TURN, *_RANKED)
_RANK = re.compile(rf"({'|'.join(_RANKED)})(?:_?(\d{{1,4}}))?")

log = logging.getLogger("dialogsim")


@dataclass(frozen=True)
class _Row:
    place: str
    cells: dict[str, Any]  # those that are not empty

    @property
    def is_turn(self) -> bool:
        return bool(self.cells.keys() - {"call", *_OF_CALL, *_OF_TASK})


def read_rows(file: IO[bytes], name: str, problems: Problems) -> Iterator[Call]:
    """The rows of different calls may be mixed. A `turn` column orders those of one call."""
    calls: dict[str, list[_Row]] = {}
    for row in _rows(file, name, problems):
        calls.setdefault(row.cells["call"], []).append(row)
    for rows in calls.values():
        turns = _in_order([row for row in rows if row.is_turn], problems)
        record = _shared(rows, problems) | {"turns": [_turn(row.cells) for row in turns]}
        try:
            yield to_call(record, rows[0].place)
        except ValidationError as error:
            problems.add(*(_blame(rows, turns, *each) for each in explained(error)))


def _rows(file: IO[bytes], name: str, problems: Problems) -> Iterator[_Row]:
    if not (sheet := read_sheet(lines_of(file, name), name, _is_header)):
        raise InputError(
            f"{name}:1: there is no header; name the columns, such as: call,prompt,heard,meant"
        )
    columns = _columns(sheet.header.cells, f"{name}:{sheet.header.line}")
    for line, typed in sheet.rows:
        try:
            yield _Row(f"{name}:{line}", _cells(typed, columns, sheet.separator != ","))
        except ValueError as error:
            problems.add(f"{name}:{line}: {error}")


def _is_header(cells: list[str]) -> bool:
    names = set(map(_column, cells))
    return "call" in names and bool(names & {"prompt", "heard", "heard_1", "meant", "recognised"})


def _column(typed: str) -> str:
    name = spelling(" ".join(typed.split())).replace("recognized", "recognised")
    return "call" if name in _IDS else name


def _columns(header: list[str], place: str) -> list[str | None]:
    """An export may have columns of its own. One that looks misspelt is a mistake."""
    columns: list[str | None] = []
    for typed in header:
        name: str | None = _column(typed)
        if ranked := _RANK.fullmatch(name or ""):
            name = f"{ranked[1]}_{int(ranked[2] or 1)}"
        elif name not in _COLUMNS:
            if close := difflib.get_close_matches(name or "", _COLUMNS, 1, 0.8):
                raise InputError(
                    f"{place}: there is no column {shorten(typed)}; did you mean {close[0]!r}?"
                )
            if name:
                log.warning("%s: the column %s is not used", place, shorten(typed))
            name = None
        if name and name in columns:
            raise InputError(f"{place}: the column {shorten(typed)} is given twice; keep one")
        columns.append(name)
    for name in columns:
        if name and (ranked := _RANK.fullmatch(name)):
            scored = f"{_RANKED[ranked[1]][0]}_{ranked[2]}"
            if scored not in columns:
                raise InputError(f"{place}: has scores for {scored!r}, but no such column")
    return columns


def _cells(typed: list[str], columns: list[str | None], decimal_comma: bool) -> dict[str, Any]:
    if any(typed[len(columns) :]):
        raise ValueError("has more cells than the header; put quotes around a cell with a comma")
    cells: dict[str, Any] = {}
    for column, text in zip(columns, typed, strict=False):
        if column and text:
            try:
                cells[column] = _cell(column, text, decimal_comma)
            except ValueError as error:
                raise ValueError(f"{column.removesuffix('_1')}: {error}") from None
    if "call" not in cells:
        raise ValueError("call: is empty; each row names its call")
    if len(cells) == 1:
        raise ValueError(f"has only {shorten(cells['call'])}; remove the row, or give its turn")
    return cells


def _cell(column: str, text: str, decimal_comma: bool) -> Any:
    if "score" in column or column == "turn" or column in _TIMES:
        is_decimal = decimal_comma or "score" in column
        return float(read_number(with_decimal_point(text) if is_decimal else text))
    if column in ("goal", "constraints", "conditions", "requests", "requested"):
        pairs = [] if spelling(text) == "nothing" else read_pairs(text)
        if column.startswith("request"):
            return [slot for slot, _ in pairs]
        if any(value is None for _, value in pairs):
            raise ValueError(f'cannot read {shorten(text)}; write it like: city="Oslo", day=Monday')
        return dict(pairs)
    return text


def _in_order(rows: list[_Row], problems: Problems) -> list[_Row]:
    if not any("turn" in row.cells for row in rows):
        return rows
    numbered: dict[float, _Row] = {}
    for row in rows:
        if "turn" not in row.cells:
            problems.add(f"{row.place}: turn: is empty; number every turn of the call, or none")
        elif (first := numbered.setdefault(row.cells["turn"], row)) is not row:
            problems.add(f"{row.place}: turn: this call has such a turn at {first.place}")
    return [numbered[number] for number in sorted(numbered)]


def _shared(rows: list[_Row], problems: Problems) -> dict[str, Any]:
    """What belongs to the whole call may be on any of its rows, or on all."""
    shared: dict[str, Any] = {}
    for row, column in itertools.product(rows, (*_OF_CALL, *_OF_TASK)):
        if (
            column in row.cells
            and shared.setdefault(column, row.cells[column]) != row.cells[column]
        ):
            problems.add(f"{row.place}: {column}: differs from an earlier row of the same call")
    task = {key: shared.pop(column) for column, key in _OF_TASK.items() if column in shared}
    return shared | {"id": rows[0].cells["call"], "tasks": [task] if task else []}


def _turn(cells: dict[str, Any]) -> dict[str, Any]:
    lists: dict[str, dict[int, dict[str, Any]]] = {}
    for column, cell in cells.items():
        if ranked := _RANK.fullmatch(column):
            name, key = _RANKED[ranked[1]]
            blank = {_RANKED[name][1]: ""}
            lists.setdefault(name, {}).setdefault(int(ranked[2]), blank)[key] = cell
    turn = {column: cells[column] for column in _OF_TURN if column in cells}
    return turn | {name: [items[rank] for rank in sorted(items)] for name, items in lists.items()}


def _blame(rows: list[_Row], turns: list[_Row], path: tuple[Step, ...], problem: str) -> str:
    if path[0] == "turns" and len(path) > 1:
        named = [
            step for step in path[2:] if isinstance(step, str) and step not in ("acts", "words")
        ]
        return at(turns[int(path[1])].place, named, problem)
    return at(next((row for row in rows if path[0] in row.cells), rows[0]).place, path, problem)
