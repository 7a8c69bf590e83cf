"""The fields of a call's record, and the metrics that a study has."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from dialogsim.configs.schema import StudySettings
from dialogsim.domains.domain import Domain
from dialogsim.ratios import ratios_of


class Field(IntEnum):
    USER = 0
    SCENARIO = 1
    ENDING = 2
    # Numbers
    TURNS = 3
    EFFICIENCY = 4
    SLOTS_SENT = 5
    SLOTS_NEEDED = 6
    COST = 7
    # Truths
    SUCCESS = 8
    CONFUSED = 9
    CONTAINED = 10
    HUNG_UP = 11
    WRONG_TRANSACTION = 12
    DIALOGUE_FAILURE = 13
    BACKEND_FAILURE = 14
    TURN_LIMIT = 15
    ACCEPTABLE_TURNS = 16
    ACCEPTABLE_EFFICIENCY = 17
    SATISFIED = 18


class Extra(IntEnum):
    """The fields that a record has only if the study asks for them."""

    PATH_SCORE = -1
    CALL_TIME = -2
    BARGE_INS = -3
    # For the path chart:
    SHORTEST = -4
    REFERENCE = -5
    LIMIT = -6
    ERRAND = -7
    LAST_STATE = -8
    FIRST_STEP = -9  # and the later steps, downward


HAS_TASK = len(Field)
BAD_CALL = HAS_TASK + 1
"""The population's own condition. The study's metrics follow it."""


class Metric(NamedTuple):
    field: int | None  # of the record that it is the mean of, if it is one
    is_rate: bool = True
    sign: int = 0  # 1 if more is better, -1 if less is, and 0 if that is not known


METRICS = {
    "success": Metric(Field.SUCCESS, sign=1),
    "turns": Metric(Field.TURNS, False, -1),
    "turns_per_goal": Metric(None, False, -1),
    "turns_to_exit": Metric(None, False, -1),
    "efficiency": Metric(Field.EFFICIENCY, False, 1),
    "confused": Metric(Field.CONFUSED, sign=-1),
    "contained": Metric(Field.CONTAINED, sign=1),
    "hang_ups": Metric(Field.HUNG_UP, sign=-1),
    "wrong_transactions": Metric(Field.WRONG_TRANSACTION, sign=-1),
    "dialogue_failures": Metric(Field.DIALOGUE_FAILURE, sign=-1),
    "backend_failures": Metric(Field.BACKEND_FAILURE, sign=-1),
    "turn_limit": Metric(Field.TURN_LIMIT, sign=-1),
    "acceptable_turns": Metric(Field.ACCEPTABLE_TURNS, sign=1),
    "acceptable_efficiency": Metric(Field.ACCEPTABLE_EFFICIENCY, sign=1),
    "satisfied": Metric(Field.SATISFIED, sign=1),
}


PATH_METRICS = {"path_score": Metric(Extra.PATH_SCORE, False, 1)}
TIME_METRICS = {
    "call_time": Metric(Extra.CALL_TIME, False, -1),
    "barge_ins": Metric(Extra.BARGE_INS, False),
}
STEPS_IN_ONE = {"path_score": 2**16, "call_time": 100, "barge_ins": 1}
"""Each is counted in whole steps, so that its sums are exact."""
LONGEST_CALL = 36_000.0  # seconds; the squares of more would overflow a tally


def is_scored(settings: StudySettings) -> bool:
    return settings.path is not None or _mentions(settings, PATH_METRICS)


def is_timed(settings: StudySettings) -> bool:
    interrupts = any(user.barge_in is not None for user in settings.users)
    return interrupts or settings.timing is not None or _mentions(settings, TIME_METRICS)


def _mentions(settings: StudySettings, metrics: dict[str, Metric]) -> bool:
    """A study's own metric may have the same name, and is then the one that is meant."""
    texts = [*settings.goals.values(), *settings.metrics.values(), *settings.precision]
    texts += [*settings.maximize, *settings.minimize]
    texts += [settings.population.bad_call] if settings.population else []
    words = set(re.findall(r"\w+", " ".join(texts)))
    return any(name in words and name not in settings.metrics for name in metrics)


def extras_of(settings: StudySettings) -> dict[str, Metric]:
    scored, timed = is_scored(settings), is_timed(settings)
    return (PATH_METRICS if scored else {}) | (TIME_METRICS if timed else {})


def metrics_of(settings: StudySettings, domain: Domain) -> dict[str, Metric]:
    cost = {"cost": Metric(Field.COST, False, -1)} if settings.prices else {}
    own = {name: Metric(BAD_CALL + number) for number, name in enumerate(settings.metrics, 1)}
    ratios = {
        name: Metric(None, ratio.is_rate, ratio.sign)
        for name, ratio in ratios_of(settings, domain).items()
    }
    return METRICS | cost | extras_of(settings) | ratios | own
