"""Williams' (2012) equation 1, with allowances for changed goals and repeated errors."""

from __future__ import annotations

from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part

MOST_CANDIDATES = 24
_EVEN_ODDS = 0.5


@part
class Prior:
    size: int
    chances: list[float]  # of the first values
    otherwise: float  # of each of the others

    @staticmethod
    def of(size: int, chances: list[float]) -> Prior:
        return Prior(size, chances, max(1 - sum(chances), 0.0) / max(size - len(chances), 1))

    def chance_of(self, value: int) -> float:
        return self.chances[value] if value < len(self.chances) else self.otherwise


@part
class Assumptions:
    """The tracker's model of callers and errors. With the last two at 0, it is equation 1."""

    truthful: float  # that a value given, or a yes or no, agrees with the goal
    changes: float = 0.0  # that the goal has changed when a value is given
    repeats: float = 0.0  # that an error repeats a value heard before


@part
class Candidate:
    value: int = NONE
    belief: float = 0.0
    heard: float = 0.0  # its highest score so far


@part
class BayesianTracker:
    """Values never heard keep their priors' proportions, so one factor stands for them all."""

    prior: Prior
    assumptions: Assumptions
    storage: list[Candidate]
    size: int = 0
    unheard: float = 1.0  # the factor

    @staticmethod
    def of(prior: Prior, assumptions: Assumptions, room: int = MOST_CANDIDATES) -> BayesianTracker:
        storage = [Candidate() for _ in range(min(room, prior.size))]
        return BayesianTracker(prior, assumptions, storage)

    def candidates(self) -> list[Candidate]:
        return self.storage[: self.size]

    def begin(self) -> None:
        self.size, self.unheard = 0, 1.0

    def best(self) -> int:
        """The likeliest of the values that have been heard."""
        best, most = NONE, 0.0
        for candidate in self.candidates():
            if candidate.belief > most:
                best, most = candidate.value, candidate.belief
        return best

    def chance_of(self, value: int) -> float:
        position = self.find(value)
        if position == NONE:
            return self.unheard * self.prior.chance_of(value)
        return self.storage[position].belief

    def update(self, evidence: Evidence) -> bool:
        """Say whether the turn had any bearing on the slot."""
        if evidence.size > 0:
            self.allow_for_change()
        if evidence.checked != NONE:
            self.weigh_answer(evidence)
        if evidence.size > 0:
            self.weigh_values(evidence)
        return not evidence.is_empty()

    def allow_for_change(self) -> None:
        changes = self.assumptions.changes
        self.unheard += changes * (1 - self.unheard)
        for candidate in self.candidates():
            candidate.belief += changes * (self.prior.chance_of(candidate.value) - candidate.belief)

    def weigh_answer(self, evidence: Evidence) -> None:
        if self.find(evidence.checked) == NONE:
            # The manager had its own reason to ask, such as a default.
            own = self.candidate_for(evidence.checked, evidence)
            own.belief = max(own.belief, 1 - own.belief)
        truthful = self.assumptions.truthful
        agrees = truthful * evidence.others_right + (1 - truthful) * (1 - evidence.others_right)
        unsure = max(1 - evidence.yes - evidence.no, 0.0) * _EVEN_ODDS
        if_right = evidence.yes * agrees + evidence.no * (1 - agrees) + unsure
        if_wrong = evidence.yes * (1 - truthful) + evidence.no * truthful + unsure
        for candidate in self.candidates():
            candidate.belief *= if_right if candidate.value == evidence.checked else if_wrong
        self.unheard *= if_wrong
        self.normalise()

    def weigh_values(self, evidence: Evidence) -> None:
        """The score that is off the list is shared by the values that are off it."""
        size, mentioned = self.prior.size, evidence.mentioned()
        off_list = max(1 - mentioned - evidence.silent, 0.0)
        each_other = off_list / (size - evidence.size) if size > evidence.size else 0.0
        total = mentioned + each_other * (size - evidence.size)
        for mention in evidence.mentions():
            self.candidate_for(mention.value, evidence)
        repeats = self.assumptions.repeats
        for candidate in self.candidates():
            score = evidence.score_of(candidate.value)
            # Hearing a value again says little, if an error would have brought it back anyway.
            expected = 1 + repeats * candidate.heard * (size - 1)
            own = score / expected if score > 0 else each_other
            candidate.belief *= self.likelihood(own, total, evidence.silent)
            candidate.heard = max(candidate.heard, score)
        self.unheard *= self.likelihood(each_other, total, evidence.silent)
        self.normalise()

    def likelihood(self, own: float, total: float, silent: float) -> float:
        """The sum over acts of their score times their chance, if the goal is this value."""
        size, truthful = self.prior.size, self.assumptions.truthful
        return truthful * own + (1 - truthful) * (total - own) / max(size - 1, 1) + silent / size

    def normalise(self) -> None:
        total, rest = 0.0, 1.0
        for candidate in self.candidates():
            total += candidate.belief
            rest -= self.prior.chance_of(candidate.value)
        if self.size < self.prior.size:
            total += self.unheard * max(rest, 0.0)
        if total < 1e-200:  # the model holds impossible what has happened
            self.begin()
            return
        for candidate in self.candidates():
            candidate.belief /= total
        self.unheard = min(self.unheard / total, 1e50)

    def find(self, value: int) -> int:
        for position in range(self.size):
            if self.storage[position].value == value:
                return position
        return NONE

    def candidate_for(self, value: int, evidence: Evidence) -> Candidate:
        position = self.find(value)
        if position != NONE:
            return self.storage[position]
        if self.size < len(self.storage):
            candidate = self.storage[self.size]
            self.size += 1
        else:
            candidate = self.storage[self.weakest(evidence)]
        candidate.value, candidate.heard = value, 0.0
        candidate.belief = self.unheard * self.prior.chance_of(value)
        return candidate

    def weakest(self, evidence: Evidence) -> int:
        """The candidate to put back among the unheard, when there is no room for another."""
        weakest, least = 0, 2.0
        for position in range(self.size):
            candidate = self.storage[position]
            if candidate.belief < least and evidence.score_of(candidate.value) == 0:
                weakest, least = position, candidate.belief
        return weakest
