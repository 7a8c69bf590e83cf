"""What a manager says in one turn."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.networks import Syntax
from dialogsim.domains.parts import part
from dialogsim.domains.tables import NO_TASK, Task


class Ending(IntEnum):
    """Why a call is over."""

    NOT_YET = 0
    COMPLETED = 1
    HUNG_UP = 2
    OPERATOR = 3
    DIALOGUE_FAILURE = 4
    BACKEND_FAILURE = 5
    TURN_LIMIT = 6
    BOT_FAILURE = 7


@part
class State:
    """A situation in which a manager listens. Callers and channels can differ by state."""

    name: str
    index: int
    syntax: Syntax
    say: str | None = None
    error_scale: float = 1.0


@part
class Prompt:
    """News, and then a question: a lead, values to check, and slots to give."""

    news: Acts
    lead: Act  # about the task, or about what comes next; may be NOTHING
    checks: Acts
    asks: Acts
    tells: Acts  # in a search: an offer and its details, or that nothing was found
    state: State
    task: Task = NO_TASK  # the one that the manager has in hand
    keypad: bool = False
    guidance: int = 0  # how many steps more helpful than usual its words are
    ending: Ending = Ending.NOT_YET
    hands_over: bool = False

    def clear_question(self) -> None:
        self.lead.become(Kind.NOTHING, NONE, NONE)
        self.checks.clear()
        self.asks.clear()
        self.tells.clear()
        self.keypad = False

    def copy_question(self, other: Prompt) -> None:
        self.lead.become(other.lead.kind, other.lead.subject, other.lead.value)
        self.checks.copy_from(other.checks)
        self.asks.copy_from(other.asks)
        self.tells.copy_from(other.tells)
        self.state, self.task = other.state, other.task

    def question(self) -> list[Act]:
        lead = [self.lead] if self.lead.kind != Kind.NOTHING else []
        return [*lead, *self.tells.all(), *self.checks.all(), *self.asks.all()]
