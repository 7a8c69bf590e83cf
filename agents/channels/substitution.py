"""Substitution within intention groups (Scheffler and Young 1999, section 4.3)."""

from __future__ import annotations

from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.prompt import State
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Slot


@part
class Substitute:
    kind: Kind
    subject: int
    keeps_value: bool  # "from savings" can turn into "to savings"


@part
class SubstitutionPoint:
    substitutes: list[Substitute]
    odds: Odds


@part
class Substitution:
    dice: Dice
    slots: list[Slot]
    points: list[list[SubstitutionPoint]]  # for each state, by intention; empty for no errors
    first_of_kind: list[int]

    def is_active(self) -> bool:
        return len(self.points) > 0

    def distort(self, state: State, said: Acts, heard: Acts) -> None:
        heard.clear()
        for act in said.all():
            point = self.point_for(state, act)
            error = self.dice.error(point.odds)
            if error == NONE:
                heard.add_copy(act)
                continue
            substitute = point.substitutes[error]
            if substitute.kind != Kind.NOTHING:
                heard.add(substitute.kind, substitute.subject, self.value_for(substitute, act))
            elif act.kind == Kind.ALSO:
                return  # or the second task's details would be taken for the first's
        if self.admits_more(said):
            point = self.points[state.index][Kind.NOTHING]
            error = self.dice.error(point.odds)
            if error != NONE:
                self.add(point.substitutes[error], heard)

    def admits_more(self, acts: Acts) -> bool:
        return acts.first().kind == Kind.MUMBLE or not acts.first().is_command()

    def chance_of_insertion(self, state: State, acts: Acts) -> float:
        possible = self.is_active() and self.admits_more(acts)
        return self.points[state.index][Kind.NOTHING].odds.total if possible else 0.0

    def insert(self, state: State, acts: Acts) -> None:
        """For certain."""
        point = self.points[state.index][Kind.NOTHING]
        self.add(point.substitutes[self.dice.option(point.odds.chances)], acts)

    def add(self, inserted: Substitute, acts: Acts) -> None:
        informs = inserted.kind == Kind.INFORM
        value = self.dice.value(self.slots[inserted.subject]) if informs else NONE
        acts.add(inserted.kind, inserted.subject, value)

    def point_for(self, state: State, act: Act) -> SubstitutionPoint:
        return self.points[state.index][self.first_of_kind[act.kind] + max(act.subject, 0)]

    def chance_for(self, state: State, act: Act) -> float:
        return self.point_for(state, act).odds.total if self.is_active() else 0.0

    def replace(self, state: State, act: Act) -> bool:
        """Substitute it for certain, and say whether anything is left of it."""
        point = self.point_for(state, act)
        substitute = point.substitutes[self.dice.option(point.odds.chances)]
        if substitute.kind != Kind.NOTHING:
            act.become(substitute.kind, substitute.subject, self.value_for(substitute, act))
        return substitute.kind != Kind.NOTHING

    def value_for(self, substitute: Substitute, act: Act) -> int:
        if substitute.kind != Kind.INFORM:
            return NONE
        slot = self.slots[substitute.subject]
        if act.kind == Kind.INFORM and act.subject == slot.index:
            return self.dice.wrong_value(slot, act.value)
        return act.value if substitute.keeps_value else self.dice.value(slot)
