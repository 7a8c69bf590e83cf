"""A domain from a Rasa 2 or 3 project: a task for each form, with its slots, values and words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dialogsim.domains.domain import build_domain
from dialogsim.domains.mistakes import InputError, Mistakes, is_left_out
from dialogsim.domains.rasa_project import Project
from dialogsim.domains.rasa_schema import RasaSlot, SlotMapping
from dialogsim.domains.rasa_stories import Plot
from dialogsim.domains.rasa_wording import RasaWording
from dialogsim.domains.settings import FORMAT
from dialogsim.domains.sgd import UNLISTED_VALUES

FEW_VALUES = 4

_TRUTHS = {"true", "false", "yes", "no"}
_EMAIL = re.compile(r"[\w.+-]+@[\w.-]*\w")
_CONFIRMING = re.compile("confirm|continue|proceed", re.IGNORECASE)


def read_project(folder: Path) -> tuple[dict[str, Any], list[str]]:
    """A checked domain document, and a line for each thing that it could not carry over."""
    project = Project(folder)
    if not project.forms:
        found = "Rasa Pro's flows, which cannot be read" if project.has_flows else "no forms"
        raise InputError(
            f"{folder}: has {found}; tasks are made from the `forms` in a project's domain.yml"
        )
    plot, mappings = Plot(project), _mappings(project)
    confirmations = [name for name in mappings if _is_confirmation(project, name, mappings[name])]
    asked = {name: each for name, each in mappings.items() if name not in confirmations}
    slots = {name: _slot(project, name, each) for name, each in asked.items()}
    wording, tasks = RasaWording(project, plot, asked), {}
    for form, required in project.forms.items():
        own = [name for name in required if name in slots]
        wording.add_task(form, own, [name for name in required if name in confirmations])
        started = ", ".join(plot.triggers[form])
        tasks[form] = {"description": f"Started by {started or 'no known intent'}.", "slots": own}
        if not required:
            project.left_out.append(f"{form}: its slots are listed in code; add them to its task")
    for name in slots:
        wording.add_slot(name)
    wording.add_general()
    document = {
        "format": FORMAT,
        "name": project.folder.resolve().name or "bot",
        "description": "The forms of a Rasa project.",
        "slots": slots,
        "tasks": tasks,
        "wording": wording.document(),
    }
    mistakes = Mistakes(None, str(folder))
    build_domain(document, mistakes)
    mistakes.raise_any()
    return document, [*project.left_out, *_unused(project, wording, confirmations, mappings)]


def _mappings(project: Project) -> dict[str, list[SlotMapping]]:
    """For each slot of a form. Rasa 2 has them in the form, or goes by the entity's name."""
    mappings: dict[str, list[SlotMapping]] = {}
    for required in project.forms.values():
        for name, in_form in required.items():
            declared = project.slots.get(name, RasaSlot()).mappings
            mappings.setdefault(name, list(declared)).extend(in_form)
    return {
        name: each or [SlotMapping(type="from_entity", entity=name)]
        for name, each in mappings.items()
    }


def _is_yes_or_no(project: Project, name: str, mappings: list[SlotMapping]) -> bool:
    fixed = {str(each.value).lower() for each in mappings if each.type == "from_intent"}
    takes_entities = any(each.type == "from_entity" for each in mappings)
    is_bool = project.slots.get(name, RasaSlot()).type == "bool"
    return is_bool or (bool(fixed) and fixed <= _TRUTHS and not takes_entities)


def _is_confirmation(project: Project, name: str, mappings: list[SlotMapping]) -> bool:
    """A caller has no such thing in mind: its answer depends on what is read back."""
    return _is_yes_or_no(project, name, mappings) and bool(_CONFIRMING.search(name))


def _slot(project: Project, name: str, mappings: list[SlotMapping]) -> dict[str, Any]:
    if _is_yes_or_no(project, name, mappings):
        return {"values": ["yes", "no"]}
    declared = _distinct(project.slots.get(name, RasaSlot()).values)
    if values := declared or _distinct(_values_seen(project, name, mappings)):
        if not declared and len(values) < FEW_VALUES:
            project.left_out.append(
                f"{name}: the examples show only {', '.join(values)}; "
                "if callers can say more, list them under its `values`"
            )
        return {"values": values}
    project.left_out.append(
        f"{name}: no example shows a value, so callers give numbers from 1 to "
        f"{UNLISTED_VALUES}; list real ones under its `values`"
    )
    return {"size": UNLISTED_VALUES}


def _values_seen(project: Project, name: str, mappings: list[SlotMapping]) -> Iterator[Any]:
    entities = {each.entity for each in mappings} | {name}
    yield from (mention.entity.value for mention in project.mentions_of(entities))
    if "email" in entities:  # Duckling finds these, so nobody marks them
        texts = (text for entry in project.nlu for text in entry.examples)
        yield from (word for text in texts for word in text.split() if _EMAIL.fullmatch(word))
    for entry in project.nlu:
        if entry.lookup in entities - {None}:
            yield from (project.synonyms.get(text.casefold(), text) for text in entry.examples)
    yield from (each.value for each in mappings if str(each.value).lower() not in _TRUTHS)


def _distinct(values: Iterable[Any]) -> list[str]:
    """The first spelling of each."""
    found: dict[str, str] = {}
    for value in values:
        if isinstance(value, str) and not is_left_out(value) and value.strip():
            found.setdefault(value.strip().casefold(), value.strip())
    found.pop("__other__", None)
    return list(found.values())


def _unused(
    project: Project, wording: RasaWording, confirmations: list[str], in_forms: Iterable[str]
) -> Iterator[str]:
    custom = [name for name in project.actions if name not in project.responses]
    for what, names in {
        "slots that became a confirmation of the task": confirmations,
        "slots that no form requires": [name for name in project.slots if name not in in_forms],
        "intents that start no form": [
            name for name in project.examples if name not in wording.used
        ],
        "responses with no act": [name for name in project.responses if name not in wording.used],
        "custom actions and validation, which are code": custom,
        "regular expressions": [entry.regex for entry in project.nlu if entry.regex],
    }.items():
        if names:
            yield f"{what}: {', '.join(dict.fromkeys(names))}"
    if project.stories:
        yield "rules and stories, other than what starts and ends each form"
