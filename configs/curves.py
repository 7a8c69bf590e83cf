"""A front end's operating curve: the error rates that it has at each of its thresholds."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from dialogsim.configs.axes import Axis, Choice
from dialogsim.configs.channels import ChannelSettings
from dialogsim.domains.mistakes import (
    InputError,
    Mistakes,
    Text,
    advice,
    in_place_of,
    key_like,
    shorten,
    spelling,
)
from dialogsim.domains.reading import read_bytes
from dialogsim.domains.settings import as_data, read_number

THRESHOLD = "threshold"


def read_curve(rows: Any, mistakes: Mistakes) -> Axis:
    """The schema reports rows of the wrong shape."""
    axis = []
    seen: set[Decimal] = set()
    for position, row in enumerate(rows if isinstance(rows, list) else []):
        if not isinstance(row, dict):
            continue
        if (key := key_like(row, THRESHOLD)) is None or len(row) < 2:
            mistakes.at(position).add("needs a `threshold`, and settings such as `lost`")
            continue
        changes = {_path(column): value for column, value in row.items() if column != key}
        for column, path in zip((column for column in row if column != key), changes, strict=True):
            if "." not in path:
                hint = advice(column, ChannelSettings.key_names())
                mistakes.at(position, column).add(
                    f"is no setting of the channel; remove it, or else {hint}", True
                )
                mistakes.raise_any()
        try:
            threshold = read_number(row[key])
            if threshold in seen:
                raise ValueError("is in an earlier row too; keep one")
            seen.add(threshold)
        except ValueError as error:
            mistakes.at(position, key).add(str(error))
        axis.append(Choice(as_data({THRESHOLD: row[key]} | changes), changes))
    return axis


def _path(column: str) -> str:
    """The channel's own settings need no path."""
    if spelling(column) not in ChannelSettings.key_names():
        return column
    return in_place_of(column, f"channel.{spelling(column)}")


def read_csv(path: Path) -> list[dict[str, Any]]:
    """The rows under the header that names the threshold. What is above the header is a title."""
    try:
        lines = io.StringIO(read_bytes(path).decode("utf-8-sig"), newline=None).readlines()
        rows = list(_rows(path, lines))
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise InputError(f"{path}: not valid CSV: {error}") from None
    if not rows:
        raise InputError(
            f"{path}:1: expected a header such as `threshold,lost,misunderstood`, and rows"
        )
    return rows


def _rows(path: Path, lines: list[str]) -> Iterator[dict[str, Any]]:
    start, separator = next(_headers(lines), (len(lines), ","))
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    header = [name.strip() for name in next(reader, [])]
    named = [spelling(name) for name in header if name]
    if len(set(named)) < len(named):
        raise InputError(f"{path}:{start + 1}: a column is named twice; keep one")
    for cells in reader:
        line, cells = start + reader.line_num, [cell.strip() for cell in cells]
        if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])) or cells == header:
            continue
        row: dict[str, Any] = {}
        for position, (name, cell) in enumerate(itertools.zip_longest(header, cells, fillvalue="")):
            if not name:
                if cell and position:  # a first column with no name only numbers the rows
                    raise InputError(f"{path}:{line}: {shorten(cell)} is under no column; name it")
            elif not _is_remark(name, cell):
                if not cell:
                    raise InputError(f"{path}:{line}: has no value for {name}; give it one")
                # No rate has thousands, so a comma among its digits is a decimal comma.
                number = re.sub(r"^([+-]?\d*),(\d+\s*%?)$", r"\1.\2", cell)
                row[Text.at(name, path, start + 1)] = Text.at(number, path, line)
        yield row


def _is_remark(column: str, cell: str) -> bool:
    """Numbers under an unknown name are likelier to be a misspelt setting's."""
    is_setting = spelling(column) == THRESHOLD or "." in _path(column)
    return not is_setting and not re.fullmatch(r"[\d.,eE%+\s-]+", cell)


def _headers(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines):
        for separator in ",;\t|" if THRESHOLD in line.lower() else "":
            names = [
                spelling(name)
                for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
            if THRESHOLD in names and sum(map(bool, names)) > 1:
                yield number, separator
