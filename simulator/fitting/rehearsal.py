"""A simulated dialogue that is given a logged caller's goals, and the logged prompts."""

import itertools

from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.prompt import State
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import UNLISTED, Code, Codes, Scene, Script, Translator, fill
from dialogsim.point import Point


class Rehearsal:
    def __init__(self, point: Point, translator: Translator) -> None:
        self.dialogue, self.domain, self.translator = point.new_dialogue(), point.domain, translator
        self.goals = self.dialogue.goals

    def begin(self, script: Script) -> None:
        goals, domain = self.goals, self.domain
        tasks = [task for task in script.call.tasks if task.name in domain.tasks]
        if len(tasks) > len(goals.storage):
            goals.storage += Goals.with_room(
                len(tasks), len(domain.slots), domain.catalogue
            ).storage
        goals.clear()
        for wanted in tasks:
            goal = goals.add(task := domain.tasks[wanted.name or ""])
            goal.quest.begin()
            for slot in task.slots:
                text = wanted.constraints.get(slot.name)
                value = UNLISTED if text is None else self.translator.value(slot.index, text)
                if task.is_search() and text is None:
                    value = domain.catalogue.columns[slot.index].dont_care
                self.want(goal, slot.index, value)
            for name in wanted.requests if task.is_search() else ():
                if name in domain.slots:
                    goal.quest.facts[domain.slots[name].index].wanted = True
        self.dialogue.judge.begin()

    def want(self, goal: Goal, slot: int, value: int) -> None:
        detail, task = goal.details[slot], goal.task
        detail.value, detail.ever_sent = value, False
        detail.assumed = any(each.slot == slot and each.value == value for each in task.defaults)
        detail.assumed |= task.is_search() and not self.domain.catalogue.constrains(slot, value)
        detail.urge = Urge.SUPPLIED if detail.assumed else Urge.UNSAID

    def put(self, scene: Scene, place: Place) -> None:
        prompt = self.dialogue.prompt
        prompt.state, prompt.task = State(place.name, 0, place.syntax), scene.question.task
        self.tell(scene.news)
        for acts, least, most in (
            (prompt.asks, Kind.ASK, Kind.ASK),
            (prompt.checks, Kind.CONFIRM, Kind.ECHO),
            (prompt.tells, Kind.RESULT, Kind.NO_OTHER),
        ):
            _hold(acts, [code for code in scene.asked if least <= code.kind <= most])
        for code in scene.asked:
            if Kind.ASK_TASK <= code.kind <= Kind.WELCOME:
                prompt.lead.become(*code)
        if not scene.asked:
            prompt.lead.become(Kind[scene.question.texts[0].upper()], NONE, NONE)

    def tell(self, news: Codes) -> None:
        """The judge expects a result for each slot. One that was not logged is taken as right."""
        codes = []
        for position, code in enumerate(news):
            codes += [code] * (code.kind != Kind.RESULT)
            if (
                code.kind == Kind.DONE
                and not (task := self.translator.tasks[code.subject]).is_search()
            ):
                results = itertools.takewhile(
                    lambda each: each.kind == Kind.RESULT, news[position + 1 :]
                )
                told, truth = (
                    {each.subject: each for each in results},
                    self.goals.for_task(task).details,
                )
                codes += [
                    told.get(slot, Code(Kind.RESULT, slot, truth[slot].value))
                    for slot in task.slot_indexes
                ]
        self.dialogue.prompt.clear_question()
        _hold(self.dialogue.prompt.news, codes)

    def change_mind(self, goal: Goal, code: Code) -> None:
        """In a search, the task's own value is what it will fall back on."""
        quest, before = goal.quest, goal.details[code.subject]
        if goal.task.is_search() and quest.fallback_slot == NONE and not before.assumed:
            quest.fallback_slot, quest.fallback_value = code.subject, before.value
        elif (quest.fallback_slot, quest.fallback_value) == code[1:]:
            quest.fallback_slot = NONE
        self.want(goal, code.subject, code.value)


def _hold(acts: Acts, codes: list[Code]) -> None:
    """A logged prompt may be longer than any that the simulator makes room for."""
    if len(codes) >= len(acts.storage):
        acts.storage = Acts.with_room(len(codes)).storage
    fill(acts, codes)
