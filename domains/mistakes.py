"""Mistakes in users' files: gathered together, each with its file and line."""

from __future__ import annotations

import difflib
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

Found = TypeVar("Found")
Step = str | int

MOST_REPORTED = 100
MOST_COMPARED = 5_000  # names searched for a suggestion


class InputError(ValueError):
    """Bad input. `mistakes` holds one line for each thing that is wrong."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


class Text(str):
    """A key or a value as it was typed, which remembers where."""

    __slots__ = ("line", "origin", "quoted")
    origin: Path | str
    line: int | None
    quoted: bool

    @property
    def place(self) -> str:
        return f"{self.origin}:{self.line}" if self.line else str(self.origin)

    @staticmethod
    def at(text: str, origin: Path | str, line: int | None = None, quoted: bool = False) -> Text:
        placed = Text(text)
        placed.origin, placed.line, placed.quoted = origin, line, quoted
        return placed


def place_of(typed: object, otherwise: str) -> str:
    return typed.place if isinstance(typed, Text) else otherwise


def place_before(typed: object) -> str:
    """How a message about it begins: with its place, if it has one."""
    return f"{typed.place}: " if isinstance(typed, Text) else ""


def beside_its_file(name: str) -> Path:
    """A path in a file is relative to that file."""
    written_in = name.origin if isinstance(name, Text) else None
    return (written_in.parent if isinstance(written_in, Path) else Path()) / name


def in_place_of(original: str, text: str) -> str:
    """The text, at the place where the original was typed, if it was."""
    return Text.at(text, original.origin, original.line) if isinstance(original, Text) else text


def is_left_out(typed: object) -> bool:
    """Where a setting is expected, YAML's null is none. Among a slot's values it is text."""
    return typed is None or (
        isinstance(typed, Text) and not typed.quoted and typed in ("null", "~")
    )


def spelling(word: object) -> str:
    """One spelling for the ways in which people type a keyword."""
    return composed(str(word)).strip().lower().replace("-", "_").replace(" ", "_")


def composed(text: str) -> str:
    """An accent can be stored in two ways, which must not make two values of one."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """For a table's cells, in which letter case and the kind of space mean nothing."""
    return " ".join(composed(text).casefold().split())


def key_like(mapping: Mapping[Any, Any], wanted: Step) -> Any:
    """The mapping's own key for `wanted`, or None."""
    if wanted in mapping:
        return wanted
    return next((key for key in mapping if spelling(key) == spelling(wanted)), None)


def shorten(text: object) -> str:
    whole = str(text)
    return repr(whole if len(whole) <= 60 else whole[:57] + "...")


def advice(name: str, known: Collection[str]) -> str:
    """The nearest known name, or else a list of them."""
    if not name.isascii() and composed(name) in map(composed, known):
        return "one looks the same, but has its accents stored in another way; copy it from there"
    candidates = {other.lower(): other for other in itertools.islice(known, MOST_COMPARED)}
    if close := difflib.get_close_matches(name.lower()[:100], candidates):
        swapped = [other for other in close if sorted(other) == sorted(name.lower())]
        return f"did you mean {shorten(candidates[(swapped or close)[0]])}?"
    if not known:
        return "there are none"
    listed = ", ".join(itertools.islice(known, 20))
    return f"choose from {listed}{', ...' if len(known) > 20 else ''}"


def in_order(mistakes: Iterable[str]) -> list[str]:
    """Each once, by file and line."""

    def place(mistake: str) -> tuple[int, str, int]:
        match = re.match(r"(.*?):(\d+): ", mistake)
        return (0, match[1], int(match[2])) if match else (1, "", 0)

    return sorted(dict.fromkeys(mistakes), key=place)


@dataclass(frozen=True)
class Mistakes:
    """A position in a document, at which mistakes are added to a list that all positions share."""

    document: Any
    origin: str
    path: tuple[Step, ...] = ()
    found: dict[str, None] = field(default_factory=dict)
    # Paths that are known to be wrong. What follows from them is not worth a second message.
    excused: list[tuple[Step, ...]] = field(default_factory=list)

    def at(self, *steps: Step) -> Mistakes:
        return Mistakes(self.document, self.origin, self.path + steps, self.found, self.excused)

    def add(self, problem: str, on_key: bool = False) -> None:
        path = tuple(map(spelling, self.path))
        if path and any(wrong[: len(path)] == path for wrong in self.excused):
            return
        where = ".".join(map(str, self.path))
        self.found[f"{self._place(on_key)}: {where + ': ' if where else ''}{problem}"] = None
        if len(self.found) >= MOST_REPORTED:
            raise InputError(*self.found, f"stopped after {MOST_REPORTED} mistakes")

    def look_up(self, name: str, known: Mapping[str, Found], what: str) -> Found | None:
        if name not in known and not any(wrong[-1:] == (spelling(name),) for wrong in self.excused):
            self.add(f"there is no {what} {shorten(name)}; {advice(name, known)}")
        return known.get(name)

    def look_up_all(
        self, names: Iterable[str], known: Mapping[str, Found], what: str
    ) -> list[Found]:
        """Those of a list of names that exist. A name given twice is a mistake."""
        found: dict[str, Found] = {}
        for position, name in enumerate(names):
            if name in found:
                self.at(position).add(f"{what} {shorten(name)} is listed twice; list it once")
            elif name in known:
                found[name] = known[name]
            else:
                self.at(position).look_up(name, known, what)
        return list(found.values())

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)

    def _place(self, on_key: bool) -> str:
        """The place of the deepest thing on the path that was typed."""
        node = self.document
        place = _first_place(node) or self.origin
        for step in self.path:
            if isinstance(node, dict) and (key := key_like(node, step)) is not None:
                typed, node = next(own for own in node if own == key), node[key]
                blamed = typed if on_key or not isinstance(node, Text) else node
                place = _first_place(blamed) or place
            elif isinstance(node, list) and step in node[:MOST_REPORTED]:  # named by its own text
                place = _first_place(node[node.index(step)]) or place
            elif isinstance(node, list) and isinstance(step, int) and step < len(node):
                node = node[step]
                place = _first_place(node) or place
        changes = {text.place for text in _texts(node, 2) if not text.line} - {place}
        return f"{place}: with {', '.join(sorted(changes))}" if changes and self.path else place


def _texts(node: Any, depth: int) -> Iterator[Text]:
    if isinstance(node, Text):
        yield node
    elif depth and isinstance(node, dict | list):
        for item in itertools.islice(node, MOST_REPORTED):
            yield from _texts(item, depth - 1)
            if isinstance(node, dict):
                yield from _texts(node[item], depth - 1)


def _first_place(node: Any) -> str | None:
    return next((text.place for text in _texts(node, 3) if text.line or text is node), None)
