"""Runs the parts as Python, inside a Mesa model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import mesa
import numpy as np

from dialogsim.agents.mesa_agents import as_agent
from dialogsim.agents.prompt import Ending
from dialogsim.configs.sources import Source
from dialogsim.dialogue import Dialogue
from dialogsim.domains.parts import is_part
from dialogsim.engines.batch import Batch
from dialogsim.engines.engine import NO_CALLERS, Numbers
from dialogsim.point import Point
from dialogsim.results.tally import Tally
from dialogsim.results.totals import Totals
from dialogsim.study import Study, load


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
        dialogue.manager = self.agent_for(dialogue.manager)
        dialogue.users = [self.agent_for(user) for user in dialogue.users]
        self.calls = 0
        names = point.settings.user_names
        self.datacollector = mesa.DataCollector(
            {
                "user": lambda _: names[dialogue.user_type],
                "success": lambda _: dialogue.judge.success,
                "turns": lambda _: dialogue.judge.turns,
                "efficiency": lambda _: dialogue.judge.efficiency,
                "ending": lambda _: dialogue.ending.name.lower(),
            }
        )

    def agent_for(self, party: Any) -> Any:
        """Your own classes are made anew for each call, so they are not agents."""
        return as_agent(party, self) if is_part(type(party)) else party

    def step(self) -> None:
        self.batch.play(self.calls, self.calls + 1, False)
        self.calls += 1
        self.datacollector.collect(self)


class MesaEngine:
    def __init__(self, point: Point) -> None:
        self.point, self.model = point, CallModel(point)
        self.model.datacollector = mesa.DataCollector()  # the tally is enough

    def play(
        self, calls: range, traced: Sequence[int] = (), callers: Numbers = NO_CALLERS
    ) -> tuple[Totals, Numbers]:
        model, batch = self.model, self.model.batch
        model.calls, batch.tally = calls.start, Tally.for_point(self.point)
        batch.traced, batch.trace = list(traced), [0.0] * len(traced)
        trace = np.empty((len(traced), len(calls)))
        for position in range(len(calls)):
            batch.callers = callers[position].tolist() if len(callers) else []
            model.step()
            trace[:, position] = batch.trace
        return Totals.of(batch.tally, lambda values: values), trace

    def turns(self, index: int) -> Iterator[Dialogue]:
        batch = self.model.batch
        batch.dialogue.ending = Ending.COMPLETED  # in case a call was left unfinished
        while True:
            batch.play(index, index + 1, True)
            yield batch.dialogue
            if batch.dialogue.ending != Ending.NOT_YET:
                return
