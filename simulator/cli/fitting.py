"""The commands that tie a study to real calls."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import dialogsim
from dialogsim.cli.options import AsJson, Changes, Force, StudyArgument, Workers, list_written
from dialogsim.cli.terminal import note, say
from dialogsim.cli.tracking import LogsArgument, Split, print_json, print_report

Simulated = Annotated[str, typer.Option(metavar="N", help="How many calls to simulate.")]


def fit(
    logs: LogsArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the study.")],
    split: Split = None,
    domain: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your domain. If absent, one is inferred.")
    ] = None,
    database: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The entries that callers search.")
    ] = None,
    types: Annotated[int, typer.Option(metavar="N", help="The most types of caller.")] = 4,
    force: Force = False,
) -> None:
    """Estimate callers, recogniser and manager from labelled calls."""
    fitted = dialogsim.fit(
        logs, out, split=split, domain=domain, database=database, types=types, replace=force
    )
    print_report(fitted)
    if domain is None:
        say("The domain is inferred. Check each task's `kind`, which logs seldom show.")
    list_written([out / name for name in fitted.file_names])
    chosen = ["--split", split] if split else []
    note(
        f"Next: {shlex.join(['dialogsim', 'compare', str(out / 'study.yaml'), str(logs), *chosen])}"
    )


def compare(
    study: StudyArgument,
    logs: LogsArgument,
    changes: Changes,
    split: Split = None,
    dialogues: Simulated = "10000",
    as_json: AsJson = False,
) -> None:
    """Set a study's simulated calls beside logged ones, and say where they differ."""
    loaded = changes.load(study, dialogues=dialogues)
    count = loaded.only_point().settings.dialogues
    found = dialogsim.compare(loaded, logs, split=split, dialogues=count)
    if as_json:
        print_json(found.to_dict())
    else:
        print_report(found)


def resample(
    study: StudyArgument,
    logs: LogsArgument,
    changes: Changes,
    split: Split = None,
    fits: Annotated[int, typer.Option(metavar="N", help="How many resampled fits.")] = 40,
    dialogues: Simulated = "10000",
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Repeat a comparison of strategies over fits to resampled calls."""
    loaded = changes.load(study, dialogues=dialogues)
    count = loaded.points[0].settings.dialogues
    found = dialogsim.resample(
        loaded, logs, split=split, fits=fits, dialogues=count, workers=workers
    )
    if as_json:
        print_json(found.to_dict())
    else:
        print_report(found)
