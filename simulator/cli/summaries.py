"""What `optimize`, `priorities` and `population` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dialogsim.cli.tables import ELSEWHERE, MOST_ROWS, print_points, print_table
from dialogsim.cli.terminal import say
from dialogsim.results.formats import cell, label, settings_text

if TYPE_CHECKING:
    import pandas

    from dialogsim.analysis.optimizing import Optimum
    from dialogsim.analysis.priorities import Priority


def print_optimum(optimum: Optimum) -> None:
    best, objectives = optimum.results[0], optimum.objectives
    say(f"{optimum.name}: {optimum.strategies:,} strategies, {optimum.dialogues:,} calls.")
    title = "The Pareto front" if len(objectives) > 1 and optimum.passed else "The finalists"
    say(f"{title}, on {best.dialogues:,} fresh calls each. Means, with 95% intervals.")
    print_points(optimum.results, objectives)
    say()
    if not optimum.passed:
        say("No strategy met the goals; these came nearest.")
        if not all(verdict.settled for verdict in best.goals.values()):
            say("That is within noise; raise --dialogues to be sure.")
        return
    say(f"Best for {label(objectives[0])}: {settings_text(best.parameters)}")
    for goal, verdict in best.goals.items():
        if not verdict.settled:
            say(f"It meets {goal} only within noise; raise --dialogues to be sure.")


def print_priorities(name: str, ranked: list[Priority]) -> None:
    if not ranked:
        say(f"{name}: there are no errors to halve.")
        return
    say(f"{name}: the change if its errors were halved, on the same callers, with 95% intervals.")
    metrics = list(ranked[0].changes)
    rows = [
        [f"{each.kind} {each.name}", *(cell(name, each.changes[name]) for name in metrics)]
        for each in ranked[:MOST_ROWS]
    ]
    print_table(["", *map(label, metrics)], rows)
    if len(ranked) > MOST_ROWS:
        say(f"... and {len(ranked) - MOST_ROWS:,} more, which --json has")


def print_population(name: str, days: pandas.DataFrame) -> None:
    last = int(days["day"].max())
    say(f"{name}: returning callers over {last:,} days; {ELSEWHERE}.")
    sampled = days[days["day"].isin([1, *(round(last * step / 6) for step in range(1, 7))])]
    groups = list(sampled.dropna(subset="retention").groupby(["by", "group"], sort=False))
    for (_, group), table in groups if len(groups) > 2 else groups[:1]:
        rows = [
            [
                f"day {row.day}",
                f"{row.calls:,}",
                *((f"{row.success:.1%}", f"{row.turns:.2f}") if row.calls else "--"),
                f"{row.retention:.1%}",
            ]
            for row in table.itertuples()
        ]
        print_table([group, "calls", "success", "turns", "retention"], rows)
