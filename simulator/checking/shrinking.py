"""Making a call that breaks a property as short and as ordinary as it can be."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from dialogsim.checking.findings import Counterexample
from dialogsim.checking.steering import NO_ERROR, Following, Script
from dialogsim.checking.watching import Trial
from dialogsim.domains.acts import NONE

MOST_TRIES = 500
MOST_TURNS = 20_000  # in all the tries


class Shrinking:
    """It leaves out turns, and leaves decisions to their likeliest outcome, which is no error."""

    def __init__(self, trial: Trial, name: str, broken: Counterexample) -> None:
        self.trial, self.name, self.broken, self.script = trial, name, broken, broken.script

    def run(self) -> Counterexample:
        turns = 0
        for script in itertools.islice(self.simpler_scripts(), MOST_TRIES):
            again = self.trial.watch(Following(script), [self.name]).get(self.name)
            if again and again.size <= self.broken.size:
                self.broken, self.script = again, script
            if (turns := turns + len(self.trial.answered)) > MOST_TURNS:
                break
        return self.broken

    def simpler_scripts(self) -> Iterator[Script]:
        """Each is made from the best so far."""
        size = None
        while self.broken.size != size:
            size = self.broken.size
            for place in list(self.script):
                yield {other: kinds for other, kinds in self.script.items() if other != place}
            for turn in range(len(self.broken.transcript.turns) - 1, 0, -1):
                for count in (3, 2, 1):
                    yield _without_turns(self.script, turn, count)
            for place, kind, position in _decisions_in(self.script):
                outcomes = list(self.script[place][kind])
                outcomes[position] = NONE
                yield self.script | {place: self.script[place] | {kind: outcomes}}


def _decisions_in(script: Script) -> list[tuple[str, str, int]]:
    return [
        (place, kind, position)
        for place, kinds in script.items()
        for kind, outcomes in kinds.items()
        for position, outcome in enumerate(outcomes)
        if outcome not in (NONE, NO_ERROR.get(kind))
    ]


def _without_turns(script: Script, first: int, count: int) -> Script:
    shorter: Script = {}
    for place, kinds in script.items():
        found = re.fullmatch(r"turn (\d+) (.*)", place)
        if not found or int(found[1]) < first:
            shorter[place] = kinds
        elif int(found[1]) >= first + count:
            shorter[f"turn {int(found[1]) - count} {found[2]}"] = kinds
    return shorter
