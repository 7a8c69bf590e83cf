"""How far a caller's search has come."""

from __future__ import annotations

from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Search


@part
class Fact:
    """What a caller knows, and wants to know, about one slot of the entry on offer."""

    wanted: bool = False
    told: bool = False
    value: int = NONE


@part
class Quest:
    catalogue: Catalogue
    facts: list[Fact]  # by slot
    entry: int = NONE
    # The wish that takes the place of one which matches nothing:
    fallback_slot: int = NONE
    fallback_value: int = NONE
    refused: int = NONE  # the entry in place of which it has asked for another
    has_chosen: bool = False  # it is past asking for another
    has_settled: bool = False  # it has gone on with this entry, whatever it knew against it
    thanks: int = 0  # times that it has tried to move on to its next task
    doubts: int = 0  # offers of this entry that left a wish unmentioned

    def begin(self) -> None:
        for fact in self.facts:
            fact.wanted = fact.told = False
        self.entry = self.fallback_slot = self.refused = NONE
        self.has_chosen, self.has_settled, self.doubts = False, False, 0
        self.thanks = 0

    def hear(self, tells: Acts, search: Search) -> None:
        for act in tells.all():
            if act.kind == Kind.OFFER:
                named = self.catalogue.columns[search.name_slot].entries_with(act.value)
                self.turn_to(named[0] if len(named) > 0 else NONE)
            elif act.kind == Kind.NOT_FOUND:
                self.turn_to(NONE)
            elif act.kind == Kind.NO_OTHER:
                self.refused, self.has_chosen = NONE, True
        for act in tells.all():
            if (act.kind == Kind.RESULT or act.kind == Kind.OFFER) and self.entry != NONE:
                self.facts[act.subject].told, self.facts[act.subject].value = True, act.value

    def turn_to(self, entry: int) -> None:
        if entry == self.entry:
            return
        for fact in self.facts:
            fact.told = False
        self.has_chosen |= self.refused != NONE
        self.entry, self.refused, self.doubts = entry, NONE, 0
        self.has_settled = False

    def is_pending(self, slot: int) -> bool:
        return self.facts[slot].wanted and not self.facts[slot].told

    def has_details(self, search: Search) -> bool:
        """Whether all that it wants to know has been told, and truly."""
        for slot in search.details.slots:
            fact = self.facts[slot]
            if fact.wanted and not (
                fact.told and fact.value == self.catalogue.cell(self.entry, slot)
            ):
                return False
        return True
