"""What a bot did in some calls: what went wrong, and every reply, so that none is asked twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from dialogsim.point import Point

MOST_UNMAPPED = 1_000  # different sentences


@dataclass(frozen=True)
class Failures:
    """The calls that a bot failed for one cause, and the first of them."""

    calls: int
    first: int
    turn: int
    detail: str


@dataclass(frozen=True)
class BotReport:
    parameters: dict[str, Any]
    replies: int
    failures: dict[str, Failures]
    """By cause: `timeout`, `connection`, `error`, `empty`, `malformed` or `unmapped`."""
    unmapped: dict[str, int]
    """How often it said each sentence, or value, that means nothing in the domain."""
    assumed: int
    """Tasks done without showing every value. They are judged by what the bot was last sent."""


@dataclass(frozen=True, eq=False)
class TapedPoint(Point):
    """A point whose bot is not called, since its replies are known from a run."""

    tape: Mapping[int, list[str]] = field(default_factory=dict)

    @staticmethod
    def of(point: Point, tape: Mapping[int, list[str]]) -> TapedPoint:
        own = {each.name: getattr(point, each.name) for each in fields(Point)}
        return TapedPoint(**own, tape=tape)


@dataclass
class BotLog:
    replies: int = 0
    assumed: int = 0
    failures: dict[str, Failures] = field(default_factory=dict)
    unmapped: Counter[str] = field(default_factory=Counter)
    tape: dict[int, list[str]] = field(default_factory=dict)  # by call: a line of JSON a turn

    def add_failures(self, cause: str, later: Failures) -> None:
        if first := self.failures.get(cause):
            later = Failures(first.calls + later.calls, first.first, first.turn, first.detail)
        self.failures[cause] = later

    def add_unmapped(self, text: str, count: int = 1) -> None:
        has_room = text in self.unmapped or len(self.unmapped) < MOST_UNMAPPED
        self.unmapped[text if has_room else "(others)"] += count

    def absorb(self, later: BotLog) -> BotLog:
        self.replies += later.replies
        self.assumed += later.assumed
        for cause, failures in later.failures.items():
            self.add_failures(cause, failures)
        for text, count in later.unmapped.items():
            self.add_unmapped(text, count)
        self.tape |= later.tape
        return self

    def report(self, parameters: dict[str, Any]) -> BotReport:
        unmapped = dict(self.unmapped.most_common())
        return BotReport(parameters, self.replies, dict(self.failures), unmapped, self.assumed)

    def to_data(self) -> list[Any]:
        failures = {cause: vars(each) for cause, each in self.failures.items()}
        return [self.replies, self.assumed, failures, self.unmapped, list(self.tape.items())]

    @staticmethod
    def from_data(data: list[Any]) -> BotLog:
        replies, assumed, written, unmapped, tape = data
        failures = {cause: Failures(**each) for cause, each in written.items()}
        return BotLog(replies, assumed, failures, Counter(unmapped), dict(tape))
