"""Puts the goal-directed user in a logged caller's place, and notes each choice that was made.

This is Scheffler and Young's section 4.5.3. The user's own parts say what was due in each turn,
knowing only the caller's task and the past.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

from dialogsim.agents.goals import Urge
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.agents.users.searcher import Situation
from dialogsim.configs.users import ConfusionSettings
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.networks import ChoicePoint, Option
from dialogsim.fitting.places import Place
from dialogsim.fitting.rehearsal import Rehearsal
from dialogsim.fitting.scenes import Code, Codes, Question, Scene, Script, Translator
from dialogsim.fitting.walks import Step, parse
from dialogsim.point import Point

CONFUSED_KINDS = [Kind[name.upper()] for name in ConfusionSettings.model_fields]

Stance = tuple[str, tuple[int, ...]]
"""The setting that decides whether it speaks at a choice point, and the options that it can say."""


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


class Understudy(Rehearsal):
    def __init__(self, plain: Point, translator: Translator, places: dict[Question, Place]) -> None:
        """`plain` is a study of the domain with every setting left out."""
        super().__init__(plain, translator)
        user = self.dialogue.users[0]
        assert isinstance(user, GoalDirectedUser)
        self.user, self.speaker, self.places = user, user.speaker, places
        self.stances: dict[ChoicePoint, Stance] = {}  # which hold until it next says something

    def observe(self, script: Script) -> Observed:
        judge, prompt = self.dialogue.judge, self.dialogue.prompt
        self.begin(script)
        observations, waits = [], 0
        before: Codes = ()
        for scene in script.scenes:
            self.put(scene, self.places[scene.question])
            judge.hear_prompt(prompt)
            waits += self.goals.current.exists()
            observations.append(self.answer(scene, before))
            before = scene.meant
            judge.hear_reply(self.dialogue.said)
        self.tell(script.closing)
        judge.hear_prompt(prompt)
        last, call = script.scenes[-1], script.call
        took_leave = Code(Kind.BYE) in (*last.meant, *last.heard) or script.closing or call.success
        hung_up = call.ending == "hung_up" if call.ending else not took_leave
        gave_up = hung_up and judge.wants_more()
        judge.conclude()
        return Observed(observations, waits, gave_up, judge.success)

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
        steps = parse(seen.place.syntax, scene.said)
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
        self.stances.clear()
        wordless = self.wordless(seen.place.syntax.points)
        choices, picks, is_explained = list(seen.choices), [], True
        for point, option, position, _ in steps:
            setting, allowed = self.stances.get(point) or self.stance(point)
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
            self.stances.clear()
        if not is_explained:
            return seen._replace(is_explained=False, choices=(), portion=None)
        return seen._replace(choices=tuple(choices), wordless=wordless, picks=tuple(picks))

    def stance(self, point: ChoicePoint) -> Stance:
        speaker, leading = self.speaker, None
        urges = tuple([speaker.urge(option.kind, option.subject) for option in point.options])
        if point.nested and Urge.DUE not in urges and speaker.has_way_to_due(point):
            leading = tuple(map(speaker.leads_to_due, (*point.options, point.null)))
        return _stance(point.optional, urges, leading)

    def wordless(self, points: list[ChoicePoint]) -> tuple[Toss, ...] | None:
        choices: list[Toss] = []
        for point in points:
            setting, allowed = self.stances[point] = self.stance(point)
            rest = self.wordless(point.null.then) if point.null.then else ()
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


@functools.lru_cache(maxsize=10_000)
def _stance(optional: bool, urges: tuple[Urge, ...], leading: tuple[bool, ...] | None) -> Stance:
    """The branches of `Speaker.choose`, without the dice.

    When it steers, `leading` says which options lead to what is due, and last whether silence does.
    """
    if Urge.DUE in urges:
        return "omits" if optional else "", (urges.index(Urge.DUE),)
    may_skip = optional and (not leading or leading[-1])
    least = max(*urges, Urge.SUPPLIED) if may_skip else Urge.SUPPLIED
    allowed = tuple(
        at for at, urge in enumerate(urges) if urge >= least and (not leading or leading[at])
    )
    if not (may_skip and allowed):
        return "", allowed
    return "choices" if least == Urge.UNSAID else "needless", allowed
