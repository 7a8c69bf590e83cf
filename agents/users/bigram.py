"""The bigram user (Scheffler and Young 1999, section 3): it knows only the last prompt."""

from __future__ import annotations

from dialogsim.agents.choices import NoGoalChoices
from dialogsim.agents.goals import Goals
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.users.temper import Temper
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.networks import Agenda
from dialogsim.domains.parts import part
from dialogsim.domains.tables import TaskKind


@part
class BigramUser:
    goals: Goals
    temper: Temper
    agenda: Agenda
    choices: NoGoalChoices

    def begin(self) -> None:
        self.temper.begin()

    def reply(self, prompt: Prompt, said: Acts) -> None:
        command = self.temper.interruption(prompt, False, 0)
        if command != Kind.NOTHING:
            said.only(command)
            return
        said.clear()
        self.agenda.start(prompt.state.syntax)
        while self.agenda.size > 0:
            self.agenda.push(self.choices.extend(said, self.agenda.pop(), prompt.state).then)
        if said.size == 0:
            said.only(Kind.SILENCE)
        if prompt.task.kind == TaskKind.IDENTIFICATION:
            self.identify(said)

    def identify(self, said: Acts) -> None:
        """However aimless, it knows its own PIN."""
        for act in said.all():
            if act.kind == Kind.INFORM and self.goals.current.details[act.subject].value != NONE:
                act.value = self.goals.current.details[act.subject].value
