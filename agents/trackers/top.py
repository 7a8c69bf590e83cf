"""The conventional way, and Williams' (2012) baseline: believe the latest top hypothesis."""

from __future__ import annotations

from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part


@part
class TopTracker:
    value: int = NONE
    score: float = 0.0

    def begin(self) -> None:
        self.value, self.score = NONE, 0.0

    def update(self, evidence: Evidence) -> bool:
        """Say whether the turn had any bearing on the slot."""
        if evidence.top != NONE:
            self.value, self.score = evidence.top, evidence.score_of(evidence.top)
        return evidence.top != NONE

    def best(self) -> int:
        return self.value

    def chance_of(self, value: int) -> float:
        return self.score if value == self.value else 0.0
