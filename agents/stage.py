"""What the builders of users and channels share."""

import functools
from dataclasses import dataclass

from dialogsim.agents.choices import OddsByState, Places, domain_odds
from dialogsim.agents.goals import Goals
from dialogsim.domains.acts import Acts
from dialogsim.domains.domain import Domain
from dialogsim.domains.networks import Agenda


@dataclass(frozen=True)
class Stage:
    domain: Domain
    goals: Goals
    places: Places

    @functools.cached_property
    def agenda(self) -> Agenda:
        """One is enough, because walks never overlap."""
        return self.domain.new_agenda()

    @functools.cached_property
    def domain_odds(self) -> list[OddsByState]:
        return [domain_odds(point, self.places) for point in self.domain.points.values()]

    def new_utterance(self) -> Acts:
        return Acts.with_room(self.domain.longest_utterance)
