"""Forgetting what cannot affect the rest of a call, so that more calls are alike."""

from __future__ import annotations

import enum
import math

from dialogsim.agents.channels.substitution import Substitute
from dialogsim.agents.goals import Goal, Progress
from dialogsim.agents.managers.flow import Flow
from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.users.goal_directed import GoalDirectedUser
from dialogsim.checking.call import SteeredCall
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.tables import NO_TASK, TaskKind

# News that no built-in caller or channel reacts to.
_PASSING = frozenset(
    {
        Kind.DONE,
        Kind.RESULT,
        Kind.REJECTED,
        Kind.IMPOSSIBLE,
        Kind.NO_INPUT,
        Kind.NO_MATCH,
        Kind.EXPLAIN,
    }
)


class History(enum.Flag):
    """What a property can ask about that the parts themselves have no more use for."""

    NOTHING = 0
    TURNS = enum.auto()
    TASKS = enum.auto()  # of the goals that are closed
    EVERYTHING = enum.auto()


class Forgetting:
    """It is done after each prompt."""

    def __init__(self, call: SteeredCall, kept: History) -> None:
        self.dialogue = call.dialogue
        self.keeps_all = History.EVERYTHING in kept
        self.keeps_turns, self.keeps_tasks = History.TURNS in kept, History.TASKS in kept
        self.knows_listeners = not call.point.settings.channel.python and not self.keeps_all
        self.long_ago = 0 if call.scores.are_weighed else NONE  # confidence tells it from never
        self.looks_back = not self.knows_listeners or _can_look_back(call)

    def forget(self) -> None:
        dialogue = self.dialogue
        user, manager, prompt = (
            dialogue.users[dialogue.user_type],
            dialogue.manager,
            dialogue.prompt,
        )
        if not self.keeps_all:
            self.forget_score()
        if isinstance(manager, Manager):
            self.forget_times(manager)
        if not isinstance(user, GoalDirectedUser):
            return
        if user.last_move == Kind.NOTHING:
            user.times_made = 0
        if user.temper.patience == math.inf:
            user.temper.turns = 0
        if user.temper.helped == 0:
            prompt.guidance = 0
        if self.knows_listeners and _PASSING.issuperset([act.kind for act in prompt.news.all()]):
            prompt.news.clear()
            dialogue.said.clear()  # which the caller would repeat, if it were asked to rephrase

    def forget_times(self, manager: Manager) -> None:
        """The form only ever asks whether something happened in the last utterance, or at all."""
        form = manager.form
        now, form.clock = form.clock, 1
        if not self.looks_back:
            now += 1
            if isinstance(flow := manager.strategy, Flow):
                flow.previous, flow.said = NONE, Kind.NOTHING
        form.started_at = 1 if form.started_at == now else NONE
        for belief in form.beliefs:
            if belief.heard_at != NONE:
                belief.heard_at = 1 if belief.heard_at == now else self.long_ago
            belief.changed_at = 1 if belief.changed_at == now else NONE
            belief.learnt_at, belief.used = NONE, True

    def forget_score(self) -> None:
        judge, goals = self.dialogue.judge, self.dialogue.goals
        judge.turns = judge.turns if self.keeps_turns else 0
        judge.turns_accounted = judge.slots_sent = judge.slots_needed = 0
        judge.confused = False
        for goal in goals.all():
            goal.turns, goal.met_wrong_transaction = 0, False
            for slot in () if goal.task.is_search() else goal.task.slot_indexes:
                goal.details[slot].ever_sent = False
            if goal.progress != Progress.OPEN and goal.task.kind != TaskKind.IDENTIFICATION:
                self.forget_goal(goal)

    def forget_goal(self, goal: Goal) -> None:
        task, progress = goal.task, goal.progress
        for slot in task.slot_indexes:
            goal.details[slot].assumed = goal.details[slot].ever_sent = False
        goal.quest.begin()
        goal.begin(NO_TASK)
        goal.progress = Progress.ACHIEVED
        if self.keeps_tasks:
            goal.task, goal.progress = task, progress


def _can_look_back(call: SteeredCall) -> bool:
    """Whether a built-in manager can still ask about an utterance once it has answered it."""
    manager, settings = call.dialogue.manager, call.point.settings
    if not isinstance(manager, Manager) or manager.weighs_confidence:
        return True
    if isinstance(flow := manager.strategy, Flow) and (
        not (flow.nodes[flow.start].question and flow.nodes[flow.home].question)
        or any(way.commands for node in flow.nodes for way in node.transitions)
    ):
        return True  # a command can lead to guards
    for user in settings.users:
        confusions = [habits.confused for habits in (user, *user.within.values())]
        if user.python or user.recovery == "go-back" or any(c and c.go_back for c in confusions):
            return True
    return any(isinstance(part, Substitute) and part.kind == Kind.GO_BACK for part in call.parts)
