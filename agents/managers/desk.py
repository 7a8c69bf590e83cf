"""Looks entries up for either strategy, and answers questions about the one on offer."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.prompt import Prompt
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Task


@part
class Desk:
    catalogue: Catalogue
    dice: Dice
    mentions: list[float]  # by slot
    wishes: Acts  # those of the form's values that narrow the search
    heard: Acts  # what the last utterance said to it
    requests: Acts  # that are not yet answered
    entry: int = NONE
    wants_another: bool = False

    def begin(self) -> None:
        self.entry, self.wants_another = NONE, False
        self.requests.clear()

    def hear(self, act: Act) -> None:
        self.heard.add_copy(act)
        self.wants_another |= act.kind == Kind.ANOTHER
        if act.kind == Kind.REQUEST and not self.requests.includes(act):
            self.requests.add_copy(act)

    def has_heard(self, kind: int) -> bool:
        for act in self.heard.all():
            if act.kind == kind:
                return True
        return False

    def present(self, prompt: Prompt, task: Task) -> None:
        """Offer an entry that fits, the same one while it does, or else say that none does."""
        catalogue, tells, last = self.catalogue, prompt.tells, self.entry
        name_slot = task.search.name_slot
        still_fits = last != NONE and catalogue.fits(last, self.wishes)
        if not still_fits:
            self.entry = catalogue.next_after(NONE, self.wishes)
        elif self.wants_another:
            self.entry = catalogue.next_after(last, self.wishes)
            tells.add_if(self.entry == last, Kind.NO_OTHER, NONE, NONE)
        if self.entry != NONE:
            tells.add(Kind.OFFER, name_slot, catalogue.cell(self.entry, name_slot))
            self.describe(tells, task, self.entry != last)
        else:
            for wish in self.wishes.all():
                tells.add(Kind.NOT_FOUND, wish.subject, wish.value)
        self.requests.clear()
        self.wants_another = False

    def describe(self, tells: Acts, task: Task, is_new: bool) -> None:
        if is_new or self.requests.size == 0:
            for slot in task.slot_indexes:
                if self.wishes.has(Kind.INFORM, slot) or self.dice.happens(self.mentions[slot]):
                    tells.add(Kind.RESULT, slot, self.catalogue.cell(self.entry, slot))
        for request in self.requests.all():
            if not tells.has(Kind.RESULT, request.subject):
                tells.add(
                    Kind.RESULT, request.subject, self.catalogue.cell(self.entry, request.subject)
                )
