"""The commands for looking at a study, and for calling it yourself."""

import contextlib
import re
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.cli.options import (
    AsJson,
    Changes,
    Dialogues,
    Engine,
    Force,
    Machines,
    StudyArgument,
    list_written,
)
from dialogsim.cli.tracking import Split
from dialogsim.domains.mistakes import InputError

Logs = Annotated[
    Path | None,
    typer.Option("--logs", metavar="LOGS", help="Real calls: a file, folder or archive."),
]
PICTURES = (".png", ".svg", ".pdf")


def report(
    study: Annotated[
        str | None,
        typer.Argument(metavar="[STUDY]", help="A study, or a folder of results that --out saved."),
    ] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")] = Path(
        "report.html"
    ),
    logs: Logs = None,
    split: Split = None,
    dialogues: Dialogues = None,
    changes: Changes,
    baseline: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Say what is worse than these saved results.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
    machines: Machines,
) -> None:
    """Write one HTML file with the finding, tables, charts and calls."""
    from dialogsim.results.files import stamped, to_json

    with terminal.progress_bar(None) as advance:
        written = dialogsim.report(
            study,
            changes.overrides(dialogues=dialogues),
            out=out,
            replace=force,
            logs=logs,
            split=split,
            trust=changes.trust,
            baseline=baseline,
            progress=advance,
            **vars(machines),
        )
    if as_json:
        results = written.run.to_dict() if written.run else stamped(written.name)
        print(to_json(results | {"findings": written.findings}))
    else:
        for sentence in written.findings:
            terminal.say(sentence)
    list_written([out])


def paths(
    study: Annotated[
        str | None, typer.Argument(metavar="[STUDY]", help="A study, or else give --logs.")
    ] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.")] = Path(
        "paths.png"
    ),
    logs: Logs = None,
    split: Split = None,
    dialogues: Dialogues = None,
    changes: Changes,
    force: Force = False,
    engine: Engine = "auto",
) -> None:
    """Draw the paths of simulated or logged calls, and print their score."""
    from dialogsim.charts import path_chart
    from dialogsim.charts.style import NO_GLYPH
    from dialogsim.domains.writing import check_free, write_files
    from dialogsim.results.formats import cell

    if out.suffix.lower() not in PICTURES:
        raise InputError(f"{out}: end the name with one of {', '.join(PICTURES)}")
    check_free(out.parent, [out.name], force)
    loaded = changes.load(study, dialogues=dialogues) if study else None
    overrides = None if study else changes.overrides(dialogues=dialogues)
    found = dialogsim.paths(loaded, overrides, logs=logs, split=split, engine=engine)
    score = "not known" if found.score.mean is None else cell("path_score", found.score)
    terminal.say(f"{found.name}: {found.calls:,} calls. Path score: {score}.")
    picture = {out.name: lambda path: path_chart(found).savefig(path, dpi=150)}
    with warnings.catch_warnings(record=True) as raised:
        list_written(write_files(out.parent, picture, force))
    if out.suffix.lower() != ".svg" and any(
        re.match(NO_GLYPH, str(each.message)) for each in raised
    ):
        terminal.note("No font here has all the letters of the names. An .svg file keeps them.")


def serve(
    study: StudyArgument,
    *,
    port: Annotated[
        int, typer.Option(metavar="N", help="On loopback. If absent, any free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    dialogues: Annotated[
        str | None, typer.Option(metavar="N", help="Calls for each move. If absent, what is quick.")
    ] = None,
    changes: Changes,
    engine: Engine = "auto",
) -> None:
    """Open a live page: move settings, step through a call, or be the caller."""
    loaded = changes.load(study, dialogues=dialogues)
    calls = loaded.points[0].settings.dialogues if dialogues else None
    with dialogsim.serve(loaded, port=port, dialogues=calls, engine=engine) as page:
        terminal.say(page.url)
        terminal.note("Ctrl-C stops it.")
        if browser and sys.stdout.isatty():
            page.open_in_browser()
        with contextlib.suppress(KeyboardInterrupt):
            page.wait()


def play(
    study: StudyArgument,
    *,
    noise: Annotated[bool, typer.Option(help="Be misheard as the study's callers are.")] = True,
    call: Annotated[
        int | None,
        typer.Option(metavar="INDEX", help="Have this call's goals. If absent, any call's."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Save the call as a log.")
    ] = None,
    changes: Changes,
    force: Force = False,
) -> None:
    """Be the caller, choosing among the intentions that the syntax allows."""
    from dialogsim.cli.calling import Console
    from dialogsim.domains.writing import check_free
    from dialogsim.pages.playing import as_log

    if out:
        if out.suffix.lower() != ".jsonl":
            raise InputError(f"{out}: logs are written as JSON Lines; end the name with .jsonl")
        check_free(out.parent, [out.name], force)
    console = Console()
    played = dialogsim.play(changes.load(study), console.answer, noise=noise, index=call)
    console.conclude(played)
    if out:
        list_written([dialogsim.write_logs([as_log(played)], out, force)])
