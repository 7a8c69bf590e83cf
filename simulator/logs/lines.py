"""Logs as JSON Lines: one call on each line."""

import dataclasses
import functools
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError

from dialogsim.domains.mistakes import InputError, shorten
from dialogsim.domains.reading import MOST_BYTES
from dialogsim.domains.settings import FORMAT
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn, WordHypothesis
from dialogsim.logs.problems import Problems, at, explained

_ONE_A_LINE = 'write one whole call on each line, like {"turns": [...]}'
_KEYS = {
    field.name
    for part in (Call, Task, Turn, Hypothesis, WordHypothesis)
    for field in dataclasses.fields(part)
} - {"place", "hypotheses", "word_hypotheses"} | {"heard", "recognised"}


@functools.cache
def _adapter() -> TypeAdapter[Call]:
    # A union takes a configuration, which then holds for the dataclasses within it.
    return TypeAdapter(cast(Any, Call | None), config=ConfigDict(extra="forbid"))


def to_call(record: dict[str, Any], place: str) -> Call:
    return _adapter().validate_python(record | {"place": place})


def to_line(call: Call) -> str:
    record = _adapter().dump_json(call, by_alias=True, exclude_defaults=True).decode()
    return f'{{"format":{FORMAT},{record[1:]}\n'


def numbered_lines(file: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    # Bytes that are not UTF-8 are let through as surrogates, so that their line can be named.
    text = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(MOST_BYTES + 1), ""), 1):
        if len(line) > MOST_BYTES:
            raise InputError(
                f"{name}:{number}: is longer than the limit of {MOST_BYTES:,} characters"
            )
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            raise InputError(f"{name}:{number}: is not UTF-8; save it as UTF-8 text")
        yield number, line.removeprefix("\ufeff")  # as when files are joined


def read_lines(file: IO[bytes], name: str, problems: Problems) -> Iterator[Call]:
    decoder = json.JSONDecoder(object_pairs_hook=_mapping, parse_float=str, parse_int=str)
    for number, line in numbered_lines(file, name):
        if not line.strip():
            continue
        place = f"{name}:{number}"
        if line.rstrip() in ("[", "{"):
            raise InputError(*problems.found, f"{place}: starts JSON of many lines; {_ONE_A_LINE}")
        try:
            yield to_call(_checked(decoder.decode(line)), place)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at character {error.pos + 1}: {error.msg.lower()}"
            problems.add(f"{place}: {cause}; {_ONE_A_LINE}")
        except ValidationError as error:
            problems.add(*(at(place, *each) for each in explained(error, sorted(_KEYS))))
        except ValueError as error:
            problems.add(f"{place}: {error}")
        except RecursionError:
            problems.add(f"{place}: is nested too deeply to be a call")


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A null is the same as a key left out."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {shorten(twice)} is given twice; keep one")
    if None in mapping.values():
        return {key: value for key, value in pairs if value is not None}
    return mapping


def _checked(record: Any) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise ValueError(f"is not a call; {_ONE_A_LINE}")
    if (version := record.pop("format", str(FORMAT))) not in (f"{FORMAT}", f"{FORMAT}.0"):
        raise ValueError(f"is in format {shorten(version)}, and this release reads format {FORMAT}")
    if "point" in record and "goals" in record:
        raise ValueError("is a transcript, not a log; write logs with `dialogsim log`")
    return record
