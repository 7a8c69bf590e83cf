"""`check`: search every call that can be searched, and sample the rest."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, Literal, get_args

from dialogsim.checking import saving
from dialogsim.checking.exhaustive import Proof, search_all
from dialogsim.checking.findings import Counterexample, Findings
from dialogsim.checking.graph import Graph
from dialogsim.checking.limits import OUT_OF_TIME, Clock, seconds_for
from dialogsim.checking.sampling import Sample, Sampling
from dialogsim.checking.steering import Following, NotSearchableError
from dialogsim.checking.watching import Trial, claims_of
from dialogsim.checking.wording import ASKED_FOR, finding_of
from dialogsim.claims import Claim, TurnFact
from dialogsim.configs.properties import MOST_ERRORS, USUAL_BUDGET, USUAL_SAMPLES
from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.writing import check_free, write_files
from dialogsim.plugins.plugging import require_listener
from dialogsim.study import Study, load

SearchName = Literal["auto", "sample"]

_GRAPHS_IN_FULL = 3  # more have to share the time for so many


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
    _check_options(errors, search, budget, samples)
    loaded = load(study, overrides)
    point = loaded.only_point()
    claims = claims_of(point, [only] if isinstance(only, str) else only, Mistakes(None, "check"))
    if errors is not None:
        changed = {"errors": int(errors)}
        claims = [
            each._replace(settings=each.settings.model_copy(update=changed)) for each in claims
        ]
    trial = Trial(point, claims)
    if out:
        check_free(Path(out), [], replace)
    require_listener(point)

    proofs = {claim.name: Proof(obstacle=ASKED_FOR) for claim in claims}
    if search == "auto":
        proofs |= _search(trial, int(budget))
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


def _check_options(errors: Any, search: str, budget: Any, samples: Any) -> None:
    mistakes = Mistakes(None, "check")
    mistakes.look_up(str(search), dict.fromkeys(get_args(SearchName)), "search")
    if errors is not None and errors not in range(MOST_ERRORS + 1):
        mistakes.at("errors").add(f"must be a whole number from 0 to {MOST_ERRORS}, not {errors!r}")
    for name, number in (("budget", budget), ("samples", samples)):
        if not (isinstance(number, Real) and 1 <= float(number) <= MOST_DIALOGUES):
            mistakes.at(name).add(f"must be from 1 to {MOST_DIALOGUES:,}, not {number!r}")
    mistakes.raise_any()


def _search(trial: Trial, budget: int) -> dict[str, Proof]:
    """A rule that needs more history, or tells values apart, gets a graph of its own, so that it
    does not slow down the others. Each graph has its own call too, which it rearranges."""
    alike: dict[Hashable, list[Claim]] = defaultdict(list)
    for rule in trial.rules:
        claim = rule.claim
        names_values = claim.condition and claim.condition.subjects(TurnFact.VALUE)
        alike[rule.history, claim.kind == "python", rule if names_values else None].append(claim)
    proofs: dict[str, Proof] = {}
    seconds = seconds_for(budget, USUAL_BUDGET)
    clock = Clock(_GRAPHS_IN_FULL * seconds)
    for done, claims in enumerate(alike.values()):
        try:
            if (share := min(clock.left() / (len(alike) - done), seconds)) < 0:
                raise NotSearchableError(OUT_OF_TIME)
            proofs |= search_all(Graph(Trial(trial.call.point, claims), budget, share))
        except NotSearchableError as obstacle:
            proofs |= {claim.name: Proof(obstacle=str(obstacle)) for claim in claims}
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
    return Sampling(trial, errors, int(samples)).run() if errors else {}
