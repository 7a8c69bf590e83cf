"""The users and the manager as Mesa agents. They inherit every rule from their parts."""

import dataclasses
from typing import Any

import mesa

from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.users.bigram import BigramUser
from dialogsim.agents.users.goal_directed import GoalDirectedUser


class GoalDirectedAgent(mesa.Agent, GoalDirectedUser):
    """Speaks for the callers of one goal-directed type."""


class BigramAgent(mesa.Agent, BigramUser):
    """Speaks for the callers of one bigram type."""


class ManagerAgent(mesa.Agent, Manager):
    """Answers every call."""


_AGENTS = {GoalDirectedUser: GoalDirectedAgent, BigramUser: BigramAgent, Manager: ManagerAgent}


def as_agent(part: GoalDirectedUser | BigramUser | Manager, model: mesa.Model) -> Any:
    """Add an agent to the model, in the state that the part is in."""
    fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
    return _AGENTS[type(part)](model, **fields)
