"""The command that makes a domain from a Rasa project."""

from pathlib import Path
from typing import Annotated

import typer

from dialogsim.cli import terminal
from dialogsim.cli.options import Force, list_written


def rasa(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="Its folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the domain.")],
    force: Force = False,
) -> None:
    """Write a domain for the forms of a Rasa 2 or 3 project, and list what is left out."""
    from dialogsim.api import import_rasa

    imported = import_rasa(project, out, force)
    if imported.left_out:
        terminal.say("Not carried over:")
    for line in imported.left_out:
        terminal.say(f"- {line}")
    list_written([imported.path])
