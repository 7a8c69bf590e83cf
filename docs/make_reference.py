"""Write reference.md from the schemas and the limits in the source."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic.fields import FieldInfo

from dialogsim.configs import managers, sources
from dialogsim.configs import schema as study
from dialogsim.domains import condition_parser, reading, syntaxes, writing
from dialogsim.domains import schema as domain
from dialogsim.domains.settings import Settings

INTRODUCTION = """\
# Reference

<!-- Written by make_reference.py. Change the schemas, not this page. -->

Unknown and repeated keys are mistakes. Keys and keywords may be in any letter case, with `-` or
`_`; the names of slots, tasks, values and states are exact. Numbers may be written as `0.001`,
`1e-3`, `0.1%` or `1_000_000`. A key with no value, or with `null`, takes its default. Files are
UTF-8, or UTF-16 with a byte-order mark. In the headings, `*` is any name or any item of a list.
"""

LIMITS = {
    "Bytes in a file": reading.MOST_BYTES,
    "Items in a file, with aliases expanded": reading.MOST_ITEMS,
    "Nesting in a file": reading.MOST_NESTING,
    "Studies extended in a row": sources.MOST_EXTENDED,
    "Slots": domain.MOST_SLOTS,
    "Values of a slot": domain.MOST_VALUES,
    "Tasks": domain.MOST_TASKS,
    "Tasks in a call": domain.MOST_TASKS_PER_CALL,
    "Written choice points, and written syntaxes": domain.MOST_CHOICE_POINTS,
    "Nesting of choice points": syntaxes.MOST_NESTING,
    "Characters in a condition": condition_parser.MOST_CHARACTERS,
    "Nesting in a condition": condition_parser.MOST_NESTING,
    "States of a flow": managers.MOST_STATES,
    "User types": study.MOST_USER_TYPES,
    "Scenarios": study.MOST_SCENARIOS,
    "Points of a sweep": study.MOST_SWEEP_POINTS,
    "Calls for each point": study.MOST_DIALOGUES,
    "Turn limit": study.MOST_TURNS,
}


def nested(annotation: Any, path: str) -> Iterator[tuple[type[Settings], str]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation, path
    within = ".*" if getattr(annotation, "__origin__", None) in (list, dict) else ""
    for argument in get_args(annotation):
        yield from nested(argument, path + within)


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, ""):
        return ""
    return f"`{writing.to_yaml(field.default).splitlines()[0]}`"


def sections(cls: type[Settings], path: str, shown: set[type]) -> Iterator[str]:
    shown.add(cls)
    yield f"\n## `{path}`\n\n{cls.__doc__}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
    fields = dict(zip(cls.keys(), cls.model_fields.values(), strict=True))
    for key, field in fields.items():
        yield f"| `{key}` | {default(field)} | {' '.join(str(field.description).split())} |\n"
    for key, field in fields.items():
        for inner, inner_path in nested(field.annotation, f"{path}.{key}"):
            if inner not in shown:
                yield from sections(inner, inner_path.removeprefix("study."), shown)


def reference() -> str:
    parts = [INTRODUCTION]
    parts += sections(domain.DomainSettings, "domain", set())
    parts += sections(study.StudySettings, "study", set())
    parts += ["\n## Limits\n\nInput past a limit is refused.\n\n| What | At most |\n|---|---|\n"]
    parts += [f"| {what} | {most:,} |\n" for what, most in LIMITS.items()]
    return "".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
