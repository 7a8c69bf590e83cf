"""Dice that ask what to decide, so that a search or a saved script can steer a call."""

from __future__ import annotations

import contextlib
import functools
import itertools
import operator
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from dialogsim.agents.dice import Dice, Odds
from dialogsim.domains.acts import NONE
from dialogsim.domains.tables import Slot

if TYPE_CHECKING:
    from dialogsim.agents.goals import Goal
    from dialogsim.checking.call import SteeredCall
    from dialogsim.checking.steered_parts import SteeredRequest

Option = tuple[float, float, bool]
"""An outcome, its chance, and whether it is an error. In a list, errors come last."""

Script = dict[str, dict[str, list[float]]]
"""The outcomes of a call's decisions: by place, such as `turn 3 channel`, and then by kind."""

Decision = tuple[str, str, float]
"""Its party, kind and outcome. A party is a stream of dice, or a goal, which any turn may draw."""

IS_ERROR = operator.itemgetter(2)
NO_ERROR = {"error": NONE, "goes wrong": 0}  # by kind
UNREPEATABLE = "your code has random numbers of its own, or state outside its object"


class NotSearchableError(BaseException):
    """Why a study can only be sampled. It passes through your own code, which may catch others."""


def place_of(party: str, turn: int) -> str:
    if party.startswith("goal "):
        return party
    return f"turn {turn} {party}" if turn else party


def script_of(turns: Sequence[Sequence[Decision]]) -> Script:
    """The first turn's decisions are those that begin the call."""
    script: Script = {}
    for turn, decisions in enumerate(turns):
        for party, kind, outcome in decisions:
            script.setdefault(place_of(party, turn), {}).setdefault(kind, []).append(outcome)
    return script


def is_drawn(slot: Slot, value: int) -> bool:
    """Whether any caller wants the value."""
    weights = slot.cumulative
    return not weights or weights[value] > (weights[value - 1] if value else 0)


class Slip(float):
    """The chance of something that the dice take for a free choice, and a check for an error."""


class LeftOut(float):
    """The weight of one of a decision's last options, which a search does not take."""


class Steering(ABC):
    """Makes a call's decisions, one turn at a time, and notes them."""

    def __init__(self) -> None:
        self.decisions: list[Decision] = []
        self.turn = self.errors = 0
        self.goal: str | None = None  # whose values are being drawn
        self.chance: random.Random | None = None  # takes over while a goal is drawn again

    def start_turn(self, turn: int) -> None:
        self.turn, self.errors, self.decisions = turn, 0, []

    def decide(self, party: str, kind: str, options: Sequence[Option]) -> float:
        party = self.goal or party
        if self.chance:
            [option] = self.chance.choices(options, [chance for _, chance, _ in options])
        else:
            option = self.choose(party, kind, options)
        self.errors += option[2]
        self.decisions.append((party, kind, option[0]))
        return option[0]

    def decide_value(self, party: str, slot: Slot, right: int | None) -> int:
        """One that callers want or, given the `right` one, any other."""
        party, kind = self.goal or party, f"{'value' if right is None else 'wrong'} {slot.name}"
        if self.chance and right is None:
            value = slot.value_at(self.chance.random())
        else:
            value = self.choose_value(party, kind, slot, right)
        self.decisions.append((party, kind, value))
        return value

    def decide_number(self, party: str, count: int) -> int:
        """One of so many, which may be too many to list."""
        party = self.goal or party
        number = self.chance.randrange(count) if self.chance else self.choose_number(party, count)
        self.decisions.append((party, "one of", number))
        return number

    @contextlib.contextmanager
    def drawing(self, goal: str) -> Iterator[None]:
        self.goal = goal
        try:
            yield
        finally:
            self.goal = None

    def postpones(self, request: SteeredRequest, goal: Goal) -> bool:
        """Whether it leaves the goal's values to be drawn when they are first needed."""
        return False

    def until(self, request: SteeredRequest, attempt: Callable[[], bool]) -> None:
        """Draw until the result is possible. Only the draw that is kept is noted."""
        start = len(self.decisions)
        while not attempt():
            # The same steering could fail for ever.
            self.chance = self.chance or random.Random(repr(self.decisions))
            del self.decisions[start:]
        self.chance = None

    @abstractmethod
    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option: ...

    @abstractmethod
    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int: ...

    @abstractmethod
    def choose_number(self, party: str, count: int) -> int: ...

    @abstractmethod
    def cancels(self) -> bool:
        """Whether the caller says cancel in this turn, whatever it was going to say."""


class Following(Steering):
    """Follows a script. Where that is silent, is NONE or no longer fits, the likeliest happens."""

    def __init__(self, script: Script) -> None:
        super().__init__()
        self.outcomes = {
            (place, kind): iter(outcomes)
            for place, kinds in script.items()
            for kind, outcomes in kinds.items()
        }

    def written(self, party: str, kind: str) -> float:
        return next(self.outcomes.get((place_of(party, self.turn), kind), iter(())), NONE)

    def choose(self, party: str, kind: str, options: Sequence[Option]) -> Option:
        outcome = self.written(party, kind)
        if kind == "score" and outcome != NONE:  # the thresholds may have moved
            return min(options, key=lambda option: abs(option[0] - outcome))
        return max(options, key=lambda option: (option[0] == outcome, not option[2], option[1]))

    def choose_value(self, party: str, kind: str, slot: Slot, right: int | None) -> int:
        return next(
            value
            for value in itertools.chain([int(self.written(party, kind))], range(slot.size))
            if 0 <= value < slot.size
            and (is_drawn(slot, value) if right is None else value != right)
        )

    def choose_number(self, party: str, count: int) -> int:
        return max(int(self.written(party, "one of")), 0) % count

    def cancels(self) -> bool:
        return self.written("user", "cancel") > 0


class SteeredDice(Dice):
    __slots__ = ()
    call: ClassVar[SteeredCall]
    party: ClassVar[str]

    def begin(self, dialogue: int) -> None:
        pass

    def happens(self, chance: float) -> bool:
        if isinstance(chance, Slip):
            return self.errs(chance)
        if not 0 < chance < 1:
            return chance > 0
        options = (0, 1 - chance, False), (1, chance, False)
        return self.call.steering.decide(self.party, "happens", options) > 0

    def goes_wrong(self, chance: float) -> bool:
        return chance > 0 and self.errs(chance * self.error_scale)

    def errs(self, chance: float) -> bool:
        if chance <= 0:
            return False
        options = [(0, 1 - chance, False), (1, chance, True)] if chance < 1 else [(1, 1, True)]
        return self.call.steering.decide(self.party, "goes wrong", options) > 0

    def one_of(self, count: int) -> int:
        return self.call.steering.decide_number(self.party, count) if count > 1 else 0

    def option(self, weights: list[float]) -> int:
        if len(weights) == 1:
            return 0
        total = sum(weights)
        options = [(at, weight / total, False) for at, weight in enumerate(weights) if weight > 0]
        if len(options) <= 1:
            return options[0][0] if options else 0
        if isinstance(weights[-1], LeftOut):
            options = [each for each in options if not isinstance(weights[each[0]], LeftOut)]
        return int(self.call.steering.decide(self.party, "option", options))

    def error(self, odds: Odds) -> int:
        if odds.total * self.error_scale <= 0:
            return NONE
        return int(self.call.steering.decide(self.party, "error", _errors(odds, self.error_scale)))

    def value(self, slot: Slot) -> int:
        return self.call.steering.decide_value(self.party, slot, None)

    def wrong_value(self, slot: Slot, right: int) -> int:
        if right != NONE and slot.size == 1:
            return NONE
        return self.call.steering.decide_value(self.party, slot, right)

    def score(self, quantiles: list[float], usual: float) -> float:
        options = self.call.scores.options(quantiles, usual)
        return self.call.steering.decide(self.party, "score", options)

    def _bits(self) -> int:
        raise NotImplementedError("a method of Dice needs its twin in SteeredDice")


@functools.lru_cache(4096)
def _errors(odds: Odds, scale: float) -> list[Option]:
    scale = min(scale, 1 / odds.total)
    options = [(at, each * scale, True) for at, each in enumerate(odds.chances) if each > 0]
    right = 1 - odds.total * scale
    return [(NONE, right, False), *options] if right > 1e-12 else [*options]
