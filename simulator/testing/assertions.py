"""Assertions for pytest, or any other runner. A failure shows the call that caused it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from dialogsim.aims import Figure
from dialogsim.analysis.run import Run
from dialogsim.api import run
from dialogsim.checking.findings import Findings
from dialogsim.checking.running import check
from dialogsim.checking.saving import recheck
from dialogsim.checking.watching import claims_of
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError
from dialogsim.results.formats import brief_text, cell
from dialogsim.results.metrics import Result
from dialogsim.study import Study, load

Overrides = Mapping[str, Any] | None

# Every kind of error and confused turn can happen. The rates only say which call is likeliest.
_DIFFICULT = {
    "users": [
        {
            "name": "difficult",
            "volunteer": 0.2,
            "confused": dict.fromkeys(
                ("silence", "mumble", "help", "repeat", "go_back", "start_over"), 0.01
            ),
        }
    ],
    "channel": {
        **{"wrong_value": 0.1, "lost": 0.05, "misunderstood": 0.01},
        **{"no_as_yes": 0.02, "yes_as_no": 0.02, "substituted": 0.005, "deleted": 0.005},
    },
}


def properties_of(study: Source | Study, overrides: Overrides = None) -> list[str]:
    """The names of a study's properties, to make a test of each with `parametrize`."""
    point = load(study, overrides).only_point()
    return [claim.name for claim in claims_of(point, None, point.mistakes)]


def assert_holds(
    study: Source | Study, overrides: Overrides = None, *, exhaustive: bool = False, **options: Any
) -> Findings:
    """Fail if `dialogsim.check`, with these options, finds a call that breaks a property.

    With `exhaustive`, fail also if a property could only be sampled.
    """
    __tracebackhide__ = True
    findings = _passed(check(study, overrides, **options))
    sampled = [repr(each) for each in findings.properties.values() if not each.exhaustive]
    if exhaustive and sampled:
        raise AssertionError("\n".join(["not every call was searched", *sampled]))
    return findings


def assert_meets_goals(study: Source | Study, overrides: Overrides = None, **options: Any) -> Run:
    """Fail if `dialogsim.run`, with these options, misses a goal or is worse than a baseline."""
    __tracebackhide__ = True
    loaded = load(study, overrides)
    if not (loaded.points[0].aims.goals or options.get("baseline")):
        raise InputError(f"{loaded.name}: has no `goals` and no baseline, so nothing could fail")
    found = run(loaded, **options)
    lines: list[str] = []
    for result in found.results:
        lines += _missed(result)
    for worse in found.regressions or []:
        before, now = (cell(worse.metric, each) for each in (worse.baseline, worse.now))
        name = Figure(worse.metric, worse.user)
        lines.append(f"{name} was {before} in the baseline, and is {now}{_at(worse.parameters)}")
    if lines:
        raise AssertionError("\n".join(lines))
    return found


def assert_fixed(
    study: Source | Study, counterexamples: str | os.PathLike[str], overrides: Overrides = None
) -> Findings:
    """Fail if a saved counterexample, or any in a folder, still breaks its property."""
    __tracebackhide__ = True
    return _passed(recheck(study, counterexamples, overrides))


def check_manager(
    manager: Callable[..., Any], domain: Source, overrides: Overrides = None, **options: Any
) -> Findings:
    """Fail if a manager of your own raises, or breaks a built-in property, with difficult callers.

    They meet every kind of error. `overrides` change that study, and `options` are `check`'s.
    """
    __tracebackhide__ = True
    study = {"domain": domain, "manager": {"python": manager}, **_DIFFICULT}
    return _passed(check(study, overrides, **options))


def _passed(findings: Findings) -> Findings:
    __tracebackhide__ = True
    broken = [
        f"{name}: {finding.counterexample!r}\n  {finding.verdict}"
        for name, finding in findings.properties.items()
        if finding.counterexample
    ]
    if broken:
        raise AssertionError("\n".join(broken))
    return findings


def _missed(result: Result) -> Iterator[str]:
    for goal, verdict in result.goals.items():
        if not verdict.holds:
            yield f"goal not met{_at(result.parameters)}: {goal}"
            yield from (f"  {name} is {cell(name, each)}" for name, each in verdict.figures.items())


def _at(parameters: Mapping[str, Any]) -> str:
    return f" at {brief_text(parameters)}" if parameters else ""
