"""A study that has been read and checked: its points, and the way to make more."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from dialogsim.configs.axes import Choice
from dialogsim.configs.overrides import override_all
from dialogsim.configs.plan import VARYING, Plan, leaves, pick, read_plan
from dialogsim.configs.plugins_checking import check_plugins
from dialogsim.configs.schema import StudySettings
from dialogsim.configs.sources import (
    Document,
    Source,
    as_document,
    read_domain,
    read_study,
    with_tables,
)
from dialogsim.configs.unseating import without_lost_states
from dialogsim.domains.domain import Domain, build_domain
from dialogsim.domains.mistakes import InputError, Mistakes, in_order, spelling
from dialogsim.point import Point


@dataclass(frozen=True, eq=False)
class Study:
    """A checked study. `document` is all of it, domains included, as plain data."""

    name: str
    document: Document
    plan: Plan
    points: list[Point]
    curve: list[Point]  # along a front end's operating curve

    def __repr__(self) -> str:
        count = len(self.points)
        return f"<Study {self.name}: {count:,} point{'s' * (count > 1)}>"

    def at(self, choices: Iterable[Choice]) -> list[Point]:
        """The study's points at other choices than its sweep's."""
        return _vary(self.plan.base, self.points[0], self.document.get("domains"), choices)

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


def load(
    source: Source | Study, overrides: Mapping[str, Any] | None = None, *, trust: bool = False
) -> Study:
    """Read and check a study or a domain: a path, a bundled name, or the same data as a dict.

    `overrides` maps dotted paths, such as `channel.lost`, to values. With `trust`, the Python code
    and the URLs that it names may be used. Raises InputError, which lists every mistake.
    """
    pinned: frozenset[str] = frozenset()
    with _reporting() as found:
        if isinstance(source, Study):
            if not overrides and source.points[0].trusted >= trust:
                return source
            trust |= source.points[0].trusted
            document, origin, pinned = (
                source.document,
                source.plan.mistakes.origin,
                source.plan.pinned,
            )
        else:
            document, origin = read_study(source, found)
        loader = _Loader(origin, found, document.get("domains"), trust)
        if isinstance(source, Study):
            loader.reuse_domain(source.points[0])
        return loader.study(document, as_document(overrides or {}), pinned)


def vary(point: Point, choices: Iterable[Choice]) -> list[Point]:
    """Points that differ from this one by some changes."""
    return _vary(point.document, point, None, choices)


def _vary(base: Document, like: Point, named: Any, choices: Iterable[Choice]) -> list[Point]:
    with _reporting() as found:
        loader = _Loader(like.mistakes.origin, found, named, like.trusted)
        loader.reuse_domain(like)
        return [loader.point(base, choice) for choice in choices]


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
    def __init__(self, origin: str, found: dict[str, None], named: Any, trusted: bool) -> None:
        self.origin, self.found, self.trusted = origin, found, trusted
        self.named = dict(named) if isinstance(named, dict) else {}  # domains' documents
        self.domains: dict[int, tuple[Any, Domain]] = {}  # by the identity of their documents

    def reuse_domain(self, point: Point) -> None:
        """What a new manager finds wrong with it is still reported here."""
        document = point.document["domain"]
        domain = replace(point.domain, mistakes=Mistakes(document, "domain", found=self.found))
        self.domains[id(document)] = document, domain

    def study(self, document: Document, overrides: Document, pinned: frozenset[str]) -> Study:
        try:
            document, changes = pick(with_tables(document), overrides, self.mistakes(document))
            changed = with_tables(self.changed(document, changes, merging=False))
            document = without_lost_states(document, self.with_domain(changed))
        except InputError:
            StudySettings.read(document | dict.fromkeys(VARYING), self.mistakes(document))
            raise
        plan = read_plan(document, pinned.union(leaves(changes)), self.mistakes(document))
        grid = [self.point(plan.base, choice) for choice in plan.grid()]
        curve = [self.point(plan.base, choice) for choice in plan.along_curve()]
        for axis in plan.search_axes(list(grid[0].domain.slots_in_use)[:1]):  # one stands for all
            for choice in axis:
                self.point(grid[0].document, choice)
        whole = document | ({"domains": self.named} if self.named else {})
        return Study(grid[0].settings.name, whole, plan, grid, curve)

    def changed(self, document: Document, changes: Mapping[str, Any], merging: bool) -> Document:
        paths = [spelling(path) for path in changes]
        if "domain" not in paths and any(path.startswith("domain.") for path in paths):
            document = self.with_domain(document)
        return override_all(document, changes, merging)

    def with_domain(self, document: Document) -> Document:
        """The document with the domain itself in place of its name."""
        reference = document.get("domain")
        if isinstance(reference, str) and reference in self.named:
            return document | {"domain": self.named[reference]}
        return document | {"domain": read_domain(reference, self.origin, self.found)}

    def point(self, base: Document, choice: Choice) -> Point:
        document = self.changed(base, choice.merged, merging=True)
        document = self.changed(document, choice.changes, merging=False)
        reference, document = document.get("domain"), self.with_domain(document)
        if isinstance(reference, str):  # kept, so that the saved study needs no other file
            self.named[reference] = document["domain"]
        mistakes = self.mistakes(document)
        try:
            domain = self.domain(document["domain"])
        finally:
            settings = StudySettings.read(document, mistakes)
        point = Point(choice.parameters, settings, domain, mistakes, self.trusted)
        point.check()
        check_plugins(settings, domain, mistakes, self.trusted)
        return point

    def domain(self, document: Any) -> Domain:
        if id(document) not in self.domains:
            mistakes = Mistakes(document, "domain", found=self.found)
            self.domains[id(document)] = document, build_domain(document, mistakes)
        return self.domains[id(document)][1]

    def mistakes(self, document: Document) -> Mistakes:
        return Mistakes(document, self.origin, found=self.found)
