"""Puts the goal-directed user in a logged caller's place, and notes each choice that was made.

This is Scheffler and Young's section 4.5.3. The user's own parts say what was due in each turn,
knowing only the caller's task and the past.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.prompt import State
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.agents.users.searcher import Situation
from dialogsim.configs.users import ConfusionSettings
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.networks import ChoicePoint, Option
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import UNLISTED, Code, Codes, Question, Scene, Script, Translator
from dialogsim.fitting.walks import Step, parse
from dialogsim.point import Point

CONFUSED_KINDS = [Kind[name.upper()] for name in ConfusionSettings.model_fields]


class Toss(NamedTuple):
    """Whether something happened, at a choice point or else with the subject ''."""

    setting: str
    subject: str
    happened: bool


class Pick(NamedTuple):
    """One of several options that the goal allowed."""

    point: str
    position: int
    allowed: tuple[int, ...]


class Observation(NamedTuple):
    place: Place
    situation: Situation
    confusion: Kind = Kind.NOTHING
    is_explained: bool = True
    choices: tuple[Toss, ...] = ()
    wordless: tuple[Toss, ...] | None = None  # the choices that would have left it empty
    picks: tuple[Pick, ...] = ()
    portion: tuple[int, int] | None = None  # slots given, of several that were asked for


class Observed(NamedTuple):
    turns: list[Observation]
    waits: int  # turns in which it still wanted something
    gave_up: bool  # by hanging up
    success: bool


class Understudy:
    def __init__(self, plain: Point, translator: Translator, places: dict[Question, Place]) -> None:
        """`plain` is a study of the domain with every setting left out."""
        self.dialogue = dialogue = plain.new_dialogue()
        self.translator, self.places, self.domain = translator, places, plain.domain
        user = dialogue.users[0]
        assert isinstance(user, GoalDirectedUser)
        self.user, self.speaker, self.goals = user, user.speaker, dialogue.goals
        self.states = {place: State(place.name, 0, place.syntax) for place in places.values()}

    def observe(self, script: Script) -> Observed:
        judge, prompt = self.dialogue.judge, self.dialogue.prompt
        self.begin(script)
        observations, waits = [], 0
        before: Codes = ()
        for scene in script.scenes:
            self.put(scene)
            judge.hear_prompt(prompt)
            waits += self.goals.current.exists()
            observations.append(self.answer(scene, before))
            before = scene.meant
            judge.hear_reply(self.dialogue.said)
        prompt.clear_question()
        prompt.news = self.news(script.closing)
        judge.hear_prompt(prompt)
        last, call = script.scenes[-1], script.call
        took_leave = Code(Kind.BYE) in (*last.meant, *last.heard) or script.closing or call.success
        hung_up = call.ending == "hung_up" if call.ending else not took_leave
        gave_up = hung_up and judge.wants_more()
        judge.conclude()
        return Observed(observations, waits, gave_up, judge.success)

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

    def put(self, scene: Scene) -> None:
        prompt = self.dialogue.prompt
        prompt.clear_question()
        prompt.state, prompt.task = self.states[self.places[scene.question]], scene.question.task
        prompt.news = self.news(scene.news)
        prompt.asks = _acts([code for code in scene.asked if code.kind == Kind.ASK])
        prompt.checks = _acts(
            [code for code in scene.asked if Kind.CONFIRM <= code.kind <= Kind.ECHO]
        )
        prompt.tells = _acts([code for code in scene.asked if code.kind >= Kind.RESULT])
        for code in scene.asked:
            if Kind.ASK_TASK <= code.kind <= Kind.WELCOME:
                prompt.lead.become(*code)
        if not scene.asked:
            prompt.lead.become(Kind[scene.question.texts[0].upper()], NONE, NONE)

    def news(self, news: Codes) -> Acts:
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
        return _acts(codes)

    def answer(self, scene: Scene, before: Codes) -> Observation:
        user, prompt, meant = self.user, self.dialogue.prompt, scene.meant
        seen = Observation(self.places[scene.question], user.size_up(prompt))
        self.dialogue.said.clear()
        if (
            any(code.kind == Kind.REPHRASE for code in scene.news)
            and meant == before
            and before[0].kind < Kind.SILENCE
        ):
            return seen  # it only said the same again
        if meant[0].kind in CONFUSED_KINDS:
            if meant[0].kind in (Kind.GO_BACK, Kind.START_OVER):
                self.goals.unmark()
            return seen._replace(confusion=meant[0].kind, is_explained=scene.is_whole)
        command = user.move_to_goal(prompt, self.goals.current)
        if meant[0].kind >= Kind.SILENCE:
            if meant[0].kind == Kind.CANCEL:
                self.goals.unmark()
            operator = Toss("operator", "", meant[0].kind == Kind.OPERATOR)
            return seen._replace(
                is_explained=meant[0].kind == command or operator.happened, choices=(operator,)
            )
        self.speaker.goal = self.goals.current
        steps = parse(seen.place.syntax, tuple(code.intention for code in meant))
        if steps is None or command != Kind.NOTHING:
            for code in meant:
                self.say(Option(code.kind, code.subject, [], []), code)
            return seen._replace(is_explained=False)
        seen = self.follow(steps, meant, self.deny_or_hold_back(seen, meant))
        return seen._replace(is_explained=seen.is_explained and scene.is_whole)

    def deny_or_hold_back(self, seen: Observation, meant: Codes) -> Observation:
        """The user's choices before it begins to speak."""
        prompt, speaker = self.dialogue.prompt, self.speaker
        choices = [Toss("operator", "", False)]
        if speaker.answer == Kind.YES and prompt.lead.kind != Kind.ANYTHING_ELSE:
            choices.append(Toss("false_denial", "", Code(Kind.NO) in meant))
            speaker.answer = Kind.NO if choices[-1].happened else Kind.YES
        asked = {act.subject for act in prompt.asks.all()}
        given = asked & {code.subject for code in meant if code.kind == Kind.INFORM}
        if len(asked) > 1 and given:
            for slot in asked - given:
                speaker.goal.details[slot].urge = Urge.SUPPLIED
            seen = seen._replace(portion=(len(given), len(asked)))
        return seen._replace(choices=tuple(choices))

    def follow(self, steps: tuple[Step, ...], meant: Codes, seen: Observation) -> Observation:
        wordless = self.wordless(seen.place.syntax.points)
        choices, picks, is_explained = list(seen.choices), [], True
        for point, option, position, _ in steps:
            setting, allowed = self.stance(point)
            speaks = option is not point.null
            if setting:
                choices.append(Toss(setting, point.name, speaks != (setting == "omits")))
            if not speaks:
                is_explained &= bool(setting) or not allowed
                continue
            taken = point.options.index(option)
            is_explained &= taken in allowed
            if len(allowed) > 1:
                picks.append(Pick(point.name, taken, allowed))
            code, goal = meant[position], self.speaker.goal
            if code.kind == Kind.INFORM and self.speaker.searcher.could_relent(goal, code.subject):
                choices.append(Toss("relents", "", code.value != goal.details[code.subject].value))
            self.say(option, code)
        if not is_explained:
            return seen._replace(is_explained=False, choices=(), portion=None)
        return seen._replace(choices=tuple(choices), wordless=wordless, picks=tuple(picks))

    def stance(self, point: ChoicePoint) -> tuple[str, tuple[int, ...]]:
        """The setting that decides whether `Speaker.choose` speaks here, and what it can say."""
        speaker = self.speaker
        urges = [speaker.urge(option.kind, option.subject) for option in point.options]
        if Urge.DUE in urges:
            return "omits" if point.optional else "", (urges.index(Urge.DUE),)
        steering = point.nested and speaker.has_way_to_due(point)
        may_skip = point.optional and (not steering or speaker.leads_to_due(point.null))
        least = max(*urges, Urge.SUPPLIED) if may_skip else Urge.SUPPLIED
        allowed = tuple(
            position
            for position, option in enumerate(point.options)
            if urges[position] >= least and (not steering or speaker.leads_to_due(option))
        )
        if not (may_skip and allowed):
            return "", allowed
        return "choices" if least == Urge.UNSAID else "needless", allowed

    def wordless(self, points: list[ChoicePoint]) -> tuple[Toss, ...] | None:
        choices: list[Toss] = []
        for point in points:
            setting, allowed = self.stance(point)
            rest = self.wordless(point.null.then)
            if (allowed and not setting) or rest is None:
                return None
            choices += [Toss(setting, point.name, setting == "omits")] * bool(setting) + list(rest)
        return tuple(choices)

    def say(self, option: Option, code: Code) -> None:
        goal = self.speaker.goal
        if code.kind == Kind.INFORM and goal.details[code.subject].value == NONE:
            return
        if code.kind == Kind.INFORM and code.value != goal.details[code.subject].value:
            self.change_mind(goal, code)
        self.speaker.say(option, self.dialogue.said)

    def change_mind(self, goal: Goal, code: Code) -> None:
        """In a search, the task's own value is what it will fall back on."""
        quest, before = goal.quest, goal.details[code.subject]
        if goal.task.is_search() and quest.fallback_slot == NONE and not before.assumed:
            quest.fallback_slot, quest.fallback_value = code.subject, before.value
        elif (quest.fallback_slot, quest.fallback_value) == code[1:]:
            quest.fallback_slot = NONE
        self.want(goal, code.subject, code.value)


def _acts(codes: list[Code]) -> Acts:
    acts = Acts.with_room(len(codes))
    for code in codes:
        acts.add(*code)
    return acts
