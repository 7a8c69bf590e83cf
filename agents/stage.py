"""What the builders of users and channels share."""

import functools
from dataclasses import dataclass, field

from dialogsim.agents.choices import OddsByState, Places, domain_odds
from dialogsim.agents.goals import Goals
from dialogsim.agents.traits import Traits
from dialogsim.agents.users.searcher import Situation
from dialogsim.configs.analysis import ErrorScaleSettings
from dialogsim.domains.acts import Acts
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import Agenda, ChoicePoint


@dataclass(frozen=True)
class Stage:
    domain: Domain
    goals: Goals
    places: Places
    traits: Traits
    slot_scales: dict[int, float] = field(default_factory=dict)

    def scale_errors(self, settings: ErrorScaleSettings, mistakes: Mistakes) -> None:
        for name, scale in settings.slots.items():
            if slot := mistakes.at("slots", name).look_up(name, self.domain.slots, "slot"):
                self.slot_scales[slot.index] = scale
        states = {state.name: state for state in self.places.states}
        for name, scale in settings.states.items():
            if state := mistakes.at("states", name).look_up(name, states, "state"):
                state.error_scale = scale

    @functools.cached_property
    def agenda(self) -> Agenda:
        """One is enough, because walks never overlap."""
        return self.domain.new_agenda()

    @functools.cached_property
    def spare_utterance(self) -> Acts:
        """For any caller's use within a turn."""
        return self.new_utterance()

    @functools.cached_property
    def alike(self) -> list[ChoicePoint]:
        """For each choice point, the first that differs from it only in its slots or tasks."""
        first: dict[object, ChoicePoint] = {}

        def form(point: ChoicePoint) -> object:
            kinds = [option.kind for option in point.every_option()]
            return point if point.chances_in else (point.written, *kinds, *point.chances)

        return [first.setdefault(form(point), point) for point in self.domain.points.values()]

    @functools.cached_property
    def domain_odds(self) -> list[OddsByState]:
        return [domain_odds(point, self.places) for point in self.domain.points.values()]

    @functools.cached_property
    def callers_places(self) -> Places:
        return self.places.with_situations(list(Situation)[1:] if self.domain.searches else [])

    def new_utterance(self) -> Acts:
        return Acts.with_room(self.domain.longest_utterance)
