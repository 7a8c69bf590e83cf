"""Gymnasium environments, in which a learner chooses the manager's questions."""

from dialogsim.domains.extras import require

require("gymnasium", "rl")

import gymnasium  # noqa: E402

from dialogsim.learning.classroom import CALL_FEATURES, SLOT_FEATURES, Reward  # noqa: E402
from dialogsim.learning.environments import CallEnv, CallVectorEnv  # noqa: E402
from dialogsim.learning.open_frame import Move  # noqa: E402

__all__ = ["CALL_FEATURES", "SLOT_FEATURES", "CallEnv", "CallVectorEnv", "Move", "Reward"]

gymnasium.register(
    "dialogsim/Calls-v0",
    entry_point="dialogsim.learning:CallEnv",
    vector_entry_point="dialogsim.learning:CallVectorEnv",
)
