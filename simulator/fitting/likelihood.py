"""How likely a study's users are to say what logged callers said, values aside."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from scipy.special import logsumexp

from dialogsim.agents.choices import OddsByState
from dialogsim.agents.prompt import State
from dialogsim.agents.users.bigram import BigramUser
from dialogsim.agents.users.building import User
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.configs.users import UserSettings
from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.networks import ChoicePoint
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.habits import chance_of_portion
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import Scene
from dialogsim.fitting.understudy import Observation, Toss
from dialogsim.fitting.walks import parse
from dialogsim.logs.meaning import content
from dialogsim.point import Point

ANYTHING = 0.02
"""The share of turns that every model leaves to chance, so that none is impossible."""


@dataclass(frozen=True)
class Likelihood:
    log_likelihood: float
    """For each turn, on average."""
    perplexity: float
    unexplained: float
    """The share of turns that the users could not have said."""


def likelihood_of(point: Point, corpus: Corpus) -> Likelihood:
    """The type of each caller is known only from the call so far."""
    dialogue = point.new_dialogue()
    models = [
        _Model(user, settings, dialogue.state_names, corpus.domain)
        for user, settings in zip(dialogue.users, point.settings.users, strict=True)
    ]
    vocabulary = len(corpus.translator.sayable) + len(Kind) // 2
    total, turns, unexplained = 0.0, 0, 0
    for script, observed in zip(corpus.scripts, corpus.observed, strict=True):
        logs = [0.0] * len(models)
        for scene, seen in zip(script.scenes, observed.turns, strict=True):
            said = scene.said if scene.is_whole else None
            chances = [model.chance(seen, said) for model in models]
            floor = ANYTHING * _by_chance(scene, vocabulary)
            logs = [
                log + math.log((1 - ANYTHING) * chance + floor)
                for log, chance in zip(logs, chances, strict=True)
            ]
            turns, unexplained = turns + 1, unexplained + (not any(chances))
        total += float(logsumexp(logs, b=dialogue.shares)) if len(logs) > 1 else logs[0]
    return Likelihood(total / turns, math.exp(-total / turns), unexplained / turns)


def _by_chance(scene: Scene, vocabulary: int) -> float:
    """Each further act is half as likely, and any set of so many is as likely as another."""
    count = len({(act.kind, act.subject) for act in content(scene.turn.meant or ())})
    return 0.5 ** (count + 1) / math.comb(max(vocabulary, count), count)


class _Model:
    def __init__(
        self, user: User, settings: UserSettings, states: list[str], domain: Domain
    ) -> None:
        self.user, self.settings, self.points = user, settings, domain.points
        self.states = {name: index for index, name in enumerate(states)}
        self.chance = functools.cache(self._chance)

    def state(self, place: Place) -> State:
        index = self.states.get(place.name, self.states.get(place.syntax.name, len(self.states)))
        return State(place.name, index, place.syntax)

    def _chance(self, seen: Observation, said: tuple[Intention, ...] | None) -> float:
        user, state = self.user, self.state(seen.place)
        if said is None:
            return 0.0
        situation = seen.situation if isinstance(user, GoalDirectedUser) else 0
        odds = user.temper.confusion.within(situation, state)
        confused = dict(zip(user.temper.confused_kinds, odds.chances, strict=True))
        wordless = said[0].kind in (Kind.MUMBLE, Kind.SILENCE)
        chance = (
            confused[Kind.MUMBLE] + confused[Kind.SILENCE]
            if wordless
            else confused.get(said[0].kind, 0.0)
        )
        if isinstance(user, BigramUser):
            steps = parse(seen.place.syntax, () if wordless else said)
            if steps and (wordless or said[0].kind < Kind.SILENCE):
                chance += (1 - odds.total) * math.prod(
                    _taken(user.choices.by_point, state, step.point, step.option) for step in steps
                )
        elif seen.is_explained and seen.confusion == Kind.NOTHING:
            chance += (1 - odds.total) * self.chance_of_words(user, seen, state)
        return chance

    def chance_of_words(self, user: GoalDirectedUser, seen: Observation, state: State) -> float:
        speaker = user.speaker
        tables = {
            "choices": speaker.by_point,
            "omits": speaker.omissions,
            "needless": speaker.needless,
        }

        def chance_of(choice: Toss) -> float:
            if not choice.subject:
                chance = float(getattr(self.settings, choice.setting))
            elif table := tables[choice.setting]:
                chance = (
                    table[self.points[choice.subject].index].within(seen.situation, state).total
                )
            else:
                chance = 0.0
            return chance if choice.happened else 1 - chance

        chance = math.prod(chance_of(each) for each in seen.choices if each.setting != "relents")
        if seen.wordless and speaker.is_loose():
            chance /= max(1 - math.prod(map(chance_of, seen.wordless)), 1e-9)
        for name, position, allowed in seen.picks:
            weights = (
                speaker.by_point[self.points[name].index].within(seen.situation, state).chances
            )
            chance *= weights[position] / (sum(weights[each] for each in allowed) or 1)
        return chance * (
            chance_of_portion(self.settings.reply, *seen.portion) if seen.portion else 1
        )


def _taken(tables: list[OddsByState], state: State, point: ChoicePoint, option: object) -> float:
    odds = tables[point.index].at(state)
    speaks = odds.total if point.optional else 1.0
    if option is point.null:
        return 1 - speaks
    position = next(at for at, each in enumerate(point.options) if each is option)
    return speaks * odds.chances[position] / sum(odds.chances)
