"""A database, as the engines see it."""

from __future__ import annotations

from dialogsim.domains.acts import NONE, Acts
from dialogsim.domains.parts import part

DONT_CARE = "dontcare"
"""The value of a slot about which a caller has no wish."""


@part
class Column:
    cells: list[int]  # by entry; NONE where it is blank
    entries: list[int]  # in the order of their values
    starts: list[int]  # where each value's entries begin there, and where the last end
    dont_care: int = NONE

    @staticmethod
    def of(cells: list[int], values: int, dont_care: int) -> Column:
        entries = sorted(
            (at for at, cell in enumerate(cells) if cell != NONE), key=cells.__getitem__
        )
        starts = [0] * (values + 1 if cells else 0)
        for entry in entries:
            starts[cells[entry] + 1] += 1
        for value in range(1, len(starts)):
            starts[value] += starts[value - 1]
        return Column(cells, entries, starts, dont_care)

    def entries_with(self, value: int) -> list[int]:
        if not 0 <= value < len(self.starts) - 1:
            return self.entries[:0]
        return self.entries[self.starts[value] : self.starts[value + 1]]


@part
class Catalogue:
    columns: list[Column]  # by slot; empty in a domain with no database
    everything: list[int]

    def cell(self, entry: int, slot: int) -> int:
        cells = self.columns[slot].cells
        return cells[entry] if entry < len(cells) else NONE

    def constrains(self, slot: int, value: int) -> bool:
        return value != NONE and value != self.columns[slot].dont_care

    def fits(self, entry: int, wishes: Acts) -> bool:
        for wish in wishes.all():
            if self.cell(entry, wish.subject) != wish.value:
                return False
        return True

    def shortlist(self, wishes: Acts) -> list[int]:
        """Entries in their order, among which are all that fit."""
        shortest = self.everything
        for wish in wishes.all():
            entries = self.columns[wish.subject].entries_with(wish.value)
            if len(entries) < len(shortest):
                shortest = entries
        return shortest

    def count(self, wishes: Acts, most: int) -> int:
        count = 0
        for entry in self.shortlist(wishes):
            count += self.fits(entry, wishes)
            if count == most:
                break
        return count

    def next_after(self, last: int, wishes: Acts) -> int:
        """The next entry that fits, going round to the first, or NONE."""
        first = NONE
        for entry in self.shortlist(wishes):
            if (entry > last or first == NONE) and self.fits(entry, wishes):
                if entry > last:
                    return entry
                first = entry
        return first


NO_CATALOGUE = Catalogue([], [])
