"""The command that looks for conversations that break a property."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import dialogsim
from dialogsim.cli import terminal
from dialogsim.cli.options import AsJson, Changes, Force, StudyArgument
from dialogsim.domains.mistakes import InputError

if TYPE_CHECKING:
    from dialogsim.checking.findings import Findings

BROKEN = 1


def check(
    study: StudyArgument,
    changes: Changes,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="NAME", help="Check just this property.")
    ] = None,
    errors: Annotated[
        int | None, typer.Option(metavar="N", help="How many errors each property must survive.")
    ] = None,
    search: Annotated[
        Literal["auto", "sample"], typer.Option(help="`auto` is exhaustive where it can be.")
    ] = "auto",
    budget: Annotated[
        str | None, typer.Option(metavar="N", help="Turns that the exhaustive search may simulate.")
    ] = None,
    samples: Annotated[
        str | None, typer.Option(metavar="N", help="Dialogues to draw where it does not reach.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each counterexample here.")
    ] = None,
    replay: Annotated[
        Path | None,
        typer.Option(metavar="FILE|DIR", help="Replay saved counterexamples, and do not search."),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Search for conversations that break a property. Exit 1 if there is one."""
    loaded = changes.load(study)
    if not replay:
        typed = {"budget": budget, "samples": samples}
        sizes: dict[str, Any] = {name: text for name, text in typed.items() if text is not None}
        findings = dialogsim.check(
            loaded, only=only, errors=errors, search=search, out=out, replace=force, **sizes
        )
    elif only or errors is not None or search != "auto" or budget or samples or out:
        raise InputError("--replay does not search; leave out the options of a search")
    else:
        findings = dialogsim.recheck(loaded, replay)
    if as_json:
        print(json.dumps(findings.to_dict(), indent=2))
    else:
        _print(findings, loaded.only_point().is_worded)
    if out and not findings.passed:
        terminal.note(f"Wrote the counterexamples to {out}")
    if not findings.passed:
        raise typer.Exit(BROKEN)


def _print(findings: Findings, worded: bool) -> None:
    from dialogsim.cli.transcripts import print_goals, print_turns

    for name, finding in findings.properties.items():
        terminal.say(f"{finding.mark:<4}  {name}: {finding.meaning}")
        terminal.say(f"      {finding.verdict[0].upper()}{finding.verdict[1:]}")
    broken = {
        name: finding.counterexample
        for name, finding in findings.properties.items()
        if finding.counterexample
    }
    for name, counterexample in broken.items():
        terminal.say()
        terminal.say(f"{name}: {counterexample.fault}")
        print_goals(counterexample.transcript)
        print_turns(counterexample.transcript, worded)
    terminal.say()
    terminal.say(f"Broken: {len(broken)} of {len(findings.properties)}.")
