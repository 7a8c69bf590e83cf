"""A study's calls as Gymnasium environments: one call at a time, or many at once."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError, advice, shorten
from dialogsim.engines.choice import EngineName, require_engine
from dialogsim.learning.classroom import CALL_FEATURES, SLOT_FEATURES, Outcome, Reward
from dialogsim.learning.lessons import Lessons
from dialogsim.learning.open_frame import Move
from dialogsim.plugins.plugging import needs_python
from dialogsim.study import Study, load

Array = NDArray[Any]
Info = dict[str, Any]
Rewards = Reward | Mapping[str, float] | None

MOST_FEATURES = 2**26  # of all the calls together

_SEEDS = 2**63


class _Calls:
    """What the two environments share."""

    def __init__(self, study: Study, reward: Rewards, count: int, engine: EngineName) -> None:
        self.study, self.reward, self.count = study, _read_reward(reward), count
        point = study.only_point()
        manager = point.settings.manager
        if manager.flow or manager.python or manager.bot:
            raise InputError(
                f"{study.name}: the learner works in the slot frame; "
                "give it a study with no flow, Python manager or bot"
            )
        if not point.domain.slots:
            raise InputError(f"{study.name}: has no slots, so a learner would have no choices")
        require_engine(engine, [point])
        self.is_compiled = engine != "mesa" and not needs_python(point)
        self.slots = list(point.domain.slots)
        self.action_space = MultiDiscrete([len(Move)] * len(self.slots))
        width = len(self.slots) * len(SLOT_FEATURES) + len(CALL_FEATURES)
        most = MOST_FEATURES // width
        if not (isinstance(count, int | np.integer) and 1 <= count <= most):
            raise InputError(f"num_envs: must be from 1 to {most:,}, not {count!r}")
        self.observation_space = Box(0.0, 1.0, (width,), np.float32)
        self.lessons: Lessons | None = None
        self.seed: int | None = None

    def reset(self, seed: int | None, random: np.random.Generator, options: Info | None) -> Lessons:
        """A seed is the study's, so these are the calls that `run` and `replay` have with it."""
        first = 0
        if seed is None and self.lessons:
            first = int(self.lessons.outcomes[Outcome.CALL].max()) + 1
        elif seed is None:
            seed = int(random.integers(_SEEDS))
        first = (options or {}).get("call", first)
        if not (isinstance(first, int | np.integer) and 0 <= first < MOST_DIALOGUES):
            raise InputError(f"call: must be from 0 to {MOST_DIALOGUES - 1}, not {first!r}")
        if self.lessons is None or seed not in (None, self.seed):
            point = load(self.study, {"seed": (seed or 0) % _SEEDS}).only_point()
            self.lessons = Lessons(point, self.reward, self.count, self.is_compiled)
            self.seed = seed
        self.lessons.play(int(first), self.count, True)
        return self.lessons

    def step(self, actions: Any, shape: tuple[int, ...]) -> Lessons:
        if self.lessons is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        moves = np.asarray(actions)
        if moves.shape != shape or moves.dtype.kind not in "iub":
            raise ValueError(f"expected whole numbers in the shape {shape}, not {actions!r}")
        self.lessons.moves[:] = moves
        # As unsigned numbers, negative ones are large.
        if self.lessons.moves.view(np.uint64).max() >= len(Move):
            raise ValueError(f"a move is from 0 to {len(Move) - 1}, and these are not: {actions!r}")
        self.lessons.play(0, self.count, False)
        return self.lessons


class CallEnv(gymnasium.Env[Array, Array]):
    """An episode is a call. An action has a `Move` for each slot of the domain.

    An observation has the `SLOT_FEATURES` of each slot, and then the `CALL_FEATURES`. A call that
    reaches the study's turn limit is truncated.
    """

    def __init__(
        self,
        study: Source | Study = "train",
        overrides: Mapping[str, Any] | None = None,
        *,
        reward: Rewards = None,
        engine: EngineName = "auto",
    ) -> None:
        self._calls = calls = _Calls(load(study, overrides), reward, 1, engine)
        self.slots = calls.slots
        self.action_space, self.observation_space = calls.action_space, calls.observation_space
        self._is_over = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begin the next call, or the first with a seed, or the one that `options["call"]` says."""
        super().reset(seed=seed)
        observation, *_, info = self._read(self._calls.reset(seed, self.np_random, options))
        return observation, info

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("the call is over; call reset()")
        return self._read(self._calls.step(action, (len(self.slots),)))

    def _read(self, lessons: Lessons) -> tuple[Array, float, bool, bool, Info]:
        reward, terminated, truncated, success, wrong, turns, call = lessons.outcomes[:, 0].tolist()
        info = {
            "call": int(call),
            "turns": int(turns),
            "success": bool(success),
            "wrong_transaction": bool(wrong),
        }
        self._is_over = bool(terminated or truncated)
        observation = lessons.observations[0].astype(np.float32)
        return observation, reward, bool(terminated), bool(truncated), info


class CallVectorEnv(VectorEnv[Array, Array, Array]):
    """`CallEnv`, many times over. Of n environments, the i-th has the calls i, i + n, i + 2n...

    The step after a call ends begins the next, and ignores its action.
    """

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        study: Source | Study = "train",
        overrides: Mapping[str, Any] | None = None,
        *,
        num_envs: int = 256,
        reward: Rewards = None,
        engine: EngineName = "auto",
    ) -> None:
        self._calls = calls = _Calls(load(study, overrides), reward, num_envs, engine)
        self.num_envs, self.slots = num_envs, calls.slots
        self.single_action_space = calls.action_space
        self.single_observation_space = calls.observation_space
        self.action_space = batch_space(calls.action_space, num_envs)
        self.observation_space = batch_space(calls.observation_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        observations, *_, info = self._read(self._calls.reset(seed, self.np_random, options))
        return observations, info

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        return self._read(self._calls.step(actions, (self.num_envs, len(self.slots))))

    def _read(self, lessons: Lessons) -> tuple[Array, Array, Array, Array, Info]:
        outcomes = lessons.outcomes
        terminated, truncated, success, wrong = outcomes[Outcome.TERMINATED : Outcome.TURNS] > 0
        turns, call = outcomes[Outcome.TURNS :].astype(np.int64)
        info = {"call": call, "turns": turns, "success": success, "wrong_transaction": wrong}
        info |= dict.fromkeys([f"_{key}" for key in info], np.ones(self.num_envs, bool))
        observations = lessons.observations.astype(np.float32)
        return observations, outcomes[Outcome.REWARD].copy(), terminated, truncated, info


def _read_reward(given: Rewards) -> Reward:
    written = dataclasses.asdict(given) if isinstance(given, Reward) else given or {}
    if not isinstance(written, Mapping):
        raise InputError(f"reward: expected a mapping, like {{'success': 20}}, not {given!r}")
    known = [each.name for each in dataclasses.fields(Reward)]
    for name, amount in written.items():
        if name not in known:
            raise InputError(f"reward: there is no {shorten(name)}; {advice(name, known)}")
        if not isinstance(amount, int | float | np.number) or not math.isfinite(amount):
            raise InputError(f"reward: {name} must be a number, not {amount!r}")
    return Reward(**{name: float(amount) for name, amount in written.items()})
