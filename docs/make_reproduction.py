"""Writes reproduction.md: the papers' claims, each beside our result and a computed verdict."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev

import williams_and_jung
from verdicts import UNSETTLED, Row, descends, table, verdict

import dialogsim
from dialogsim import Result, Run
from dialogsim.analysis.regions import Region
from dialogsim.results.estimates import Estimate

STUDIES = Path(__file__).resolve().parents[1] / "configs" / "bundled"
LOST, MISUNDERSTOOD = "channel.lost", "channel.misunderstood"
RATES = (0.1, 0.2, 0.3, 0.4, 0.5)  # those of Figure 5
CLOSE = 0.05
SEEDS = 10

Finding = tuple[str, str]  # what we measured, and the verdict

PAGE = """\
# What reproduces

<!-- Written by make_reproduction.py. Change that, not this page. -->

The claims and figures of four papers stand here beside our results. Every verdict is computed.
Rebuild the page with `python docs/make_reproduction.py`.

## Lin and Lee (2001)

- Its claims: {claims_held}.
- Its printed numbers: {numbers_held}.

The bundled `lin-lee-*` studies rerun its experiments, with five slots and 100,000 calls a point:

```sh
dialogsim run lin-lee-16
```

`lin-lee-04` and `lin-lee-09` exit with 1, because their goals fail on part of the grid.

We had the paper's text but not its pictures, so the axes' ranges are ours: Rm runs from 0.05 to 0.5
unless a row says otherwise. A claim that fails on part of that range may hold on the paper's. Also
ours are the chance of volunteering in Figure 12 (0.5), and the front end of Figure 9, which is
invented and so only shows the method. The paper leaves details of its rules open; ours are under
[the slot frame](managers.md#the-slot-frame).

| In the paper | Meaning |
|---|---|
| Rl, Rm, Rny | The channel's `lost`, `misunderstood` and `no_as_yes` |
| AQ, PQ, 1Q | The manager asks for all the unknown slots, a random part, or one |
| AR, PR, 1R | The caller gives all the slots asked for, a random part, or one |
| SI, UI | System or user `initiative` |
| AC, 1C to 4C | The manager confirms all the known slots, or at most so many |
| VSC, VISC, VYD, VSLC | The four ways to [`verify`](managers.md#the-slot-frame) |
| c | The chance that a slot is first learnt right |
| p, q | The chance that confirming a right slot makes it wrong, or verifies it |
| r, s | The chance that confirming a wrong slot corrects it, or verifies it |
| p', s' | p / (p + q), and s / (r + s) |
| P[(v,e)] | The chance that a slot ends verified but wrong |

### Claims

An ordering holds if the 95% intervals are apart, in that order, at every point. It fails if they
are apart the other way at any point, and is otherwise unsettled. "Close" is within {close:.0%}, and
"much less" is at most half. Values for a whole curve are those at Rm 0.3.

{claims}

### Figure 10 with user initiative

The paper states system initiative for Figure 10, and the verdicts above use it. This is
`lin-lee-10` with `manager.initiative: user`, where a misheard value can also fill a slot that was
not asked for. We tried it after seeing those verdicts, so it is not in the counts.

{user_initiative}

### Numbers

Ours is the mean of the runs with seeds 1 to {seeds}. Their spread gives the sampling error of one
run of 100,000 calls, such as the paper's. The tolerance is three standard errors of the difference,
plus half of the paper's last digit. It is itself an estimate, so a narrow miss may be chance.

{numbers}

## Scheffler and Young (1999)

Their 418 substitution probabilities and their flow are unpublished. In our bank, only the PIN's
error rate (27.2%), the amount's (18.7%) and two chances of volunteering are theirs; the rest were
chosen before the first run. So only directions are tested, and any closeness of figures is
coincidence.

Ours is `banking-scenarios` with 1,000,000 calls. Fixed is the same with the `confirm` state of
`banking-fixed`, which confirms a corrected amount again. Turns are from their Table 3, and rates
from their Table 4.

{bank_figures}

{bank_claims}

{williams_and_jung}"""


@cache
def run(study: str, seed: int = 1) -> Run:
    """A bundled study by its number. With " UI" after that, it has user initiative."""
    name = study.removesuffix(" UI")
    changes = {} if name == study else {"manager.initiative": "user"}
    return dialogsim.run(STUDIES / f"lin-lee-{name}.yaml", changes, seed=seed)


def points(study: str, variant: str, seed: int = 1) -> list[Result]:
    return [each for each in run(study, seed).results if each.parameters["variant"] == variant]


def curve(study: str, variant: str, metric: str) -> dict[float | None, Estimate]:
    """By Rm, which is None in a study that does not sweep it."""
    results = points(study, variant)
    return {each.parameters.get(MISUNDERSTOOD): each.metrics[metric] for each in results}


def baseline(metric: str, lost: float, misunderstood: float) -> Estimate:
    at = {LOST: lost, MISUNDERSTOOD: misunderstood}
    return next(each.metrics[metric] for each in run("04").results if each.parameters == at)


def value(study: str, variant: str, name: str, seed: int = 1) -> float:
    """A metric or a transition probability, in a study with one point for each variant."""
    (result,) = points(study, variant, seed)
    if name == "stays":
        return 1 - result.transitions.p - result.transitions.q
    return result.metrics[name].mean if name in result.metrics else vars(result.transitions)[name]


def listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{number:g}" for number in numbers)


def ordered(study: str, metric: str, *tiers: str) -> Finding:
    """Each tier is above the next, at every Rm. A tier is variants, with commas between."""
    names = [tier.split(", ") for tier in tiers]
    curves = {name: curve(study, name, metric) for tier in names for name in tier}
    pairs = [(curves[a], curves[b]) for high, low in pairwise(names) for a in high for b in low]
    at = {rate: [(a[rate], b[rate]) for a, b in pairs] for rate in pairs[0][0]}
    shown = 0.3 if 0.3 in at else None
    text = ", ".join(f"{name} {each[shown].mean:.3f}" for name, each in curves.items())
    for words, label in (("Reversed", verdict(False)), ("Unsettled", UNSETTLED)):
        if rates := [rate for rate in at if rate and descends(at[rate]) == label]:
            text += f". {words} at Rm {listed(rates)}"
    return text, descends(pair for each in at.values() for pair in each)


def steadier(study: str, name: str, others: Sequence[str], factor: float = 1) -> Finding:
    """Success varies less over Rm for one variant than for the others."""
    means = {
        v: [each.mean for each in curve(study, v, "success").values()] for v in (name, *others)
    }
    spans = {variant: max(each) - min(each) for variant, each in means.items()}
    text = "Success varies by: " + ", ".join(f"{v} {span:.3f}" for v, span in spans.items())
    return text, verdict(all(spans[name] < factor * spans[other] for other in others))


def alike(metric: str, first: Row, second: Row, within: float = CLOSE) -> Finding:
    """Two curves, each named by its study and variant, agree at every Rm."""
    a, b = curve(*first, metric), curve(*second, metric)
    gap = max(abs(a[rate].mean / b[rate].mean - 1) for rate in a)
    return f"{metric.capitalize()}: at most {gap:.1%} apart", verdict(gap <= within)


def close(study: str, name: str, first: str, second: str) -> Finding:
    a, b = value(study, first, name), value(study, second, name)
    return f"{a:.4f} and {b:.4f}", verdict(abs(a / b - 1) <= CLOSE)


def leaders(leads: dict[str, list[float]]) -> str:
    return "; ".join(f"{name} leads at Rm {listed(at) or 'none'}" for name, at in leads.items())


def crosses(study: str, first: str, second: str) -> Finding:
    a, b = curve(study, first, "success"), curve(study, second, "success")
    leads = {
        name: [rate for rate in a if own[rate].low > other[rate].high]
        for name, own, other in ((first, a, b), (second, b, a))
    }
    return leaders(leads), verdict(all(leads.values()))


def satisfaction_crosses() -> Finding:
    """The curves are too near for their own intervals, so this takes the paired differences."""
    leads: dict[str, list[float]] = {"AC": [], "1C": []}
    for comparison in run("23").comparisons:
        best, (other,) = comparison.overall.best, comparison.overall.others
        if (difference := other.differences["satisfied_at_half"]).settled:
            leader = other.strategy if difference.mean > 0 else best
            leads[leader["variant"]].append(comparison.conditions[MISUNDERSTOOD])
    holds = all(leads.values()) and 0.1 <= max(leads["AC"]) < min(leads["1C"]) <= 0.2
    return f"By paired differences, {leaders(leads)}", verdict(holds)


def along(rows: list[list[Estimate]], where: str) -> Finding:
    """Every row of the grid descends. The middle one is shown."""
    shown = ", ".join(f"{each.mean:.3f}" for each in rows[len(rows) // 2])
    return f"{where}: {shown}", descends(pair for row in rows for pair in pairwise(row))


def both_rates_hurt() -> Finding:
    rows = [[baseline("success", lost, rate) for rate in (0, 0.5)] for lost in RATES]
    rows += [[baseline("success", lost, rate) for lost in (0, 0.5)] for rate in RATES]
    best, worst = (baseline("success", rate, rate).mean for rate in (0, 0.5))
    return f"{best:.3f} with both at 0, {worst:.3f} with both at 0.5", descends(rows)


def saturates() -> Finding:
    def fall(lost: float, start: float, end: float) -> float:
        return baseline("success", lost, start).mean - baseline("success", lost, end).mean

    falls = {lost: (fall(lost, 0, 0.1), fall(lost, 0.4, 0.5)) for lost in RATES}
    text = "At Rl 0.3 it falls {:.3f} from Rm 0 to 0.1, and {:.3f} from 0.4 to 0.5"
    return text.format(*falls[0.3]), verdict(all(b <= a / 2 for a, b in falls.values()))


def corner(region: Region) -> Finding:
    """The goal holds somewhere but not everywhere, and lowering a rate never breaks it."""
    lines = [*region.holds, *zip(*region.holds, strict=True)]
    closed = all(a >= b for line in lines for a, b in pairwise(line))
    cells = [cell for row in region.holds for cell in row]
    text = f"It holds at {sum(cells)} of {len(cells)} points"
    return text, verdict(closed and any(cells) and not all(cells))


def tunable(goal: str, expected: bool) -> Finding:
    inside = next(each.inside for each in run("09").thresholds if each.goal == goal)
    count = len(run("09").curve)
    holds = 0 < len(inside) < count if expected else not inside
    return f"{len(inside)} of {count} thresholds of our invented one meet it", verdict(holds)


def dependent_slots() -> Finding:
    success, predicted = (
        curve("14", "VSC AC", "success")[None],
        value("14", "VSC AC", "equation_21"),
    )
    text = f"Predicted {predicted:.3f}, simulated {success.mean:.3f}"
    return text, verdict(not success.low <= predicted <= success.high)


def wider_choice() -> Finding:
    """At the same error rates: Rl 0.2 and Rm 0.3."""
    verifying = [each for each in run("19").results if each.parameters[MISUNDERSTOOD] == 0.3]
    means = [[x.metrics["success"].mean for x in xs] for xs in (verifying, run("16").results)]
    wide, narrow = (max(each) - min(each) for each in means)
    return f"A range of {wide:.3f} against {narrow:.3f}", verdict(wide > narrow)


# One claim to a line or two reads as the table that it becomes.
# fmt: off
def claims() -> Iterator[Row]:
    """The figure, the study, the claim, our result and the verdict."""
    counts = ("AC", "4C", "3C", "2C", "1C")
    regions = {region.goal: region for region in run("09").regions}
    by_lost = [[baseline("success", lost, rate) for lost in RATES] for rate in RATES]
    confused = [[baseline("confused", lost, rate) for rate in RATES[::-1]] for lost in RATES[::2]]

    yield "4", "04", "Either error rate lowers success", *both_rates_hurt()
    yield ("5(a)", "04", "Success keeps falling as Rl rises",
           *along(by_lost, "At Rm 0.3, for Rl 0.1 to 0.5"))
    yield "5(b)", "04", "Success levels off: at high Rm it falls much less", *saturates()
    yield ("8", "04", "Success is above 0.9 in a region of low error rates",
           *corner(run("04").regions[0]))
    yield ("9", "09", "Goal G1 (three metrics above 0.9) holds in the corner of low rates",
           *corner(regions["G1"]))
    yield "9", "09", "So does G2 (all above 0.99)", *corner(regions["G2"])
    yield "9", "09", "A front end meets G1 at only some thresholds", *tunable("G1", True)
    yield "9", "09", "No threshold meets G2", *tunable("G2", False)
    yield ("10(a)", "10", "Asking for more slots takes fewer turns",
           *ordered("10", "turns", "1Q", "PQ", "AQ"))
    yield ("10(b)", "10", "Asking for more raises success",
           *ordered("10", "success", "AQ", "PQ", "1Q"))
    yield ("10(c)", "10", "Asking for more lowers efficiency",
           *ordered("10", "efficiency", "1Q", "PQ", "AQ"))
    yield ("11", "11", "Callers who give fewer slots take more turns",
           *ordered("11", "turns", "1R", "PR", "AR"))
    yield ("10(a), 11", "11", "1R under AQ is close to AR under 1Q",
           *alike("turns", ("11", "1R"), ("10", "1Q")))
    yield ("12", "12", "Under 1Q, user initiative saves turns",
           *ordered("12", "turns", "1Q SI", "1Q UI"))
    yield ("12", "12", "Under AQ, initiative makes no difference",
           *alike("turns", ("12", "AQ SI"), ("12", "AQ UI"), within=0))
    yield ("13", "13", "Under VSC, confirming more slots at once raises success",
           *ordered("13", "success", "VSC AC", "VSC 2C", "VSC 1C"))
    yield ("13", "13", "Under VSC, AC is much less sensitive to Rm",
           *steadier("13", "VSC AC", ["VSC 2C", "VSC 1C"], factor=0.5))
    yield ("13", "13", "With 1C, VSC and VISC are the same",
           *alike("success", ("13", "VSC 1C"), ("13", "VISC 1C"), within=0))
    yield ("13", "13", "Under VISC, AC succeeds least",
           *ordered("13", "success", "VISC 1C, VISC 2C", "VISC AC"))
    yield ("13", "13", "VISC succeeds less than VSC",
           *ordered("13", "success", "VSC AC, VSC 2C", "VISC AC, VISC 2C"))
    yield ("13", "13", "VISC is more sensitive to Rm than VSC",
           *steadier("13", "VSC AC", ["VISC AC"]))
    yield "14", "14", "Under VSC, c is close for AC and 1C", *close("14", "c", "VSC AC", "VSC 1C")
    yield ("Eq. 21", "14", "The formula for independent slots does not give VSC's success",
           *dependent_slots())
    yield ("15(a)", "13", "Under VSC, AC takes fewer turns than 1C",
           *ordered("13", "turns", "VSC 1C", "VSC AC"))
    yield ("15(b)", "13", "Under VSC, AC is less efficient than 1C",
           *ordered("13", "efficiency", "VSC 1C", "VSC AC"))
    yield "16", "16", "Each further slot confirmed adds success", *ordered("16", "success", *counts)
    yield ("16", "16", "Each further slot confirmed costs efficiency",
           *ordered("16", "efficiency", *counts[::-1]))
    yield ("17", "14", "Under VISC, s' is close for AC and 1C",
           *close("14", "s_prime", "VISC AC", "VSC 1C"))
    yield ("18", "18", "At Rny 0.18, VSC succeeds more than VYD",
           *ordered("18", "success", "VSC", "VYD 0.18"))
    yield "18", "18", "At Rny 0.1, their curves cross", *crosses("18", "VSC", "VYD 0.10")
    yield ("18", "18", "At Rny 0.05, VYD succeeds more",
           *ordered("18", "success", "VYD 0.05", "VSC"))
    yield "19", "19", "VSLC succeeds most", *ordered("19", "success", "VSLC", "VISC, VSC, VYD")
    yield ("19", "19", "VSLC is the least sensitive to Rm",
           *steadier("19", "VSLC", ["VISC", "VSC", "VYD"]))
    yield ("16, 19", "19", "How slots are verified moves success more than how many are confirmed",
           *wider_choice())
    yield "20(a)", "19", "VSLC takes more turns", *ordered("19", "turns", "VSLC", "VISC, VSC, VYD")
    yield ("20(b)", "19", "VSLC is less efficient",
           *ordered("19", "efficiency", "VISC, VSC, VYD", "VSLC"))
    yield ("21", "14", "p' is close for VSLC and VSC",
           *close("14", "p_prime", "VSLC AC", "VSC AC"))
    yield ("22(a)", "04", "Lowering Rm leaves fewer callers confused",
           *along(confused, "At Rl 0.3, for Rm 0.5 to 0.1"))
    yield ("22(b)", "22", "Confirming fewer slots confuses fewer callers",
           *ordered("22", "confused", *counts))
    yield "22(b)", "22", "Confirming fewer slots costs success", *ordered("22", "success", *counts)
    yield ("23(a)", "23", "If efficiency must pass 70%, 1C satisfies more callers than AC",
           *ordered("23", "satisfied", "1C", "AC"))
    yield ("23(b)", "23", "If it must pass 50%, AC leads until Rm is about 0.15 (within 0.05)",
           *satisfaction_crosses())
    for metric in ("turns", "success", "efficiency"):
        yield ("Table I", "table-1", f"Correlated errors leave {metric} close",
               *alike(metric, ("table-1", "correlated"), ("table-1", "uncorrelated")))


def with_user_initiative() -> Iterator[Row]:
    yield "10(a): asking for more takes fewer turns", *ordered("10 UI", "turns", "1Q", "PQ", "AQ")
    yield "10(b): asking for more raises success", *ordered("10 UI", "success", "AQ", "PQ", "1Q")
    yield ("10(c): asking for more lowers efficiency",
           *ordered("10 UI", "efficiency", "1Q", "PQ", "AQ"))
    yield "11: 1R under AQ is close to AR under 1Q", *alike("turns", ("11", "1R"), ("10 UI", "1Q"))


# The figure, the study, the variant and the numbers, as text to keep the paper's last digit.
PRINTED = [
    ("14(a)", "14", "VSC AC", {"q": "0.4819", "stays": "0.4621", "p_prime": "0.1041",
                               "s": "0.0651", "s_prime": "0.0847", "verified_wrong": "0.0342"}),
    ("14(b), 17(b)", "14", "VSC 1C", {"q": "0.9924", "p_prime": "0.0076", "s": "0.1863",
                                      "s_prime": "0.2004", "verified_wrong": "0.0585"}),
    ("17(a)", "14", "VISC AC", {"p_prime": "0.0705", "verified_wrong": "0.0721"}),
    ("21", "14", "VSLC AC", {"s": "0.0080", "s_prime": "0.0105", "verified_wrong": "0.0042"}),
    ("22(b)", "22", "AC", {"success": "0.9381", "confused": "0.2379"}),
    ("22(b)", "22", "2C", {"success": "0.9144", "confused": "0.0661"}),
    ("Table I", "table-1", "uncorrelated",
     {"turns": "3.11", "success": "0.8633", "efficiency": "0.7687"}),
    ("Table I", "table-1", "correlated",
     {"turns": "3.04", "success": "0.8700", "efficiency": "0.7774"}),
]
SYMBOLS = {"stays": "1 - p - q", "p_prime": "p'", "s_prime": "s'", "verified_wrong": "P[(v,e)]"}
# fmt: on


def numbers() -> Iterator[Row]:
    for figure, study, variant, printed in PRINTED:
        for name, paper in printed.items():
            runs = [value(study, variant, name, seed) for seed in range(1, SEEDS + 1)]
            rounding = 0.5 / 10 ** len(paper.partition(".")[2])
            ours, tolerance = fmean(runs), 3 * stdev(runs) * (1 + 1 / SEEDS) ** 0.5 + rounding
            holds = verdict(abs(ours - float(paper)) <= tolerance)
            what = f"{variant}: {SYMBOLS.get(name, name)}"
            yield figure, study, what, paper, f"{ours:.4f}", f"{tolerance:.4f}", holds


def bank(fixed: bool) -> dict[str, Estimate]:
    states = dialogsim.load(STUDIES / "banking-fixed.yaml").document["manager"]["flow"]["states"]
    changes = {"manager.flow.states.confirm": states["confirm"]} if fixed else {}
    path = STUDIES / "banking-scenarios.yaml"
    (result,) = dialogsim.run(path, changes, dialogues=1_000_000).results
    turns = {task: group.metrics["turns_per_goal"] for task, group in result.by_task.items()}
    wrong = result.by_task["transfer"].metrics["wrong_transactions"]
    return result.metrics | turns | {"exit": result.metrics["turns_to_exit"], "wrong": wrong}


def bank_figures(ours: dict[str, Estimate], fixed: dict[str, Estimate]) -> Iterator[Row]:
    for label, name, real, simulated in (
        ("Turns for identification", "identify", "2.01", "1.51"),
        ("Turns for a transfer", "transfer", "7.97", "6.20"),
        ("Turns for a balance", "balance", "3.38", "2.20"),
        ("Turns for a quote", "quote", "3.14", "2.09"),
        ("Turns to exit", "exit", "2.17", "1.29"),
        ("Dialogue failures", "dialogue_failures", "", "0%"),
        ("Wrong transfers", "wrong", "", "4.6%"),
        ("Hang-ups", "hang_ups", "", "10.3%"),
    ):
        style = ".2f" if real else ".2%"
        yield label, real, simulated, *(format(each[name].mean, style) for each in (ours, fixed))


def bank_claims(ours: dict[str, Estimate], fixed: dict[str, Estimate]) -> Iterator[Row]:
    for claim, pairs in {
        "A transfer takes longer than either enquiry": ["transfer balance", "transfer quote"],
        "A quote is quicker than a balance": ["balance quote"],
        "Identification is quicker than either enquiry": ["balance identify", "quote identify"],
        "In simulation, exit is quicker than identification": ["identify exit"],
        "Hang-ups are more common than dialogue failures": ["hang_ups dialogue_failures"],
    }.items():
        yield claim, descends((ours[a], ours[b]) for a, b in map(str.split, pairs))
    claim = "Wrong transfers come mainly from the flaw: fixing it removes over half"
    yield claim, verdict(fixed["wrong"].high < ours["wrong"].low / 2)


def reproduction() -> str:
    def named(rows: Iterable[Row]) -> list[Row]:
        return [(figure, f"`lin-lee-{study}`", *rest) for figure, study, *rest in rows]

    def held(rows: list[Row]) -> str:
        counts = Counter(row[-1] for row in rows)
        words = {verdict(True): "hold", verdict(False): "do not", UNSETTLED: "are unsettled"}
        return ", ".join(f"{counts[key]} {word}" for key, word in words.items() if counts[key])

    claimed, printed, banks = named(claims()), named(numbers()), (bank(False), bank(True))
    return PAGE.format(
        claims_held=held(claimed),
        numbers_held=held(printed),
        close=CLOSE,
        seeds=SEEDS,
        claims=table("Figure, Study, Claim, Ours, Holds", claimed),
        user_initiative=table("Claim, Ours, Holds", with_user_initiative()),
        numbers=table("Figure, Study, Number, Paper, Ours, Tolerance, Holds", printed),
        bank_figures=table(
            "Measure, Their real calls, Their simulation, Ours, Fixed", bank_figures(*banks)
        ),
        bank_claims=table("Claim, Holds", bank_claims(*banks)),
        williams_and_jung=williams_and_jung.sections(),
    )


if __name__ == "__main__":
    Path(__file__).with_name("reproduction.md").write_text(reproduction(), encoding="utf-8")
