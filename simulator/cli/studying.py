"""The commands that simulate a study's calls."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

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
    Out,
    StudyArgument,
    list_written,
)

GOAL_FAILED = 1


def run(
    study: StudyArgument,
    changes: Changes,
    machines: Machines,
    dialogues: Dialogues = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Fail if worse than these saved results.")
    ] = None,
    as_json: AsJson = False,
    out: Out = None,
    records: Annotated[
        bool, typer.Option("--records", help="Also save a row for each call.")
    ] = False,
    transcripts: Annotated[
        Literal["all", "failed"] | None, typer.Option(help="Also save these calls, turn by turn.")
    ] = None,
    force: Force = False,
) -> None:
    """Simulate a study, compare its strategies, and check its goals."""
    from dialogsim.analysis.run import files_of
    from dialogsim.cli.findings import print_run

    loaded = changes.load(study, dialogues=dialogues)
    open_ended = any(point.settings.precision for point in loaded.points)
    with terminal.progress_bar(None if open_ended else loaded.dialogues) as advance:
        finished = dialogsim.run(
            loaded,
            baseline=baseline,
            out=out,
            replace=force,
            records=records,
            transcripts=transcripts,
            progress=advance,
            **vars(machines),
        )
    if as_json:
        print(finished.to_json())
    else:
        replay = ["dialogsim", "replay", study]
        print_run(finished, lambda index: shlex.join([*replay, str(index), *changes.words()]))
    calls = sum(result.dialogues for result in (*finished.results, *finished.curve))
    terminal.note(f"{calls:,} calls in {finished.seconds:.2f} s, on the {finished.engine} engine.")
    if out:
        list_written([out / name for name in files_of(records, transcripts)])
    if not finished.passed:
        raise typer.Exit(GOAL_FAILED)


Metrics = Annotated[
    list[str] | None, typer.Option(metavar="METRIC", help="In place of the study's objectives.")
]


def optimize(
    study: StudyArgument,
    changes: Changes,
    machines: Machines,
    minimize: Metrics = None,
    maximize: Metrics = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="In place of the study's goals.")
    ] = None,
    dialogues: Dialogues = None,
    as_json: AsJson = False,
    out: Out = None,
    force: Force = False,
) -> None:
    """Search for the best strategy that meets the goals, or for the Pareto front."""
    from dialogsim.analysis.optimizing import FILES
    from dialogsim.cli.summaries import print_optimum
    from dialogsim.results.folders import claim

    aims: dict[str, Any] = {"goals": goal} if goal else {}
    if minimize or maximize:
        aims |= {"minimize": minimize or [], "maximize": maximize or []}
    loaded = changes.load(study, dialogues=dialogues, **aims)
    with claim(out, FILES, force) as save:
        with terminal.progress_bar(None) as advance:
            optimum = dialogsim.optimize(loaded, progress=advance, **vars(machines))
        if as_json:
            print(optimum.to_json())
        else:
            print_optimum(optimum)
        list_written(save(optimum.files()))
    if not optimum.passed:
        raise typer.Exit(GOAL_FAILED)


def priorities(
    study: StudyArgument,
    changes: Changes,
    machines: Machines,
    dialogues: Dialogues = None,
    as_json: AsJson = False,
) -> None:
    """Rank slots and prompts by what halving their errors would gain."""
    from dialogsim.cli.summaries import print_priorities
    from dialogsim.results.files import stamped, to_json

    loaded = changes.load(study, dialogues=dialogues)
    with terminal.progress_bar(None) as advance:
        ranked = dialogsim.priorities(loaded, progress=advance, **vars(machines))
    if as_json:
        print(to_json(stamped(loaded.name) | {"priorities": ranked}))
    else:
        print_priorities(loaded.name, ranked)


def population(
    study: StudyArgument,
    changes: Changes,
    as_json: AsJson = False,
    out: Out = None,
    force: Force = False,
    engine: Engine = "auto",
) -> None:
    """Follow callers who call again, learn, and leave."""
    from dialogsim.cli.summaries import print_population
    from dialogsim.results.files import stamped, to_csv, to_json, to_study_file
    from dialogsim.results.folders import DAYS, STUDY, claim

    loaded = changes.load(study)
    with claim(out, [DAYS, STUDY], force) as save:
        days = dialogsim.population(loaded, engine=engine)
        if as_json:
            rows = json.loads(days.to_json(orient="records", double_precision=15))
            print(to_json(stamped(loaded.name) | {"days": rows}))
        else:
            print_population(loaded.name, days)
        if out:
            list_written(save({DAYS: to_csv(days), STUDY: to_study_file(loaded.document)}))


def replay(
    study: StudyArgument,
    index: Annotated[int, typer.Argument(metavar="INDEX", help="Which call, counted from 0.")],
    changes: Changes,
    engine: Engine = "auto",
    as_json: AsJson = False,
) -> None:
    """Show one call: each prompt, what was meant and what was heard."""
    from dialogsim.cli.transcripts import print_transcript
    from dialogsim.results.files import to_json

    loaded = changes.load(study)
    transcript = dialogsim.replay(loaded, index, engine=engine)
    if as_json:
        print(to_json(transcript))
    else:
        print_transcript(transcript, loaded.only_point().is_worded)
