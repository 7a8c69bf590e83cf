"""What a study file may say."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from dialogsim.configs.channels import ChannelSettings
from dialogsim.configs.managers import ManagerSettings
from dialogsim.configs.users import ScenarioSettings, UserSettings
from dialogsim.domains.schema import DomainSettings
from dialogsim.domains.settings import FileSettings, Name, between, shorthand

MOST_DIALOGUES = 10**12
MOST_TURNS = 10_000
MOST_USER_TYPES = 200
MOST_SCENARIOS = 1_000
MOST_SWEEP_POINTS = 10_000


def _as_is(typed: Any) -> Any:
    return typed


class StudySettings(FileSettings):
    """Who calls, through which channel, and which manager answers."""

    name: Name = "study"
    """What results call it. If absent, the file's name."""
    extends: Name | None = None
    """A study whose settings this one changes: a path from this file, or a bundled name."""
    domain: Annotated[Any, shorthand(_as_is, DomainSettings | str)] = None
    """A path from this file, a bundled name, or the domain itself."""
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
    sweep: dict[Name, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """Lists of values for settings, by their dotted paths. Every combination is run."""
