"""The commands. Each is a thin shell over a function of the package."""

import dataclasses
import json
import logging
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

import dialogsim
from dialogsim.cli import checking, fitting, importing_rasa, looking, studying, terminal, tracking
from dialogsim.cli.options import (
    AsJson,
    Assignments,
    Engine,
    Force,
    OwnManager,
    Seed,
    StudyArgument,
    Trust,
    list_written,
    overrides_from,
)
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
importers = typer.Typer(help="Make domains from other formats.", no_args_is_help=True)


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


for command in (studying.run, studying.optimize, studying.priorities, studying.population):
    app.command()(command)
app.command()(checking.check)
for viewer in (looking.report, looking.paths, looking.serve, looking.play):
    app.command()(viewer)


@app.command()
def replay(
    study: StudyArgument,
    index: Annotated[int, typer.Argument(metavar="INDEX", help="Which call, counted from 0.")],
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    engine: Engine = "auto",
    as_json: AsJson = False,
) -> None:
    """Show one call: each prompt, what was meant and what was heard."""
    from dialogsim.cli.transcripts import print_transcript

    loaded = dialogsim.load(study, overrides_from(assignments, manager, seed=seed), trust=trust)
    transcript = dialogsim.replay(loaded, index, engine=engine)
    if as_json:
        print(json.dumps(dataclasses.asdict(transcript), indent=2))
    else:
        print_transcript(transcript, loaded.only_point().is_worded)


@app.command()
def validate(
    study: StudyArgument,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
) -> None:
    """Check a study or a domain, and list every mistake."""
    dialogsim.load(study, overrides_from(assignments, manager), trust=trust)
    terminal.say(f"{study}: no mistakes")


@app.command()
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


@app.command("list")
def list_bundled(as_json: AsJson = False) -> None:
    """List the bundled studies and domains."""
    if as_json:
        print(json.dumps(dialogsim.bundled(), indent=2))
        return
    for section, descriptions in dialogsim.bundled().items():
        terminal.say(section.capitalize())
        for name, description in descriptions.items():
            terminal.say(f"  {name:<18} {description}")


@app.command()
def schema(kind: Literal["domain", "study"]) -> None:
    """Print the JSON Schema of a kind of file, for editors."""
    print(json.dumps(dialogsim.json_schema(kind), indent=2))


@importers.command()
def sgd(
    schema: Annotated[Path, typer.Argument(metavar="SCHEMA", help="A schema.json.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the domains.")],
    force: Force = False,
) -> None:
    """Write a domain for each service of a Schema-Guided Dialogue schema."""
    list_written(dialogsim.import_sgd(schema, out, force))


for on_logs in (tracking.log, fitting.fit, fitting.compare, fitting.resample):
    app.command()(on_logs)
app.add_typer(tracking.track, name="track")
importers.command()(importing_rasa.rasa)
app.add_typer(importers, name="import")


def main() -> None:
    terminal.prepare()
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except InputError as error:
        for mistake in error.mistakes:
            terminal.note(mistake)
        raise SystemExit(BAD_INPUT) from None
