"""Ways to put a claim of Lin and Lee's to the bundled studies."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import dialogsim
from dialogsim import Result, Run
from dialogsim.analysis.regions import Region
from dialogsim.results.estimates import Estimate
from papers.verdicts import UNSETTLED, Row, descends, verdict

LOST, MISUNDERSTOOD = "channel.lost", "channel.misunderstood"
RATES = (0.1, 0.2, 0.3, 0.4, 0.5)  # those of Figure 5
CLOSE = 0.05

Finding = tuple[str, str]  # what we measured, and the verdict


@cache
def run(study: str, seed: int = 1) -> Run:
    """A bundled study by its number. With " UI" after that, it has user initiative."""
    name = study.removesuffix(" UI")
    changes = {} if name == study else {"manager.initiative": "user"}
    return dialogsim.run(f"lin-lee-{name}", changes, seed=seed)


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
