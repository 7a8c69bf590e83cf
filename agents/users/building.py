"""From the settings of a user type to a user."""

import math

from dialogsim.agents.choices import NoGoalChoices, OddsByState, as_odds, back_off, domain_chances
from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.portion import NO_LIMIT, Portion
from dialogsim.agents.prompt import State
from dialogsim.agents.stage import Stage
from dialogsim.agents.users.bigram import BigramUser
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.agents.users.searcher import Searcher
from dialogsim.agents.users.speaker import Speaker
from dialogsim.agents.users.temper import Temper
from dialogsim.configs.users import GOAL_DIRECTED_ONLY, ConfusionSettings, UserSettings
from dialogsim.domains.acts import Kind
from dialogsim.domains.chances import at_most_one, complete
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import ChoicePoint
from dialogsim.domains.syntaxes import OPTION_KINDS

User = GoalDirectedUser | BigramUser

_RECOVERY = {"correct": Kind.NOTHING, "go-back": Kind.GO_BACK, "start-over": Kind.START_OVER}
_GENERAL = ""  # in place of a state's name


def build_user(settings: UserSettings, stage: Stage, dice: Dice, mistakes: Mistakes) -> User:
    stage.callers_places.check(settings.within, mistakes.at("in"))
    temper = _build_temper(settings, stage, dice, mistakes)
    by_point = _Choices(settings, stage, mistakes).by_point()
    if settings.model == "bigram":
        for key in settings.changed(GOAL_DIRECTED_ONLY):
            mistakes.at(key).add("a bigram user has no goal, so this does nothing; remove it")
        choices = NoGoalChoices(by_point, list(stage.domain.slots.values()), dice)
        return BigramUser(stage.goals, temper, stage.agenda, choices)
    forms = dict(zip(by_point, stage.domain.points.values(), strict=True))
    weights = [0.0] * max(len(point.options) for point in forms.values())
    volunteers = any(
        odds.total > 0
        for by_state, point in forms.items()
        if any(option.kind == Kind.INFORM for option in point.options)
        for odds in (by_state.usual, *by_state.special)
    )
    is_loose = any(each.omits or each.needless for each in (settings, *settings.within.values()))
    return GoalDirectedUser(
        goals=stage.goals,
        temper=temper,
        speaker=Speaker(
            goals=stage.goals,
            traits=stage.traits,
            agenda=stage.agenda,
            searcher=Searcher(stage.goals, dice, settings.relents),
            by_point=by_point,
            omissions=_slips(settings, "omits", stage, mistakes) if is_loose else [],
            needless=_slips(settings, "needless", stage, mistakes) if is_loose else [],
            volunteers=volunteers or is_loose,
            dice=dice,
            weights=weights,
            goal=stage.goals.no_goal,
        ),
        dice=dice,
        portion=Portion.named(settings.reply),
        answering=stage.spare_utterance,
        attention=settings.attention or NO_LIMIT,
        false_denial=settings.false_denial,
        recovery=_RECOVERY[settings.recovery],
        out_of_scope=settings.out_of_scope,
    )


def _build_temper(settings: UserSettings, stage: Stage, dice: Dice, mistakes: Mistakes) -> Temper:
    def odds(confusion: ConfusionSettings | None, here: Mistakes) -> Odds:
        chances = [chance for _, chance in confusion or ConfusionSettings()]
        return Odds.of(at_most_one(chances, here.at("confused")))

    written = {
        name: odds(habits.confused, mistakes.at("in", name))
        for name, habits in settings.within.items()
        if habits.confused
    }
    return Temper(
        dice=dice,
        traits=stage.traits,
        confusion=_by_state(odds(settings.confused, mistakes), written, stage),
        confused_kinds=[Kind[name.upper()] for name in ConfusionSettings.model_fields],
        helped=settings.helped,
        patience=settings.patience or math.inf,
        prefers_operator=settings.gives_up == "operator",
        hang_up=settings.hang_up,
        operator=settings.operator,
    )


def _slips(settings: UserSettings, key: str, stage: Stage, mistakes: Mistakes) -> list[OddsByState]:
    """The chances that `omits` or `needless` gives, by choice point."""
    written: dict[ChoicePoint, dict[str, Odds]] = {
        each: {} for each in stage.domain.points.values()
    }
    for place, habits in ({_GENERAL: settings} | settings.within).items():
        for name, chance in getattr(habits, key).items():
            here = (mistakes.at("in", place) if place else mistakes).at(key, name)
            if point := here.look_up(name, stage.domain.points, "choice point"):
                written[point][place] = Odds.of([chance])
                if not point.optional:
                    here.add("this choice point is not optional; give it the option `nothing`")
    return [_by_state(odds.pop(_GENERAL, Odds.of([])), odds, stage) for odds in written.values()]


def _by_state(usual: Odds, written: dict[str, Odds], stage: Stage) -> OddsByState:
    special = {
        state: [written[name] for name in back_off(state) if name in written][-1]
        for state in stage.callers_places.among(written)
    }
    return OddsByState.of(usual, special)


class _Choices:
    """Lays a user's habits, and then its own chances, over the domain's."""

    def __init__(self, settings: UserSettings, stage: Stage, mistakes: Mistakes) -> None:
        self.settings, self.stage = settings, stage
        self.own: dict[ChoicePoint, dict[str, tuple[dict[int, float], Mistakes]]] = {}
        for place, habits in ({_GENERAL: settings} | settings.within).items():
            for name, chances in habits.choices.items():
                here = (mistakes.at("in", place) if place else mistakes).at("choices", name)
                if point := here.look_up(name, stage.domain.points, "choice point"):
                    self.own.setdefault(point, {})[place] = self.read(point, chances, here), here

    def read(
        self, point: ChoicePoint, chances: dict[str, float], mistakes: Mistakes
    ) -> dict[int, float]:
        intentions = self.stage.domain.intentions
        known = {
            intentions.write(option.intention()): position
            for position, option in enumerate(point.every_option())
        }
        given = {}
        for text, chance in chances.items():
            if intention := intentions.read(text, OPTION_KINDS, mistakes.at(text)):
                position = mistakes.at(text).look_up(intentions.write(intention), known, "option")
                given[position or 0] = chance
        return given

    def by_point(self) -> list[OddsByState]:
        table: list[OddsByState] = []
        for point, alike in zip(self.stage.domain.points.values(), self.stage.alike, strict=True):
            shares = alike is not point and point not in self.own and alike not in self.own
            table.append(table[alike.index] if shares else self.at(point))
        return table

    def at(self, point: ChoicePoint) -> OddsByState:
        if point not in self.own and self.habit(point, point.written) is None:
            return self.stage.domain_odds[point.index]
        states = self.stage.callers_places.among([*point.chances_in, *self.own.get(point, {})])
        special = {state: self.odds(point, state) for state in states}
        return OddsByState.of(self.odds(point, None), special)

    def odds(self, point: ChoicePoint, state: State | None) -> Odds:
        chances = domain_chances(point, state)
        habit = self.habit(
            point, point.written or any(name in point.chances_in for name in back_off(state))
        )
        if habit is not None:
            weights = as_odds(point, chances).chances
            chances = [*(habit * weight / sum(weights) for weight in weights), 1 - habit]
        for place in (_GENERAL, *back_off(state)):
            if place in self.own.get(point, {}):
                given, mistakes = self.own[point][place]
                chances = complete(given, chances, mistakes)
        return as_odds(point, chances)

    def habit(self, point: ChoicePoint, written: bool) -> float | None:
        """The chance of saying something at an optional point, if the user type sets it."""
        kinds = {option.kind for option in point.options}
        if not point.optional:
            return None
        if Kind.TASK in kinds:
            return self.settings.carry_on
        if kinds == {Kind.ANOTHER} and self.settings.model == "goal-directed":
            return None if written and not self.settings.another else self.settings.another
        if Kind.INFORM not in kinds:
            return self.settings.combine if Kind.ALSO in kinds else None
        reticent = not written and self.settings.model == "goal-directed"
        return 0.0 if reticent and self.settings.volunteer is None else self.settings.volunteer
