"""How a goal-directed user builds an utterance: a walk through the syntax, steered by its goal."""

from __future__ import annotations

from dialogsim.agents.choices import OddsByState
from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.prompt import State
from dialogsim.agents.traits import Traits
from dialogsim.agents.users.searcher import Searcher, Situation
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.networks import Agenda, ChoicePoint, Option
from dialogsim.domains.parts import part

MOST_WALKS = 500  # of a caller who may leave anything out, and means to say something
_BARELY = 1e-9  # lets an option with no chance of its own be taken when there is no other


@part
class Speaker:
    goals: Goals
    traits: Traits
    agenda: Agenda
    searcher: Searcher
    by_point: list[OddsByState]
    omissions: list[OddsByState]  # by point, if it ever leaves out what is due or adds what is not
    needless: list[OddsByState]
    volunteers: bool  # whether it ever says a slot that is not due
    dice: Dice
    weights: list[float]
    goal: Goal  # the one being spoken about
    answer: Kind = Kind.NOTHING
    task_is_due: bool = False

    def prepare(self, goal: Goal, task_is_due: bool) -> None:
        self.goal, self.task_is_due = goal, task_is_due
        self.answer = Kind.NOTHING

    def speak(self, state: State, said: Acts) -> None:
        said.clear()
        free = self.goal.exists() and state.syntax.free_for == self.goal.task.index
        if free and not self.volunteers and self.traits.eagerness == 0:
            self.say_what_is_due(said)
        else:
            for _ in range(MOST_WALKS if self.is_loose() else 1):
                self.walk(state, said)
                if said.size > 0:
                    break
        if said.size == 0:
            # What the syntax cannot express reaches the service as a mumble (their footnote 6).
            said.only(Kind.MUMBLE)

    def is_loose(self) -> bool:
        return len(self.omissions) > 0

    def odds_at(self, tables: list[OddsByState], point: ChoicePoint, state: State) -> Odds:
        return tables[point.index].within(self.searcher.situation.value, state)

    def say_what_is_due(self, said: Acts) -> None:
        """What a walk comes to when the syntax allows anything and nothing is left to chance."""
        said.add_if(self.answer != Kind.NOTHING, self.answer, NONE, NONE)
        for slot in self.goal.task.slot_indexes:
            detail = self.goal.details[slot]
            said.add_if(detail.urge == Urge.DUE, Kind.INFORM, slot, detail.value)
            detail.urge = Urge.SUPPLIED if detail.urge == Urge.DUE else detail.urge

    def walk(self, state: State, said: Acts) -> None:
        agenda = self.agenda
        agenda.start(state.syntax)
        while agenda.size > 0:
            point = agenda.pop()
            option = self.choose(point, state)
            if option.kind != Kind.NOTHING:
                self.say(option, said)
            elif not point.optional:
                said.clear()
                self.goals.unmark()
                break
            agenda.push(option.then)

    def say(self, option: Option, said: Acts) -> None:
        if self.searcher.situation != Situation.NOT_SEARCHING:
            self.searcher.note(option.kind, option.subject, self.goal)
        value = NONE
        if option.kind == Kind.INFORM:
            detail = self.goal.details[option.subject]
            detail.urge = Urge.SUPPLIED
            value = detail.value
        elif option.kind == Kind.TASK:
            self.goal.announced = True
        elif option.kind == Kind.ALSO:
            self.prepare(self.goals.following(), False)
            self.goal.announced = True
        said.add(option.kind, option.subject, value)

    def choose(self, point: ChoicePoint, state: State) -> Option:
        """What is due; else a way toward what is due; else whatever chance and the goal allow."""
        for option in point.options:
            if self.urge(option.kind, option.subject) == Urge.DUE:
                may_omit = point.optional and self.is_loose()
                if may_omit and self.dice.happens(self.odds_at(self.omissions, point, state).total):
                    return point.null
                return option
        odds = self.odds_at(self.by_point, point, state)
        steering = point.nested and self.has_way_to_due(point)
        may_skip = point.optional and (not steering or self.leads_to_due(point.null))
        if may_skip and self.is_loose() and self.strongest_urge(point) == Urge.SUPPLIED:
            if self.dice.happens(self.odds_at(self.needless, point, state).total):
                return self.choose_by_weight(point, odds, steering, False)
            return point.null
        eagerness = self.traits.eagerness if point.options[0].kind == Kind.INFORM else 0.0
        if may_skip and not self.dice.happens(odds.total + (1 - odds.total) * eagerness):
            return point.null
        return self.choose_by_weight(point, odds, steering, may_skip)

    def choose_by_weight(
        self, point: ChoicePoint, odds: Odds, steering: bool, may_skip: bool
    ) -> Option:
        least = Urge.UNSAID if may_skip else Urge.SUPPLIED
        weights, count = self.weights, len(point.options)
        found = False
        for position in range(count):
            option = point.options[position]
            fits = self.urge(option.kind, option.subject) >= least
            weights[position] = 0.0
            if fits and (not steering or self.leads_to_due(option)):
                weights[position] = odds.chances[position] + (0.0 if may_skip else _BARELY)
                found |= weights[position] > 0
        return point.options[self.dice.option(weights[:count])] if found else point.null

    def strongest_urge(self, point: ChoicePoint) -> Urge:
        strongest = Urge.CONFLICTS
        for option in point.options:
            urge = self.urge(option.kind, option.subject)
            strongest = urge if urge > strongest else strongest
        return strongest

    def has_way_to_due(self, point: ChoicePoint) -> bool:
        for option in point.options:
            if self.urge(option.kind, option.subject) != Urge.CONFLICTS and self.leads_to_due(
                option
            ):
                return True
        return self.leads_to_due(point.null)

    def leads_to_due(self, option: Option) -> bool:
        for act in option.leads_to:
            if self.urge(act.kind, act.subject) == Urge.DUE:
                return True
        return False

    def urge(self, kind: Kind, subject: int) -> Urge:
        if kind == Kind.INFORM:
            return self.goal.details[subject].urge
        if kind == Kind.TASK:
            if subject != self.goal.task.index:
                return Urge.CONFLICTS
            if self.task_is_due:
                return Urge.DUE
            return Urge.SUPPLIED if self.goal.announced else Urge.UNSAID
        if kind == Kind.ALSO:
            second = self.goals.following()
            fits = subject == second.task.index and not second.announced
            return Urge.UNSAID if fits else Urge.CONFLICTS
        if kind > Kind.NO:
            return self.searcher.urge(kind, subject, self.goal)
        if self.answer == Kind.NOTHING and kind == Kind.YES:
            return Urge.SUPPLIED
        return Urge.DUE if kind == self.answer else Urge.CONFLICTS
