"""Options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.domains.mistakes import Text

if TYPE_CHECKING:
    from dialogsim.study import Study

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


@dataclass(frozen=True)
class Changes:
    """What the command line says about a study."""

    seed: Seed = None
    assignments: Assignments = None
    manager: OwnManager = None
    trust: Trust = False

    def overrides(self, **options: str | list[str] | None) -> dict[str, Any]:
        from dialogsim.configs.overrides import read_assignment
        from dialogsim.configs.plugins import Trusted

        overrides: dict[str, Any] = {}
        if self.manager is not None:
            named = Trusted(self.manager)
            key, own = ("bot", {"url": named}) if "://" in named else ("python", named)
            overrides[Text.at("manager", "--manager")] = {Text.at(key, "--manager"): own}
        overrides |= dict(map(read_assignment, self.assignments or []))
        for name, typed in ({"seed": self.seed} | options).items():
            origin = "--goal" if name == "goals" else f"--{name}"
            if isinstance(typed, list):
                overrides[Text.at(name, origin)] = [Text.at(each, origin) for each in typed]
            elif typed is not None:
                overrides[Text.at(name, origin)] = Text.at(typed, origin)
        return overrides

    def load(self, study: str, **options: str | list[str] | None) -> "Study":
        return dialogsim.load(study, self.overrides(**options), trust=self.trust)

    def words(self) -> list[str]:
        """The same options, for another command."""
        words = [word for text in self.assignments or [] for word in ("--set", text)]
        words += ["--seed", self.seed] if self.seed else []
        words += ["--manager", self.manager] if self.manager else []
        return words + ["--trust"] * self.trust


@dataclass(frozen=True)
class Machines:
    """What to run on. `vars` of it are keywords of the package's functions."""

    workers: Workers = None
    engine: Engine = "auto"
    scheduler: Scheduler = None


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """For Typer: a parameter whose type is a dataclass stands for an option for each field."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: each.annotation
        for name, each in own.items()
        if dataclasses.is_dataclass(each.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for name, each in own.items()
        for member in members.get(name, {name: each}).values()
    ]

    @functools.wraps(command)
    def gather(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{member: given.pop(member) for member in members[name]})
        command(**given)

    gather.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gather.__annotations__ = {each.name: each.annotation for each in flat}
    return gather


def list_written(paths: list[Path]) -> None:
    for path in paths:
        terminal.note(f"Wrote {path}")
