"""The record of a finished call: what metrics, conditions and comparisons can ask about it."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from dialogsim.agents.goals import Goal
from dialogsim.agents.prompt import Ending
from dialogsim.agents.trail import Trail
from dialogsim.agents.yardstick import Yardstick
from dialogsim.configs.analysis import PriceSettings
from dialogsim.configs.paths import PathSettings
from dialogsim.configs.schema import StudySettings
from dialogsim.dialogue import Dialogue
from dialogsim.domains.condition_parser import Term, Vocabulary, parse_condition
from dialogsim.domains.conditions import Condition
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part
from dialogsim.domains.tables import TaskKind
from dialogsim.domains.values import Values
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


_COLUMNS = ("point", "index", "cost")  # of saved records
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


@part
class Record:
    dialogue: Dialogue
    acceptable_turns: float
    acceptable_efficiency: float
    satisfying_efficiency: float
    turn_price: float
    hand_over_price: float
    wrong_transaction_price: float
    yardstick: Yardstick
    has_menu: bool
    conditions: list[Condition]  # for a bad call, and then for the study's own metrics

    def value(self, field: int) -> float:
        if field >= BAD_CALL:
            return 1.0 if self.conditions[field - BAD_CALL].holds(self) else 0.0
        return self.fact(field, 0)

    def fact(self, fact: int, subject: int) -> float:
        dialogue, judge = self.dialogue, self.dialogue.judge
        if fact >= Field.SUCCESS:
            return 1.0 * self.is_true(fact, subject)
        if fact < 0:
            return self.extra(fact)
        if fact == Field.TURNS:
            return float(judge.turns)
        if fact == Field.EFFICIENCY:
            return judge.efficiency
        if fact == Field.USER:
            return float(dialogue.user_type)
        if fact == Field.SCENARIO:
            return float(dialogue.demand.scenario)
        if fact == Field.ENDING:
            return float(dialogue.ending.value)
        if fact == Field.COST:
            return self.cost()
        return float(judge.slots_sent if fact == Field.SLOTS_SENT else judge.slots_needed)

    def extra(self, fact: int) -> float:
        stopwatch, trail, judge = self.dialogue.stopwatch, self.dialogue.trail, self.dialogue.judge
        if fact <= Extra.FIRST_STEP:
            return float(trail.steps[Extra.FIRST_STEP - fact])
        if fact == Extra.CALL_TIME:
            return min(stopwatch.seconds, LONGEST_CALL)
        if fact == Extra.BARGE_INS:
            return float(stopwatch.barge_ins)
        if fact == Extra.LAST_STATE:
            return float(trail.last_state)
        yardstick = self.yardstick
        yardstick.begin(trail.takes_leave)
        for goal in self.dialogue.goals.all():
            self.measure(goal)
        if fact == Extra.PATH_SCORE:
            return yardstick.score(judge.turns, judge.success)
        if fact == Extra.SHORTEST:
            return float(yardstick.shortest())
        if fact == Extra.REFERENCE:
            return float(yardstick.reference())
        return float(yardstick.limit() if fact == Extra.LIMIT else yardstick.errand)

    def measure(self, goal: Goal) -> None:
        task, slots, requests = goal.task, len(goal.task.slots), 0
        if task.is_search():
            for slot in task.slot_indexes:
                slots -= not goal.quest.catalogue.constrains(slot, goal.details[slot].value)
            for slot in task.search.details.slots:
                requests += goal.quest.facts[slot].wanted
        on_a_menu = self.has_menu and task.kind != TaskKind.IDENTIFICATION
        self.yardstick.add_goal(task.index, on_a_menu, slots, requests)

    def is_true(self, fact: int, subject: int) -> bool:
        dialogue, judge = self.dialogue, self.dialogue.judge
        if fact == Field.SUCCESS:
            return judge.success
        if fact == Field.CONFUSED:
            return judge.confused
        if fact == Field.CONTAINED:
            return dialogue.is_contained()
        if fact == Field.HUNG_UP:
            return dialogue.ending == Ending.HUNG_UP
        if fact == Field.WRONG_TRANSACTION:
            return judge.wrong_transaction
        if fact == Field.DIALOGUE_FAILURE:
            return dialogue.ending == Ending.DIALOGUE_FAILURE
        if fact == Field.BACKEND_FAILURE:
            return judge.backend_failed
        if fact == Field.TURN_LIMIT:
            return dialogue.ending == Ending.TURN_LIMIT
        if fact == Field.ACCEPTABLE_TURNS:
            return self.is_short_enough()
        if fact == Field.ACCEPTABLE_EFFICIENCY:
            return self.is_efficient_enough()
        return self.is_satisfying() if fact == Field.SATISFIED else self.has_task(subject)

    def is_short_enough(self) -> bool:
        return self.dialogue.judge.turns < self.acceptable_turns

    def is_efficient_enough(self) -> bool:
        return self.dialogue.judge.efficiency > self.acceptable_efficiency

    def is_satisfying(self) -> bool:
        judge = self.dialogue.judge
        return judge.success & (judge.efficiency > self.satisfying_efficiency)

    def has_task(self, task: int) -> bool:
        for goal in self.dialogue.goals.all():
            if goal.task.index == task:
                return True
        return False

    def cost(self) -> float:
        dialogue = self.dialogue
        return (
            self.turn_price * dialogue.judge.turns
            + self.hand_over_price * (not dialogue.is_contained())
            + self.wrong_transaction_price * dialogue.judge.wrong_transaction
        )


def labels_of(settings: StudySettings) -> dict[Field, list[str]]:
    """The names behind the fields that hold an index."""
    return {
        Field.USER: settings.user_names,
        Field.SCENARIO: settings.scenario_names,
        Field.ENDING: [ending.name.lower() for ending in Ending],
    }


def build_trail(settings: StudySettings, domain: Domain) -> Trail:
    if not is_scored(settings):
        return Trail([], [], [], [])
    return Trail.for_tasks([task.slot_indexes for task in domain.tasks.values()], len(domain.slots))


def build_record(
    dialogue: Dialogue, settings: StudySettings, domain: Domain, mistakes: Mistakes
) -> Record:
    conditions = [Condition.always()]
    if settings.population or settings.metrics:
        # Properties cannot ask for these, since `check` does not keep them with a call's state.
        extras = {name: Term(metric.field or 0) for name, metric in extras_of(settings).items()}
        usual = vocabulary_of(settings, domain)
        vocabulary = Vocabulary({**usual.names, **extras}, usual.functions)
        if settings.population:
            here = mistakes.at("population", "bad_call")
            conditions[0] = parse_condition(settings.population.bad_call, vocabulary, here)
        for name, text in settings.metrics.items():
            conditions.append(parse_condition(text, vocabulary, mistakes.at("metrics", name)))
            if name in (*METRICS, *ratios_of(settings, domain), *vocabulary.names, *_COLUMNS):
                mistakes.at("metrics", name).add("this name is built in; choose another")
    quality, prices = settings.quality, settings.prices or PriceSettings()
    return Record(
        dialogue=dialogue,
        acceptable_turns=quality.turns,
        acceptable_efficiency=quality.efficiency,
        satisfying_efficiency=quality.satisfying,
        turn_price=prices.turn,
        hand_over_price=prices.hand_over,
        wrong_transaction_price=prices.wrong_transaction,
        yardstick=Yardstick.of(settings.path or PathSettings()),
        has_menu=len(domain.services) > 1,
        conditions=conditions,
    )


def vocabulary_of(settings: StudySettings, domain: Domain) -> Vocabulary:
    values = {
        field: Values(tuple(names), len(names)) for field, names in labels_of(settings).items()
    }
    names = {
        field.name.lower(): Term(field, truth=field >= Field.SUCCESS, values=values.get(field))
        for field in Field
        if field != Field.COST or settings.prices
    }
    tasks = {name: Term(HAS_TASK, task.index, truth=True) for name, task in domain.tasks.items()}
    return Vocabulary(names, {"task": tasks})
