"""`check`: search every call that can be searched, and sample the rest."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from dialogsim.checking import saving
from dialogsim.checking.exhaustive import Proof, search_all
from dialogsim.checking.findings import Counterexample, Findings
from dialogsim.checking.graph import Graph
from dialogsim.checking.sampling import Sample, Sampling
from dialogsim.checking.steering import Following, NotSearchableError
from dialogsim.checking.watching import Trial, allowing, claims_of
from dialogsim.checking.wording import ASKED_FOR, finding_of
from dialogsim.claims import Claim, TurnFact
from dialogsim.configs.properties import MOST_ERRORS, USUAL_BUDGET, USUAL_SAMPLES
from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.settings import read_whole_number
from dialogsim.domains.writing import check_free, write_files
from dialogsim.plugins.plugging import require_listener
from dialogsim.point import Point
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
    simulated turns, and what it does not cover gets `samples` random calls. With `out`, each
    counterexample is saved there as a file that `recheck` replays.
    """
    mistakes = Mistakes(None, "check")
    mistakes.look_up(str(search), dict.fromkeys(get_args(SearchName)), "search")
    errors = None if errors is None else _number(errors, 0, MOST_ERRORS, mistakes.at("errors"))
    budget = _number(budget, 1, MOST_DIALOGUES, mistakes.at("budget"))
    samples = _number(samples, 1, MOST_DIALOGUES, mistakes.at("samples"))
    mistakes.raise_any()
    loaded = load(study, overrides)
    point = loaded.only_point()
    claims = claims_of(point, [only] if isinstance(only, str) else only, mistakes, errors)
    trial = Trial(point, claims)
    if out:
        check_free(Path(out), [], replace)
    require_listener(point)

    proofs = {claim.name: Proof(obstacle=ASKED_FOR) for claim in claims}
    if search == "auto":
        proofs |= _search(trial, budget)
    found: dict[str, Counterexample] = {}
    for name, proof in proofs.items():
        if proof.script is not None:
            found |= trial.watch(Following(proof.script), [name])
            if name not in found:
                proofs[name] = Proof(obstacle="a break that was found did not happen again")

    sampled = _sample(trial, proofs, found, samples)
    found |= {name: sample.broken for name, sample in sampled.items() if sample.broken}
    if sampled and not found and all(0 < s.bot_failures == s.calls for s in sampled.values()):
        raise InputError(f"{loaded.name}: the bot failed in every dialogue; `run` shows how")

    listed = [
        finding_of(rule, proofs[rule.name], sampled.get(rule.name, Sample(0)), found.get(rule.name))
        for rule in trial.rules
    ]
    findings = Findings(loaded.name, {finding.name: finding for finding in listed})
    if out:
        write_files(Path(out), saving.files_of(findings), replace)
    return findings


def _number(typed: object, least: int, most: int, mistakes: Mistakes) -> int:
    try:
        if least <= (number := read_whole_number(typed)) <= most:
            return number
        mistakes.add(f"must be from {least} to {most:,}, not {typed}")
    except ValueError as error:
        mistakes.add(str(error))
    return least


def _search(trial: Trial, budget: int) -> dict[str, Proof]:
    """A rule that needs more history, or tells values apart, gets a graph of its own, so that it
    does not slow down the others. Each graph has its own call too, which it rearranges."""
    alike: dict[Hashable, list[Claim]] = defaultdict(list)
    for rule in trial.rules:
        claim = rule.claim
        names_values = claim.condition and claim.condition.subjects(TurnFact.VALUE)
        alike[rule.history, claim.kind == "python", rule if names_values else None].append(claim)
    proofs: dict[str, Proof] = {}
    for claims in alike.values():
        proofs |= _search_graph(trial.call.point, claims, budget)
    return proofs


def _search_graph(point: Point, claims: list[Claim], budget: int) -> dict[str, Proof]:
    try:
        graph = Graph(Trial(point, claims), budget)
    except NotSearchableError as obstacle:
        return {claim.name: Proof(obstacle=str(obstacle)) for claim in claims}
    proofs = search_all(graph)
    if graph.limits.limits_tasks and any(claim.settings.errors for claim in claims):
        # With no errors, it can afford longer lists of tasks.
        plain = _search_graph(point, [allowing(each, 0) for each in claims], budget)
        proofs |= {name: proof for name, proof in plain.items() if proof.script is not None}
    return proofs


def _sample(
    trial: Trial, proofs: dict[str, Proof], found: dict[str, Counterexample], samples: int
) -> dict[str, Sample]:
    """Wherever a proof leaves something out. A known break can only be beaten with fewer errors."""
    errors = {}
    for rule in trial.rules:
        proof = proofs[rule.name]
        most = found[rule.name].errors - 1 if rule.name in found else rule.errors
        if most >= 0 and (proof.obstacle or proof.bounds or proof.has_own_code):
            errors[rule.name] = most
    return Sampling(trial, errors, samples).run() if errors else {}
