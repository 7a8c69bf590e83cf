"""One point of a study, and the dialogue that it sets up."""

from __future__ import annotations

import difflib
import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dialogsim.agents.channels.channel import build_channel
from dialogsim.agents.choices import Places
from dialogsim.agents.demand import build_demand
from dialogsim.agents.dice import Streams
from dialogsim.agents.goals import Goals
from dialogsim.agents.judge import Judge
from dialogsim.agents.managers.building import build_manager, new_prompt
from dialogsim.agents.meter import Count, Meter
from dialogsim.agents.stage import Stage
from dialogsim.agents.stopwatch import build_stopwatch
from dialogsim.agents.traits import Traits
from dialogsim.agents.users.building import build_user
from dialogsim.aims import Aims, build_aims
from dialogsim.claims import build_claims
from dialogsim.configs.schema import StudySettings
from dialogsim.dialogue import Dialogue
from dialogsim.domains.chances import shares_of
from dialogsim.domains.derived import SYNTAX_NAMES
from dialogsim.domains.domain import Domain
from dialogsim.domains.garbage import without_gc
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.mistakes import Mistakes, shorten
from dialogsim.measures import Metric, is_timed, metrics_of
from dialogsim.ratios import Ratio, ratios_of
from dialogsim.record import Record, build_record, build_trail


@dataclass(frozen=True, eq=False)
class Point:
    """One combination of a sweep's values. A study without a sweep has one point."""

    parameters: dict[str, Any]
    settings: StudySettings
    domain: Domain
    mistakes: Mistakes
    trusted: bool = False  # whether the code and the URLs that it names may be used

    def __repr__(self) -> str:
        return f"<Point of {self.settings.name} at {self.parameters}>"

    @property
    def document(self) -> dict[str, Any]:
        """A study of this point alone."""
        return dict(self.mistakes.document)

    @property
    def is_worded(self) -> bool:
        """Whether the study or its domain gives any words for transcripts."""
        flow = self.settings.manager.flow
        says = flow is not None and any(state.say for state in flow.states.values())
        return says or bool(self.domain.wording.sentences or self.settings.manager.bot)

    @functools.cached_property
    def metrics(self) -> dict[str, Metric]:
        return metrics_of(self.settings, self.domain)

    @functools.cached_property
    def ratios(self) -> dict[str, Ratio]:
        return ratios_of(self.settings, self.domain)

    @functools.cached_property
    def aims(self) -> Aims:
        return build_aims(self.settings, self.domain, self.mistakes)

    @functools.cached_property
    def state_names(self) -> list[str]:
        with without_gc():
            return self.new_record().dialogue.state_names

    def check(self) -> None:
        """Building everything once is what checks the names in it."""
        settings, mistakes = self.settings, self.mistakes
        for key, names in (("users", settings.user_names), ("scenarios", settings.scenario_names)):
            for name, count in Counter(names).items():
                if count > 1:
                    mistakes.at(key).add(f"{count} are called {shorten(name)}; rename one")
        if settings.transitions and settings.manager.flow:
            mistakes.at("transitions").add("a flow does not verify slots; use the slot frame")
        build_claims(settings, self.domain, self.state_names, mistakes)
        self.aims  # noqa: B018

    def new_record(self) -> Record:
        return build_record(self.new_dialogue(), self.settings, self.domain, self.mistakes)

    def new_dialogue(self) -> Dialogue:
        settings, domain, mistakes = self.settings, self.domain, self.mistakes
        streams = Streams.seeded(settings.seed)
        demand = build_demand(domain, settings.scenarios, streams.goals, mistakes.at("scenarios"))
        most_goals = len(domain.identifications) + demand.most_services()
        goals = Goals.with_room(most_goals, len(domain.slots), domain.catalogue)
        manager, states = build_manager(
            settings.manager, domain, demand, goals, streams.manager, mistakes.at("manager")
        )
        stage = Stage(domain, goals, Places(states, domain.syntaxes), Traits())
        _check_names(stage, is_flow=settings.manager.flow is not None)
        stage.scale_errors(settings.error_scale, mistakes.at("error_scale"))
        channel = build_channel(settings.channel, stage, streams.channel, mistakes.at("channel"))
        hypotheses = Hypotheses.with_room(channel.scoring.longest(), domain.longest_utterance)
        counts = [0] * len(Count) if self.ratios else []
        return Dialogue(
            manager=manager,
            users=[
                build_user(user, stage, streams.user, mistakes.at("users", position))
                for position, user in enumerate(settings.users)
            ],
            shares=shares_of([user.share for user in settings.users], mistakes.at("users")),
            error_scales=[user.error_scale for user in settings.users],
            traits=stage.traits,
            channel=channel,
            demand=demand,
            goals=goals,
            judge=Judge(goals, list(domain.tasks.values())),
            meter=Meter(goals, manager.listener, manager.clarifier, counts),
            stopwatch=build_stopwatch(
                settings, domain, states, is_timed(settings), mistakes.at("timing")
            ),
            trail=build_trail(settings, domain),
            streams=streams,
            turn_limit=settings.turn_limit,
            state_names=[state.name for state in states],
            prompt=new_prompt(domain, states[0]),
            said=stage.new_utterance(),
            hypotheses=hypotheses,
            heard=hypotheses.top,
        )


def _check_names(stage: Stage, is_flow: bool) -> None:
    """A domain may hold a flow's states and syntaxes. The frame ignores those, but not a typo."""
    domain, known = stage.domain, stage.places.named
    for point in domain.points.values():
        here = domain.mistakes.at("choice_points", point.name, "in")
        stage.places.check(
            [name for name in point.chances_in if is_flow or _twin(name, known)], here
        )
    derived = [name for name in domain.syntaxes if name not in domain.settings.syntaxes]
    for name in domain.settings.syntaxes:
        if (
            not known[name]
            and name not in (*SYNTAX_NAMES, *domain.tasks)
            and (twin := _twin(name, derived))
        ):
            domain.mistakes.at("syntaxes", name).add(f"no state uses it; did you mean {twin!r}?")


def _twin(name: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name, known, n=1, cutoff=0.85)), None)
