"""What a run measured, in tables."""

from collections.abc import Callable, Sequence

from dialogsim.analysis.run import Run
from dialogsim.cli.bot_reports import print_bot_report
from dialogsim.cli.conclusions import MOST_SECTIONS, print_conclusions
from dialogsim.cli.tables import ELSEWHERE, MOST_ROWS, print_groups, print_points, print_table
from dialogsim.cli.terminal import say
from dialogsim.results.formats import is_rate, label, settings_text
from dialogsim.results.metrics import Result

_ONLY_OVERALL = ("turns_to_exit", "acceptable_turns", "acceptable_efficiency")


def print_run(run: Run, replay_command: Callable[[int], str]) -> None:
    first = run.study.points[0]
    if len(run.results) == 1:
        _print_point(run.study.name, run.results[0], replay_command)
    else:
        say(f"{run.study.name}: {len(run.results):,} points. Means, with 95% intervals.")
        print_points(run.results, [*first.aims.metrics, *first.settings.precision])
        say()
        say(f"{ELSEWHERE}. --set picks one point to run or replay.")
    if run.curve:
        print_points(run.curve, first.aims.metrics)
    _print_transitions(run.results[:MOST_ROWS])
    for report in run.bots[:MOST_SECTIONS]:
        print_bot_report(report)
    print_conclusions(run)


def _print_point(name: str, result: Result, replay_command: Callable[[int], str]) -> None:
    say(f"{name}: {result.dialogues:,} calls, seed {result.seed}. Means, with 95% intervals.")
    measured = [name for name, estimate in result.metrics.items() if estimate.mean is not None]
    print_groups("", {"all calls": result}, measured)
    shares = (5, 50, 95, 99)
    rows = [
        [name, *(f"{own[share]:g}" for share in shares)] for name, own in result.percentiles.items()
    ]
    print_table(["percentile", *map(str, shares)], rows)
    # A rate that never varies says nothing more when it is broken down.
    constant = [
        name for name in measured[1:] if is_rate(name) and result.metrics[name].mean in (0, 1)
    ]
    varying = [name for name in measured if name not in (*constant, *_ONLY_OVERALL)]
    for title, groups in (
        ("user", result.by_user),
        ("scenario", result.by_scenario),
        ("task", result.by_task),
    ):
        if len(groups) > 1:
            print_groups(f"by {title}", groups, varying)
    if result.failed:
        rows = [
            [label(cause), ", ".join(map(str, indexes))] for cause, indexes in result.failed.items()
        ]
        print_table(["some failed calls", ""], rows)
        say(f"See one with: {replay_command(next(iter(result.failed.values()))[0])}")


def _print_transitions(results: Sequence[Result]) -> None:
    rows = [
        [
            settings_text(result.parameters),
            *("-" if each is None else f"{each:.4f}" for each in vars(result.transitions).values()),
        ]
        for result in results
        if result.transitions
    ]
    if rows:
        header = ["slot transitions", *"cpqrs", "p'", "s'", "P[(v,e)]", "eq. 20", "eq. 21"]
        print_table(header, rows)
