"""Domains from the service schemas of the Schema-Guided Dialogue data set (Rastogi et al. 2020)."""

import contextlib
import json
from pathlib import Path
from typing import Any

from pydantic import Field

from dialogsim.domains.domain import build_domain
from dialogsim.domains.mistakes import InputError, Mistakes, shorten
from dialogsim.domains.reading import parse_yaml, read_bytes
from dialogsim.domains.settings import FORMAT, ForeignSettings, Name
from dialogsim.domains.writing import yaml_file_for

UNLISTED_VALUES = 1_000
"""The size given to a slot whose values the schema does not list."""

DONT_CARE = "dontcare"


class _Entry(ForeignSettings):
    description: str = ""


class _Slot(_Entry):
    name: Name
    is_categorical: bool = False
    possible_values: list[str] = Field(default_factory=list)


class _Intent(_Entry):
    name: Name
    is_transactional: bool = False
    required_slots: list[Name] = Field(default_factory=list)
    optional_slots: dict[Name, str] = Field(default_factory=dict)


class _Service(_Entry):
    service_name: Name
    slots: list[_Slot] = Field(default_factory=list)
    intents: list[_Intent] = Field(min_length=1)


def read_services(path: Path) -> dict[str, dict[str, Any]]:
    """A checked domain document for each service, by the name of its file."""
    content = read_bytes(path)
    try:
        services = json.loads(content)
    except (ValueError, RecursionError) as error:
        problem = f"{error}; JSON allows no comments, trailing commas or other text"
        raise InputError(
            f"{path}:{getattr(error, 'lineno', 1)}: not valid JSON: {problem}"
        ) from None
    if not services or not isinstance(services, list | dict):
        raise InputError(f"{path}:1: expected a list of services")
    placed = None
    with contextlib.suppress(InputError):  # only for the lines in messages
        placed = parse_yaml(content, path, {})
    mistakes = Mistakes(placed, str(path))
    domains: dict[str, dict[str, Any]] = {}
    for position, written in enumerate(services if isinstance(services, list) else [services]):
        here = mistakes.at(position) if isinstance(services, list) else mistakes
        service = _Service.read(written, here)
        name = yaml_file_for(service.service_name)
        if name.lower() in map(str.lower, domains):
            here.at("service_name").add(f"an earlier service is written to {name} too; rename one")
        domains[name] = _domain(service, here)
        if not mistakes.found:
            origin = f"{path}: {service.service_name}"
            build_domain(domains[name], Mistakes(None, origin, found=mistakes.found))
    mistakes.raise_any()
    return domains


def _domain(service: _Service, mistakes: Mistakes) -> dict[str, Any]:
    """Slots that only appear in results are left out, because callers never say them."""
    for key, entries in (("slots", service.slots), ("intents", service.intents)):
        names = [entry.name for entry in entries]
        mistakes.at(key).look_up_all(names, dict.fromkeys(names, True), key.removesuffix("s"))
    declared = {slot.name: slot for slot in service.slots}
    defaults: dict[str, list[str]] = {}
    for position, intent in enumerate(service.intents):
        here = mistakes.at("intents", position)
        for slot in here.at("required_slots").look_up_all(intent.required_slots, declared, "slot"):
            defaults.setdefault(slot.name, [])
        for name, default in _optional(intent).items():
            if here.at("optional_slots", name).look_up(name, declared, "slot"):
                defaults.setdefault(name, []).append(default)
    slots = {
        name: _slot(slot, defaults[name]) for name, slot in declared.items() if name in defaults
    }
    return {
        "format": FORMAT,
        "name": service.service_name,
        "description": service.description,
        "slots": slots,
        "tasks": {intent.name: _task(intent, defaults) for intent in service.intents},
    }


def _optional(intent: _Intent) -> dict[str, str]:
    written = intent.optional_slots.items()
    return {
        name: value or DONT_CARE for name, value in written if name not in intent.required_slots
    }


def _slot(slot: _Slot, defaults: list[str]) -> dict[str, Any]:
    values = list(dict.fromkeys(filter(None, [*slot.possible_values, *defaults])))
    written: dict[str, Any] = {"description": slot.description}
    if values:
        written["values"] = values
    if not (slot.is_categorical and any(slot.possible_values)):
        written["size"] = max(UNLISTED_VALUES, len(values))
    return written


def _task(intent: _Intent, defaults: dict[str, list[str]]) -> dict[str, Any]:
    needed = [name for name in intent.required_slots if DONT_CARE in defaults.get(name, [])]
    task = {
        "description": intent.description,
        "kind": "transaction" if intent.is_transactional else "enquiry",
        "slots": intent.required_slots,
        "optional": _optional(intent),
        "constraints": [f"{name} != {shorten(DONT_CARE)}" for name in needed],
    }
    return {key: value for key, value in task.items() if value}
