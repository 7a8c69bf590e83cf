"""Each time a caller gives a value, and what the top hypothesis made of it."""

from collections.abc import Iterator
from typing import NamedTuple

from dialogsim.logs.calls import Call


class Attempt(NamedTuple):
    slot: str  # as logged, so it may be `this`
    value: str
    heard: str | None  # None if the slot was lost
    before: "Attempt | None"  # the last time that this value was given in the call

    @property
    def failed(self) -> bool:
        return self.heard != self.value

    @property
    def substituted(self) -> bool:
        return self.failed and self.heard is not None


def failures(made: list[Attempt]) -> tuple[list[bool], list[bool]]:
    """Whether each first try failed, and whether each try after an error did."""
    firsts = [each.failed for each in made if not each.before]
    return firsts, [each.failed for each in made if each.before and each.before.failed]


def attempts(call: Call) -> Iterator[Attempt]:
    latest: dict[tuple[str, str], Attempt] = {}
    for turn in call.turns:
        for act in turn.meant or ():
            if act.kind == "inform" and act.subject and act.value is not None:
                heard = [
                    each.value
                    for each in turn.heard
                    if each.kind == "inform" and each.subject == act.subject
                ]
                pair = act.subject, act.value
                value = act.value if act.value in heard else next(iter(heard), None)
                latest[pair] = Attempt(*pair, value, latest.get(pair))
                yield latest[pair]
