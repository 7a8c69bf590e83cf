"""Write reference.md from the schemas, the limits, the commands and the public names."""

import dataclasses
import importlib
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic.fields import FieldInfo

from dialogsim.cli.app import app
from dialogsim.configs import analysis, channels, confidence, managers, properties, sources
from dialogsim.configs import schema as study
from dialogsim.domains import condition_parser, rasa_project, reading, syntaxes, writing
from dialogsim.domains import schema as domain
from dialogsim.domains.settings import Settings
from dialogsim.engines import scheduler

INTRODUCTION = """\
# Reference

<!-- Written by make_reference.py. Change the source, not this page. -->

[Files](#files), the keys of a [domain](#domain) and of a [study](#study), [commands](#commands),
[Python](#python) and [limits](#limits).

## Files

Unknown and repeated keys are mistakes. Keys and keywords may be in any letter case, with `-` or
`_`; the names of slots, tasks, values and states are exact. A value is the same however Unicode
stores its accents. Numbers may be written as `0.001`, `1e-3`, `0.1%`, `1/3` or `1_000_000`. A key
with no value, or with `null`, takes its default, and `never` turns a limit off. YAML is UTF-8, or
UTF-16 with a byte-order mark. In the headings below, `*` is any name or any item of a list.

A table (a database, a confusion matrix or an operating curve) is UTF-8, and may be separated by
commas, semicolons, tabs or bars. It may have a title above its header, and empty rows. Matrices and
curves may have decimal commas.
"""

MODULES = (
    "dialogsim",
    *(f"dialogsim.{name}" for name in ("charts", "testing", "plugins", "learning")),
)
SHARED_BY = 4  # commands, for an option to be described only once

LIMITS = {
    "Bytes in a file": reading.MOST_BYTES,
    "Items in a file, with aliases expanded": reading.MOST_ITEMS,
    "Times as many of both, in a file that begins with `format:` and has no aliases": (
        reading.SAVED_ROOM
    ),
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
    "Retries of the back end": managers.MOST_RETRIES,
    "Entries of `by_count`": channels.MOST_COUNTS,
    "Workers": scheduler.MOST_WORKERS,
    "User types": study.MOST_USER_TYPES,
    "Scenarios": study.MOST_SCENARIOS,
    "Points of a sweep": study.MOST_SWEEP_POINTS,
    "Calls for each point": study.MOST_DIALOGUES,
    "Hypotheses on an N-best list": confidence.MOST_HYPOTHESES,
    "Entries in a database": domain.MOST_ENTRIES,
    "Own metrics, and goals": study.MOST_METRICS,
    "Properties": properties.MOST_PROPERTIES,
    "Errors that a property must survive": properties.MOST_ERRORS,
    "Files in a Rasa project": rasa_project.MOST_FILES,
    "Returning callers": analysis.MOST_CALLERS,
    "Days": analysis.MOST_DAYS,
    "Turn limit": study.MOST_TURNS,
}


def one_line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, ""):
        return ""
    return f"`{writing.to_yaml(field.default).splitlines()[0]}`"


def sections(root: type[Settings], title: str) -> Iterator[str]:
    paths = {cls: path for path, cls in reversed([*root.sections()])}
    for cls in dict.fromkeys(cls for _, cls in root.sections()):
        yield f"\n## {title}{f': `{paths[cls]}`' if paths[cls] else ''}\n\n{cls.__doc__}\n\n"
        yield "| Key | Default | Meaning |\n|---|---|---|\n"
        for key, field in zip(cls.key_names(), cls.model_fields.values(), strict=True):
            yield f"| `{key}` | {default(field)} | {one_line(field.description)} |\n"


def commands_under(group: Any, above: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_under(command, f"{above}{name} ")
        else:
            yield above + name, command


def usage(command: Any, parameter: Any) -> str:
    annotation = inspect.signature(command.callback).parameters[parameter.name].annotation
    choices = re.findall(r"'(\w+)'", "".join(re.findall(r"Literal\[.*?]", repr(annotation))))
    value = parameter.metavar or "|".join(choices)
    if parameter.param_type_name == "argument":
        return value
    return f"{'/'.join([*parameter.opts, *parameter.secondary_opts])} {value}".strip()


def option_rows(command: Any) -> Iterator[tuple[str, str]]:
    for option in command.params:
        if option.param_type_name == "option":
            usual = f" Default: `{option.default}`." * isinstance(option.default, str | Path)
            about = one_line(option.help) + usual + " Required." * option.required
            yield option.opts[0], f"| `{one_line(usage(command, option))}` | {about} |\n"


def commands() -> Iterator[str]:
    everything = dict(commands_under(typer.main.get_command(app)))
    options = {name: dict(option_rows(command)) for name, command in everything.items()}
    uses = Counter(row for own in options.values() for row in own.values())
    shared = [row for row, count in uses.items() if count >= SHARED_BY]
    header = "\n| Option | Meaning |\n|---|---|\n"
    yield "\n## Commands\n\nThese options mean the same wherever they are listed below.\n"
    yield header + "".join(shared)
    for name, command in everything.items():
        arguments = [usage(command, each) for each in command.params if each.opts[0][0] != "-"]
        yield f"\n### `{' '.join([name, *arguments])}`\n\n{one_line(command.help)}\n"
        if usual := [f"`{option}`" for option, row in options[name].items() if row in shared]:
            yield f"It takes {', '.join(usual)}.\n"
        if own := [row for row in options[name].values() if row not in shared]:
            yield header + "".join(own)


def public_row(name: str, thing: Any) -> str:
    """A function with its parameters, or a class with its attributes and methods."""
    about = one_line(thing.__doc__) if callable(thing) else ""
    about = "" if about.startswith(f"{name}(") else about  # what Python makes up for a record
    if callable(thing) and not isinstance(thing, type):
        signature = inspect.signature(thing)
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        name += str(inspect.Signature(bare))
    elif dataclasses.is_dataclass(thing):
        members = [field.name for field in dataclasses.fields(thing)]
        for member, value in vars(thing).items():
            if inspect.isfunction(value) or isinstance(value, property):
                members.append(member + "()" * inspect.isfunction(value))
        about += f" It has {', '.join(f'`{each}`' for each in members if each[0] != '_')}."
    return f"| `{name}` | {about.strip()} |\n"


def python() -> Iterator[str]:
    yield "\n## Python\n\nAll of it has type annotations, which your editor shows.\n"
    for module in map(importlib.import_module, MODULES):
        yield f"\n### `{module.__name__}`\n\n| Name | Meaning |\n|---|---|\n"
        for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
            yield public_row(name, getattr(module, name))


def reference() -> str:
    parts = [INTRODUCTION]
    parts += sections(domain.DomainSettings, "Domain")
    parts += sections(study.StudySettings, "Study")
    parts += [*commands(), *python()]
    parts += [
        "\n## Limits\n\nInput past a limit is refused. [Logs](logs.md#limits) and\n",
        "[trackers](tracking.md#limits) have their own.\n\n| What | At most |\n|---|---|\n",
    ]
    parts += [f"| {what} | {most:,} |\n" for what, most in LIMITS.items()]
    return "".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
