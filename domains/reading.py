"""YAML as people mean it: every scalar is text, and remembers its line."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from dialogsim.domains.mistakes import InputError, Text, advice, shorten

MOST_BYTES = 16_000_000
MOST_ITEMS = 2_000_000  # once aliases are expanded
MOST_NESTING = 40
SAVED_ROOM = 10  # times the bytes and items, since a saved study holds what was in several files

_HINTS = {
    "\t": "replace the tab with spaces",
    "\N{NO-BREAK SPACE}": "replace the no-break space with a plain one",
    "```": "remove the Markdown fence",
}
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
            most = MOST_BYTES * _room_for(content)
            if len(content) > MOST_BYTES:
                content += file.read(most - MOST_BYTES)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{shorten(path)} cannot be the name of a file") from None
    if len(content) > most:
        raise InputError(f"{path}: is larger than the limit of {most:,} bytes")
    return content


def _room_for(content: bytes) -> int:
    """Every study and domain that dialogsim saves begins so."""
    return SAVED_ROOM if content.startswith((b"format:", codecs.BOM_UTF8 + b"format:")) else 1


def read_yaml(path: Path, found: dict[str, None]) -> dict[str, Any]:
    """Read a file of settings. Mistakes that do not stop the reading are added to `found`."""
    document = parse_yaml(read_bytes(path), path, found)
    if not isinstance(document, dict):
        raise InputError(f"{path}:1: expected a domain or a study, written as `key: value` lines")
    return document


def parse_yaml(content: bytes, origin: Path | str, found: dict[str, None]) -> Any:
    try:
        return _Builder(content, origin, found).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = f"{error.problem} {error.context or ''}".strip()
        if error.context_mark and error.context_mark.line + 1 != line:
            problem += f" that starts on line {error.context_mark.line + 1}"
        hint = _hint(content.splitlines()[max(line - 2, 0) : line], problem)
        raise InputError(f"{_place(origin, line)}: not valid YAML: {problem}; {hint}") from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise InputError(f"{_place(origin, line)}: {error.reason}; save it as UTF-8 text") from None


def _hint(lines: list[bytes], problem: str) -> str:
    if "nesting" in problem:
        return f"nest no more than {MOST_NESTING} deep"
    if "unexpected ':'" in problem:
        return "put a space after the colon, or quote the text"
    for sign, hint in _HINTS.items():
        if any(sign.encode() in line for line in lines):
            return hint
    return "check the indentation, close each bracket, and quote text that holds : { [ or #"


def _place(origin: Path | str, line: int) -> str:
    return f"{origin}:{line}" if isinstance(origin, Path) else origin


class _Builder:
    """Builds from the parser's events, so that limits apply before any large thing exists."""

    def __init__(self, content: bytes, origin: Path | str, found: dict[str, None]) -> None:
        self.events, self.origin, self.found = yaml.parse(content, _PARSER), origin, found
        self.most_items = MOST_ITEMS * _room_for(content)
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, items, nesting
        self.items = self.deepest = 0

    def document(self) -> Any:
        document = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                following = self.node(next(self.events), 0)
                if document is not None and following is not None:
                    raise self.refusal(event, "a second document starts here; keep one to a file")
                document = following if document is None else document
        return document

    def node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        items, deepest, self.deepest = self.items, self.deepest, depth
        self.grow(event, 1, depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self.text(event) if event.value or event.style else None
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(child, depth + 1) for child in self.children()]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.items - items, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return value

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            hint = advice(event.anchor, self.anchors)
            raise self.refusal(event, f"no anchor {shorten(event.anchor)} ends before here; {hint}")
        value, items, nesting = self.anchors[event.anchor]
        self.most_items = MOST_ITEMS  # nothing that is saved has an alias
        self.grow(event, items, depth + nesting)
        return value

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self.children():
            key, value = self.node(event, depth), self.node(next(self.events), depth)
            if not isinstance(key, Text):
                raise self.refusal(event, "a key must be text; quote text that starts with { or [")
            if key == "<<":
                for other in value if isinstance(value, list) else [value]:
                    if not isinstance(other, dict):
                        raise self.refusal(event, "<< merges only mappings")
                    merged = other | merged
            elif key in own:
                self.found[f"{key.place}: the key {shorten(key)} is given twice; keep one"] = None
            else:
                own[key] = value
        return {key: value for key, value in merged.items() if key not in own} | own

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def text(self, event: Any) -> Text:
        line = event.start_mark.line + 1 if isinstance(self.origin, Path) else None
        return Text.at(event.value, self.origin, line, quoted=bool(event.style))

    def grow(self, event: Any, items: int, depth: int) -> None:
        self.items += items
        self.deepest = max(self.deepest, depth)
        if self.items > self.most_items:
            raise self.refusal(event, f"more than {self.most_items:,} items, with aliases expanded")
        if depth > MOST_NESTING:
            raise self.refusal(event, f"nested more than {MOST_NESTING} deep")

    def refusal(self, event: Any, problem: str) -> InputError:
        return InputError(f"{_place(self.origin, event.start_mark.line + 1)}: {problem}")
