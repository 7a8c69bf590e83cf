"""What a study asks of its results: goals to meet, objectives to improve, and a precision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from dialogsim.configs.schema import StudySettings
from dialogsim.domains.condition_parser import Term, Vocabulary, parse_condition
from dialogsim.domains.conditions import Condition
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes
from dialogsim.measures import metrics_of

PERCENTILES = (5, 10, 25, 50, 75, 90, 95, 99)
DISTRIBUTED = ("turns", "efficiency")


class Figure(NamedTuple):
    """A number that a goal can name: a metric or a percentile, of all the calls or of a group."""

    name: str
    group: str | None = None

    def __str__(self) -> str:
        return f"{self.name}({self.group})" if self.group else self.name


class Objective(NamedTuple):
    metric: str
    sign: int  # 1 to maximise, -1 to minimise


@dataclass(frozen=True)
class Aims:
    goals: dict[str, Condition]
    figures: list[Figure]  # the subjects of the goals' facts
    objectives: list[Objective]

    @property
    def metrics(self) -> list[str]:
        """The names that the objectives and the goals mention."""
        named = (self.figures[at].name for goal in self.goals.values() for at in goal.subjects(0))
        return [*dict(self.objectives), *named]


def build_aims(settings: StudySettings, domain: Domain, mistakes: Mistakes) -> Aims:
    metrics = metrics_of(settings, domain)
    for name, width in settings.precision.items():
        here = mistakes.at("precision", name)
        if here.look_up(name, metrics, "metric") and not width:
            here.add("must be above 0")
    per_call = {name: name for name, metric in metrics.items() if metric.field is not None}
    objectives = [
        Objective(name, sign)
        for key, sign in (("maximize", 1), ("minimize", -1))
        for name in mistakes.at(key).look_up_all(
            getattr(settings, key), per_call, "per-call metric"
        )
    ]
    for name in set(settings.maximize) & set(settings.minimize):
        mistakes.at("minimize").add(f"{name} is to be maximized too; keep one")
    figures: list[Figure] = []
    goals = {}
    if settings.goals:
        vocabulary = _vocabulary(settings, domain, figures)
        for name, text in settings.goals.items():
            goals[name] = parse_condition(text, vocabulary, mistakes.at("goals", name))
            for at, bound in goals[name].bounds():
                if bound > 1 and (metric := metrics.get(figures[at].name)) and metric.is_rate:
                    advice = f"{figures[at]} is a share, from 0 to 1; did you mean {bound:g}%?"
                    mistakes.at("goals", name).add(advice)
    return Aims(goals, figures, objectives or [Objective("success", 1)])


def _vocabulary(settings: StudySettings, domain: Domain, figures: list[Figure]) -> Vocabulary:
    def term(name: str, group: str | None = None) -> Term:
        figures.append(Figure(name, group))
        return Term(0, len(figures) - 1)

    percentiles = [f"{name}_p{share}" for name in DISTRIBUTED for share in PERCENTILES]
    everyone = [*settings.user_names, *settings.scenario_names, *domain.tasks]
    groups = dict.fromkeys(metrics_of(settings, domain), everyone) | dict.fromkeys(
        percentiles, settings.user_names
    )
    # Only the names that the goals mention, or a large study would make thousands of terms.
    written = " ".join(settings.goals.values())
    functions = {
        name: {group: term(name, group) for group in within}
        for name, within in groups.items()
        if name in written
    }
    return Vocabulary({name: term(name) for name in groups}, functions)
