"""A front end's operating curve: the error rates that it has at each of its thresholds."""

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
    spelling,
)
from dialogsim.domains.settings import as_data, read_number
from dialogsim.domains.spreadsheets import Row, Sheet, lines_in, read_sheet, with_decimal_point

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
    """The rows under the header that names the threshold."""
    rows: list[dict[str, Any]] = []
    if sheet := read_sheet(lines_in(path), str(path), _is_header, strict=False):
        sheet.check_header()
        rows = [dict(_settings(path, sheet, row)) for row in sheet.rows]
    if not rows:
        raise InputError(
            f"{path}:1: expected a header such as `threshold,lost,misunderstood`, and rows"
        )
    return rows


def _is_header(names: list[str]) -> bool:
    return THRESHOLD in map(spelling, names) and sum(map(bool, names)) > 1


def _settings(path: Path, sheet: Sheet, row: Row) -> Iterator[tuple[Text, Text]]:
    for name, cell in sheet.named(row):
        if not _is_remark(name, cell):
            if not cell:
                raise InputError(f"{path}:{row.line}: has no value for {name}; give it one")
            number = Text.at(with_decimal_point(cell), path, row.line)
            yield Text.at(name, path, sheet.header.line), number


def _is_remark(column: str, cell: str) -> bool:
    """Numbers under an unknown name are likelier to be a misspelt setting's."""
    is_setting = spelling(column) == THRESHOLD or "." in _path(column)
    return not is_setting and not re.fullmatch(r"[\d.,eE%+\s-]+", cell)
