"""The commands that simulate many calls."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.cli.options import (
    AsJson,
    Assignments,
    Dialogues,
    Engine,
    Force,
    Out,
    OwnManager,
    Scheduler,
    Seed,
    StudyArgument,
    Trust,
    Workers,
    list_written,
    overrides_from,
)

GOAL_FAILED = 1


def run(
    study: StudyArgument,
    dialogues: Dialogues = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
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
    workers: Workers = None,
    engine: Engine = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Simulate a study, compare its strategies, and check its goals."""
    from dialogsim.analysis.run import files_of
    from dialogsim.cli.findings import print_run

    loaded = dialogsim.load(
        study, overrides_from(assignments, manager, dialogues=dialogues, seed=seed), trust=trust
    )
    open_ended = any(point.settings.precision for point in loaded.points)
    with terminal.progress_bar(None if open_ended else loaded.dialogues) as advance:
        finished = dialogsim.run(
            loaded,
            baseline=baseline,
            out=out,
            replace=force,
            records=records,
            transcripts=transcripts,
            workers=workers,
            engine=engine,
            scheduler=scheduler,
            progress=advance,
        )
    if as_json:
        print(finished.to_json())
    else:
        options = [word for text in assignments or [] for word in ("--set", text)]
        options += ["--seed", seed] if seed else []
        options += ["--manager", manager] if manager else []
        options += ["--trust"] if trust else []
        print_run(
            finished, lambda index: shlex.join(["dialogsim", "replay", study, str(index), *options])
        )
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
    minimize: Metrics = None,
    maximize: Metrics = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="In place of the study's goals.")
    ] = None,
    dialogues: Dialogues = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    as_json: AsJson = False,
    out: Out = None,
    force: Force = False,
    workers: Workers = None,
    engine: Engine = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Search for the best strategy that meets the goals, or for the Pareto front."""
    from dialogsim.analysis.optimizing import FILES
    from dialogsim.cli.findings import print_optimum
    from dialogsim.domains.writing import check_free

    aims: dict[str, Any] = {"goals": goal} if goal else {}
    if minimize or maximize:
        aims |= {"minimize": minimize or [], "maximize": maximize or []}
    overrides = overrides_from(assignments, manager, dialogues=dialogues, seed=seed, **aims)
    if out:
        check_free(out, FILES, force)
    loaded = dialogsim.load(study, overrides, trust=trust)
    with terminal.progress_bar(None) as advance:
        optimum = dialogsim.optimize(
            loaded, workers=workers, engine=engine, scheduler=scheduler, progress=advance
        )
    if as_json:
        print(optimum.to_json())
    else:
        print_optimum(optimum)
    if out:
        list_written(optimum.save(out, force))
    if not optimum.passed:
        raise typer.Exit(GOAL_FAILED)


def priorities(
    study: StudyArgument,
    dialogues: Dialogues = None,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    as_json: AsJson = False,
    workers: Workers = None,
    engine: Engine = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Rank slots and prompts by what halving their errors would gain."""
    from dialogsim.cli.findings import print_priorities
    from dialogsim.results.files import stamped, to_json

    loaded = dialogsim.load(
        study, overrides_from(assignments, manager, dialogues=dialogues, seed=seed), trust=trust
    )
    with terminal.progress_bar(None) as advance:
        ranked = dialogsim.priorities(
            loaded, workers=workers, engine=engine, scheduler=scheduler, progress=advance
        )
    if as_json:
        print(to_json(stamped(loaded.name) | {"priorities": ranked}))
    else:
        print_priorities(loaded.name, ranked)


def population(
    study: StudyArgument,
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    as_json: AsJson = False,
    out: Out = None,
    force: Force = False,
    engine: Engine = "auto",
) -> None:
    """Follow callers who call again, learn, and leave."""
    from dialogsim.cli.findings import print_population
    from dialogsim.domains.writing import check_free, write_files
    from dialogsim.results.files import OUTPUTS, stamped, to_csv, to_json, to_study_file

    loaded = dialogsim.load(study, overrides_from(assignments, manager, seed=seed), trust=trust)
    if out:
        check_free(out, ["population.csv", "study.yaml"], force)
    days = dialogsim.population(loaded, engine=engine)
    if as_json:
        rows = json.loads(days.to_json(orient="records", double_precision=15))
        print(to_json(stamped(loaded.name) | {"days": rows}))
    else:
        print_population(loaded.name, days)
    if out:
        files = {
            "population.csv": to_csv(days),
            "study.yaml": to_study_file(loaded.document),
        }
        list_written(write_files(out, files, force, OUTPUTS))
