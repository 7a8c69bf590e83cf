"""What a study file may say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from dialogsim.configs.analysis import (
    ErrorScaleSettings,
    PopulationSettings,
    PriceSettings,
    QualitySettings,
    RangeSettings,
)
from dialogsim.configs.channels import ChannelSettings
from dialogsim.configs.managers import ManagerSettings
from dialogsim.configs.paths import PathSettings, TimingSettings
from dialogsim.configs.properties import Properties
from dialogsim.configs.users import ScenarioSettings, UserSettings
from dialogsim.domains.mistakes import is_left_out
from dialogsim.domains.schema import DomainSettings
from dialogsim.domains.settings import (
    FileSettings,
    Name,
    Names,
    Weight,
    listed,
    shorthand,
    shown_as,
)
from dialogsim.domains.shorthands import between

MOST_DIALOGUES = 10**12
MOST_TURNS = 10_000
MOST_USER_TYPES = 200
MOST_SCENARIOS = 1_000
MOST_SWEEP_POINTS = 10_000
MOST_METRICS = 100
MOST_FOR_PRECISION = 10**8


def _range_aside(typed: Any) -> Any:
    """A range is checked when it is spelt out."""
    return [typed] if isinstance(typed, dict) else typed


def _name_goals(typed: Any) -> Any:
    goals = listed(typed)
    return {str(goal): goal for goal in goals} if isinstance(goals, list) else typed


Values = Annotated[
    list[Any], Field(min_length=1), shorthand(_range_aside, list[Any] | RangeSettings)
]
Changes = Annotated[
    dict[Name, Any],
    shorthand(lambda typed: {} if is_left_out(typed) else typed, dict[str, Any] | None),
]


class StudySettings(FileSettings):
    """Who calls, through which channel, and which manager answers."""

    name: Name = "study"
    """What results call it. If absent, the file's name, or for a `study.yaml` its folder's."""
    extends: Name | None = None
    """A study whose settings this one changes: a path from this file, or a bundled name."""
    domain: Annotated[Any, shown_as(DomainSettings | str)] = None
    """A path from this file, a bundled name, or the domain itself."""
    domains: dict[Name, Any] = Field(default_factory=dict)
    """Domains by name, for `domain` to refer to. A saved study keeps here those that it varies."""
    dialogues: Annotated[int, between(1, MOST_DIALOGUES)] = 100_000
    """How many calls to simulate."""
    seed: Annotated[int, between(0, 2**63 - 1)] = 1
    """The same seed gives the same calls."""
    turn_limit: Annotated[int, between(1, MOST_TURNS)] = 100
    """The turns after which a call is cut off."""
    users: list[UserSettings] = Field(
        default_factory=lambda: [UserSettings(name="plain")],
        min_length=1,
        max_length=MOST_USER_TYPES,
    )
    """The types of caller."""
    scenarios: list[ScenarioSettings] = Field(default_factory=list, max_length=MOST_SCENARIOS)
    """Fixed lists of tasks. If absent, goals are drawn from the domain."""
    channel: ChannelSettings = Field(default_factory=ChannelSettings)
    """The recogniser's errors."""
    manager: ManagerSettings = Field(default_factory=ManagerSettings)
    """The dialogue strategy."""
    error_scale: ErrorScaleSettings = Field(default_factory=ErrorScaleSettings)
    """Factors on the errors of particular slots and states."""
    sweep: dict[Name, Values] = Field(default_factory=dict)
    """For settings by their dotted paths, a list of values or `{from, to, step}`. Every combination
    is run."""
    variants: dict[Name, Changes] = Field(default_factory=dict)
    """Named sets of changes, by dotted path. Each is run at every point of the sweep."""
    precision: dict[Name, Weight] = Field(default_factory=dict)
    """For a metric, the margin that its interval may have on either side. Calls are added until
    all are met, up to `dialogues` if that is given."""
    metrics: dict[Name, Name] = Field(default_factory=dict, max_length=MOST_METRICS)
    """Your own: each the share of the calls whose records meet a condition."""
    quality: QualitySettings = Field(default_factory=QualitySettings)
    """What callers find acceptable."""
    prices: PriceSettings | None = None
    """Prices, which add the metric `cost`."""
    path: PathSettings | None = None
    """Adds the metric `path_score`, as does naming it in a goal or an objective. `{}` gives the
    usual one."""
    timing: TimingSettings | None = None
    """Adds the metrics `call_time` and `barge_ins`, as does naming one, or giving a user type
    `barge_in`. `{}` gives the usual durations."""
    transitions: bool = False
    """Whether to count how slots move between unknown, known and verified."""
    goals: Annotated[dict[Name, Name], shorthand(_name_goals, dict[Name, Name] | Names)] = Field(
        default_factory=dict, max_length=MOST_METRICS
    )
    """Conditions on the metrics: a list, or a mapping that names them."""
    properties: Properties = Field(default_factory=dict)
    """What `check` tries to break, by name. If absent, every built-in property, with one error."""
    operating_curve: Annotated[list[dict[Name, Any]], shown_as(list[dict[str, Any]] | str)] = Field(
        default_factory=list
    )
    """A front end's settings at each `threshold`: a list, or the path of a CSV file."""
    maximize: Names = Field(default_factory=list)
    """Metrics to raise. The first objective ranks strategies; with none, that is `success`."""
    minimize: Names = Field(default_factory=list)
    """Metrics to lower. With several objectives, `optimize` gives the Pareto front."""
    search: dict[Name, Values] = Field(default_factory=dict)
    """The choices for `optimize`, as in a sweep. `manager.slots.*.KEY` is one for each slot."""
    population: PopulationSettings | None = None
    """Callers who call again, for the `population` command."""

    @property
    def user_names(self) -> list[str]:
        return _names(self.users, "user")

    @property
    def scenario_names(self) -> list[str]:
        return _names(self.scenarios, "scenario")

    @property
    def most_dialogues(self) -> int:
        open_ended = self.precision and "dialogues" not in self.model_fields_set
        return MOST_FOR_PRECISION if open_ended else self.dialogues


def _names(items: Sequence[UserSettings | ScenarioSettings], what: str) -> list[str]:
    return [item.name or f"{what} {number}" for number, item in enumerate(items, 1)]
