"""Fit DSTC2's calls, and print the tables of docs/fitting.md: how close the simulation comes."""

import argparse
import math
import random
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


def small_fit(calls: list[Call], dialogues: int) -> Sequence[object]:
    found = dialogsim.compare(dialogsim.fit(calls).study, calls, dialogues=dialogues)
    turns, off = (
        found.statistics["turns"],
        [n for n, each in found.statistics.items() if each.is_off],
    )
    return len(calls), turns.real, turns.simulated, found.length_distance, " ".join(off)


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
    print(f"Success: {own.success}")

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

    samples = [random.Random(seed).sample(train, size) for size in (100, 400) for seed in range(4)]
    table(
        "Calls, Turns, Simulated, Distance, Off",
        (small_fit(each, options.dialogues) for each in samples),
    )
    for name in ("bus", "tv"):
        copy = dialogsim.fit(dialogsim.simulate_logs(name, dialogues=2000)).study
        means = (dialogsim.run(each).results[0].metrics["success"].mean for each in (copy, name))
        print(f"{name}: success of the fit and of the truth", *(f"{each:.2f}" for each in means))


if __name__ == "__main__":
    main()
