"""The commands. Each is a thin shell over a function of the package."""

import gc
import json
import logging
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

import dialogsim
from dialogsim.cli import checking, fitting, importing, looking, studying, terminal, tracking
from dialogsim.cli.options import AsJson, Changes, Force, StudyArgument, list_written, spread
from dialogsim.domains.mistakes import InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Simulate callers, a noisy recogniser and a dialogue strategy.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dialogsim {version('dialogsim')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def validate(study: StudyArgument, changes: Changes) -> None:
    """Check a study or a domain, and list every mistake."""
    changes.load(study)
    terminal.say(f"{study}: no mistakes")


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path(),
    example: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Copy this bundled study.")
    ] = None,
    force: Force = False,
) -> None:
    """Start a project: write a domain and a study to edit."""
    written = dialogsim.init(folder, example, force)
    list_written(written)
    terminal.note(f"Next: {shlex.join(['dialogsim', 'run', str(written[-1])])}")


def list_bundled(as_json: AsJson = False) -> None:
    """List the bundled studies and domains."""
    if as_json:
        print(json.dumps(dialogsim.bundled(), indent=2))
        return
    for section, descriptions in dialogsim.bundled().items():
        terminal.say(section.capitalize())
        for name, description in descriptions.items():
            terminal.say(f"  {name:<18} {description}")


def schema(kind: Literal["domain", "study"]) -> None:
    """Print the JSON Schema of a kind of file, for editors."""
    print(json.dumps(dialogsim.json_schema(kind), indent=2))


for command in (
    *(studying.run, studying.optimize, studying.priorities, studying.population, checking.check),
    *(looking.report, looking.paths, looking.serve, looking.play, studying.replay),
    *(tracking.log, fitting.fit, fitting.compare, fitting.resample, validate, init, schema),
):
    app.command()(spread(command))
app.command("list")(list_bundled)
app.add_typer(tracking.track, name="track")
app.add_typer(importing.importers, name="import")


def main() -> None:
    # Imports and studies make many objects that last, which the collector would keep going over.
    gc.set_threshold(100_000)
    try:
        with terminal.guarded():
            logging.basicConfig(format="%(message)s")
            app()
    except InputError as error:
        for mistake in error.mistakes:
            terminal.note(mistake)
        raise SystemExit(BAD_INPUT) from None
