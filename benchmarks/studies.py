"""What sweeps, comparisons, metrics and searches cost beside a single run."""

import statistics
from collections.abc import Iterator
from typing import Any, get_args

import dialogsim
from dialogsim.configs.managers import Verify

from timing import Effort, Row, one_core, seconds_of, speed_of


def sweep_of(effort: Effort) -> dict[str, Any]:
    """2,500 points close to `train`'s own, so that their calls are as long as its."""
    side = max(round(50 * effort.scale**0.5), 2)
    return {
        "channel.lost": {"from": 0.09, "to": 0.11, "points": side},
        "channel.misunderstood": {"from": 0.19, "to": 0.21, "points": side},
    }


def studies(effort: Effort) -> Iterator[Row]:
    def beside_a_single_run(changes: list[dict[str, Any]], dialogues: float) -> str:
        ratios = []
        with one_core():
            for each in changes:
                speed = speed_of({"extends": "train"} | each, effort.of(dialogues))
                ratios.append(speed / speed_of("train", effort.of(1e6)))
        return f"{statistics.median(ratios):.0%} of a single run's speed"

    yield "What", "Measured"
    gains = [
        speed_of("train", effort.of(6e6), workers=2) / speed_of("train", effort.of(3e6))
        for _ in effort.rounds
    ]
    yield "Two workers against one", f"{statistics.median(gains):.2f} times"
    sweep = sweep_of(effort)
    side = sweep["channel.lost"]["points"]
    rows = [{"sweep": sweep | {"channel.lost": [0.09 + each / 200]}} for each in effort.rounds]
    compared = {"sweep": {"manager.initiative": ["system", "user"], "manager.ask": ["all", 5]}}
    own = {
        "smooth": "success and efficiency > 0.7",
        "slow": "turns > 5 or not success",
        "wasteful": "slots_sent - slots_needed >= 3",
    }
    yield "A sweep, with 100,000 calls a point", beside_a_single_run(rows, 1e5)
    for what, changes in {
        "Four strategies compared in pairs": compared,
        "Three metrics of your own": {"metrics": own},
        "The path score": {"path": {}},
        "Call time": {"timing": {}},
    }.items():
        yield what, beside_a_single_run([changes for _ in effort.rounds], 1e6)
    seconds = seconds_of(dialogsim.run, "train", {"sweep": sweep}, dialogues=effort.of(1e3))
    yield f"A sweep of {side**2:,} points, with 1,000 calls a point", f"{seconds:.1f} s"
    yield from searches(effort)


def searches(effort: Effort) -> Iterator[Row]:
    """`optimize` against a full sweep of the same strategies, on a seed that it did not use."""
    space = {
        "manager.ask": ["all", 1, 2, 3],
        "manager.confirm": ["all", 1, 2, 3],
        "manager.confirmation": ["explicit", "implicit", "none"],
        "manager.verify": list(get_args(Verify)),
        "manager.initiative": ["system", "user"],
    }
    study = {
        "extends": "train",
        "dialogues": effort.of(1e5, least=200),
        "users": [{"volunteer": 0.5}, {"reply": "part", "confused": 0.1, "patience": 12}],
        "channel": {"no_as_yes": 0.01, "yes_as_no": 0.02},
    }

    def standing(result: dialogsim.Result, metric: str, sign: int) -> tuple[bool, float]:
        too_wrong = metric == "turns" and result.metrics["wrong_transactions"].mean >= 0.001
        return too_wrong, -sign * result.metrics[metric].mean

    everything = dialogsim.run(study | {"sweep": space, "seed": 99}).results
    for metric, sign, aims in (
        ("turns", -1, {"minimize": "turns", "goals": "wrong_transactions < 0.001"}),
        ("success", 1, {"maximize": "success"}),
    ):
        optimum = dialogsim.optimize(study | aims | {"search": space})
        best = min(everything, key=lambda each: standing(each, metric, sign))
        # Whichever was picked from many owes something to luck, so both are measured afresh.
        again = {"dialogues": 20 * study["dialogues"], "seed": 7}
        found, swept = (
            dialogsim.run(study | again, each.parameters).results[0].metrics[metric].mean
            for each in (optimum.results[0], best)
        )
        share = optimum.dialogues / sum(each.dialogues for each in everything)
        yield (
            f"`optimize` for {metric}, among {len(everything)} strategies",
            f"{share:.1%} of a sweep's calls; its pick has {found:.4f}, the sweep's {swept:.4f}",
        )
