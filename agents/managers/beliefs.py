"""What a manager believes about one slot (Lin and Lee 2001, section II-A)."""

from enum import IntEnum

from dialogsim.domains.acts import NONE
from dialogsim.domains.parts import part

EVEN_ODDS = 0.5


class Status(IntEnum):
    UNKNOWN = 0
    KNOWN = 1
    VERIFIED = 2
    DEPENDENT = 3  # waits for the slot that it depends on


@part
class Belief:
    status: Status = Status.UNKNOWN
    value: int = NONE
    listening: bool = False  # whether it takes a value that is heard
    implied: bool = False  # by another slot's value
    tracked: bool = False  # whether its tracker's evidence is about the task in hand
    heard_at: int = NONE
    changed_at: int = NONE
    learnt_at: int = NONE
    queued: int = NONE  # its value in the task that waits its turn
    used: bool = False  # in this call, so that the next has to clear it

    def clear(self) -> None:
        self.discard()
        self.listening = self.used = False
        self.heard_at = self.changed_at = self.learnt_at = self.queued = NONE

    def assume(self, value: int) -> None:
        self.status, self.value, self.implied = Status.KNOWN, value, False

    def forget(self) -> None:
        self.status, self.value, self.implied = Status.UNKNOWN, NONE, False

    def discard(self) -> None:
        """Forget the evidence too."""
        self.forget()
        self.tracked = False
