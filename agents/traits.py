"""What sets one caller apart from the others of its type."""

from __future__ import annotations

from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part


@part
class Traits:
    user_type: int = NONE  # drawn by the shares, if NONE
    error_scale: float = 1.0
    patience_scale: float = 1.0
    eagerness: float = 0.0  # how much of the way to volunteering everything it has come

    def adopt(self, numbers: list[float]) -> None:
        """Take a number for each field, in order."""
        self.user_type = int(numbers[0])
        self.error_scale, self.patience_scale, self.eagerness = numbers[1], numbers[2], numbers[3]


TRAIT_COUNT = 4
