"""A study that has been read and checked, and the dialogue that each of its points sets up."""

from __future__ import annotations

import difflib
import itertools
import math
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dialogsim.agents.channels.channel import build_channel
from dialogsim.agents.choices import Places
from dialogsim.agents.demand import build_demand
from dialogsim.agents.dice import Streams
from dialogsim.agents.goals import Goals
from dialogsim.agents.judge import Judge
from dialogsim.agents.managers.building import build_manager, new_prompt
from dialogsim.agents.stage import Stage
from dialogsim.agents.users.building import build_user
from dialogsim.configs.overrides import override
from dialogsim.configs.schema import MOST_SWEEP_POINTS, StudySettings
from dialogsim.configs.sources import Document, Source, read_domain, read_study
from dialogsim.configs.users import ScenarioSettings, UserSettings
from dialogsim.dialogue import Dialogue
from dialogsim.domains.chances import shares_of
from dialogsim.domains.derived import SYNTAX_NAMES
from dialogsim.domains.domain import Domain, build_domain
from dialogsim.domains.mistakes import InputError, Mistakes, in_order, key_like, shorten, spelling
from dialogsim.domains.settings import as_data


@dataclass(frozen=True, eq=False)
class Point:
    """One combination of a sweep's values. A study without a sweep has one point."""

    parameters: dict[str, Any]
    settings: StudySettings
    domain: Domain
    mistakes: Mistakes

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads the point again from its document."""
        return _point_of, (self.mistakes.document,)

    @property
    def is_worded(self) -> bool:
        """Whether the study or its domain gives any words for transcripts."""
        flow = self.settings.manager.flow
        says = flow is not None and any(state.say for state in flow.states.values())
        return says or bool(self.domain.wording.sentences)

    @property
    def user_names(self) -> list[str]:
        return _names(self.settings.users, "user")

    @property
    def scenario_names(self) -> list[str]:
        return _names(self.settings.scenarios, "scenario")

    def new_dialogue(self) -> Dialogue:
        settings, domain, mistakes = self.settings, self.domain, self.mistakes
        streams = Streams.seeded(settings.seed)
        demand = build_demand(domain, settings.scenarios, streams.goals, mistakes.at("scenarios"))
        goals = Goals.with_room(
            len(domain.identifications) + demand.most_services(), len(domain.slots)
        )
        manager, states = build_manager(
            settings.manager, domain, demand, goals, streams.manager, mistakes.at("manager")
        )
        stage = Stage(domain, goals, Places(states, domain.syntaxes))
        _check_names(stage, is_flow=settings.manager.flow is not None)
        return Dialogue(
            manager=manager,
            users=[
                build_user(user, stage, streams.user, mistakes.at("users", position))
                for position, user in enumerate(settings.users)
            ],
            shares=shares_of([user.share for user in settings.users], mistakes.at("users")),
            channel=build_channel(settings.channel, stage, streams.channel, mistakes.at("channel")),
            demand=demand,
            goals=goals,
            judge=Judge(goals, list(domain.tasks.values())),
            streams=streams,
            turn_limit=settings.turn_limit,
            prompt=new_prompt(domain, states[0]),
            said=stage.new_utterance(),
            heard=stage.new_utterance(),
        )


@dataclass(frozen=True, eq=False)
class Study:
    """A checked study. `document` is all of it, domain included, as plain data."""

    name: str
    document: Document
    points: list[Point]

    @property
    def dialogues(self) -> int:
        return sum(point.settings.dialogues for point in self.points)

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
    found: dict[str, None] = {}
    try:
        study = _Loader(*read_study(source, found), found).study(overrides or {})
    except InputError as error:
        raise InputError(*in_order([*found, *error.mistakes])) from None
    if found:
        raise InputError(*in_order(found))
    return study


def _point_of(document: Document) -> Point:
    return load(document).points[0]


class _Loader:
    def __init__(self, document: Document, origin: str, found: dict[str, None]) -> None:
        self.document, self.origin, self.found = document, origin, found
        self.domains: dict[int, tuple[Any, Domain]] = {}  # by the identity of their documents

    def study(self, overrides: Mapping[str, Any]) -> Study:
        document = self.document
        for path, value in overrides.items():
            document = _unswept(self.changed(document, path, value), path)
        mistakes = Mistakes(document, self.origin, found=self.found)
        try:
            document = self.with_domain(document)
        except InputError:
            StudySettings.read(document, mistakes)
            raise
        sweep = _read_sweep(document, mistakes)
        points = []
        for values in itertools.product(*sweep.values()):
            parameters = dict(zip(sweep, values, strict=True))
            varied = document | {"sweep": None}
            for path, value in parameters.items():
                varied = self.changed(varied, path, value)
            points.append(self.point(as_data(parameters), self.with_domain(varied)))
        return Study(points[0].settings.name, document, points)

    def changed(self, document: Document, path: str, value: Any) -> Document:
        if spelling(path).startswith("domain."):
            document = self.with_domain(document)
        return override(document, path, value)

    def with_domain(self, document: Document) -> Document:
        return document | {"domain": read_domain(document.get("domain"), self.origin, self.found)}

    def point(self, parameters: dict[str, Any], document: Document) -> Point:
        mistakes = Mistakes(document, self.origin, found=self.found)
        try:
            domain = self.domain(document["domain"])
        finally:
            settings = StudySettings.read(document, mistakes)
        point = Point(parameters, settings, domain, mistakes)
        for key, names in (("users", point.user_names), ("scenarios", point.scenario_names)):
            for name, count in Counter(names).items():
                if count > 1:
                    mistakes.at(key).add(f"{count} are called {shorten(name)}; rename one")
        point.new_dialogue()  # building it is what checks the names in it
        return point

    def domain(self, document: Any) -> Domain:
        if id(document) not in self.domains:
            mistakes = Mistakes(document, "domain", found=self.found)
            self.domains[id(document)] = document, build_domain(document, mistakes)
        return self.domains[id(document)][1]


def _read_sweep(document: Document, mistakes: Mistakes) -> dict[str, list[Any]]:
    written = document.get("sweep") or {}
    for path, values in written.items() if isinstance(written, dict) else []:
        if isinstance(values, dict) and values:
            dotted = f"{path}.{next(iter(values))}"
            mistakes.at("sweep", path).add(
                f"expected a list under a whole path, as in {dotted}: [a, b]"
            )
            mistakes.raise_any()
    checked = StudySettings.read({"sweep": written}, replace(mistakes, excused=[])).sweep
    # The written paths know their lines, which the checked ones have lost.
    sweep = {path: checked[path] for path in written if path in checked} if checked else {}
    if (points := math.prod(map(len, sweep.values()))) > MOST_SWEEP_POINTS:
        mistakes.at("sweep").add(f"has {points:,} points; the limit is {MOST_SWEEP_POINTS:,}")
        mistakes.raise_any()
    return sweep


def _unswept(document: Document, path: str) -> Document:
    """Setting a swept value pins it."""
    sweep = document.get("sweep")
    if not isinstance(sweep, dict) or (key := key_like(sweep, path)) is None:
        return document
    return document | {"sweep": {other: sweep[other] for other in sweep if other != key}}


def _names(items: Sequence[UserSettings | ScenarioSettings], what: str) -> list[str]:
    return [item.name or f"{what} {number}" for number, item in enumerate(items, 1)]


def _check_names(stage: Stage, is_flow: bool) -> None:
    """A domain may hold a flow's states and syntaxes. The frame ignores those, but not a typo."""
    domain, known = stage.domain, stage.places.named
    for point in domain.points.values():
        here = domain.mistakes.at("choice_points", point.name, "in")
        stage.places.check(
            [name for name in point.chances_in if is_flow or _twin(name, known)], here
        )
    derived = [name for name in domain.syntaxes if name not in domain.settings.syntaxes]
    for name in domain.settings.syntaxes:
        if (
            not known[name]
            and name not in (*SYNTAX_NAMES, *domain.tasks)
            and (twin := _twin(name, derived))
        ):
            domain.mistakes.at("syntaxes", name).add(f"no state uses it; did you mean {twin!r}?")


def _twin(name: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name, known, n=1, cutoff=0.85)), None)
