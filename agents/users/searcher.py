"""What a goal-directed user makes of offers, and so what it has to say in a search."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.users.temper import TIMES_TO_INSIST
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.parts import part


class Situation(IntEnum):
    """How a search stands for the caller. Its habits can differ by these, under any manager."""

    NOT_SEARCHING = 0
    OPENING = 1
    ASKED = 2
    RIGHT_CHECK = 3
    WRONG_CHECK = 4
    WISH_NOT_FOUND = 5
    WRONG_SEARCH = 6  # nothing was found for something that it does not want
    # With an entry on offer:
    WRONG_OFFER = 7
    VAGUE_OFFER = 8  # a wish was not mentioned
    REFUSED_OFFER = 9
    FIRST_OFFER = 10
    GOOD_OFFER = 11
    ALL_TOLD = 12


@part
class Searcher:
    goals: Goals
    dice: Dice
    relents: float
    situation: Situation = Situation.NOT_SEARCHING
    # What the utterance so far has done:
    objects: bool = False
    requests: bool = False
    leaves: bool = False

    def take_in(self, prompt: Prompt, goal: Goal) -> None:
        """Mark as due the wishes that the prompt's news calls for."""
        self.objects = self.requests = self.leaves = False
        for slot in goal.task.slot_indexes:
            detail = goal.details[slot]
            if detail.urge == Urge.DUE:  # it was left unsaid
                detail.urge = Urge.SUPPLIED if detail.ever_sent or detail.assumed else Urge.UNSAID
        if prompt.asks.size > 0:
            self.situation = Situation.ASKED
        elif prompt.checks.size > 0 or prompt.lead.kind == Kind.CONFIRM_TASK:
            wrong = self.objects_to(prompt.checks, Kind.CONFIRM, goal)
            self.situation = Situation.WRONG_CHECK if wrong else Situation.RIGHT_CHECK
        elif goal.quest.entry != NONE:
            self.situation = self.weigh_offer(prompt, goal)
        elif self.objects_to(prompt.tells, Kind.NOT_FOUND, goal):
            self.situation = Situation.WRONG_SEARCH
        elif prompt.tells.size > 0 and self.think_again(goal):
            self.situation = Situation.WISH_NOT_FOUND
        else:
            self.situation = Situation.OPENING
            self.begin_somewhere(goal)

    def objects_to(self, acts: Acts, kind: Kind, goal: Goal) -> bool:
        wrong = False
        for act in acts.all():
            if act.kind == kind and act.subject != NONE:
                detail = goal.details[act.subject]
                if detail.value != NONE and detail.value != act.value:
                    detail.urge, wrong = Urge.DUE, True
        return wrong

    def think_again(self, goal: Goal) -> bool:
        """Take the fallback, or else drop the last wish."""
        quest = goal.quest
        slot, value = quest.fallback_slot, quest.fallback_value
        for other in goal.task.slot_indexes if slot == NONE else goal.task.slot_indexes[:0]:
            if not goal.details[other].assumed:
                slot, value = other, quest.catalogue.columns[other].dont_care
        if slot == NONE:
            return False
        if quest.fallback_slot == NONE and quest.catalogue.count(self.wishes_of(goal), 1) > 0:
            goal.details[slot].urge = Urge.DUE  # the manager is mistaken
            return True
        self.change(goal, slot, value)
        return True

    def change(self, goal: Goal, slot: int, value: int) -> None:
        goal.wish(slot, value)
        goal.details[slot].urge = Urge.DUE
        goal.quest.fallback_slot = NONE

    def could_relent(self, goal: Goal, slot: int) -> bool:
        return slot == goal.quest.fallback_slot and goal.details[slot].ever_sent

    def wishes_of(self, goal: Goal) -> Acts:
        goal.list_wishes(self.goals.wishes)
        return self.goals.wishes

    def begin_somewhere(self, goal: Goal) -> None:
        """With its first wish that is unsaid, or else with any."""
        chosen, rank = NONE, -1
        for slot in goal.task.slot_indexes:
            detail = goal.details[slot]
            own = 1 * (detail.urge == Urge.UNSAID) + 1 * (not detail.assumed)
            if own > rank:
                chosen, rank = slot, own
        if chosen != NONE:
            goal.details[chosen].urge = Urge.DUE

    def weigh_offer(self, prompt: Prompt, goal: Goal) -> Situation:
        """It knows only what it has been told."""
        quest, wrong, vague = goal.quest, False, False
        for slot in goal.task.slot_indexes:
            detail, fact = goal.details[slot], quest.facts[slot]
            conflicts = not detail.assumed and fact.told and fact.value != detail.value
            if conflicts and (not quest.has_settled or prompt.tells.has(Kind.RESULT, slot)):
                detail.urge, wrong = Urge.DUE, True
        if wrong:
            quest.has_settled = False
            return Situation.WRONG_OFFER
        for slot in goal.task.slot_indexes:
            untold = not (goal.details[slot].assumed or quest.facts[slot].told)
            if untold and not quest.has_settled and quest.doubts < TIMES_TO_INSIST:
                goal.details[slot].urge, vague = Urge.DUE, True
        if vague:
            quest.doubts += 1
            return Situation.VAGUE_OFFER
        if quest.refused == quest.entry:
            return Situation.REFUSED_OFFER
        if not quest.has_chosen:
            return Situation.FIRST_OFFER
        return Situation.ALL_TOLD if self.first_pending(goal) == NONE else Situation.GOOD_OFFER

    def first_pending(self, goal: Goal) -> int:
        for slot in goal.task.search.details.slots:
            if goal.quest.is_pending(slot):
                return slot
        return NONE

    def urge(self, kind: Kind, subject: int, goal: Goal) -> Urge:
        """An utterance objects, or asks for details, or takes leave, but only one of those."""
        situation = self.situation
        if situation == Situation.NOT_SEARCHING:
            return Urge.CONFLICTS
        if kind == Kind.HELLO or kind == Kind.ACK:
            return Urge.SUPPLIED
        if kind == Kind.ANOTHER:
            if situation == Situation.REFUSED_OFFER:
                return Urge.DUE
            return Urge.UNSAID if situation == Situation.FIRST_OFFER else Urge.SUPPLIED
        if self.objects or (self.requests and kind != Kind.REQUEST):
            return Urge.CONFLICTS
        content, first = situation >= Situation.FIRST_OFFER, self.first_pending(goal)
        if kind == Kind.REQUEST:
            if content and subject == first:
                return Urge.DUE
            pending = situation >= Situation.WRONG_OFFER and goal.quest.is_pending(subject)
            return Urge.UNSAID if pending else Urge.SUPPLIED
        done = content and first == NONE
        if kind == Kind.THANKS:
            return Urge.DUE if done or self.leaves else Urge.SUPPLIED
        if self.goals.following().exists() and goal.quest.thanks < TIMES_TO_INSIST:
            return Urge.CONFLICTS
        return Urge.DUE if done else Urge.SUPPLIED

    def note(self, kind: Kind, subject: int, goal: Goal) -> None:
        """Take note of what it is about to say."""
        quest = goal.quest
        repeats_in_vain = kind == Kind.INFORM and self.could_relent(goal, subject)
        if repeats_in_vain and self.dice.happens(self.relents):
            self.change(goal, subject, quest.fallback_value)
        if kind == Kind.INFORM or kind == Kind.ANOTHER:
            self.objects = True
            if kind == Kind.ANOTHER and self.situation >= Situation.REFUSED_OFFER:
                quest.refused = quest.entry
        elif kind == Kind.REQUEST or kind == Kind.BYE or kind == Kind.THANKS:
            self.requests |= kind == Kind.REQUEST
            self.leaves |= kind == Kind.BYE
            quest.thanks += kind == Kind.THANKS
            if quest.entry != NONE:
                quest.has_settled, quest.refused = True, NONE
                quest.has_chosen |= self.situation >= Situation.VAGUE_OFFER
                if kind == Kind.REQUEST:
                    quest.facts[subject].wanted = True
