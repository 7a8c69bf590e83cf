"""Calls from the compiled engine's tape. Phrases recur, so each is named only once."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from dialogsim.agents.prompt import Ending
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.tables import NO_TASK
from dialogsim.engines.tape import CUT
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn
from dialogsim.point import Point
from dialogsim.results.transcript import REMEMBERED, NamedAct, Namer

if TYPE_CHECKING:
    from dialogsim.engines.compiled_engine import CompiledEngine

Phrase = tuple[int, ...]
Named = tuple[NamedAct, ...]

AT_ONCE = 50_000  # turns, at most


class Playback:
    def __init__(self, point: Point, engine: CompiledEngine) -> None:
        self.settings, self.engine, self.dialogue = point.settings, engine, point.new_dialogue()
        self.namer, self.slots = Namer(point.domain), list(point.domain.slots)
        self.tasks = dict(enumerate(point.domain.tasks.values())) | {NONE: NO_TASK}
        self.users, self.scenarios = self.settings.user_names, self.settings.scenario_names
        remembered = functools.lru_cache(REMEMBERED)
        self.prompt, self.acts = remembered(self._prompt), remembered(self._acts)
        self.act = remembered(lambda *numbers: self.namer.act(_acts_in(numbers)[0]))

    def calls(self, count: int) -> Iterator[Call]:
        step = max(AT_ONCE // self.settings.turn_limit, 1)
        for start in range(0, count, step):
            indexes = range(start, min(start + step, count))
            numbers, reals = self.engine.taped(indexes)
            listed, cuts = tuple(numbers.tolist()), np.flatnonzero(numbers == CUT).tolist()
            self.phrases = (listed[last + 1 : cut] for last, cut in itertools.pairwise([-1, *cuts]))
            self.reals = iter(reals.tolist())
            yield from map(self.call, indexes)

    def call(self, index: int) -> Call:
        turns = []
        while (prompt := next(self.phrases))[0]:
            turns.append(self.turn(prompt))
        closing, words, _ = self.prompt(prompt[1:])
        user, scenario, ending, success, goals = next(self.phrases)
        return Call(
            id=str(index),
            user_type=self.users[user],
            conditions={} if scenario == NONE else {"scenario": self.scenarios[scenario]},
            tasks=tuple(self.task(*next(self.phrases)) for _ in range(goals)),
            success=bool(success),
            ending=Ending(ending).name.lower(),
            turns=tuple(turns),
            closing=closing,
            closing_words=words,
        )

    def turn(self, prompt: Phrase) -> Turn:
        phrases, reals = self.phrases, self.reals
        meant = self.acts(next(phrases))
        heard = [Hypothesis(self.acts(next(phrases)), next(reals)) for _ in range(prompt[0])]
        turn = Turn(*self.prompt(prompt[1:]), tuple(heard), meant=meant)
        if not self.dialogue.stopwatch.is_on():
            return turn
        start, answer, end, interrupted_after = itertools.islice(reals, 4)
        return dataclasses.replace(
            turn,
            prompt_start=start,
            prompt_end=answer,
            answer_start=answer,
            answer_end=end,
            barge_in=interrupted_after >= 0,
        )

    def task(self, index: int, achieved: int, *numbers: int) -> Task:
        """The numbers are its slots' values, and then the details that are wanted."""
        task = self.tasks[index]
        pairs = zip(task.slots, numbers, strict=False)
        values = {slot.name: slot.values.text(value) for slot, value in pairs}
        details = tuple(self.slots[slot] for slot in numbers[len(values) :])
        return Task(task.name, values, details, achieved=bool(achieved))

    def _acts(self, phrase: Phrase) -> Named:
        return tuple(map(self.act, phrase[::3], phrase[1::3], phrase[2::3]))

    def _prompt(self, phrase: Phrase) -> tuple[Named, str | None, str | None]:
        """Its acts, its words and its state."""
        state, task, keypad, news = phrase[:4]
        acts, name, prompt = _acts_in(phrase[4:]), None, self.dialogue.prompt
        if state == NONE:
            said = self.namer.utterance(acts)
        else:
            name, flow = self.dialogue.state_names[state], self.settings.manager.flow
            say = flow.states[name].say if flow and name in flow.states else None
            prompt.state = dataclasses.replace(prompt.state, say=say)
            prompt.task, prompt.keypad = self.tasks[task], bool(keypad)
            prompt.news, prompt.asks = Acts(acts, news), Acts(acts[news:], len(acts) - news)
            said = self.namer.prompt(prompt)
        return tuple(said.acts), said.words or None, name


def _acts_in(numbers: Phrase) -> list[Act]:
    return list(map(Act, map(Kind, numbers[::3]), numbers[1::3], numbers[2::3]))
