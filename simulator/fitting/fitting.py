"""From logs to a domain and a study."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dialogsim.configs.sources import Source
from dialogsim.domains.acts import Kind
from dialogsim.domains.databases import read_database
from dialogsim.domains.garbage import without_gc
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import check_free
from dialogsim.fitting.alignment import crosses_groups
from dialogsim.fitting.bigram import fit_bigram
from dialogsim.fitting.callers import Callers
from dialogsim.fitting.corpus import Corpus, labelled
from dialogsim.fitting.counting import Fitted, Ledger
from dialogsim.fitting.fitted import FILES, Document, File, Fit
from dialogsim.fitting.flows import fit_flow
from dialogsim.fitting.frames import fit_frame
from dialogsim.fitting.inference import Entries, infer_domain
from dialogsim.fitting.intents import ONLY_TASK, SEARCH, is_search, with_tasks
from dialogsim.fitting.kinds import MOST_TYPES
from dialogsim.fitting.priors import fit_priors, with_priors
from dialogsim.fitting.scales import Scale, scale_between
from dialogsim.fitting.statistics import Statistics
from dialogsim.logs.calls import Call
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.simulated import simulated_calls
from dialogsim.results.transcript import NamedAct
from dialogsim.study import load

TRIAL_CALLS = 400


class _System(NamedTuple):
    """The logged system, or else no settings and the reason."""

    manager: Document
    estimates: list[Fitted]
    obstacle: str | None = None

    @property
    def states(self) -> Document:
        return self.manager["flow"]["states"] if "flow" in self.manager else {}


def fit(
    logs: Logs,
    out: File | None = None,
    *,
    split: str | None = None,
    domain: Source | None = None,
    database: File | None = None,
    types: int = MOST_TYPES,
    replace: bool = False,
) -> Fit:
    """Estimate callers, recogniser and manager from labelled calls, and save them in `out`.

    Without a `domain`, one is inferred. `types` is the most types of caller to look for.
    """
    if not 1 <= types <= 2 * MOST_TYPES:
        raise InputError(f"types: must be from 1 to {2 * MOST_TYPES}, not {types}")
    if out:
        check_free(Path(out), FILES, replace)
    everything = calls_in(logs, split)
    with without_gc():
        calls = labelled(everything)
        entries = read_database(Path(database)) if database else []
        if domain is not None:
            corpus = _against(domain, entries, calls)
        elif entries and not is_search(calls):
            raise InputError(
                f"{database}: no prompt in the logs makes an `offer`; leave the database out"
            )
        else:
            corpus = _inferred(entries, calls)
        fitted = _fit(corpus, types, len(everything) - len(calls))
    for study in (fitted.bigram, fitted.what_if):
        load(study)  # so that nothing is written that does not run; the study itself has run
    if out:
        fitted.save(out, replace)
    return fitted


def _inferred(entries: Entries, calls: list[Call]) -> Corpus:
    unnamed = SEARCH if is_search(calls) else ONLY_TASK
    inferred = infer_domain([with_tasks(call, unnamed) for call in calls], entries)
    if not inferred["tasks"]:
        raise InputError('logs: no caller names a task or gives a value, as in inform(city="Oslo")')
    try:
        return Corpus(calls, {"format": 1, "name": "fitted"} | inferred)
    except InputError as error:
        advice = (
            "logs: the domain that they imply has the faults above; give your own with --domain"
        )
        raise InputError(*error.mistakes, advice) from None


def _against(domain: Source, entries: Entries, calls: list[Call]) -> Corpus:
    changes = {"domain.database": entries} if entries else {}
    corpus = Corpus(calls, load(domain, changes).points[0].document["domain"])
    scenes = [scene for script in corpus.scripts for scene in script.scenes]
    strangers = [scene.turn.meant or () for scene in scenes if not scene.is_whole]
    if 2 * len(strangers) > len(scenes):
        acts = Counter(NamedAct(act.kind, act.subject) for each in strangers for act in each)
        where = domain if isinstance(domain, str | os.PathLike) else "domain"
        examples = ", ".join(str(act) for act, _ in acts.most_common(4))
        raise InputError(
            f"{where}: cannot express most of what these callers say, such as {examples}; "
            "use the logs' names in it, or leave it out to have one inferred"
        )
    return corpus


def _fit(corpus: Corpus, types: int, unlabelled: int) -> Fit:
    ledger, scripts, places = Ledger(), corpus.scripts, corpus.places.values()
    calls = [script.call for script in scripts]
    domain = with_priors(_with_groups(corpus), fit_priors(calls, corpus.domain, ledger))
    frame = fit_frame(corpus)
    system = _flow(corpus, domain) if frame is None else _System(frame, [])
    by_state = all(place.name in system.states for place in places)
    callers, once = Callers(corpus, by_state), np.ones(len(calls))
    gains = callers.find_types(types)
    study: Document = {"domain": domain, "users": callers.users(once, ledger)}
    study |= {"channel": callers.channel(once, ledger), "manager": system.manager}
    if system.states and "nbest" in study["channel"]:
        # The first flow serves only to learn what scores the fitted channel gives.
        scale = scale_between(calls[:: len(calls) // 2000 + 1], _trial(study, corpus))
        surer = _flow(corpus, domain, scale)
        if all(place.name in surer.states for place in places):
            system, study["manager"] = surer, surer.manager
    unexplained = Counter(
        " ".join(sorted({act.kind for act in scene.turn.meant or ()}))
        for script, own in zip(scripts, corpus.observed, strict=True)
        for scene, seen in zip(script.scenes, own.turns, strict=True)
        if not seen.is_explained
    )
    turns = sum(len(script.scenes) for script in scripts)
    trial, real = Statistics.of(_trial(study, corpus)), corpus.verdicts()
    return Fit(
        study=study,
        bigram=study | {"users": [fit_bigram(scripts, corpus.places, corpus.domain, by_state)]},
        what_if=study | _what_if(study, system.states),
        estimates=ledger.entries + system.estimates,
        calls=len(scripts),
        unlabelled=unlabelled,
        turns=turns,
        unexplained=unexplained.total() / turns,
        commonest_unexplained=dict(unexplained.most_common(5)),
        type_gains=gains,
        obstacle=system.obstacle,
        success=real.beside(trial, "success", True),
        length=real.beside(trial, "turns", True),
        assumes_endings=not corpus.knows_endings and not corpus.domain.searches,
    )


def _flow(corpus: Corpus, domain: Document, scale: Scale | None = None) -> _System:
    ledger = Ledger()
    manager = fit_flow(corpus, scale, ledger)
    try:
        load({"domain": domain, "manager": manager})
    except InputError as error:  # as when no logged call gets to the end of some task
        return _System({}, [], error.mistakes[0].split(": ", 2)[-1].partition(";")[0])
    return _System(manager, ledger.entries)


def _trial(study: Document, corpus: Corpus) -> Iterator[Call]:
    return simulated_calls(load(study).only_point(), min(2 * len(corpus.scripts), TRIAL_CALLS))


def _with_groups(corpus: Corpus) -> Document:
    """A recogniser that turns any act into any other needs them all in one group."""
    domain, document = corpus.domain, dict(corpus.plain.document["domain"])
    if domain.groups or not crosses_groups(corpus.alignment.outcomes):
        return document
    group = sorted(each for each in corpus.translator.sayable if each.kind != Kind.ALSO)
    domain.groups.append([*group, Intention(Kind.MUMBLE)])
    del corpus.alignment
    return document | {"groups": [list(map(domain.intentions.write, domain.groups[0]))]}


def _what_if(study: Document, states: Document) -> Document:
    """Habits in the logged manager's own states cannot carry over to another."""
    users = [
        user
        | {"in": {place: each for place, each in user.get("in", {}).items() if place not in states}}
        for user in study["users"]
    ]
    new: Document = {
        "manager": dict.fromkeys(study["manager"])
        | {"ask": 1, "confirm": "all", "verify": "slot-and-logic-consistency", "initiative": "user"}
    }
    if any(place in states for user in study["users"] for place in user.get("in", {})):
        new["users"] = users
    return {"variants": {"logged": {}, "new": new}}
