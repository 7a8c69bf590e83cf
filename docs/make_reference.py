"""Write reference.md from the schemas and the limits in the source."""

from collections.abc import Iterator
from pathlib import Path

from pydantic.fields import FieldInfo

from dialogsim.configs import analysis, channels, confidence, managers, properties, sources
from dialogsim.configs import schema as study
from dialogsim.domains import condition_parser, reading, syntaxes, writing
from dialogsim.domains import schema as domain
from dialogsim.domains.settings import Settings
from dialogsim.engines import scheduler
from dialogsim.results import pairs

INTRODUCTION = """\
# Reference

<!-- Written by make_reference.py. Change the schemas, not this page. -->

Unknown and repeated keys are mistakes. Keys and keywords may be in any letter case, with `-` or
`_`; the names of slots, tasks, values and states are exact. Numbers may be written as `0.001`,
`1e-3`, `0.1%`, `1/3` or `1_000_000`. A key with no value, or with `null`, takes its default, and
`never` turns a limit off. Files are UTF-8, or UTF-16 with a byte-order mark. In the headings, `*`
is any name or any item of a list.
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
    "Strategies compared in pairs": pairs.MOST_PAIRED,
    "Returning callers": analysis.MOST_CALLERS,
    "Days": analysis.MOST_DAYS,
    "Turn limit": study.MOST_TURNS,
}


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
            yield f"| `{key}` | {default(field)} | {' '.join(str(field.description).split())} |\n"


def reference() -> str:
    parts = [INTRODUCTION]
    parts += sections(domain.DomainSettings, "Domain")
    parts += sections(study.StudySettings, "Study")
    parts += ["\n## Limits\n\nInput past a limit is refused.\n\n| What | At most |\n|---|---|\n"]
    parts += [f"| {what} | {most:,} |\n" for what, most in LIMITS.items()]
    return "".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
