"""The commands for looking at a study, and for calling it yourself."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.cli.options import (
    AsJson,
    Assignments,
    Dialogues,
    Engine,
    Force,
    OwnManager,
    Scheduler,
    Seed,
    StudyArgument,
    Trust,
    Workers,
    list_written,
    overrides_from,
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
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")] = Path(
        "report.html"
    ),
    logs: Logs = None,
    split: Split = None,
    dialogues: Dialogues = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    baseline: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Say what is worse than these saved results.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
    workers: Workers = None,
    engine: Engine = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML file with the finding, tables, charts and calls."""
    from dialogsim.results.files import stamped, to_json

    with terminal.progress_bar(None) as advance:
        written = dialogsim.report(
            study,
            overrides_from(assignments, manager, dialogues=dialogues, seed=seed),
            out=out,
            replace=force,
            logs=logs,
            split=split,
            trust=trust,
            baseline=baseline,
            workers=workers,
            engine=engine,
            scheduler=scheduler,
            progress=advance,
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
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.")] = Path(
        "paths.png"
    ),
    logs: Logs = None,
    split: Split = None,
    dialogues: Dialogues = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    force: Force = False,
    engine: Engine = "auto",
) -> None:
    """Draw the paths of simulated or logged calls, and print their score."""
    from dialogsim.charts import path_chart
    from dialogsim.domains.writing import check_free, write_files
    from dialogsim.results.formats import cell

    if out.suffix.lower() not in PICTURES:
        raise InputError(f"{out}: end the name with one of {', '.join(PICTURES)}")
    check_free(out.parent, [out.name], force)
    overrides = overrides_from(assignments, manager, dialogues=dialogues, seed=seed)
    loaded = dialogsim.load(study, overrides, trust=trust) if study else None
    found = dialogsim.paths(
        loaded, None if loaded else overrides, logs=logs, split=split, engine=engine
    )
    score = "not known" if found.score.mean is None else cell("path_score", found.score)
    terminal.say(f"{found.name}: {found.calls:,} calls. Path score: {score}.")
    picture = {out.name: lambda path: path_chart(found).savefig(path, dpi=150)}
    list_written(write_files(out.parent, picture, force))


def serve(
    study: StudyArgument,
    port: Annotated[
        int, typer.Option(metavar="N", help="On loopback. If absent, any free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    dialogues: Annotated[
        str | None, typer.Option(metavar="N", help="Calls for each move. If absent, what is quick.")
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    engine: Engine = "auto",
) -> None:
    """Open a live page: move settings, step through a call, or be the caller."""
    import webbrowser

    overrides = overrides_from(assignments, manager, dialogues=dialogues, seed=seed)
    loaded = dialogsim.load(study, overrides, trust=trust)
    calls = loaded.points[0].settings.dialogues if dialogues else None
    with dialogsim.serve(loaded, port=port, dialogues=calls, engine=engine) as page:
        terminal.say(page.url)
        terminal.note("Ctrl-C stops it.")
        if browser and sys.stdout.isatty():
            webbrowser.open(page.url)
        with contextlib.suppress(KeyboardInterrupt):
            page.wait()


def play(
    study: StudyArgument,
    noise: Annotated[bool, typer.Option(help="Be misheard as the study's callers are.")] = True,
    call: Annotated[
        int | None,
        typer.Option(metavar="INDEX", help="Have this call's goals. If absent, any call's."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Save the call as a log.")
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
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
    loaded = dialogsim.load(study, overrides_from(assignments, manager, seed=seed), trust=trust)
    console = Console()
    played = dialogsim.play(loaded, console.answer, noise=noise, index=call)
    console.conclude(played)
    if out:
        list_written([dialogsim.write_logs([as_log(played)], out, force)])
