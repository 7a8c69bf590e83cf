"""How long `check` takes, and how often sampling alone finds the bank's flaw."""

import os
import time
from pathlib import Path

import dialogsim

SCALE = float(os.environ.get("DIALOGSIM_BENCHMARK_SCALE", 1))
CAREFUL = f"{Path(__file__).parents[1] / 'examples' / 'careful.py'}:Careful"
CASES = {
    "train, 2 errors": ("train", {}, {"errors": 2}),
    "train, 3 errors": ("train", {}, {"errors": 3}),
    "train, Python manager": ("train", {"manager": {"python": CAREFUL}}, {}),
    "banking": ("banking", {}, {}),
    "banking-fixed": ("banking-fixed", {}, {}),
    "banking-fixed, 2 errors": ("banking-fixed", {}, {"errors": 2, "budget": 1_000_000}),
    "bus": ("bus", {}, {}),
    "restaurant": ("restaurant", {}, {}),
}
SEEDS = 20


def main() -> None:
    print("| Study | Seconds | Exhaustive | Broken |\n|---|---|---|---|")
    for name, (study, overrides, options) in list(CASES.items())[: max(int(len(CASES) * SCALE), 1)]:
        start = time.process_time()
        findings = dialogsim.check(dialogsim.load(study, overrides, trust=True), **options)
        seconds, listed = time.process_time() - start, findings.properties.values()
        exhaustive = sum(each.exhaustive for each in listed)
        broken = sum(not each.holds for each in listed)
        print(f"| {name} | {seconds:.1f} | {exhaustive} of {len(listed)} | {broken} |", flush=True)
    seeds = range(int(SEEDS * SCALE))
    found = sum(
        not dialogsim.check(
            "banking", {"seed": seed}, only="no_wrong_transaction", search="sample"
        ).passed
        for seed in seeds
    )
    print(f"\nSampling alone broke banking with {found} of {len(seeds)} seeds.")


if __name__ == "__main__":
    main()
