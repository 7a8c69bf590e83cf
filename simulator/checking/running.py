"""`check`: search every call that can be searched, and sample the rest."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from dialogsim.checking import saving
from dialogsim.checking.call import SteeredCall
from dialogsim.checking.exhaustive import Proof, search_all
from dialogsim.checking.findings import Counterexample, Findings
from dialogsim.checking.graph import Graph
from dialogsim.checking.pickles import NotSearchableError
from dialogsim.checking.rule import Rule
from dialogsim.checking.steering import Following
from dialogsim.checking.watching import claims_of, rule_for, watch
from dialogsim.checking.wording import ASKED_FOR, Sample, finding_of
from dialogsim.claims import TurnFact
from dialogsim.configs.properties import MOST_ERRORS, USUAL_BUDGET, USUAL_SAMPLES
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.writing import check_free, write_files
from dialogsim.study import Study, load

SearchName = Literal["auto", "sample"]


def check(
    study: Source | Study,
    overrides: Mapping[str, Any] | None = None,
    *,
    only: str | Iterable[str] | None = None,
    errors: int | None = None,
    search: SearchName = "auto",
    budget: int = USUAL_BUDGET,
    samples: int = USUAL_SAMPLES,
    out: str | os.PathLike[str] | None = None,
    replace: bool = False,
) -> Findings:
    """Look for calls that break a study's properties, or `only` some of them.

    `errors` replaces the number that each must survive. The exhaustive search stops after `budget`
    simulated turns, and what it does not cover gets `samples` calls from Hypothesis. With `out`,
    each counterexample is saved there as a file that `recheck` replays.
    """
    _check_options(errors, search, budget, samples)
    loaded = load(study, overrides)
    call = SteeredCall(loaded.only_point())
    claims = claims_of(call, [only] if isinstance(only, str) else only, Mistakes(None, "check"))
    if errors is not None:
        changed = {"errors": errors}
        claims = [
            each._replace(settings=each.settings.model_copy(update=changed)) for each in claims
        ]
    rules = [rule_for(claim, call) for claim in claims]
    if out:
        check_free(Path(out), [], replace)

    proofs = dict.fromkeys(rules, Proof(obstacle=ASKED_FOR))
    if search == "auto":
        for alike in _sharing_a_graph(rules):
            proofs |= _search(alike, budget)
    found: dict[Rule, Counterexample] = {}
    for rule in rules:
        if (script := proofs[rule].script) is None:
            continue
        found |= watch(call, [rule], Following(script))[1]
        if rule not in found:
            proofs[rule] = Proof(obstacle="a break that was found did not happen again")

    sampled: dict[Rule, Sample] = {}
    allowed = {
        rule: found[rule].errors - 1 if rule in found else rule.errors
        for rule, proof in proofs.items()
        if proof.obstacle or proof.bounds or proof.has_own_code
    }
    if allowed := {rule: most for rule, most in allowed.items() if most >= 0}:
        from dialogsim.checking.sampling import Sampling  # Hypothesis takes a while to import

        sampling = Sampling(call, allowed, samples)
        sampling.run()
        found |= sampling.found
        if not found and sampling.calls and sampling.bot_failures == sampling.calls:
            raise InputError(f"{loaded.name}: the bot failed in every dialogue; `run` shows how")
        sampled = {
            rule: Sample(sampling.calls[rule], sampling.bot_failures[rule]) for rule in allowed
        }

    listed = [
        finding_of(rule, proofs[rule], sampled.get(rule, Sample()), found.get(rule))
        for rule in rules
    ]
    findings = Findings(loaded.name, {finding.name: finding for finding in listed})
    if out:
        write_files(Path(out), saving.files_of(findings), replace)
    return findings


def _check_options(errors: int | None, search: str, budget: int, samples: int) -> None:
    mistakes = Mistakes(None, "check")
    mistakes.look_up(search, dict.fromkeys(get_args(SearchName)), "search")
    if errors is not None and not 0 <= errors <= MOST_ERRORS:
        mistakes.at("errors").add(f"must be from 0 to {MOST_ERRORS}, not {errors}")
    for name, number in (("budget", budget), ("samples", samples)):
        if number < 1:
            mistakes.at(name).add(f"must be 1 or more, not {number}")
    mistakes.raise_any()


def _sharing_a_graph(rules: list[Rule]) -> Iterable[list[Rule]]:
    """A rule that needs more history, or tells values apart, must not slow down the others."""
    alike: dict[Hashable, list[Rule]] = defaultdict(list)
    for rule in rules:
        condition = rule.claim.condition
        names_values = condition and condition.subjects(TurnFact.VALUE)
        alike[rule.history, rule.claim.kind == "python", rule if names_values else None].append(
            rule
        )
    return alike.values()


def _search(rules: list[Rule], budget: int) -> dict[Rule, Proof]:
    """On a dialogue of its own, which the search rearranges."""
    call = SteeredCall(rules[0].call.point)
    twins = {rule: rule_for(rule.claim, call) for rule in rules}
    try:
        graph = Graph(call, list(twins.values()), budget)
    except NotSearchableError as obstacle:
        return dict.fromkeys(rules, Proof(obstacle=str(obstacle)))
    proofs = search_all(graph)
    return {rule: proofs[twin] for rule, twin in twins.items()}
