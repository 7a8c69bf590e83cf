"""Counts what happens to uncertain values in one call, for Williams' and Jung's measures."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.goals import Goals
from dialogsim.agents.managers.clarifier import Clarifier
from dialogsim.agents.managers.listener import Listener
from dialogsim.agents.prompt import Prompt
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part


class Count(IntEnum):
    CALLS = 0
    UTTERANCES = 1
    SYSTEM_ACTIONS = 2
    ALL_TURNS = 3
    VALUES_SAID = 4
    VALUES_HEARD = 5
    VALUES_BELIEVED = 6
    REPHRASES = 7
    WARRANTED_REPHRASES = 8
    CLARIFICATIONS = 9
    WARRANTED_CLARIFICATIONS = 10
    NOT_COVERED = 11
    TOLD_NOT_COVERED = 12


@part
class Meter:
    goals: Goals
    listener: Listener
    clarifier: Clarifier
    counts: list[int]  # empty when the study has none of these measures

    def is_on(self) -> bool:
        return len(self.counts) > 0

    def begin(self) -> None:
        counts = self.counts
        for position in range(len(counts)):
            counts[position] = 0
        counts[Count.CALLS] = 1
        for goal in self.goals.all():
            for slot in goal.task.slots:
                if goal.is_wanted() and not slot.covers(goal.details[slot.index].value):
                    counts[Count.NOT_COVERED] = 1

    def hear_prompt(self, prompt: Prompt) -> None:
        actions = 1
        for act in prompt.news.all():
            actions += act.kind == Kind.DONE
            if act.kind == Kind.NOT_COVERED and self.is_wanted(act.subject, act.value):
                self.counts[Count.TOLD_NOT_COVERED] = 1
        self.counts[Count.SYSTEM_ACTIONS] += actions
        self.counts[Count.ALL_TURNS] += actions

    def hear_reply(self, said: Acts, heard: Acts) -> None:
        """Once the manager has taken it in."""
        counts, clarifier = self.counts, self.clarifier
        counts[Count.UTTERANCES] += 1
        counts[Count.ALL_TURNS] += 1
        if clarifier.rephrases > 0:
            counts[Count.REPHRASES] += 1
            counts[Count.WARRANTED_REPHRASES] += not heard.means(said)
            return
        for act in said.all()[: said.end_of_task()]:
            if act.kind == Kind.INFORM:
                counts[Count.VALUES_SAID] += 1
                counts[Count.VALUES_HEARD] += heard.value_of(act.subject) == act.value
                counts[Count.VALUES_BELIEVED] += self.is_believed(act, heard)
        if clarifier.is_busy():
            counts[Count.CLARIFICATIONS] += 1
            held = clarifier.value_of(clarifier.asking)
            counts[Count.WARRANTED_CLARIFICATIONS] += not self.is_wanted(clarifier.asking, held)

    def is_believed(self, act: Act, heard: Acts) -> bool:
        trackers = self.listener.trackers
        if len(trackers) == 0:
            return heard.value_of(act.subject) == act.value
        tracked = self.listener.form.beliefs[act.subject].tracked
        return (trackers[act.subject].best() if tracked else NONE) == act.value

    def is_wanted(self, slot: int, value: int) -> bool:
        return self.goals.current.details[slot].value == value
