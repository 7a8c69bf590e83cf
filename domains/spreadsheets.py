"""Tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import itertools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from dialogsim.domains.mistakes import InputError, shorten, spelling
from dialogsim.domains.reading import MOST_BYTES, read_bytes

MOST_LINES_LOOKED_AT = 200  # for the header
SEPARATORS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    separator: str
    header: Row
    rows: Iterator[Row]

    def check_header(self) -> None:
        names = Counter(spelling(name) for name in self.header.cells if name)
        if twice := [name for name, times in names.items() if times > 1]:
            place = f"{self.name}:{self.header.line}"
            raise InputError(f"{place}: a column is named twice, {shorten(twice[0])}; keep one")

    def named(self, row: Row) -> Iterator[tuple[str, str]]:
        """Each column's name and cell. A first column with no name only numbers the rows."""
        pairs = itertools.zip_longest(self.header.cells, row.cells, fillvalue="")
        for position, (name, cell) in enumerate(pairs):
            if name:
                yield name, cell
            elif cell and position:
                raise InputError(
                    f"{self.name}:{row.line}: {shorten(cell)} is under no column; "
                    f"name the column, or put quotes around a cell with {self.separator!r}"
                )


def with_decimal_point(cell: str) -> str:
    """For a number that cannot have thousands, so that a comma must be a decimal comma."""
    return re.sub(r"^([+-]?\d*),(\d+\s*%?)$", r"\1.\2", cell)


def lines_of(file: IO[bytes], name: str) -> Iterator[str]:
    # Bytes that are not UTF-8 are let through as surrogates, so that their line can be named.
    text = io.TextIOWrapper(file, "utf-8", "surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(MOST_BYTES + 1), ""), 1):
        if len(line) > MOST_BYTES:
            raise InputError(f"{name}:{number}: is over the limit of {MOST_BYTES:,} characters")
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            raise InputError(f"{name}:{number}: is not UTF-8 text; save it as UTF-8")
        yield line.removeprefix("\ufeff")  # files that were joined have one in the middle


def lines_in(path: Path) -> Iterator[str]:
    return lines_of(io.BytesIO(read_bytes(path)), str(path))


def read_sheet(
    lines: Iterator[str],
    name: str,
    is_header: Callable[[list[str]], bool] | None = None,
    strict: bool = True,
) -> Sheet | None:
    """None if there is no header. Without `is_header`, it is the first row as wide as most."""
    head = list(itertools.islice(lines, MOST_LINES_LOOKED_AT))
    readings = {separator: _glance(head, separator) for separator in SEPARATORS}
    if is_header:
        found = [
            (row.line, separator)
            for separator, rows in readings.items()
            for row in rows
            if is_header(row.cells)
        ]
    else:
        separator = max(readings, key=lambda each: _regularity(readings[each]))
        found = [(row.line, separator) for row in _full_width(readings[separator])]
    if not found:
        return None
    line, separator = min(found, key=lambda each: each[0])
    rows = _rows(itertools.chain(head[line - 1 :], lines), line, separator, strict, name)
    header = next(rows)
    return Sheet(name, separator, header, (row for row in rows if _is_data(row, header)))


def _rows(
    lines: Iterable[str], start: int, separator: str, strict: bool, name: str
) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = start
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"{name}:{line}: not valid CSV: {error}; check its quotes") from None


def _glance(lines: list[str], separator: str) -> list[Row]:
    """Line by line, so that a stray quote in a title hides nothing."""
    cut = (line[: csv.field_size_limit() - 1] for line in lines)
    rows = (_rows([line], number, separator, False, "") for number, line in enumerate(cut, 1))
    return list(itertools.chain.from_iterable(rows))


def _regularity(rows: list[Row]) -> tuple[int, int]:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(((times, width) for width, times in widths.items()), default=(0, 0))


def _full_width(rows: list[Row]) -> list[Row]:
    filled = [[place for place, cell in enumerate(row.cells) if cell] for row in rows]
    wide = [places for places in filled if len(places) > 1] or [[0]]
    last = statistics.median_high(places[-1] for places in wide)
    count = statistics.median_high(map(len, wide))
    return [
        row
        for row, places in zip(rows, filled, strict=True)
        if places[-1] >= last and len(places) > count / 2
    ]


def _is_data(row: Row, header: Row) -> bool:
    is_remark = row.cells[0].startswith(("#", "```")) and not any(row.cells[1:])
    return row.cells != header.cells and not (is_remark and len(header.cells) > 1)
