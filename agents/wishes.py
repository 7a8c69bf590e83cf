"""Where the goal of a search comes from: an entry that the caller would be content with."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Selection, SlotValue

TRIES_FOR_AN_UNMATCHED_WISH = 30


@part
class Wishes:
    catalogue: Catalogue
    selected: Acts
    scratch: Acts

    def draw(self, goal: Goal, fixed: list[SlotValue], dice: Dice) -> None:
        search, quest, catalogue = goal.task.search, goal.quest, self.catalogue
        quest.begin()
        entry = dice.value(search.entries)
        self.select(search.wishes, dice)
        for slot in goal.task.slot_indexes:
            cell = catalogue.cell(entry, slot) if self.selected.has(Kind.ASK, slot) else NONE
            goal.wish(slot, catalogue.columns[slot].dont_care if cell == NONE else cell)
        for given in fixed:
            goal.wish(given.slot, given.value)
        for position in range(len(search.unmatched) if len(fixed) == 0 else 0):
            cares = not goal.details[goal.task.slot_indexes[position]].assumed
            if cares and quest.fallback_slot == NONE and dice.happens(search.unmatched[position]):
                self.wish_in_vain(goal, position, dice)
        self.select(search.details, dice)
        for detail in self.selected.all():
            quest.facts[detail.subject].wanted = True

    def wish_in_vain(self, goal: Goal, position: int, dice: Dice) -> None:
        """Begin with a value that no entry has, beside the other wishes."""
        slot = goal.task.slots[position]
        detail = goal.details[slot.index]
        content = detail.value
        for _ in range(TRIES_FOR_AN_UNMATCHED_WISH):
            detail.value = dice.value(slot)
            goal.list_wishes(self.scratch)
            if self.catalogue.count(self.scratch, 1) == 0:
                goal.quest.fallback_slot, goal.quest.fallback_value = slot.index, content
                return
        detail.value = content

    def select(self, selection: Selection, dice: Dice) -> None:
        self.selected.clear()
        if len(selection.sets) > 0:
            for slot in selection.sets[dice.option(selection.shares)]:
                self.selected.add(Kind.ASK, slot, NONE)
        for position in range(len(selection.chances)):
            if dice.happens(selection.chances[position]):
                self.selected.add(Kind.ASK, selection.slots[position], NONE)
