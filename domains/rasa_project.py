"""A Rasa project's files, gathered into one, with the entities marked in its examples."""

from __future__ import annotations

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.rasa_schema import RasaFile, SlotMapping
from dialogsim.domains.reading import parse_yaml, read_bytes

MOST_FILES = 2_000
LONGEST_EXAMPLE = 1_000

_YAML = (".yml", ".yaml")
_RASA_NAME = re.compile("domain|data|nlu|rules|stories|responses|forms|slots", re.IGNORECASE)
_MARK = re.compile(r"\[([^\[\]]+)\](\([^()]+\)|\{[^{}]+\}|\[\s*\{[^\[\]]+\])")


class Entity(NamedTuple):
    name: str
    value: str
    role: str | None = None
    group: str | None = None

    def fills(self, mapping: SlotMapping) -> bool:
        return (
            mapping.type == "from_entity"
            and self.name == mapping.entity
            and mapping.role in (None, self.role)
            and mapping.group in (None, self.group)
        )


class Example(NamedTuple):
    sentence: str  # with `{value}` in place of each marked stretch
    marks: list[list[Entity]]


class Mention(NamedTuple):
    position: int  # in the whole project
    entity: Entity
    intent: str
    example: Example | None  # or else it is in a button


class Project:
    def __init__(self, folder: Path) -> None:
        """`folder` may also be the project's domain file."""
        if not folder.exists():
            raise InputError(f"{folder}: there is no such folder")
        self.folder = folder if folder.is_dir() else folder.parent
        self.left_out: list[str] = []
        found: dict[str, None] = {}
        files = [_read(path, found) for path in self._files(folder)]
        if found:
            raise InputError(*found)
        self.slots = {name: slot for file in files for name, slot in file.slots.items()}
        self.forms = {
            name: form.required_slots for file in files for name, form in file.forms.items()
        }
        self.responses = {name: each for file in files for name, each in file.responses.items()}
        self.stories = [story for file in files for story in (*file.rules, *file.stories)]
        self.actions = [
            str(name)
            for file in files
            for action in file.actions
            for name in (action if isinstance(action, dict) else [action])
        ]
        self.has_flows = any(file.flows for file in files)
        self.nlu = [entry for file in files for entry in file.nlu]
        self.synonyms = {
            text.casefold(): entry.synonym
            for entry in self.nlu
            if entry.synonym
            for text in entry.examples
        }
        self.examples: dict[str, list[Example]] = defaultdict(list)
        for entry in self.nlu:
            if entry.intent:
                texts = (text for text in entry.examples if 0 < len(text) <= LONGEST_EXAMPLE)
                self.examples[entry.intent] += map(self._example, texts)
        self._mentions: dict[str | None, list[Mention]] = defaultdict(list)
        for position, marked in enumerate(self._marked()):
            self._mentions[marked[0].name].append(Mention(position, *marked))

    def mentions_of(self, entities: set[str | None]) -> list[Mention]:
        return sorted(mention for name in entities for mention in self._mentions[name])

    def _marked(self) -> Iterator[tuple[Entity, str, Example | None]]:
        for intent, examples in self.examples.items():
            for example in examples:
                yield from ((each, intent, example) for mark in example.marks for each in mark)
        for variations in self.responses.values():
            for button in (button for response in variations for button in response.buttons):
                payload = button.payload.replace("{{", "{")
                written = _read_json(payload[max(payload.find("{"), 0) :])
                if isinstance(written, dict):
                    yield from ((Entity(*pair), "", None) for pair in written.items())

    def _files(self, given: Path) -> Iterator[Path]:
        """The domain, as one file or a folder of them, and the training data."""
        usual = [self.folder / f"domain{suffix}" for suffix in _YAML]
        domains = [given] if given.is_file() else [path for path in usual if path.is_file()]
        paths = list(domains)
        for entry in sorted(self.folder.iterdir()):
            is_another_domain = domains and entry.is_file() and "domain" in entry.name.lower()
            if _RASA_NAME.match(entry.name) and not is_another_domain and entry not in domains:
                paths += sorted(entry.rglob("*")) if entry.is_dir() else [entry]
        paths = [path for path in paths if not path.name.startswith(".") and path.is_file()]
        if len(paths) > MOST_FILES:
            raise InputError(f"{self.folder}: has more than {MOST_FILES:,} files of data")
        for path in paths:
            if path.suffix.lower() in _YAML or path in domains:
                yield path
            elif path.suffix.lower() in (".md", ".json") and path.stem.lower() != "readme":
                self.left_out.append(
                    f"{path.relative_to(self.folder)} is not YAML; `rasa data convert` makes it so"
                )

    def _example(self, text: str) -> Example:
        marks = [self._entities(*match.groups()) for match in _MARK.finditer(text)]
        plain = _MARK.sub("\0", text).replace("{", "(").replace("}", ")")
        return Example(" ".join(plain.replace("\0", "{value}").split()), marks)

    def _entities(self, words: str, label: str) -> list[Entity]:
        """A label is `(entity)`, `(entity:value)`, a JSON object, or a list of those."""
        usual = self.synonyms.get(words.casefold(), words)
        if label.startswith("("):
            name, _, value = label[1:-1].partition(":")
            return [Entity(name.strip(), value.strip() or usual.strip())]
        written = _read_json(label)
        return [
            Entity(
                each["entity"], str(each.get("value", usual)), each.get("role"), each.get("group")
            )
            for each in (written if isinstance(written, list) else [written])
            if isinstance(each, dict) and isinstance(each.get("entity"), str)
        ]


def _read_json(text: str) -> Any:
    """The JSON that the text begins with, or None."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.JSONDecoder(parse_int=str, parse_float=str).raw_decode(text)[0]
    return None


def _read(path: Path, found: dict[str, None]) -> RasaFile:
    document = parse_yaml(read_bytes(path), path, found)
    known = document if isinstance(document, dict) else {}
    return RasaFile.read(known, Mistakes(known, str(path), found=found))
