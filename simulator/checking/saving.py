"""Counterexamples as small files, which replay as regression tests."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from dialogsim.checking.findings import Finding, Findings, goals_in, turns_in
from dialogsim.checking.steering import NO_ERROR, Following, Script
from dialogsim.checking.watching import Trial, claims_of
from dialogsim.checking.wording import count
from dialogsim.configs.sources import Source
from dialogsim.domains.acts import NONE
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.reading import read_yaml
from dialogsim.domains.settings import FORMAT, FileSettings, Name, Number, Settings
from dialogsim.domains.writing import to_yaml
from dialogsim.plugins.plugging import require_listener
from dialogsim.point import Point
from dialogsim.results.transcript import Transcript
from dialogsim.study import Study, load


class SavedTurn(Settings):
    prompt: str
    meant: str = ""
    heard: str = ""


class SavedCall(FileSettings):
    property: Name
    goals: list[str]
    turns: list[SavedTurn]
    dice: dict[str, dict[str, list[Annotated[Number, Field(ge=NONE)]]]] = Field(default={})


def files_of(findings: Findings) -> dict[str, str]:
    files: dict[str, str] = {}
    for name, finding in findings.properties.items():
        if broken := finding.counterexample:
            fault = f"In {findings.study}, {broken.fault}"
            document = {
                "format": FORMAT,
                "description": fault.encode(errors="replace").decode()[:500],
                "property": name,
                "goals": broken.goals,
                "turns": broken.turns,
                "dice": _without_defaults(broken.script),
            }
            stem = re.sub(r"\W+", "_", name.lower())[:60]
            names = (f"{stem}{f'_{each}' * (each > 1)}.yaml" for each in itertools.count(1))
            files[next(each for each in names if each not in files)] = to_yaml(document)
    return files


def recheck(
    study: Source | Study,
    counterexamples: str | os.PathLike[str],
    overrides: Mapping[str, Any] | None = None,
) -> Findings:
    """Replay a saved counterexample, or a folder of them, against a study as it is now.

    The caller has the same goals, and the same errors come in the same turns. Findings are named
    after their files.
    """
    loaded, path = load(study, overrides), Path(counterexamples)
    paths = sorted(path.glob("*.y*ml")) if os.path.isdir(path) else [path]  # noqa: PTH112
    if not paths:
        raise InputError(f"{path}: has no counterexamples; save some with `check --out`")
    point = loaded.only_point()
    require_listener(point)
    return Findings(loaded.name, {each.name: _replay(point, each) for each in paths})


def _replay(point: Point, path: Path) -> Finding:
    found: dict[str, None] = {}
    document = read_yaml(path, found)
    mistakes = Mistakes(document, str(path), found=found)
    saved = SavedCall.read(document, mistakes)
    mistakes.raise_any()
    [claim] = claims_of(point, [saved.property], mistakes.at("property"))
    trial = Trial(point, [claim])
    [rule] = trial.rules
    if broken := trial.watch(Following(saved.dice), [rule.name]).get(rule.name):
        verdict = f"still broken, with {count(broken.errors, 'error')}."
        return Finding(claim.name, rule.meaning, broken.errors, False, [], verdict, broken)
    parted = _where_it_parts(saved, trial.transcript(), mistakes)
    mistakes.raise_any()
    verdict = f"not broken by this one dialogue{parted}."
    return Finding(claim.name, rule.meaning, trial.call.errors, False, [], verdict)


def _where_it_parts(saved: SavedCall, transcript: Transcript, mistakes: Mistakes) -> str:
    """If the caller or the channel strays first, the file would pass without testing anything."""
    stale = "no longer happens with this domain, caller and channel; save the counterexample again"
    if saved.goals != goals_in(transcript):
        mistakes.at("goals").add(stale)
        return ""
    for number, (then, turn) in enumerate(zip(saved.turns, turns_in(transcript), strict=False)):
        now = SavedTurn(**turn)
        if now.prompt != then.prompt:
            return f", in which prompt {number + 1} has changed"
        if then.meant and now != then:
            mistakes.at("turns", number).add(stale)
            break
    return ""


def _without_defaults(script: Script) -> Script:
    shorter: Script = {}
    for place, kinds in script.items():
        for kind, outcomes in kinds.items():
            if any(outcome != NO_ERROR.get(kind) for outcome in outcomes):
                plain = [each if isinstance(each, float) else int(each) for each in outcomes]
                shorter.setdefault(place, {})[kind] = plain
    return shorter
