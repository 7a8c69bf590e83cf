"""A database of entries to search, from CSV or JSON. Every cell is text, as it was typed."""

import functools
import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dialogsim.domains.mistakes import InputError, Text, composed, shorten, spelling
from dialogsim.domains.spreadsheets import lines_in, read_sheet

_Entry = tuple[int, Iterable[tuple[str, Any]]]  # its line, and its cells by column

_BETWEEN_ENTRIES = re.compile(r"[\s,]*")
_TOTAL = re.compile(r"((grand )?totals?|sum):?\t[\d\s.,%-]+", re.IGNORECASE)

log = logging.getLogger("dialogsim")


def read_database(path: str | os.PathLike[str]) -> list[dict[str, str]]:
    """Blank cells are left out. Columns are spelt as where they first appear."""
    file = Path(path)
    is_json = file.suffix.lower() in (".json", ".jsonl", ".ndjson")
    columns: dict[str, Text] = {}
    key_of = functools.cache(spelling)
    spellings: dict[str, str] = {}
    nested: dict[str, int] = {}
    entries = []
    for line, cells in _json_entries(file) if is_json else _sheet_entries(file):
        entry: dict[str, str] = {}
        for name, cell in cells:
            if isinstance(cell, dict | list):
                nested.setdefault(name, line)
            elif text := _text(cell):
                if (key := key_of(name)) not in columns:
                    columns[key] = Text.at(name.strip(), file, line, quoted=True)
                if columns[key] in entry:
                    raise InputError(f"{file}:{line}: {shorten(name)} is given twice; keep one")
                text = spellings.setdefault(composed(text), text)
                entry[columns[key]] = Text.at(text, file, line, quoted=True)
        entries += [entry] if entry else []
    for name, line in nested.items():
        log.warning(
            "%s:%s: %s is not plain text there, so it is left out", file, line, shorten(name)
        )
    if not entries:
        raise InputError(f"{file}:1: has no entries; expected a header and rows, or a JSON list")
    return entries


def _text(cell: str | bool | float) -> str:
    """The only floats are JSON's NaN, which pandas writes for a blank, and its infinities."""
    return cell.strip() if isinstance(cell, str) else json.dumps(cell).replace("NaN", "")


def json_as_typed() -> json.JSONDecoder:
    """Numbers stay text, a null is a key left out, and a key given twice is a ValueError."""
    return json.JSONDecoder(object_pairs_hook=_mapping, parse_float=str, parse_int=str)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {shorten(twice)} is given twice; keep one")
    if None in mapping.values():
        return {key: value for key, value in pairs if value is not None}
    return mapping


def _sheet_entries(path: Path) -> Iterator[_Entry]:
    if sheet := read_sheet(lines_in(path), str(path)):
        sheet.check_header()
        rows = list(sheet.rows)
        if rows and _TOTAL.fullmatch("\t".join(filter(None, rows[-1].cells))):
            raise InputError(
                f"{path}:{rows[-1].line}: looks like a total, not an entry; remove it or move it up"
            )
        for row in rows:
            yield row.line, sheet.named(row)


def _json_entries(path: Path) -> Iterator[_Entry]:
    """A list, which may be the one thing in an object, or an entry on each line.

    They are decoded one by one, so that each has its line.
    """
    text, decoder = "".join(line.rstrip("\r\n") + "\n" for line in lines_in(path)), json_as_typed()
    opening = path.suffix.lower() == ".json" and re.match(r'\s*(\{\s*"[^"]*"\s*:\s*)?\[', text)
    closing = re.compile(r"\Z" if not opening else r"\]\s*\}\s*\Z" if opening[1] else r"\]\s*\Z")
    position, counted, line = opening.end() if opening else 0, 0, 1
    while True:
        position += len(next(_BETWEEN_ENTRIES.finditer(text, position))[0])
        if closing.match(text, position):
            return
        line, counted = line + text.count("\n", counted, position), position
        try:
            entry, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.lower()}; expected one list of entries"
            raise InputError(f"{path}:{error.lineno}: not valid JSON: {cause}") from None
        except ValueError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        except RecursionError:
            raise InputError(f"{path}:{line}: is nested too deeply to be an entry") from None
        if not isinstance(entry, dict):
            raise InputError(f'{path}:{line}: expected an entry, like {{"name": "Nila"}}')
        yield line, entry.items()
