"""Acts without their values, as files write them: `yes`, `inform(date)`, `task(book)`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, NONE, Kind
from dialogsim.domains.mistakes import Mistakes, shorten, spelling
from dialogsim.domains.tables import Slot, Task


class Intention(NamedTuple):
    kind: Kind
    subject: int = NONE


NOTHING, YES, NO = Intention(Kind.NOTHING), Intention(Kind.YES), Intention(Kind.NO)


def split_call(text: str) -> tuple[str, str | None]:
    """`ask(date)` gives `ask` and `date`; `yes` gives `yes` and None."""
    word, bracket, rest = text.strip().partition("(")
    if bracket and rest.endswith(")"):
        return spelling(word), rest[:-1].strip() or None
    return spelling(text), None


class Intentions:
    """Reads and writes the intentions of one domain."""

    def __init__(self, slots: Mapping[str, Slot], tasks: Mapping[str, Task]) -> None:
        self.slots, self.tasks = slots, tasks
        self._slot_names, self._task_names = list(slots), list(tasks)

    def read(
        self, text: str, kinds: Iterable[Kind], mistakes: Mistakes, general: bool = False
    ) -> Intention | None:
        """With `general`, the subject may be left out, to mean any."""
        word, name = split_call(text)
        kind = mistakes.look_up(word, {kind.name.lower(): kind for kind in kinds}, "such act as")
        if kind is None:
            return None
        if kind not in ABOUT_A_SLOT | ABOUT_A_TASK:
            if name:
                mistakes.add(f"{word} is about nothing; write it without {shorten(name)}")
            return Intention(kind)
        what = "slot" if kind in ABOUT_A_SLOT else "task"
        if name is None:
            if not general:
                mistakes.add(f"{word} needs a {what}; write {word}(its name)")
            return Intention(kind) if general else None
        known: Mapping[str, Slot | Task] = self.slots if kind in ABOUT_A_SLOT else self.tasks
        subject = mistakes.look_up(name, known, what)
        return Intention(kind, subject.index) if subject else None

    def subject_name(self, kind: Kind, subject: int) -> str:
        return (self._slot_names if kind in ABOUT_A_SLOT else self._task_names)[subject]

    def write(self, intention: Intention) -> str:
        word = intention.kind.name.lower()
        return word if intention.subject == NONE else f"{word}({self.subject_name(*intention)})"
