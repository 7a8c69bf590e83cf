"""A domain that has been read and checked."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialogsim.domains import derived
from dialogsim.domains.acts import CALLER_KINDS, Kind
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.chances import shares_of
from dialogsim.domains.intentions import Intention, Intentions
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import Agenda, ChoicePoint, Syntax
from dialogsim.domains.schema import DomainSettings
from dialogsim.domains.searches import build_catalogue, with_database_slots
from dialogsim.domains.syntaxes import NetworkBuilder
from dialogsim.domains.tables import Slot, Task, TaskKind
from dialogsim.domains.tasks import build_slots, build_tasks
from dialogsim.domains.wording import Wording

BUNDLED = Path(__file__).parent / "bundled"
MISHEARD_KINDS = [kind for kind in CALLER_KINDS if kind not in (Kind.SILENCE, Kind.HANG_UP)]


@dataclass(frozen=True, eq=False)
class Domain:
    settings: DomainSettings
    slots: dict[str, Slot]
    tasks: dict[str, Task]
    intentions: Intentions
    points: dict[str, ChoicePoint]
    syntaxes: dict[str, Syntax]
    groups: list[list[Intention]]  # the written ones
    wording: Wording
    catalogue: Catalogue
    mistakes: Mistakes  # for what only a study can find wrong with it

    @property
    def services(self) -> list[Task]:
        """The tasks that a caller can ask for."""
        return [task for task in self.tasks.values() if task.kind != TaskKind.IDENTIFICATION]

    @property
    def identifications(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.kind == TaskKind.IDENTIFICATION]

    @property
    def searches(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.kind == TaskKind.SEARCH]

    @property
    def slots_in_use(self) -> list[str]:
        return list({slot.name: None for task in self.tasks.values() for slot in task.slots})

    @property
    def has_gaps(self) -> bool:
        """Whether there are values that the service does not cover."""
        return any(slot.covered for slot in self.slots.values())

    @property
    def longest_utterance(self) -> int:
        """In each of two tasks, every slot can come as a substitute and as a stray value."""
        return 4 * len(self.slots) + len(self.tasks) + 8

    def new_agenda(self) -> Agenda:
        """An agenda with room for the longest walk through any syntax."""
        room: dict[ChoicePoint, int] = {}

        def needed(points: list[ChoicePoint]) -> int:
            return len(points) + max((room[point] for point in points), default=0)

        for point in self.points.values():
            room[point] = max((needed(option.then) for option in point.every_option()), default=0)
        longest = max(needed(syntax.points) for syntax in self.syntaxes.values())
        return Agenda([next(iter(self.points.values()))] * longest)


def build_domain(document: Any, mistakes: Mistakes) -> Domain:
    settings = with_database_slots(DomainSettings.read(document, mistakes), mistakes)
    _check_names(settings, mistakes)
    slots = build_slots(settings, mistakes)
    tasks = build_tasks(settings, slots, mistakes)
    intentions = Intentions(slots, tasks)
    points, syntaxes = NetworkBuilder(settings, intentions, mistakes).build()
    groups = _read_groups(settings, intentions, mistakes.at("groups"))
    wording = Wording(settings.wording, intentions, mistakes.at("wording"))
    catalogue = build_catalogue(settings, slots)
    domain = Domain(
        settings, slots, tasks, intentions, points, syntaxes, groups, wording, catalogue, mistakes
    )
    _check_calls(domain, mistakes)
    return domain


def _check_names(settings: DomainSettings, mistakes: Mistakes) -> None:
    reserved_points = {*derived.POINT_NAMES, *(f"after_{task}" for task in settings.tasks)}
    reserved_points |= set(derived.search_points(settings))
    for section, names, reserved in (
        ("slots", settings.slots, reserved_points),
        ("tasks", settings.tasks, set(derived.SYNTAX_NAMES)),
    ):
        for name in names:
            if name in reserved:
                mistakes.at(section, name).add("a derived syntax uses this name; choose another")
            elif name != name.strip():
                mistakes.at(section, name).add("remove the spaces around this name")


def _read_groups(
    settings: DomainSettings, intentions: Intentions, mistakes: Mistakes
) -> list[list[Intention]]:
    groups: list[list[Intention]] = []
    grouped: set[Intention] = set()
    for number, texts in enumerate(settings.groups):
        groups.append([])
        for position, text in enumerate(texts):
            line = mistakes.at(number, position)
            if (intention := intentions.read(text, MISHEARD_KINDS, line)) in grouped:
                line.add(f"{text} is in a group already; an intention has one group")
            elif intention:
                groups[-1].append(intention)
                grouped.add(intention)
        if len({intention.kind == Kind.ALSO for intention in groups[-1]}) > 1:
            mistakes.at(number).add("also(...) can be grouped only with other also(...)")
    return groups


def _check_calls(domain: Domain, mistakes: Mistakes) -> None:
    settings = domain.settings
    services = {task.name: task for task in domain.services}
    if not any(settings.tasks[name].frequency for name in services):
        mistakes.at("tasks").add(
            "needs a transaction, an enquiry or a search with a frequency above 0"
        )
    for name, task in settings.tasks.items():
        here = mistakes.at("tasks", name, "together_with")
        here.look_up_all(task.together_with, services, "transaction or enquiry")
        if any(other.name in task.together_with for other in domain.searches):
            here.add("a search comes alone; remove it")
        if task.together_with and name not in services:
            here.add("an identification comes alone; remove this")
    owners = {slot: task for task in domain.identifications for slot in task.slots}
    for other in domain.tasks.values():
        for slot in other.slots:
            if owners.get(slot, other) is not other:
                mistakes.at("tasks", other.name).add(
                    f"{slot.name} is known from {owners[slot].name} already; leave it out"
                )
    shares_of(list(settings.tasks_per_call.values()) or [0], mistakes.at("tasks_per_call"))
