"""What one turn says about one slot."""

from __future__ import annotations

from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part


@part
class Mention:
    value: int = NONE
    score: float = 0.0


@part
class Evidence:
    storage: list[Mention]
    size: int = 0
    top: int = NONE  # the value in the top hypothesis
    silent: float = 0.0  # the scores of the hypotheses that give no value
    checked: int = NONE  # the value that the prompt asked about
    yes: float = 0.0
    no: float = 0.0
    others_right: float = 1.0  # the chance that all else that the prompt asked about is right

    @staticmethod
    def with_room(hypotheses: int) -> Evidence:
        return Evidence([Mention() for _ in range(hypotheses)])

    def mentions(self) -> list[Mention]:
        return self.storage[: self.size]

    def is_empty(self) -> bool:
        return self.size == 0 and self.checked == NONE

    def gather(self, heard: Hypotheses, slot: int, checked: int) -> None:
        self.size, self.checked, self.others_right = 0, checked, 1.0
        self.silent = self.yes = self.no = 0.0
        for rank in range(heard.size):
            hypothesis, value = heard.storage[rank], NONE
            for act in hypothesis.acts.all():
                if act.kind == Kind.ALSO:
                    break
                if act.kind == Kind.INFORM and act.subject == slot:
                    value = act.value
                elif act.kind == Kind.YES:
                    self.yes += hypothesis.score
                elif act.kind == Kind.NO:
                    self.no += hypothesis.score
            if rank == 0:
                self.top = value
            self.add(value, hypothesis.score)

    def add(self, value: int, score: float) -> None:
        if value == NONE:
            self.silent += score
            return
        for mention in self.mentions():
            if mention.value == value:
                mention.score += score
                return
        mention = self.storage[self.size]
        mention.value, mention.score = value, score
        self.size += 1

    def score_of(self, value: int) -> float:
        for mention in self.mentions():
            if mention.value == value:
                return mention.score
        return 0.0

    def mentioned(self) -> float:
        total = 0.0
        for mention in self.mentions():
            total += mention.score
        return total
