"""What a study varies, and what its user has pinned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from dialogsim.configs.axes import VARIANT, Axis, Choice, combinations, read_axes, read_variants
from dialogsim.configs.curves import THRESHOLD, read_curve
from dialogsim.configs.schema import StudySettings
from dialogsim.configs.sources import Document
from dialogsim.domains.mistakes import Mistakes, in_place_of, key_like, spelling
from dialogsim.domains.settings import as_data

VARYING = ("sweep", "variants", "operating_curve", "search")
# Points can be set side by side only if they are asked the same questions.
_SHARED = (*VARYING, "domains", "metrics", "goals", "minimize", "maximize", "precision")


@dataclass(frozen=True)
class Plan:
    base: Document  # without anything that varies
    swept: dict[str, Axis]
    curve: Axis
    search: dict[str, Axis]
    pinned: frozenset[str]
    mistakes: Mistakes

    @property
    def beside_curve(self) -> list[str]:
        """The swept parameters that the curve does not set."""
        traced = {spelling(path) for choice in self.curve for path in choice.changes}
        return [path for path in self.swept if spelling(path) not in traced]

    def grid(self) -> Iterator[Choice]:
        return combinations([*self.swept.values()], self.mistakes.at("sweep"))

    def along_curve(self) -> Iterator[Choice]:
        axes = [*(self.swept[path] for path in self.beside_curve), self.curve]
        return combinations(axes, self.mistakes.at("sweep"))

    def search_axes(self, slots: Iterable[str]) -> list[Axis]:
        """With an axis for each slot in place of one for `slots.*`, and none that is pinned."""
        axes = []
        for path, axis in self.search.items():
            for name in slots if ".slots.*." in path else ["*"]:
                own = in_place_of(path, path.replace(".*.", f".{name}.", 1))
                if spelling(own) not in self.pinned:
                    axes.append([Choice.of(own, each.changes[path]) for each in axis])
        return axes


def leaves(changes: Mapping[str, Any], above: str = "") -> Iterator[str]:
    """The whole path of each thing that the changes set."""
    for key, value in changes.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, f"{above}{key}.")
        else:
            yield spelling(f"{above}{key}")


def read_plan(document: Document, pinned: frozenset[str], mistakes: Mistakes) -> Plan:
    StudySettings.read({key: document.get(key) for key in VARYING}, replace(mistakes, excused=[]))
    variants = read_variants(document.get("variants"))
    swept = read_axes(document.get("sweep"), mistakes.at("sweep"))
    search = read_axes(document.get("search"), mistakes.at("search"))
    curve = read_curve(document.get("operating_curve"), mistakes.at("operating_curve"))
    for path in swept:
        if _section(path) in _SHARED:
            mistakes.at("sweep", path).add("is the same for every point; give it at the top level")
    for path in search:
        if _section(path) != "manager":
            mistakes.at("search", path).add("a search chooses among the manager's settings only")
    check_hidden(swept, pinned, "sweep", mistakes)
    elsewhere = pinned | {spelling(path) for path in (*swept, *search)}
    for variant in variants.get(VARIANT, []):
        here = mistakes.at("variants", variant.parameters[VARIANT])
        for path in leaves(variant.merged):
            if _section(path) in (*_SHARED, "dialogues"):
                here.add(
                    f"{_section(path)} is the same for every variant; give it at the top level"
                )
            elif path in elsewhere:
                here.add(f"sets {path}, which is also swept or overridden; keep one of the two")
    base = {key: value for key, value in document.items() if key not in (*VARYING, "domains")}
    return Plan(base, variants | swept, curve, search, pinned, mistakes)


def check_hidden(
    paths: Iterable[str], pinned: frozenset[str], section: str, mistakes: Mistakes
) -> None:
    """An axis replaces all that is under its path, even what an override or an earlier axis set."""
    # An axis that is itself an override is the later word.
    earlier = [] if section in map(_section, pinned) else sorted(pinned)
    for path in paths:
        for other in earlier:
            if f"{other}.".startswith(f"{spelling(path)}."):
                mistakes.at(section, path).add(f"would undo {other}, which is set too; keep one")
        earlier.append(spelling(path))


def pick(
    document: Document, overrides: Mapping[str, Any], mistakes: Mistakes
) -> tuple[Document, dict[str, Any]]:
    """Setting something that is varied picks one value of it. Also gives the changes to make."""
    changes = {path: value for path, value in overrides.items() if path not in (VARIANT, THRESHOLD)}
    if VARIANT in overrides:
        variants = document.get("variants")
        known = variants if isinstance(variants, dict) else {}
        mistakes.at("variants").look_up(name := str(overrides[VARIANT]), known, VARIANT)
        document = document | {"variants": {key: known[key] for key in known if key == name}}
    if THRESHOLD in overrides:
        here = mistakes.at("operating_curve")
        curve = read_curve(document.get("operating_curve"), here)
        rows = {str(row.parameters[THRESHOLD]): row.changes for row in curve}
        changes = (
            here.look_up(str(as_data(overrides[THRESHOLD])), rows, THRESHOLD) or {}
        ) | changes
        document = document | {"operating_curve": None}
    for section in ("sweep", "search"):
        if isinstance(varied := document.get(section), dict):
            picked = [key_like(varied, path) for path in (*changes, *leaves(changes))]
            left = {key: varied[key] for key in varied if key not in picked}
            document = document | {section: left}
    return document, changes


def _section(path: str) -> str:
    return spelling(path).partition(".")[0]
