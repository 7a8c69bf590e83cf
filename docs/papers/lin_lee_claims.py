"""What Lin and Lee claim, and the numbers that they print."""

from collections.abc import Iterator

from papers.lin_lee_evidence import (
    RATES,
    alike,
    along,
    baseline,
    both_rates_hurt,
    close,
    corner,
    crosses,
    dependent_slots,
    ordered,
    run,
    satisfaction_crosses,
    saturates,
    steadier,
    tunable,
    wider_choice,
)
from papers.verdicts import Row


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
