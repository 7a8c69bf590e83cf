"""A study as a Mesa model."""

from collections.abc import Mapping
from typing import Any

import mesa

from dialogsim.agents.mesa_agents import as_agent
from dialogsim.configs.sources import Source
from dialogsim.domains.parts import is_part
from dialogsim.engines.batch import Batch
from dialogsim.point import Point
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
        if self.datacollector:
            self.datacollector.collect(self)
