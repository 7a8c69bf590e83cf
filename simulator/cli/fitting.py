"""The commands that tie a study to real calls."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

import dialogsim
from dialogsim.cli.options import (
    AsJson,
    Assignments,
    Force,
    OwnManager,
    Seed,
    StudyArgument,
    Trust,
    Workers,
    list_written,
    overrides_from,
)
from dialogsim.cli.terminal import note, say
from dialogsim.cli.tracking import LogsArgument, Split

FEW_CALLS = 200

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
    study, count = fitted.study, len(fitted.estimates)
    say(f"Fitted {count:,} probabilities to {fitted.calls:,} calls and {fitted.turns:,} turns.")
    if fitted.unlabelled:
        say(f"{fitted.unlabelled:,} calls were left out, because they lack labels or turns.")
    if fitted.calls < FEW_CALLS:
        say("That is few, so the estimates are rough; estimates.csv has their intervals.")
    if fitted.assumes_endings:
        say("No call has a `closing` or an `ending`, so each is taken to have been completed.")
    commonest = [f"{acts} ({times})" for acts, times in fitted.commonest_unexplained.items()]
    say(f"The networks could not explain {fitted.unexplained:.1%} of the utterances.")
    if commonest:
        say(f"  The commonest: {', '.join(commonest)}")
    shares = [f"{user.get('share', 1):.0%}" for user in study["users"]]
    if len(shares) > 1:
        say(f"Held-out callers support {len(shares)} types, with {', '.join(shares)} of the calls.")
    elif fitted.type_gains:
        say("Held-out callers do not support more than one type of caller.")
    if fitted.obstacle:
        say(f"These logs show too little of their system ({fitted.obstacle}).")
        say("The plain slot frame stands in for it; put your own under `manager`.")
    elif flow := study["manager"].get("flow"):
        say(f"The logged system is estimated as a flow of {len(flow['states'])} states.")
    else:
        say("The logged system is a slot frame.")
    if (success := fitted.success).is_off:
        say(f"The study's success is {success.simulated:.0%}, and the logs' {success.real:.0%}.")
        say("  The system may know more than its prompts show, or the logs may be lenient.")
        say("  Until you mend `manager`, compare new strategies with each other, not with it.")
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
    split: Split = None,
    dialogues: Simulated = "10000",
    seed: Seed = None,
    assignments: Assignments = None,
    manager: OwnManager = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Set a study's simulated calls beside logged ones, and say where they differ."""
    from dialogsim.cli.tables import print_table

    changes = overrides_from(assignments, manager=manager, dialogues=dialogues, seed=seed)
    loaded = dialogsim.load(study, changes, trust=trust)
    found = dialogsim.compare(
        loaded, logs, split=split, dialogues=loaded.only_point().settings.dialogues
    )
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
        return

    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    say(f"{found.calls:,} logged calls, and {found.dialogues:,} simulated.")
    for title, table in (
        ("statistic", found.statistics | {"success": found.success}),
        ("turns in which callers say", found.caller_acts),
        ("turns in which the manager says", found.manager_acts),
    ):
        rows = [
            [name, number(pair.real), number(pair.simulated), "off" * pair.is_off]
            for name, pair in table.items()
            if title == "statistic" or max(pair.real or 0, pair.simulated or 0) >= 0.005
        ]
        print_table([title, "real", "simulated", ""], rows)
    shares = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
    print_table(
        ["percentile of turns", *(f"{100 * share:g}" for share in shares)],
        [
            [side, *(str(found.length_at(side, share)) for share in shares)]
            for side in ("real", "simulated")
        ],
    )
    say(f"Kolmogorov-Smirnov distance: {found.length_distance:.3f}")
    if found.likelihood:
        rows = [
            [
                name,
                f"{each.log_likelihood:.3f}",
                f"{each.perplexity:.2f}",
                f"{each.unexplained:.1%}",
            ]
            for name, each in found.likelihood.items()
        ]
        print_table(["users", "log-likelihood of a turn", "perplexity", "unexplained"], rows)
    say()
    say("Where the simulation is off:" if found.off else "The simulation is off in none of these.")
    for line in found.off:
        say(f"  {line}")


def resample(
    study: StudyArgument,
    logs: LogsArgument,
    split: Split = None,
    fits: Annotated[int, typer.Option(metavar="N", help="How many resampled fits.")] = 40,
    dialogues: Simulated = "10000",
    seed: Seed = None,
    assignments: Assignments = None,
    trust: Trust = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Repeat a comparison of strategies over fits to resampled calls."""
    from dialogsim.cli.tables import print_table
    from dialogsim.results.formats import cell, label, settings_text

    loaded = dialogsim.load(
        study, overrides_from(assignments, dialogues=dialogues, seed=seed), trust=trust
    )
    count = loaded.points[0].settings.dialogues
    found = dialogsim.resample(
        loaded, logs, split=split, fits=fits, dialogues=count, workers=workers
    )
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
        return
    winner = f"The winner, {settings_text(found.winner)},"
    if found.survives is None:
        say(f"{winner} needs 20 fits or more for a verdict.")
    else:
        verdict = "survives" if found.survives else "does not survive"
        say(f"{winner} {verdict} the uncertainty of the fit.")
    rows = [
        [
            settings_text(each.strategy),
            f"{each.wins:.0%}",
            cell(found.metric, each.metric),
            cell(found.metric, each.behind),
        ]
        for each in found.standings
    ]
    print_table(
        ["strategy", f"best in {found.fits} fits", label(found.metric), "less the winner's"], rows
    )
