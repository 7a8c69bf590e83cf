"""A manager of your own, in the open seat."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from dialogsim.agents.prompt import Prompt
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.plugins.call import Heard
from dialogsim.plugins.codec import write
from dialogsim.plugins.faults import ActError
from dialogsim.plugins.occupant import Occupant, name_heard
from dialogsim.plugins.seat import Seat

SAID_NOTHING = "said nothing; return at least one act"


@dataclass
class OwnManager:
    occupant: Occupant = field(compare=False)
    seat: Seat
    own: Any = None
    heard: Heard = field(default_factory=Heard, compare=False)  # yet to be responded to

    def begin(self) -> None:
        self.seat.begin()
        self.own, self.heard = self.occupant.new("manager"), Heard()

    def prompt(self, prompt: Prompt) -> None:
        heard, self.heard = self.heard, Heard()
        try:
            if not (numbers := self.occupant.codec.encode(self.own.respond(heard))):
                raise ActError(SAID_NOTHING)
        except (Exception, SystemExit) as error:
            raise self.occupant.blame(error) from error
        write(numbers, self.seat.acts)
        self.seat.prompt(prompt)

    def update(self, prompt: Prompt, heard: Hypotheses) -> None:
        self.seat.update(prompt, heard)
        self.heard = name_heard(heard, self.occupant.codec)
