"""Results in the forms that other programs read."""

from __future__ import annotations

import itertools
import json
import logging
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic_core

from dialogsim.configs.code import file_of
from dialogsim.domains.mistakes import spelling
from dialogsim.domains.reading import MOST_BYTES, MOST_ITEMS, SAVED_ROOM
from dialogsim.domains.settings import FORMAT
from dialogsim.domains.writing import to_yaml

if TYPE_CHECKING:
    import pandas


def stamped(study: str) -> dict[str, Any]:
    return {"format": FORMAT, "version": version("dialogsim"), "study": study}


def to_study_file(document: dict[str, Any]) -> str:
    text = to_yaml({"format": FORMAT} | _anchored(document, False))
    if max(len(text.encode()) / MOST_BYTES, _items_in(document) / MOST_ITEMS) >= SAVED_ROOM:
        logging.getLogger("dialogsim").warning(
            "With its domain and tables in it, the saved study is too large to be opened again; "
            "keep the original files."
        )
    return text


def _items_in(node: Any) -> int:
    if isinstance(node, dict):
        return len(node) + _items_in([*node.values()])
    return 1 + sum(map(_items_in, node)) if isinstance(node, list) else 1


def _anchored(node: Any, is_code: bool) -> Any:
    """A file of code by its whole path, since the study is saved in another folder."""
    if isinstance(node, dict):
        return {
            key: _anchored(item, spelling(key).rpartition(".")[2] == "python")
            for key, item in node.items()
        }
    if isinstance(node, list):
        return [_anchored(item, is_code) for item in node]
    path = file_of(node) if is_code and isinstance(node, str) else None
    return f"{path}:{node.rpartition(':')[2]}" if path else node


def to_json(value: Any, indent: int | None = 2) -> str:
    """Dataclasses become mappings. It is ASCII, so that any terminal or encoding can carry it."""
    return pydantic_core.to_json(value, indent=indent, ensure_ascii=True, fallback=str).decode()


def to_csv(table: pandas.DataFrame) -> str:
    table = _uniform(table).assign(format=FORMAT).rename(columns=_inert)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(
            {cell: _inert(cell) for cell in table[name].dropna().unique()}
        )
    return str(table.to_csv(index=False, lineterminator="\n"))


def to_parquet(blocks: Iterable[pandas.DataFrame], path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    tables = (pyarrow.Table.from_pandas(_uniform(block), preserve_index=False) for block in blocks)
    first = next(tables)
    schema = first.schema.with_metadata({"dialogsim.format": str(FORMAT)})
    with parquet.ParquetWriter(path, schema) as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(table.cast(schema))


def _uniform(table: pandas.DataFrame) -> pandas.DataFrame:
    """A column of mixed values, such as 1 and `all`, becomes text."""

    def text(cell: Any) -> Any:
        if cell is None or cell != cell:  # NaN is how pandas marks a missing cell
            return None
        return cell if isinstance(cell, str) else json.dumps(cell, default=str)

    return table.assign(
        **{name: table[name].map(text) for name in table if table[name].dtype == object}
    )


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
