"""The record of a finished call: what metrics, conditions and comparisons can ask about it."""

from __future__ import annotations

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
from dialogsim.measures import (
    BAD_CALL,
    HAS_TASK,
    LONGEST_CALL,
    METRICS,
    Extra,
    Field,
    extras_of,
    is_scored,
)
from dialogsim.ratios import ratios_of

_COLUMNS = ("point", "index", "cost")  # of saved records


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
