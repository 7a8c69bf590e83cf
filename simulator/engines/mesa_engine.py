"""Runs the parts as Python, inside a Mesa model."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import mesa
import numpy as np

from dialogsim.agents.mesa_agents import as_agent
from dialogsim.agents.prompt import Ending
from dialogsim.configs.sources import Source
from dialogsim.dialogue import Dialogue
from dialogsim.engines.batch import Batch
from dialogsim.results.totals import Totals
from dialogsim.study import Point, Study, load


class CallModel(mesa.Model):
    """A study as a Mesa model. Each step is one call, and `datacollector` has a row for each.

    The agents are the manager and a caller for each user type. Their dice come from the study's
    seed, so step n is the call that `replay` shows for index n - 1.
    """

    def __init__(
        self, study: Source | Study | Point, overrides: Mapping[str, Any] | None = None
    ) -> None:
        point = study if isinstance(study, Point) else load(study, overrides).only_point()
        super().__init__(rng=point.settings.seed)
        self.batch = Batch.of(point)
        self.dialogue = dialogue = self.batch.dialogue
        dialogue.manager = as_agent(dialogue.manager, self)
        dialogue.users = [as_agent(user, self) for user in dialogue.users]
        self.calls = 0
        names = point.user_names
        self.datacollector = mesa.DataCollector(
            {
                "user": lambda _: names[dialogue.user_type],
                "success": lambda _: dialogue.judge.success(),
                "turns": lambda _: dialogue.judge.turns,
                "efficiency": lambda _: dialogue.judge.efficiency(),
                "ending": lambda _: dialogue.ending.name.lower(),
            }
        )

    def step(self) -> None:
        self.batch.play(self.calls, self.calls + 1, False)
        self.calls += 1
        self.datacollector.collect(self)


class MesaEngine:
    def __init__(self, point: Point) -> None:
        self.point = point

    def __reduce__(self) -> tuple[Any, ...]:
        return MesaEngine, (self.point,)

    @functools.cached_property
    def model(self) -> CallModel:
        return CallModel(self.point)

    def total(self, calls: range) -> Totals:
        model = self.model
        model.calls, model.batch.tally = calls.start, Batch.new_tally(self.point)
        model.datacollector = mesa.DataCollector()  # the tally is enough
        for _ in calls:
            model.step()
        return Totals.of(np.array(model.batch.tally.rows), model.batch.tally.examples)

    def turns(self, index: int) -> Iterator[Dialogue]:
        batch = CallModel(self.point).batch
        while True:
            batch.play(index, index + 1, True)
            yield batch.dialogue
            if batch.dialogue.ending != Ending.NOT_YET:
                return
