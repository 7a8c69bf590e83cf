"""What `check` finds, as data."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dialogsim.domains.settings import FORMAT

if TYPE_CHECKING:
    from dialogsim.checking.steering import Script
    from dialogsim.results.transcript import Transcript


def goals_in(transcript: Transcript) -> list[str]:
    return [
        f"{goal.task}({', '.join(map('='.join, goal.values.items()))})" for goal in transcript.goals
    ]


def turns_in(transcript: Transcript) -> list[dict[str, str]]:
    """Each turn's acts, as text. What is heard is left out when it is what was meant."""
    turns = []
    for turn in transcript.turns:
        heard = None if str(turn.heard) == str(turn.meant) else turn.heard
        parts = {"prompt": turn.prompt, "meant": turn.meant, "heard": heard}
        turns.append({key: str(utterance) for key, utterance in parts.items() if utterance})
    return turns


@dataclass(frozen=True, repr=False)
class Counterexample:
    """A call, up to the turn in which it breaks a property. `script` has its dice."""

    errors: int
    fault: str
    transcript: Transcript
    script: Script

    @property
    def goals(self) -> list[str]:
        return goals_in(self.transcript)

    @property
    def turns(self) -> list[dict[str, str]]:
        return turns_in(self.transcript)

    @property
    def size(self) -> tuple[int, int]:
        return self.errors, len(self.transcript.turns)

    def __repr__(self) -> str:
        lines = [self.fault, *(f"wants {goal}" for goal in self.goals)]
        for number, turn in enumerate(self.turns, 1):
            lines.append(f"{number}. " + " | ".join(map(": ".join, turn.items())))
        return "\n  ".join(lines)


@dataclass(frozen=True, repr=False)
class Finding:
    """One property. `holds` only says that no break was found; `verdict` says where it looked.

    `errors` are the counterexample's, or else the most that were tried. `exhaustive` says whether
    every call with fewer, or else with that many, was searched, within the `bounds`.
    """

    name: str
    meaning: str
    errors: int
    exhaustive: bool
    bounds: list[str]
    verdict: str
    counterexample: Counterexample | None = None

    @property
    def holds(self) -> bool:
        return self.counterexample is None

    @property
    def mark(self) -> str:
        return "FAIL" if not self.holds else "ok" if self.exhaustive else "ok?"

    def __repr__(self) -> str:
        return f"{self.mark:<4}  {self.name}: {self.verdict}"

    def to_dict(self) -> dict[str, Any]:
        broken = self.counterexample
        call = dataclasses.asdict(broken.transcript) if broken else {}
        return {
            "name": self.name,
            "holds": self.holds,
            "errors": self.errors,
            "exhaustive": self.exhaustive,
            "bounds": self.bounds,
            "meaning": self.meaning,
            "verdict": self.verdict,
            "fault": broken.fault if broken else None,
            "user": call.get("user"),
            "goals": call.get("goals", []),
            "transcript": call.get("turns", []),
        }


@dataclass(frozen=True, repr=False)
class Findings:
    """Each of a study's properties, by name."""

    study: str
    properties: dict[str, Finding]

    @property
    def passed(self) -> bool:
        return all(finding.holds for finding in self.properties.values())

    def __repr__(self) -> str:
        return "\n".join([f"Check of {self.study}", *map(repr, self.properties.values())])

    def to_dict(self) -> dict[str, Any]:
        listed = [finding.to_dict() for finding in self.properties.values()]
        return {"format": FORMAT, "study": self.study, "properties": listed}
