"""Logs in any of their forms."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from dialogsim.domains.garbage import without_gc
from dialogsim.domains.mistakes import InputError, advice, shorten
from dialogsim.logs.calls import Call
from dialogsim.logs.lines import read_lines
from dialogsim.logs.problems import Problems
from dialogsim.logs.release import LOG, Release, split_name
from dialogsim.logs.rows import read_rows
from dialogsim.logs.sources import Source, is_collection, on_disk, sources_in

Logs = str | os.PathLike[str] | Iterable[Call]
"""Where logs are, or calls that have been read."""

Reader = Callable[[IO[bytes], str, Problems], Iterator[Call]]

_READERS: dict[str, Reader] = {
    ".jsonl": read_lines,
    ".ndjson": read_lines,
    ".csv": read_rows,
    ".tsv": read_rows,
}


def read_logs(path: str | os.PathLike[str], split: str | None = None) -> list[Call]:
    """Read a JSON Lines or CSV file, or a folder or archive of them or of DSTC2's calls.

    `split` picks one of DSTC2's lists, or the calls whose own `split` it is. Every broken call is
    named in one InputError.
    """
    root, problems = Path(path), Problems()
    root = root.parent if root.name == LOG and root.is_file() else root
    with without_gc():
        if is_collection(root):
            calls = _read_collection(root, split, problems)
        else:
            calls = _in_split(_read_file(on_disk(root), problems), split, root, problems)
    calls = _identified(calls, problems)
    problems.raise_any()
    if not calls:
        raise InputError(f"{root}: has no calls; expected {LOG} files, JSON Lines or CSV")
    return calls


def calls_in(logs: Logs, split: str | None = None) -> list[Call]:
    """For functions that take either a path or calls."""
    if isinstance(logs, str | os.PathLike):
        return read_logs(logs, split)
    if not (calls := _in_split(list(logs), split, "logs", Problems())):
        raise InputError("logs: there are no calls")
    return calls


def _read_collection(root: Path, split: str | None, problems: Problems) -> list[Call]:
    release, calls, own_problems = Release(root, split), [], Problems()
    for source in sources_in(root):
        release.take(source)
        if not release.has_calls and _reader(source):
            # Tables that lie among DSTC2's calls are not logs, so their faults can wait.
            try:
                calls += _read_file(source, own_problems)
            except InputError as error:
                own_problems.found = list(dict.fromkeys([*own_problems.found, *error.mistakes]))
    if release.has_calls:
        if calls:
            problems.add(f"{calls[0].place}: is beside DSTC2's calls; read one or the other")
        return list(release.calls(problems))
    problems.add(*own_problems.found)
    return _in_split(calls, split, root, problems)


def _reader(source: Source) -> Reader | None:
    return _READERS.get(Path(source.path.name.lower().removesuffix(".gz")).suffix)


def _read_file(source: Source, problems: Problems) -> list[Call]:
    with source.open() as file:
        return list((_reader(source) or read_lines)(file, str(source.path), problems))


def _in_split(calls: list[Call], split: str | None, root: object, problems: Problems) -> list[Call]:
    if split is None:
        return calls
    chosen = [call for call in calls if call.split and split_name(call.split) == split_name(split)]
    if calls and not chosen:
        hint = advice(split, sorted({call.split for call in calls if call.split}))
        raise InputError(*problems.found, f"{root}: has no split named {shorten(split)}; {hint}")
    return chosen


def _identified(calls: list[Call], problems: Problems) -> list[Call]:
    """A call with no id is known by its place. One logged twice would be counted twice."""
    known: dict[str, Call] = {}
    for call in calls:
        if not call.id:
            call = dataclasses.replace(call, id=call.place)
        if (first := known.setdefault(call.id, call)) is not call:
            problems.add(f"{call.place}: the call {shorten(call.id)} is also at {first.place}")
    return list(known.values())
