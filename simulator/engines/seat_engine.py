"""Runs a Python manager against compiled callers and channels, many calls at a time."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dialogsim.agents.dice import Dice
from dialogsim.agents.traits import TRAIT_COUNT
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import Kind
from dialogsim.engines.batch import Batch
from dialogsim.engines.constants import constants_in
from dialogsim.engines.engine import NO_CALLERS, Numbers
from dialogsim.engines.lowering.entry import Play
from dialogsim.engines.lowering.image import Image, Memory
from dialogsim.engines.switchboard import Line, Switchboard, Wire
from dialogsim.plugins.call import Call, Heard, Hypothesis
from dialogsim.plugins.faults import ActError, blame
from dialogsim.plugins.manager import SAID_NOTHING
from dialogsim.point import Point
from dialogsim.results.totals import Totals

MOST_LINES = 64  # more would no longer fit the processor's cache
MOST_WORDS = 2**21  # on all the lines together


class SeatEngine:
    def __init__(self, compiled: Play, point: Point) -> None:
        self.compiled, self.point = compiled, point
        batch = Batch.of(point)
        dialogue: Any = batch.dialogue
        self.occupant, dialogue.manager = dialogue.manager.occupant, dialogue.manager.seat
        self.board = Switchboard(batch.tally, sorted(Kind), Wire(), Wire(), Wire(), Wire())
        line = Line(dialogue, batch.record)
        self.image = Image(line, [self.board, *constants_in(line)])
        words = len(self.image.words) - self.image.root
        self.lines = min(max(MOST_WORDS // words, 1), MOST_LINES)
        self.dialogue: Dialogue = dialogue

    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        exchange = _Exchange(self, min(self.lines, len(calls)), traced)
        trace = np.empty((len(calls), len(traced)))
        for start in range(0, len(calls), self.lines):
            wave = slice(start, start + self.lines)
            exchange.hold(calls[wave], callers[wave], trace[wave])
        return Totals.of(self.board.tally, exchange.memory.view), trace.T

    @functools.cached_property
    def teller(self) -> Batch:
        return Batch.of(self.point)

    def turns(self, index: int) -> Iterator[Dialogue]:
        return self.teller.turns(index)


class _Exchange:
    """One thread's lines, and the Python side of their wires."""

    def __init__(self, engine: SeatEngine, lines: int, traced: Sequence[int]) -> None:
        self.engine, self.occupant, board = engine, engine.occupant, engine.board
        self.memory = memory = Memory(engine.image, max(lines, 1))
        self.play = functools.partial(engine.compiled, memory.address(board))
        hypotheses = lines * len(engine.dialogue.hypotheses.storage)
        self.prompts = np.empty(lines * (2 + 3 * self.occupant.codec.most), np.int64)
        self.heard = np.empty((hypotheses * len(engine.dialogue.heard.storage), 3), np.int64)
        self.ends, self.counts = np.empty(hypotheses, np.int64), np.empty(lines, np.int64)
        self.scores, self.trace = np.empty(hypotheses), np.empty((lines, len(traced)))
        for wire in ("prompts", "heard", "ends", "counts"):
            memory.attach(getattr(board, wire), numbers=getattr(self, wire))
        memory.attach(board, lines=memory.roots, scores=self.scores, trace=self.trace)
        memory.attach(board, traced=np.array(traced, np.int64))

    def hold(self, calls: range, callers: Numbers, trace: Numbers) -> None:
        """Calls end in any order, but are tallied in their own."""
        if len(callers):
            traits = np.array(callers, np.float64).reshape(-1, TRAIT_COUNT)
            self.memory.attach(self.engine.board, callers=traits)
        self.play(calls.start, calls.stop, False)
        managers = list(map(self.new_manager, calls, self.utterances(len(calls))))
        waiting, heard = list(range(len(calls))), [Heard() for _ in calls]
        encode = self.occupant.codec.encode
        for turn in itertools.count(1):
            prompts: list[int] = []
            try:
                for line, acts in zip(waiting, heard, strict=True):
                    if not (numbers := encode(managers[line].respond(acts))):
                        raise ActError(SAID_NOTHING)
                    prompts += (line, len(numbers), *numbers)
            except (Exception, SystemExit) as error:
                raise blame(self.occupant.code, calls[line], turn, error) from error
            self.prompts[: len(prompts)] = prompts
            self.play(len(waiting), 0, False)
            counts = self.counts[: len(waiting)].tolist()
            if not (waiting := list(itertools.compress(waiting, counts))):
                break
            heard = self.replies(counts)
        self.play(calls.start, calls.stop, True)
        trace[:] = self.trace[: len(calls)]

    def new_manager(self, index: int, records: Heard) -> Any:
        dice = _LazyDice(self.engine.dialogue.streams.manager.key, index)
        try:
            return self.occupant.make(Call(self.occupant.setting, index, dice, records.values))
        except (Exception, SystemExit) as error:
            raise blame(self.occupant.code, index, 1, error) from error

    def utterances(self, count: int) -> list[Heard]:
        ends = self.ends[:count].tolist()
        acts = list(map(self.occupant.codec.name, *self.heard[: ends[-1]].T.tolist()))
        return [Heard(acts[start:end]) for start, end in itertools.pairwise([0, *ends])]

    def replies(self, counts: list[int]) -> list[Heard]:
        utterances = self.utterances(sum(counts))
        if not self.engine.point.settings.channel.nbest:
            return utterances
        guesses = map(Hypothesis, utterances, self.scores[: len(utterances)].tolist())
        return [Heard.best_of(list(itertools.islice(guesses, count))) for count in counts if count]


class _LazyDice:
    """The manager's stream for one call. Most managers never draw from it."""

    __slots__ = ("dice", "index", "key")

    def __init__(self, key: int, index: int) -> None:
        self.key, self.index = key, index
        self.dice: Dice | None = None

    def __call__(self) -> Dice:
        if self.dice is None:
            self.dice = Dice(self.key, 0)
            self.dice.begin(self.index)
        return self.dice
