"""The commands. Each is a thin shell over a function of the package."""

import dataclasses
import json
import logging
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.domains.mistakes import InputError, Text

BAD_INPUT = 2

app = typer.Typer(
    help="Simulate callers, a noisy recogniser and a dialogue strategy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
importers = typer.Typer(help="Make domains from other formats.", no_args_is_help=True)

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


@app.command()
def run(
    study: StudyArgument,
    dialogues: Annotated[str | None, typer.Option(metavar="N", help="How many calls.")] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="All cores, if absent.")] = None,
    engine: Engine = "auto",
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the results and the study here.")
    ] = None,
    force: Force = False,
) -> None:
    """Simulate a study's calls, and print what they came to."""
    from dialogsim.cli.tables import print_run
    from dialogsim.domains.writing import check_free
    from dialogsim.results.run import FILES

    loaded = dialogsim.load(study, _overrides(assignments, dialogues=dialogues, seed=seed))
    if out:
        check_free(out, FILES, force)
    with terminal.progress_bar(loaded.dialogues) as advance:
        finished = dialogsim.run(loaded, workers=workers, engine=engine, progress=advance)
    if as_json:
        print(finished.to_json())
    else:
        options = [word for text in assignments or [] for word in ("--set", text)]
        options += ["--seed", seed] if seed else []
        print_run(
            finished, lambda index: shlex.join(["dialogsim", "replay", study, str(index), *options])
        )
    terminal.note(
        f"{loaded.dialogues:,} calls in {finished.seconds:.2f} s, on the {finished.engine} engine."
    )
    if out:
        _list_written(finished.save(out, force))


@app.command()
def replay(
    study: StudyArgument,
    index: Annotated[int, typer.Argument(metavar="INDEX", help="Which call, counted from 0.")],
    seed: Seed = None,
    assignments: Assignments = None,
    engine: Engine = "auto",
    as_json: AsJson = False,
) -> None:
    """Show one call: each prompt, what was meant and what was heard."""
    from dialogsim.cli.transcripts import print_transcript

    loaded = dialogsim.load(study, _overrides(assignments, seed=seed))
    transcript = dialogsim.replay(loaded, index, engine=engine)
    if as_json:
        print(json.dumps(dataclasses.asdict(transcript), indent=2))
    else:
        print_transcript(transcript, loaded.only_point().is_worded)


@app.command()
def validate(study: StudyArgument, assignments: Assignments = None) -> None:
    """Check a study or a domain, and list every mistake."""
    dialogsim.load(study, _overrides(assignments))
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
    _list_written(written)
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
    _list_written(dialogsim.import_sgd(schema, out, force))


app.add_typer(importers, name="import")


def _overrides(assignments: list[str] | None, **options: str | None) -> dict[str, Any]:
    from dialogsim.configs.overrides import read_assignment

    overrides: dict[str, Any] = dict(map(read_assignment, assignments or []))
    for name, typed in options.items():
        if typed is not None:
            overrides[Text.at(name, f"--{name}")] = Text.at(typed, f"--{name}")
    return overrides


def _list_written(paths: list[Path]) -> None:
    for path in paths:
        terminal.note(f"Wrote {path}")


def main() -> None:
    terminal.prepare()
    logging.basicConfig(format="%(message)s")
    try:
        app()
    except InputError as error:
        for mistake in error.mistakes:
            terminal.note(mistake)
        raise SystemExit(BAD_INPUT) from None
