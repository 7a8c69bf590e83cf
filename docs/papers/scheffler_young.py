"""The section on Scheffler and Young (1999)."""

from collections.abc import Iterator

import dialogsim
from dialogsim.results.estimates import Estimate
from papers.verdicts import Row, Section, descends, table, verdict

SECTION = """\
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
"""


def bank(fixed: bool) -> dict[str, Estimate]:
    states = dialogsim.load("banking-fixed").document["manager"]["flow"]["states"]
    changes = {"manager.flow.states.confirm": states["confirm"]} if fixed else {}
    (result,) = dialogsim.run("banking-scenarios", changes, dialogues=1_000_000).results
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


def section() -> Section:
    banks = bank(False), bank(True)
    headings, claims = (
        "Measure, Their real calls, Their simulation, Ours, Fixed",
        list(bank_claims(*banks)),
    )
    text = SECTION.format(
        bank_figures=table(headings, bank_figures(*banks)),
        bank_claims=table("Claim, Holds", claims),
    )
    return text, {"claims": claims}
