"""Keeps what is heard within the syntax (Scheffler and Young 1999, sections 4.3.1 and 4.3.4)."""

from __future__ import annotations

from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.portion import NO_LIMIT
from dialogsim.agents.prompt import State
from dialogsim.domains.acts import Acts, Kind
from dialogsim.domains.networks import Agenda, ChoicePoint, Option
from dialogsim.domains.parts import part


@part
class Parser:
    """Walks the syntax, guided by a distorted utterance.

    Acts that do not fit are dropped. After a substitute, its own branch is followed, and filled in
    by no-goal choices. If a required choice point stays empty, nothing is understood.
    """

    agenda: Agenda
    no_goal: NoGoalChoices
    start: int = 0  # where the acts about the task in hand begin

    def parse(self, state: State, said: Acts, distorted: Acts, heard: Acts) -> None:
        heard.clear()
        if distorted.size == 1 and distorted.first().is_command():
            heard.copy_from(distorted)
            return
        agenda = self.agenda
        agenda.start(state.syntax)
        self.start = 0
        off_goal_above = NO_LIMIT  # the agenda's height under a substitute's branch
        while agenda.size > 0:
            point = agenda.pop()
            if agenda.size < off_goal_above:
                off_goal_above = NO_LIMIT
            option = self.match(point, distorted, heard)
            if option.kind != Kind.NOTHING:
                if len(option.then) > 0 and not said.has(option.kind, option.subject):
                    off_goal_above = min(off_goal_above, agenda.size)
            elif off_goal_above != NO_LIMIT:
                option = self.no_goal.extend(heard, point, state)
                if option.kind == Kind.ALSO:
                    self.start = distorted.size
            elif not point.optional:
                heard.clear()
                return
            agenda.push(option.then)

    def match(self, point: ChoicePoint, distorted: Acts, heard: Acts) -> Option:
        """Pass on the earliest act that is an option here."""
        for position in range(self.start, distorted.size):
            act = distorted.storage[position]
            for option in point.options:
                if option.kind == act.kind and option.subject == act.subject:
                    heard.add_copy(act)
                    if act.kind == Kind.ALSO:
                        self.start = position + 1
                    return option
            if act.kind == Kind.ALSO:
                break
        return point.null
