"""Fit DSTC2's calls, and print the tables of docs/fitting.md: how close the simulation comes."""

import argparse
import dataclasses
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import dialogsim
from dialogsim import Call
from dialogsim.fitting.statistics import Statistics
from dialogsim.results.transcript import NamedAct

BY_CONDITION = ("turns", "top_correct", "informs_deleted", "first_try_error", "retry_error")


def table(headings: str, rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {headings.replace(', ', ' | ')} |\n" + "|---" * (headings.count(",") + 1) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")


def whole_turn_perplexity(train: list[Call], dev: list[Call]) -> float:
    """A stronger bigram than the networks allow: a table of whole turns after whole prompts."""

    def shape(acts: Iterable[NamedAct] | None) -> frozenset[tuple[str, str | None]]:
        return frozenset((act.kind, act.subject) for act in acts or ())

    after: dict[object, Counter[object]] = defaultdict(Counter)
    for turn in (turn for call in train for turn in call.turns):
        for context in (None, frozenset(act.kind for act in turn.prompt), shape(turn.prompt)):
            after[context][shape(turn.meant)] += 1
    logs = []
    for turn in (turn for call in dev for turn in call.turns):
        chance = 1 / 1000
        for context in (None, frozenset(act.kind for act in turn.prompt), shape(turn.prompt)):
            seen = after[context]
            weight = len(seen) or 1  # Witten and Bell's
            chance = (seen[shape(turn.meant)] + weight * chance) / (seen.total() + weight)
        logs.append(math.log(chance))
    return math.exp(-sum(logs) / len(logs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dstc2", type=Path, help="the folder or archive of train and dev")
    parser.add_argument("--dialogues", type=int, default=20_000)
    options = parser.parse_args()
    train, dev = (dialogsim.read_logs(options.dstc2, split) for split in ("train", "dev"))
    fitted = dialogsim.fit(train)
    own, other = (
        dialogsim.compare(fitted.study, calls, dialogues=options.dialogues, bigram=fitted.bigram)
        for calls in (train, dev)
    )
    rows = [
        (f"`{name}`", pair.simulated, pair.real, other.statistics[name].real)
        for name, pair in own.statistics.items()
    ]
    distances = "Distance of call lengths", "", own.length_distance, other.length_distance
    table("Statistic, Simulated, Train, Dev", [*rows, distances])
    rows = [(name, f"{each.perplexity:.2f}") for name, each in other.likelihood.items()]
    table(
        "Users, Perplexity on dev", [*rows, ("table", f"{whole_turn_perplexity(train, dev):.2f}")]
    )
    print(f"\nUnexplained: {fitted.unexplained:.1%}. Types' gains: {fitted.type_gains}. {own.off}")

    real, refitted, transplanted = [], [], []
    halves = [
        [each for each in train if each.conditions["acoustic_condition"] == at] for at in "01"
    ]
    studies = [dialogsim.fit(half, domain=fitted.study["domain"]).study for half in halves]
    for half, study in zip(halves, studies, strict=True):
        real.append(Statistics.of(half))
        for side, each in (
            (refitted, study),
            (transplanted, fitted.study | {"channel": study["channel"]}),
        ):
            side.append(Statistics.of(dialogsim.simulate_logs(each, dialogues=options.dialogues)))
    rows = [
        (
            f"`{name}`",
            *(
                " to ".join(f"{each.estimate(name).mean:.3f}" for each in side)
                for side in (real, refitted, transplanted)
            ),
        )
        for name in BY_CONDITION
    ]
    table("From condition 0 to 1, Real, Fitted on each, Only the channel fitted on each", rows)

    many = [
        dataclasses.replace(call, caller=f"{call.caller} {copy}")
        for copy in range(10)
        for call in train
    ]
    for calls in (train, many):
        start = time.process_time()
        dialogsim.fit(calls)
        print(f"\nFitting {len(calls):,} calls: {time.process_time() - start:.1f} s", end="")
    print()


if __name__ == "__main__":
    main()
