"""The commands that make domains from other formats."""

from pathlib import Path
from typing import Annotated

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.cli.options import Force, list_written

importers = typer.Typer(help="Make domains from other formats.", no_args_is_help=True)


@importers.command()
def sgd(
    schema: Annotated[Path, typer.Argument(metavar="SCHEMA", help="A schema.json.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the domains.")],
    force: Force = False,
) -> None:
    """Write a domain for each service of a Schema-Guided Dialogue schema."""
    list_written(dialogsim.import_sgd(schema, out, force))


@importers.command()
def rasa(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="Its folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the domain.")],
    force: Force = False,
) -> None:
    """Write a domain for the forms of a Rasa 2 or 3 project, and list what is left out."""
    imported = dialogsim.import_rasa(project, out, force)
    if imported.left_out:
        terminal.say("Not carried over:")
    for line in imported.left_out:
        terminal.say(f"- {line}")
    list_written([imported.path])
