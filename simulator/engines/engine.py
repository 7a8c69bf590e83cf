"""What both engines do."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dialogsim.dialogue import Dialogue
from dialogsim.results.totals import Totals

Numbers = NDArray[np.float64]

NO_CALLERS = np.empty(0)


class Engine(Protocol):
    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        """Play the calls with these indexes. `callers` may have a row of traits for each.

        Return their totals, and a row for each traced field of their records.
        """

    def turns(self, index: int) -> Iterator[Dialogue]:
        """Play one call, and show the dialogue after each turn."""
