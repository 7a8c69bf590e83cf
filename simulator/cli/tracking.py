"""The commands that write logs, and track beliefs on them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dialogsim
from dialogsim.cli.options import AsJson, Changes, Force, StudyArgument, list_written
from dialogsim.cli.terminal import say
from dialogsim.tracking.kinds import TrainedKind

if TYPE_CHECKING:
    from dialogsim.logs.reports import Reported

LogsArgument = Annotated[
    Path, typer.Argument(metavar="LOGS", help="JSON Lines, CSV, or a folder or archive of calls.")
]
Split = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only these calls, such as DSTC2's train or dev.")
]

track = typer.Typer(help="Track beliefs on logged calls.", no_args_is_help=True)


def print_report(result: "Reported") -> None:
    from dialogsim.cli.tables import print_table

    for part in result.report():
        if isinstance(part, str):
            say(part)
        else:
            print_table(*part)


def print_json(data: object) -> None:
    from dialogsim.results.files import to_json

    print(to_json(data))


def log(
    study: StudyArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="Where to write the calls.")],
    changes: Changes,
    dialogues: Annotated[str, typer.Option(metavar="N", help="How many calls.")] = "1000",
    force: Force = False,
) -> None:
    """Write simulated calls as labelled logs."""
    calls = dialogsim.simulate_logs(changes.load(study, dialogues=dialogues))
    list_written([dialogsim.write_logs(calls, out, force)])


@track.command()
def train(
    logs: LogsArgument,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to write the model.")],
    split: Split = None,
    kind: Annotated[
        TrainedKind, typer.Option(case_sensitive=False, help="The first is the most accurate.")
    ] = "discriminative",
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Learn a tracker, confidence scores and verifiers from labelled calls."""
    model = dialogsim.train_tracker(logs, out, split=split, kind=kind, replace=force)
    if as_json:
        print_json({"model": out, "kind": model.kind, "calls": model.calls})
    list_written([out])


@track.command()
def apply(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A model, or a rule: top, baseline or focus.")
    ],
    logs: LogsArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the beliefs.")],
    split: Split = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write the belief after each turn, as DSTC2's tracker output. It needs no labels."""
    beliefs = dialogsim.apply_tracker(model, logs, out, split=split, replace=force)
    if as_json:
        print_json({"output": out, "calls": len(beliefs), "turns": sum(map(len, beliefs))})
    list_written([out])


@track.command()
def score(
    tracker: Annotated[
        str,
        typer.Argument(
            metavar="TRACKER",
            help="A model, any tracker's output, or a rule: top, baseline or focus.",
        ),
    ],
    logs: LogsArgument,
    split: Split = None,
    threshold: Annotated[
        float, typer.Option(metavar="P", help="The chance at which the verifiers accept.")
    ] = 0.5,
    as_json: AsJson = False,
) -> None:
    """Score a tracker on labelled calls, and show where it gains and loses."""
    scored = dialogsim.score_tracker(tracker, logs, split=split, threshold=threshold)
    if as_json:
        print_json(scored)
    else:
        print_report(scored)
