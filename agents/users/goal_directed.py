"""The goal-directed user of Scheffler and Young (1999, section 4): what it decides to do."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goal, Goals, Urge
from dialogsim.agents.portion import Portion
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.users.searcher import Situation
from dialogsim.agents.users.speaker import Speaker
from dialogsim.agents.users.temper import TIMES_TO_INSIST, Temper
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.parts import part


@part
class GoalDirectedUser:
    goals: Goals
    temper: Temper
    speaker: Speaker
    dice: Dice
    portion: Portion  # of the asked slots that it gives (Lin and Lee's response patterns)
    answering: Acts
    attention: int
    false_denial: float
    recovery: Kind  # a command, or NOTHING to correct a wrong echo on the spot
    out_of_scope: float
    last_move: Kind = Kind.NOTHING
    times_made: int = 0  # in a row

    def begin(self) -> None:
        self.temper.begin()
        self.last_move = Kind.NOTHING
        if self.dice.happens(self.out_of_scope):
            self.goals.want_something_else()

    def reply(self, prompt: Prompt, said: Acts) -> None:
        goals = self.goals
        satisfied = not (goals.current.exists() or goals.out_of_scope)
        command = self.temper.interruption(prompt, satisfied, self.size_up(prompt).value)
        if command == Kind.NOTHING and prompt.news.size > 0:
            remark = prompt.news.first()
            if remark.kind == Kind.REPHRASE and not said.first().is_command():
                return  # `said` still holds its last words
            if remark.kind == Kind.NOT_COVERED:
                wanted = goals.current.details[remark.subject].value == remark.value
                command = self.temper.give_up() if wanted else Kind.NOTHING
        if command == Kind.NOTHING:
            command = self.insist(self.move_to_goal(prompt, goals.current))
        if command == Kind.NOTHING:
            self.speaker.speak(prompt.state, said)
            return
        said.only(command)
        if command == Kind.CANCEL or command == Kind.GO_BACK or command == Kind.START_OVER:
            goals.unmark()

    def size_up(self, prompt: Prompt) -> Situation:
        searcher, goal, lead = self.speaker.searcher, self.goals.current, prompt.lead.kind
        searcher.situation = Situation.NOT_SEARCHING
        if goal.task.is_search() and lead != Kind.ASK_TASK and lead != Kind.ANYTHING_ELSE:
            searcher.take_in(prompt, goal)
        elif lead == Kind.WELCOME:
            searcher.begin_somewhere(goal)
        return searcher.situation

    def insist(self, command: Kind) -> Kind:
        """It gives up on a command that gets it nowhere."""
        self.times_made = self.times_made + 1 if command == self.last_move else 1
        self.last_move = command
        in_vain = command != Kind.NOTHING and self.times_made > TIMES_TO_INSIST
        return self.temper.give_up() if in_vain else command

    def move_to_goal(self, prompt: Prompt, goal: Goal) -> Kind:
        """Tell the speaker what is due, or else return the command that the prompt calls for."""
        lead, speaker = prompt.lead, self.speaker
        if self.goals.out_of_scope and not goal.exists():
            return Kind.OUT_OF_SCOPE
        if lead.kind == Kind.ASK_TASK or lead.kind == Kind.ANYTHING_ELSE:
            self.goals.unmark()
        speaker.prepare(goal, lead.kind == Kind.ASK_TASK)
        if lead.kind == Kind.ANYTHING_ELSE:
            speaker.answer = Kind.YES if goal.exists() else Kind.NO
        elif lead.kind == Kind.CONFIRM_TASK and lead.subject != goal.task.index:
            speaker.answer = Kind.NO
        elif not goal.exists():
            return Kind.HANG_UP
        elif (lead.kind == Kind.TOPIC and lead.subject != goal.task.index) or (
            prompt.tells.size > 0 and not goal.task.is_search()
        ):
            return Kind.CANCEL
        else:
            goal.announced |= lead.kind != Kind.ASK_TASK
            return self.take_in(prompt, goal)
        return Kind.NOTHING

    def take_in(self, prompt: Prompt, goal: Goal) -> Kind:
        """Mark as due what the prompt gets wrong or asks for. Another task's slot means cancel."""
        checks = prompt.checks.all()[: self.attention]
        explicit = prompt.lead.kind == Kind.CONFIRM_TASK
        wrong = misquoted = False
        for check in checks:
            detail = goal.details[check.subject]
            explicit |= check.kind == Kind.CONFIRM
            if detail.value == NONE:
                return Kind.CANCEL
            differs = check.value != detail.value
            wrong |= differs
            misquoted |= differs & (detail.urge == Urge.SUPPLIED) & (not detail.assumed)
            detail.urge = Urge.DUE if differs else detail.urge
        if self.recovery != Kind.NOTHING and misquoted and not explicit and not goal.retraced:
            goal.retraced = True
            return self.recovery
        if wrong:
            self.speaker.answer = Kind.NO
        elif explicit:
            self.speaker.answer = Kind.NO if self.dice.goes_wrong(self.false_denial) else Kind.YES
        # Echoes never drown out the question that they ride on.
        asks = prompt.asks.all()[: max(self.attention - len(checks), 0 if explicit else 1)]
        for ask in asks:
            detail = goal.details[ask.subject]
            if detail.value == NONE:
                return Kind.CANCEL
            detail.urge = Urge.DUE
        if not self.portion.keeps_all(len(asks)):
            self.hold_back(asks, goal)
        return Kind.NOTHING

    def hold_back(self, asks: list[Act], goal: Goal) -> None:
        """Answer only some. The others are not volunteered either, until they are asked again."""
        self.answering.clear()
        for ask in asks:
            goal.details[ask.subject].urge = Urge.SUPPLIED
            self.answering.add_copy(ask)
        self.portion.trim(self.answering, self.dice)
        for ask in self.answering.all():
            goal.details[ask.subject].urge = Urge.DUE
