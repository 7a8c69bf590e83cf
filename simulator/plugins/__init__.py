"""Managers, users, channels and trackers of your own: what they are given, and what they say."""

from dialogsim.plugins.acts import (
    act,
    anything_else,
    ask,
    ask_task,
    confirm,
    confirm_task,
    done,
    echo,
    goodbye,
    hand_over,
    inform,
    not_found,
    offer,
    topic,
)
from dialogsim.plugins.call import Call, Heard, Hypothesis
from dialogsim.plugins.faults import PluginError
from dialogsim.plugins.others import SlotEvidence

__all__ = [
    "Call", "Heard", "Hypothesis", "PluginError", "SlotEvidence", "act", "anything_else", "ask",
    "ask_task", "confirm", "confirm_task", "done", "echo", "goodbye", "hand_over", "inform",
    "not_found", "offer", "topic",
]  # fmt: skip
