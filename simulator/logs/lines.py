"""Logs as JSON Lines: one call on each line."""

import dataclasses
import functools
import json
from collections.abc import Iterator
from typing import IO, Any, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError

from dialogsim.domains.databases import json_as_typed
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.settings import FORMAT
from dialogsim.domains.spreadsheets import lines_of
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn, WordHypothesis
from dialogsim.logs.problems import Problems, at, check_format, explained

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


def read_lines(file: IO[bytes], name: str, problems: Problems) -> Iterator[Call]:
    decoder = json_as_typed()
    for number, line in enumerate(lines_of(file, name), 1):
        if not line.strip():
            continue
        place = f"{name}:{number}"
        if line.rstrip() in ("[", "{"):
            raise InputError(*problems.found, f"{place}: starts JSON of many lines; {_ONE_A_LINE}")
        try:
            record = decoder.decode(line)
            if "\\ud" in line or "\\uD" in line:
                json.dumps(record, ensure_ascii=False).encode()
            yield to_call(_checked(record), place)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at character {error.pos + 1}: {error.msg.lower()}"
            problems.add(f"{place}: {cause}; {_ONE_A_LINE}")
        except UnicodeError:
            problems.add(f"{place}: has a \\u escape for half a character; remove it")
        except ValidationError as error:
            problems.add(*(at(place, *each) for each in explained(error, sorted(_KEYS))))
        except ValueError as error:
            problems.add(f"{place}: {error}")
        except RecursionError:
            problems.add(f"{place}: is nested too deeply to be a call")


def _checked(record: Any) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise ValueError(f"is not a call; {_ONE_A_LINE}")
    check_format(record.pop("format", FORMAT))
    if "point" in record and "goals" in record:
        raise ValueError("is a transcript, not a log; write logs with `dialogsim log`")
    return record
