"""A recogniser's confusion matrix, as chances of error: a row for what was meant."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path

from dialogsim.domains.mistakes import InputError, Text, composed, folded, shorten, spelling
from dialogsim.domains.settings import read_number
from dialogsim.domains.spreadsheets import Row, Sheet, lines_in, read_sheet, with_decimal_point

Matrix = dict[Text, dict[Text, Decimal]]
"""Cells that are blank or 0 are left out."""

_MARGINS = {"total", "totals", "grand_total", "sum", "all", "support", "recall", "precision"}
_HEARD = re.compile(r"heard|recogni[sz]ed|pred|hypothes|output", re.IGNORECASE)
_ROUNDING = Decimal("0.03")
_TRANSPOSE = "put what was meant in the rows, and what was heard in the columns"


def read_matrix(path: Path, label: Callable[[str], str] = str) -> dict[str, dict[str, str]]:
    """Counts, rates or percentages. `label` gives one spelling to the ways of naming a thing."""
    sheet = read_sheet(lines_in(path), str(path))
    rows = list(sheet.rows) if sheet else []
    if not sheet or not rows or len(sheet.header.cells) < 2:
        raise InputError(
            f"{path}:1: expected a confusion matrix: a header of what was heard, "
            "then a row for each thing meant"
        )
    matrix, columns = _numbers(path, sheet, rows, label)
    matrix = _without_margins(matrix, columns)
    _check_direction(matrix, f"{path}:{sheet.header.line}")
    has_diagonal = any(meant in row for meant, row in matrix.items())
    are_rates = any("%" in cell for row in rows for cell in row.cells[1:]) or any(
        0 < cell < 1 for row in matrix.values() for cell in row.values()
    )
    chances: dict[str, dict[str, str]] = {}
    for meant, row in matrix.items():
        total = sum(row.values(), Decimal())
        only_errors = not has_diagonal or meant == "nothing" or (are_rates and total < 1)
        if row and meant not in row and only_errors:
            if not are_rates or total > 1 + _ROUNDING:
                raise InputError(
                    f"{meant.place}: does not say how often {shorten(meant)} was heard right; "
                    "fill in its own column, or give errors as rates or with %"
                )
            total = max(total, Decimal(1))
        if row:
            chances[meant] = {
                heard: Text.at(f"{float(cell / total):.12g}", path, meant.line)
                for heard, cell in row.items()
                if heard != meant
            }
    return chances


def _numbers(
    path: Path, sheet: Sheet, rows: list[Row], label: Callable[[str], str]
) -> tuple[Matrix, list[Text]]:
    first = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    corner, *names = sheet.header.cells[first:] or [""]
    if _HEARD.match(corner):
        raise InputError(
            f"{path}:{sheet.header.line}: its rows are {shorten(corner)}; {_TRANSPOSE}"
        )
    typed = ["".join(row.cells[first : first + 1]) for row in rows]
    labels = [
        Text.at(label(name), path, row.line, True) for name, row in zip(typed, rows, strict=True)
    ]
    _check_unique(labels)
    # A header may be in capitals where the rows are not.
    of_rows = {folded(each): each for each in labels} | {composed(each): each for each in labels}
    columns = {}
    for name in filter(None, names):
        own = of_rows.get(composed(label(name))) or of_rows.get(folded(label(name))) or label(name)
        columns[name] = Text.at(own, path, sheet.header.line, True)
    _check_unique(columns[name] for name in names if name)
    cut = sheet._replace(header=Row(sheet.header.line, ["", *names]))
    matrix: Matrix = {}
    for meant, row in zip(labels, rows, strict=True):
        cells = cut.named(Row(row.line, row.cells[first:]))
        numbers = {
            columns[name]: _number(cell, sheet, f"{meant.place}: {name}") for name, cell in cells
        }
        matrix[meant] = {heard: number for heard, number in numbers.items() if number}
    return matrix, list(columns.values())


def _check_unique(labels: Iterable[Text]) -> None:
    seen = set()
    for label in labels:
        if not label:
            raise InputError(f"{label.place}: has no label; name what was meant")
        if composed(label) in seen:
            raise InputError(f"{label.place}: {shorten(label)} is there twice; keep one")
        seen.add(composed(label))


def _number(cell: str, sheet: Sheet, place: str) -> Decimal:
    if cell in ("", "-", "\N{EN DASH}", "\N{EM DASH}"):
        return Decimal()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) or (
        sheet.separator == ";" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell)
    ):
        raise InputError(f"{place}: {cell} may have thousands; write it without the mark")
    try:
        number = read_number(with_decimal_point(cell))
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    if number < 0:
        raise InputError(f"{place}: expected a count or a rate, not {cell}")
    return number


def _without_margins(matrix: Matrix, columns: list[Text]) -> Matrix:
    """`all` could be a value. In both a row and a column, it is a total only if it adds up."""

    def is_margin(label: Text) -> bool:
        if spelling(label) not in _MARGINS:
            return False
        if label not in matrix or label not in columns:
            return True
        return all(
            _is_near(
                row.get(label, 0), sum(row[each] for each in row if spelling(each) not in _MARGINS)
            )
            for meant, row in matrix.items()
            if spelling(meant) not in _MARGINS
        )

    margins = set(filter(is_margin, {*matrix, *columns}))
    return {
        meant: {heard: cell for heard, cell in row.items() if heard not in margins}
        for meant, row in matrix.items()
        if meant not in margins
    }


def _check_direction(matrix: Matrix, place: str) -> None:
    """Rates that were worked out by column cannot be turned into rates by row."""
    by_column: dict[str, Decimal] = {}
    for row in matrix.values():
        for heard, cell in row.items():
            by_column[heard] = by_column.get(heard, 0) + cell
    by_row = [sum(row.values()) for row in matrix.values() if row]
    for whole in (1, 100):
        in_columns = all(
            abs(total - whole) <= whole * _ROUNDING / 3 for total in by_column.values()
        )
        if len(by_column) > 1 and in_columns and not all(_is_near(each, whole) for each in by_row):
            raise InputError(f"{place}: its columns add up to {whole}, not its rows; {_TRANSPOSE}")


def _is_near(number: Decimal | int, target: Decimal | int) -> bool:
    return abs(Decimal(number) - target) <= _ROUNDING * target
