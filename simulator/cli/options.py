"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from dialogsim.cli import terminal
from dialogsim.domains.mistakes import Text

StudyArgument = Annotated[
    str, typer.Argument(metavar="STUDY", help="A study file, a domain file or a bundled name.")
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="In place of the study's seed.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Change a setting, as in channel.lost=0.1."),
]
Engine = Annotated[
    Literal["auto", "mesa", "compiled"], typer.Option(help="Both engines give the same calls.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Dialogues = Annotated[str | None, typer.Option(metavar="N", help="How many calls, at each point.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="All cores, if absent.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Save the results and a study here.")]
OwnManager = Annotated[
    str | None,
    typer.Option(
        "--manager", metavar="FILE.py:CLASS|URL", help="Your own, in place of the study's manager."
    ),
]
Trust = Annotated[
    bool, typer.Option("--trust", help="Run the Python code, and call the URLs, that it names.")
]


def overrides_from(
    assignments: list[str] | None, manager: str | None = None, **options: str | list[str] | None
) -> dict[str, Any]:
    from dialogsim.configs.overrides import read_assignment
    from dialogsim.configs.plugins import Trusted

    overrides: dict[str, Any] = {}
    if manager is not None:
        named = Trusted(manager)
        key, own = ("bot", {"url": named}) if "://" in manager else ("python", named)
        overrides[Text.at("manager", "--manager")] = {Text.at(key, "--manager"): own}
    overrides |= dict(map(read_assignment, assignments or []))
    for name, typed in options.items():
        origin = "--goal" if name == "goals" else f"--{name}"
        if isinstance(typed, list):
            overrides[Text.at(name, origin)] = [Text.at(each, origin) for each in typed]
        elif typed is not None:
            overrides[Text.at(name, origin)] = Text.at(typed, origin)
    return overrides


def list_written(paths: list[Path]) -> None:
    for path in paths:
        terminal.note(f"Wrote {path}")
