"""A study that has been read and checked: its points, and the way to make more."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from dialogsim.configs import axes
from dialogsim.configs.axes import Axis, Choice
from dialogsim.configs.curves import read_curve
from dialogsim.configs.overrides import override_all
from dialogsim.configs.schema import StudySettings
from dialogsim.configs.sources import Document, Source, read_domain, read_study, with_curve
from dialogsim.domains.domain import Domain, build_domain
from dialogsim.domains.mistakes import InputError, Mistakes, in_order, key_like, spelling
from dialogsim.point import Point

_VARYING = ("sweep", "variants", "operating_curve", "search")


@dataclass(frozen=True, eq=False)
class Study:
    """A checked study. `document` is all of it, domain included, as plain data."""

    name: str
    document: Document
    points: list[Point]
    curve: list[Point]  # along a front end's operating curve
    beside_curve: list[str]  # the swept parameters that the curve does not set
    search: dict[str, Axis]

    @property
    def dialogues(self) -> int:
        """The most calls that a run simulates."""
        return sum(point.settings.most_dialogues for point in (*self.points, *self.curve))

    def only_point(self) -> Point:
        first = self.points[0]
        if len(self.points) > 1:
            chosen = first.parameters.items()
            example = " ".join(f"--set {shlex.quote(f'{path}={value}')}" for path, value in chosen)
            raise InputError(f"{self.name} is a sweep; pick one of its points, as with {example}")
        return first


def load(source: Source | Study, overrides: Mapping[str, Any] | None = None) -> Study:
    """Read and check a study or a domain: a path, a bundled name, or the same data as a dict.

    `overrides` maps dotted paths, such as `channel.lost`, to values. Raises InputError, which
    lists every mistake.
    """
    if isinstance(source, Study):
        if not overrides:
            return source
        source = source.document
    with _reporting() as found:
        document, origin = read_study(source, found)
        return _Loader(origin, found).study(document, overrides or {})


def vary(point: Point, choices: Iterable[Choice]) -> list[Point]:
    """Points that differ from this one by some changes."""
    with _reporting() as found:
        loader = _Loader(point.mistakes.origin, found)
        loader.domains[id(point.document["domain"])] = point.document["domain"], point.domain
        return [loader.point(point.document, choice) for choice in choices]


@contextlib.contextmanager
def _reporting() -> Iterator[dict[str, None]]:
    found: dict[str, None] = {}
    try:
        yield found
    except InputError as error:
        raise InputError(*in_order([*found, *error.mistakes])) from None
    if found:
        raise InputError(*in_order(found))


class _Loader:
    def __init__(self, origin: str, found: dict[str, None]) -> None:
        self.origin, self.found = origin, found
        self.domains: dict[int, tuple[Any, Domain]] = {}  # by the identity of their documents

    def study(self, document: Document, overrides: Mapping[str, Any]) -> Study:
        try:
            document = with_curve(self.pinned(document, overrides))
            document = self.with_domain(document)
        except InputError:
            StudySettings.read(document, self.mistakes(document))
            raise
        mistakes = self.mistakes(document)
        StudySettings.read(
            {key: document.get(key) for key in _VARYING}, replace(mistakes, excused=[])
        )
        swept = axes.read_variants(document.get("variants"))
        swept |= axes.read_axes(document.get("sweep"), mistakes.at("sweep"))
        search = axes.read_axes(document.get("search"), mistakes.at("search"))
        curve = read_curve(document.get("operating_curve"), mistakes.at("operating_curve"))
        base = {key: value for key, value in document.items() if key not in _VARYING}

        def points(along: Iterable[Axis]) -> list[Point]:
            return [
                self.point(base, each) for each in axes.combinations([*along], mistakes.at("sweep"))
            ]

        grid = points(swept.values())
        traced = {spelling(path) for choice in curve for path in choice.changes}
        beside = [path for path in swept if spelling(path) not in traced]
        for path, axis in search.items():
            for choice in axis if "*" not in path else []:
                self.point(grid[0].document, choice)
        along = points([*(swept[path] for path in beside), curve]) if curve else []
        return Study(grid[0].settings.name, document, grid, along, beside, search)

    def pinned(self, document: Document, overrides: Mapping[str, Any]) -> Document:
        """Setting something that a sweep or a search varies picks that one value."""
        changes = {path: value for path, value in overrides.items() if path != axes.VARIANT}
        document = self.changed(document, changes, merging=False)
        if axes.VARIANT in overrides:
            document = axes.pin_variant(document, overrides[axes.VARIANT], self.mistakes(document))
        for section in ("sweep", "search"):
            if isinstance(varied := document.get(section), dict):
                pinned = [key_like(varied, path) for path in changes]
                document = document | {
                    section: {key: varied[key] for key in varied if key not in pinned}
                }
        return document

    def changed(self, document: Document, changes: Mapping[str, Any], merging: bool) -> Document:
        paths = [spelling(path) for path in changes]
        if "domain" not in paths and any(path.startswith("domain.") for path in paths):
            document = self.with_domain(document)
        return override_all(document, changes, merging)

    def with_domain(self, document: Document) -> Document:
        return document | {"domain": read_domain(document.get("domain"), self.origin, self.found)}

    def point(self, base: Document, choice: Choice) -> Point:
        merging = axes.VARIANT in choice.parameters
        document = self.with_domain(self.changed(base, choice.changes, merging))
        mistakes = self.mistakes(document)
        try:
            domain = self.domain(document["domain"])
        finally:
            settings = StudySettings.read(document, mistakes)
        for key in settings.changed(_VARYING):
            mistakes.at(key).add("cannot itself be varied; give it at the top level")
        point = Point(choice.parameters, settings, domain, mistakes)
        point.check()
        return point

    def domain(self, document: Any) -> Domain:
        if id(document) not in self.domains:
            mistakes = Mistakes(document, "domain", found=self.found)
            self.domains[id(document)] = document, build_domain(document, mistakes)
        return self.domains[id(document)][1]

    def mistakes(self, document: Document) -> Mistakes:
        return Mistakes(document, self.origin, found=self.found)
