"""What a recogniser makes of one utterance: ranked guesses, each with a confidence score."""

from __future__ import annotations

from dialogsim.domains.acts import Act, Acts
from dialogsim.domains.parts import part


@part
class Hypothesis:
    acts: Acts
    score: float = 1.0


@part
class Hypotheses:
    """An N-best list. What its scores leave of 1 is the chance that the truth is not on it."""

    storage: list[Hypothesis]
    top: Acts  # the first one's
    size: int = 1

    @staticmethod
    def with_room(count: int, acts: int) -> Hypotheses:
        storage = [Hypothesis(Acts.with_room(acts)) for _ in range(count)]
        return Hypotheses(storage, storage[0].acts)

    def all(self) -> list[Hypothesis]:
        return self.storage[: self.size]

    def top_score(self) -> float:
        return self.storage[0].score

    def has(self, acts: Acts) -> bool:
        for hypothesis in self.all():
            if hypothesis.acts.means(acts):
                return True
        return False

    def confidence_in(self, act: Act) -> float:
        """The scores of all the hypotheses that have this act."""
        total = 0.0
        for hypothesis in self.all():
            if hypothesis.acts.includes(act):
                total += hypothesis.score
        return total
