"""The sections of reproduction.md on belief tracking and clarification."""

from collections.abc import Iterator

import dialogsim
from dialogsim.results.estimates import Estimate
from papers.verdicts import Row, Section, descends, table

WILLIAMS = """\
## Williams (2012)

His calls and recogniser are not ours, so only directions are tested. The study is `williams`, with
100,000 calls a variant. As in the paper, the tracker's best value is set beside the top hypothesis
in the same calls, each time that a caller gives a value. [`track score`](tracking.md#scores)
measures his four mechanisms on logs.

{figures}

{claims}
"""

JUNG = """\
## Jung, Lee and Lee (2008)

The study is `jung`, with 100,000 calls a variant; the paper had 50 calls from volunteers in each
mode. Its good-response rate needs people's judgement and its efficiency rate needs words, so
neither is measured. Our callers never undo a wrong action, so it costs them success and not turns.

{figures}

{claims}
"""

Variants = dict[str, dict[str, Estimate]]


def variants(study: str) -> Variants:
    return {each.parameters["variant"]: each.metrics for each in dialogsim.run(study).results}


def figures(study: Variants, metrics: str) -> str:
    def row(name: str) -> Row:
        found = [study[name].get(metric) for metric in metrics.split(", ")]
        return name, *("" if each is None else f"{each.mean:.3f}" for each in found)

    return table(f"Variant, {metrics.replace('_', ' ')}", map(row, study))


def tracking_claims(bus: Variants) -> Iterator[Row]:
    def helps(variant: str) -> tuple[Estimate, Estimate]:
        return bus[variant]["belief_accuracy"], bus[variant]["top_accuracy"]

    yield "Tracking helps under good priors", descends([helps("good priors")])
    yield "It hurts under wrong priors", descends([helps("wrong priors")[::-1]])
    yield "It helps with even priors and independent errors", descends([helps("even priors")])
    yield (
        "It hurts with the same priors and correlated errors",
        descends([helps("correlated errors")[::-1]]),
    )
    yield (
        "Ours, not his: allowing for repeated errors makes it help again",
        descends([helps("correlated errors, adaptive")]),
    )


def clarification_claims(tv: Variants) -> Iterator[Row]:
    def above(metric: str, first: str, second: str) -> str:
        return descends([(tv[first][metric], tv[second][metric])])

    expert, alone = tv["clarification"], "clarification without dependencies"
    yield "Clarification raises success under noise", above("success", "clarification", "speech")
    yield "It stays below typed input", above("success", "text", "clarification")
    yield "It adds to the caller's turns", above("turns", "clarification", "speech")
    yield "It lowers total turns", above("total_turns", "speech", "clarification")
    yield "Dependencies save turns", above("turns", alone, "clarification")
    yield (
        "More survives of accepted utterances than of all",
        above("top_accuracy", "clarification", "speech"),
    )
    yield (
        "Rephrasing is more often warranted than asking for a slot",
        descends([(expert["rephrases_warranted"], expert["clarifications_warranted"])]),
    )
    yield (
        "Rephrasing is the more common",
        descends([(expert["rephrases"], expert["clarifications"])]),
    )


def williams() -> Section:
    bus = variants("williams")
    shown = figures(bus, "top_accuracy, belief_accuracy, success, turns, told_not_covered")
    claims = list(tracking_claims(bus))
    his = [row for row in claims if not row[0].startswith("Ours")]
    return WILLIAMS.format(figures=shown, claims=table("Claim, Holds", claims)), {"claims": his}


def jung() -> Section:
    tv = variants("jung")
    shown = figures(tv, "success, turns, total_turns, rephrases, clarifications")
    claims = list(clarification_claims(tv))
    return JUNG.format(figures=shown, claims=table("Claim, Holds", claims)), {"claims": claims}
