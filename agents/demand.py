"""Where goals come from: the domain's frequencies, or a study's scenarios."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.wishes import Wishes
from dialogsim.configs.users import ScenarioSettings
from dialogsim.domains.acts import NONE, Acts
from dialogsim.domains.chances import shares_of
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes, shorten
from dialogsim.domains.parts import part
from dialogsim.domains.tables import SlotValue, Task, TaskKind

TRIAL_DRAWS = 5_000


@part
class Request:
    """A task, with any values that a scenario fixes."""

    task: Task
    fixed: list[SlotValue]
    wishes: Wishes

    def draw(self, goals: Goals, dice: Dice) -> None:
        goal = goals.add(self.task)
        if self.task.is_search():
            self.wishes.draw(goal, self.fixed, dice)
            return
        while not self.try_to_draw(goal, dice):
            pass

    def try_to_draw(self, goal: Goal, dice: Dice) -> bool:
        """Draw the goal's values once, and say whether they are possible together."""
        task, details = self.task, goal.details
        for slot in task.slots:
            detail = details[slot.index]
            detail.value = dice.value(slot)
            detail.urge = Urge.UNSAID
            detail.assumed = detail.ever_sent = False
        for default in task.defaults:
            if dice.happens(task.keeps_default):
                details[default.slot].value = default.value
        for given in self.fixed:
            details[given.slot].value = given.value
        for dependency in task.dependencies:
            implied = dependency.value_for(details[dependency.source].value)
            if implied != NONE:
                details[dependency.target].value = implied
        for default in task.defaults:
            detail = details[default.slot]
            if detail.value == default.value:
                detail.assumed, detail.urge = True, Urge.SUPPLIED
        return self.allows(goal)

    def allows(self, goal: Goal) -> bool:
        for given in self.fixed:
            if goal.details[given.slot].value != given.value:
                return False
        for constraint in self.task.constraints:
            if not constraint.condition.holds(goal):
                return False
        return True


@part
class Demand:
    dice: Dice
    identifications: list[Request]
    services: list[Request]
    frequencies: list[float]
    count_chances: list[float]  # of one task, two tasks and so on
    scenarios: list[list[Request]]
    scenario_shares: list[float]
    scenario: int = NONE  # of the call in progress

    def draw(self, goals: Goals) -> None:
        goals.clear()
        for request in self.identifications:
            request.draw(goals, self.dice)
        if len(self.scenarios) > 0:
            self.scenario = self.dice.option(self.scenario_shares)
            for request in self.scenarios[self.scenario]:
                request.draw(goals, self.dice)
        else:
            for _ in range(self.dice.option(self.count_chances) + 1):
                self.services[self.dice.option(self.frequencies)].draw(goals, self.dice)

    def most_services(self) -> int:
        return max(map(len, self.scenarios), default=len(self.count_chances))

    def wanted_tasks(self) -> list[Task]:
        """The services that some caller will ask for."""
        if self.scenarios:
            return list({request.task: None for scenario in self.scenarios for request in scenario})
        drawn = zip(self.services, self.frequencies, strict=True)
        return [request.task for request, frequency in drawn if frequency]


def build_demand(
    domain: Domain, scenarios: list[ScenarioSettings], dice: Dice, mistakes: Mistakes
) -> Demand:
    def drawn(task: Task) -> Request:
        return _possible(
            Request(task, [], _wishes(domain)), domain, domain.mistakes.at("tasks", task.name)
        )

    counts = {count: chance for count, chance in domain.settings.tasks_per_call.items() if chance}
    return Demand(
        dice=dice,
        identifications=[drawn(task) for task in domain.identifications],
        services=[drawn(task) for task in domain.services],
        frequencies=[domain.settings.tasks[task.name].frequency for task in domain.services],
        count_chances=[counts.get(count + 1, 0.0) for count in range(max(counts, default=1))],
        scenarios=[
            _requests(scenario, domain, mistakes.at(position, "tasks"))
            for position, scenario in enumerate(scenarios)
        ],
        scenario_shares=shares_of([scenario.share for scenario in scenarios], mistakes),
    )


def _requests(scenario: ScenarioSettings, domain: Domain, mistakes: Mistakes) -> list[Request]:
    requests = []
    for position, written in enumerate(scenario.tasks):
        [(name, values)] = written.items()
        here = mistakes.at(position, name)
        if not (task := here.look_up(name, domain.tasks, "task")):
            continue
        if task.kind == TaskKind.IDENTIFICATION:
            here.add("every caller can identify itself when asked; leave this task out")
            continue
        own = {slot.name: slot for slot in task.slots}
        fixed = [
            SlotValue(slot.index, slot.values.look_up(text, key, here.at(key)))
            for key, text in values.items()
            if (slot := here.at(key).look_up(key, own, f"slot of {name} called"))
        ]
        requests.append(_possible(Request(task, fixed, _wishes(domain)), domain, here))
    return requests


def _wishes(domain: Domain) -> Wishes:
    room = len(domain.catalogue.columns)
    return Wishes(domain.catalogue, Acts.with_room(room), Acts.with_room(room))


def _possible(request: Request, domain: Domain, mistakes: Mistakes) -> Request:
    """Goals are drawn until they are possible, so that must not take for ever."""
    if (request.task.constraints or request.fixed) and not request.task.is_search():
        goal = Goals.with_room(1, len(domain.slots)).add(request.task)
        dice = Dice.for_stream(0, 0)
        if not any(request.try_to_draw(goal, dice) for _ in range(TRIAL_DRAWS)):
            mistakes.add(
                f"none of {TRIAL_DRAWS:,} random goals met {_obstacle(request, goal, domain)}; "
                "loosen that, or change the values"
            )
    return request


def _obstacle(request: Request, goal: Goal, domain: Domain) -> str:
    """What the last draw failed on."""
    for given in request.fixed:
        if goal.details[given.slot].value != given.value:
            return f"the `depends_on` of {list(domain.slots)[given.slot]}"
    broken = next(each for each in request.task.constraints if not each.condition.holds(goal))
    return f"the constraint {shorten(broken.condition.text)}"
