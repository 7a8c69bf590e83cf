"""The one act type, in which callers and managers both speak."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.domains.parts import part

NONE = -1
"""Stands for a slot, task or value that is not there."""


class Kind(IntEnum):
    """What an act does. Files and transcripts use these names in lower case."""

    NOTHING = 0

    # A caller's intentions, which a syntax combines.
    INFORM = 1
    TASK = 2
    ALSO = 3  # names a second task; the acts after it are about that task
    YES = 4
    NO = 5
    REQUEST = 6  # a detail of the entry on offer
    ANOTHER = 7
    THANKS = 8
    BYE = 9
    # These two mean nothing, but real callers say them and recognisers hear them.
    HELLO = 10
    ACK = 11

    # A caller's commands, which every syntax allows, alone.
    SILENCE = 12
    MUMBLE = 13
    HELP = 14
    REPEAT = 15
    CANCEL = 16
    GO_BACK = 17
    START_OVER = 18
    OPERATOR = 19
    OUT_OF_SCOPE = 20
    HANG_UP = 21

    # A manager's questions.
    ASK = 22
    CONFIRM = 23
    ECHO = 24  # implicit confirmation of a value
    ASK_TASK = 25
    CONFIRM_TASK = 26
    TOPIC = 27  # implicit confirmation of the task
    ANYTHING_ELSE = 28
    WELCOME = 29  # an open question about the task in hand

    # A manager's news.
    DONE = 30  # followed by one RESULT for each of the task's slots
    RESULT = 31
    REJECTED = 32
    IMPOSSIBLE = 33
    UNAVAILABLE = 34
    NO_INPUT = 35
    NO_MATCH = 36
    EXPLAIN = 37
    KEYPAD = 38
    GOODBYE = 39
    HAND_OVER = 40
    REPHRASE = 41
    NOT_COVERED = 42

    # What a search comes to, which is a question too.
    OFFER = 43  # followed by a RESULT for each thing that is told about the entry
    NOT_FOUND = 44  # one for each value that was looked for
    NO_OTHER = 45


CALLER_KINDS = [kind for kind in Kind if Kind.INFORM <= kind <= Kind.HANG_UP]
COMMANDS = [kind for kind in CALLER_KINDS if kind >= Kind.SILENCE]
MANAGER_KINDS = [kind for kind in Kind if kind >= Kind.ASK]
SEARCH_KINDS = [kind for kind in Kind if Kind.REQUEST <= kind <= Kind.ACK]
ABOUT_A_SLOT = {
    *(Kind.INFORM, Kind.REQUEST, Kind.ASK, Kind.CONFIRM, Kind.ECHO),
    *(Kind.RESULT, Kind.NOT_COVERED, Kind.OFFER, Kind.NOT_FOUND),
}
ABOUT_A_TASK = {
    *(Kind.TASK, Kind.ALSO, Kind.CONFIRM_TASK, Kind.TOPIC),
    *(Kind.DONE, Kind.REJECTED, Kind.IMPOSSIBLE, Kind.UNAVAILABLE),
}


@part
class Act:
    """One piece of meaning. The subject is the index of a slot or a task, as the kind demands."""

    kind: Kind = Kind.NOTHING
    subject: int = NONE
    value: int = NONE

    def become(self, kind: Kind, subject: int, value: int) -> None:
        self.kind = kind
        self.subject = subject
        self.value = value

    def is_command(self) -> bool:
        return Kind.SILENCE <= self.kind <= Kind.HANG_UP


@part
class Acts:
    """A sequence of acts in storage that is reused from turn to turn."""

    storage: list[Act]
    size: int = 0

    @staticmethod
    def with_room(capacity: int) -> Acts:
        return Acts([Act() for _ in range(capacity + 1)])

    def all(self) -> list[Act]:
        return self.storage[: self.size]

    def first(self) -> Act:
        return self.storage[0]

    def clear(self) -> None:
        self.size = 0

    def add(self, kind: Kind, subject: int, value: int) -> None:
        size = self.size
        self.storage[size].become(kind, subject, value)
        self.size = size + 1

    def add_if(self, wanted: bool, kind: Kind, subject: int, value: int) -> None:
        """Quicker than an `if` that the processor cannot predict."""
        size = self.size
        self.storage[size].become(kind, subject, value)
        self.size = size + wanted

    def add_copy(self, act: Act) -> None:
        self.add(act.kind, act.subject, act.value)

    def add_plain(self, kind: Kind) -> None:
        self.add(kind, NONE, NONE)

    def insert(self, position: int, kind: Kind, subject: int, value: int) -> None:
        for later in range(self.size, position, -1):
            earlier = self.storage[later - 1]
            self.storage[later].become(earlier.kind, earlier.subject, earlier.value)
        self.storage[position].become(kind, subject, value)
        self.size += 1

    def remove(self, position: int) -> None:
        self.size -= 1
        for earlier in range(position, self.size):
            later = self.storage[earlier + 1]
            self.storage[earlier].become(later.kind, later.subject, later.value)

    def only(self, kind: Kind) -> None:
        self.clear()
        self.add_plain(kind)

    def copy_from(self, other: Acts) -> None:
        self.clear()
        for act in other.all():
            self.add_copy(act)

    def find(self, kind: Kind, subject: int, start: int) -> int:
        """The position of such an act, from `start` on, or NONE."""
        for position in range(start, self.size):
            act = self.storage[position]
            if act.kind == kind and act.subject == subject:
                return position
        return NONE

    def has(self, kind: Kind, subject: int) -> bool:
        return self.find(kind, subject, 0) != NONE

    def end_of_task(self) -> int:
        """Where the acts about a second task begin, or else the size."""
        for position in range(self.size):
            if self.storage[position].kind == Kind.ALSO:
                return position
        return self.size

    def value_of(self, slot: int) -> int:
        """The value that it gives for a slot of the first task, or NONE."""
        for act in self.all():
            if act.kind == Kind.ALSO:
                break
            if act.kind == Kind.INFORM and act.subject == slot:
                return act.value
        return NONE

    def includes(self, act: Act) -> bool:
        for own in self.all():
            if own.kind == act.kind and own.subject == act.subject and own.value == act.value:
                return True
        return False

    def means(self, other: Acts) -> bool:
        """Whether it has the same acts, in any order."""
        if self.size != other.size:
            return False
        for position in range(self.size):
            if not (
                other.includes(self.storage[position]) and self.includes(other.storage[position])
            ):
                return False
        return True

    def equals(self, other: Acts) -> bool:
        if self.size != other.size:
            return False
        for position in range(self.size):
            mine, theirs = self.storage[position], other.storage[position]
            if (
                mine.kind != theirs.kind
                or mine.subject != theirs.subject
                or mine.value != theirs.value
            ):
                return False
        return True
