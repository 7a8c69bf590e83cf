"""The parts of Rasa 2's and 3's YAML files that bear on forms. Other keys are passed over."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from dialogsim.domains.mistakes import is_left_out
from dialogsim.domains.settings import ForeignSettings, Name, Names


class SlotMapping(ForeignSettings):
    type: str = "custom"
    entity: str | None = None
    role: str | None = None
    group: str | None = None
    intent: Names = Field(default_factory=list)
    value: Any = None


class RasaSlot(ForeignSettings):
    type: str = "any"
    values: list[Any] = Field(default_factory=list)
    mappings: list[SlotMapping] = Field(default_factory=list)


def _as_required_slots(typed: Any) -> Any:
    """Rasa 2.0 lists a form's slots directly, 2.6 under `required_slots`, and 3 by name alone."""
    if not isinstance(typed, dict):
        return typed
    slots = typed.get(
        "required_slots", {key: typed[key] for key in typed if key != "ignored_intents"}
    )
    if isinstance(slots, list) and all(isinstance(name, str) for name in slots):
        slots = dict.fromkeys(slots)
    if isinstance(slots, dict):
        slots = {name: [] if is_left_out(each) else each for name, each in slots.items()}
    return {"required_slots": slots}


class _Form(ForeignSettings):
    required_slots: dict[Name, list[SlotMapping]] = Field(default_factory=dict)


class Button(ForeignSettings):
    payload: str = ""


class Response(ForeignSettings):
    text: Any = None
    buttons: list[Button] = Field(default_factory=list)


def _lines(typed: Any) -> Any:
    """Examples are a block of `- text` lines, or a list with metadata."""
    if isinstance(typed, str):
        lines = map(str.strip, typed.splitlines())
        return [line[1:].strip() for line in lines if line.startswith("-")]
    if isinstance(typed, list):
        return [each.get("text", "") if isinstance(each, dict) else each for each in typed]
    return typed


class Examples(ForeignSettings):
    intent: str | None = None
    synonym: str | None = None
    lookup: str | None = None
    regex: str | None = None
    examples: Annotated[list[str], BeforeValidator(_lines)] = Field(default_factory=list)


class Story(ForeignSettings):
    """Or a rule."""

    condition: list[dict[str, Any]] = Field(default_factory=list)
    steps: list[dict[str, Any]] = Field(default_factory=list)


def _named_only(typed: Any) -> Any:
    """Forms that Python defines are a list of names."""
    is_list = isinstance(typed, list) and all(isinstance(name, str) for name in typed)
    return {name: {} for name in typed} if is_list else typed


class RasaFile(ForeignSettings):
    slots: dict[Name, RasaSlot] = Field(default_factory=dict)
    forms: Annotated[
        dict[Name, Annotated[_Form, BeforeValidator(_as_required_slots)]],
        BeforeValidator(_named_only),
    ] = Field(default_factory=dict)
    responses: dict[Name, list[Response]] = Field(default_factory=dict)
    actions: list[Any] = Field(default_factory=list)
    nlu: list[Examples] = Field(default_factory=list)
    rules: list[Story] = Field(default_factory=list)
    stories: list[Story] = Field(default_factory=list)
    flows: Any = None
