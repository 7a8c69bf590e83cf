"""How much of a list gets asked, confirmed or answered (Lin and Lee, section IV)."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.dice import Dice
from dialogsim.domains.acts import Acts
from dialogsim.domains.parts import part

NO_LIMIT = 10**9


class Pick(IntEnum):
    FIRST = 0
    ONE = 1
    PART = 2


@part
class Portion:
    pick: Pick
    most: int = NO_LIMIT

    @staticmethod
    def named(amount: str | int) -> Portion:
        if isinstance(amount, int):
            return Portion(Pick.FIRST, amount)
        return Portion({"one": Pick.ONE, "part": Pick.PART}.get(amount, Pick.FIRST))

    def keeps_all(self, count: int) -> bool:
        return count <= (self.most if self.pick == Pick.FIRST else 1)

    def trim(self, acts: Acts, dice: Dice) -> None:
        count = acts.size
        if self.pick == Pick.FIRST or count <= 1:
            acts.size = min(count, self.most)
            return
        acts.clear()
        if self.pick == Pick.ONE:
            acts.add_copy(acts.storage[dice.one_of(count)])
        # Tossing again after an empty draw keeps all the non-empty parts equally likely.
        while acts.size == 0:
            for position in range(count):
                if dice.happens(0.5):
                    acts.add_copy(acts.storage[position])
