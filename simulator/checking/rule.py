"""How a property judges a call as it unfolds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, cast

from dialogsim.checking.call import SteeredCall
from dialogsim.checking.exchanges import Exchange
from dialogsim.checking.forgetting import History
from dialogsim.claims import Claim

CRASH = "your code raises"


def listing(words: list[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


class Broken(Exception):
    """What is wrong, in words that name no value."""


@dataclass(init=False, eq=False)
class Rule:
    """A rule reads acts and the judge's score, so it applies to any manager.

    `watch` sees the call itself, and what it keeps in `held` is saved with the call. `follow` sees
    only the exchange, with a memory of its own. That is far cheaper to search, because calls that
    are alike are simulated once, whatever the rule remembers of them.
    """

    held: tuple[Any, ...]
    meaning = ""
    first_memory = cast(Hashable, None)
    history = History.NOTHING
    minds_the_limit = False  # whether the turn limit can break it
    tries_cancelling = False

    def __init__(self, claim: Claim, call: SteeredCall) -> None:
        self.name, self.errors = claim.name, claim.settings.errors
        self.claim, self.call = claim, call
        self.dialogue, self.domain = call.dialogue, call.point.domain
        self.held = ()
        self.prepare()

    def prepare(self) -> None:
        pass

    def watch(self, exchange: Exchange) -> str | None:
        """What is wrong after this turn, if anything."""
        return None

    def follow(self, memory: Any, exchange: Exchange) -> Iterable[Hashable]:
        """Raise Broken, or give each memory to go on with. With none, nothing more can break it."""
        return (memory,)

    def sees(self, exchange: Exchange) -> str | None:
        return CRASH if exchange.crashed else self.watch(exchange)

    def next_memories(self, memory: Any, exchange: Exchange, seen: str | None) -> list[Hashable]:
        """`seen` is what `sees` said of the turn."""
        if exchange.forced_cancel and not self.tries_cancelling:
            return []
        if seen:
            raise Broken(seen)
        return list(self.follow(memory, exchange))

    def slot_names(self, slots: Iterable[int]) -> str:
        names = list(self.domain.slots)
        return listing([names[slot] for slot in sorted(slots)])
