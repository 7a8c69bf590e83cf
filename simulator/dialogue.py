"""The one loop: the manager prompts, the user answers, the channel distorts, and so on."""

from __future__ import annotations

from dialogsim.agents.channels.channel import Channel
from dialogsim.agents.demand import Demand
from dialogsim.agents.dice import Streams
from dialogsim.agents.goals import Goals
from dialogsim.agents.judge import Judge
from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.meter import Meter
from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.agents.stopwatch import Stopwatch
from dialogsim.agents.trail import Trail
from dialogsim.agents.traits import Traits
from dialogsim.agents.users.building import User
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part


@part
class Dialogue:
    """One call at a time. `begin` makes it any call of the study, whatever came before."""

    manager: Manager
    users: list[User]
    shares: list[float]
    error_scales: list[float]  # by user type
    traits: Traits
    channel: Channel
    demand: Demand
    goals: Goals
    judge: Judge
    meter: Meter
    stopwatch: Stopwatch
    trail: Trail
    streams: Streams
    turn_limit: int
    state_names: list[str]
    prompt: Prompt
    said: Acts
    hypotheses: Hypotheses
    heard: Acts  # the top hypothesis
    index: int = 0
    user_type: int = 0
    ending: Ending = Ending.COMPLETED

    def begin(self, index: int) -> None:
        self.index = index
        self.streams.begin(index)
        self.demand.draw(self.goals)
        drawn = self.traits.user_type == NONE
        self.user_type = self.streams.user.option(self.shares) if drawn else self.traits.user_type
        self.channel.begin(self.error_scales[self.user_type] * self.traits.error_scale)
        self.users[self.user_type].begin()
        self.manager.begin()
        self.judge.begin()
        if self.meter.is_on():
            self.meter.begin()
        if self.stopwatch.is_on():
            self.stopwatch.begin(index, self.user_type, self.channel.error_scale)
        if self.trail.is_on():
            self.trail.begin()
        self.ending = Ending.NOT_YET

    def turn(self) -> Ending:
        ending = self.ask()
        return self.answer() if ending == Ending.NOT_YET else ending

    def ask(self) -> Ending:
        prompt = self.prompt
        self.manager.prompt(prompt)
        self.judge.hear_prompt(prompt)
        if prompt.ending != Ending.NOT_YET:
            return prompt.ending
        return Ending.TURN_LIMIT if self.judge.turns == self.turn_limit else Ending.NOT_YET

    def answer(self) -> Ending:
        prompt, said, heard = self.prompt, self.said, self.hypotheses

        self.users[self.user_type].reply(prompt, said)
        if said.first().kind == Kind.HANG_UP:
            return Ending.HUNG_UP
        self.judge.hear_reply(said)

        if self.stopwatch.is_on():
            self.channel.error_scale = self.stopwatch.time_turn(prompt, said)
        self.channel.carry(prompt, said, heard)

        self.manager.update(prompt, heard)
        return Ending.NOT_YET

    def step(self) -> bool:
        """Take a turn, and say whether the call goes on."""
        self.ending = self.turn()
        if self.meter.is_on():
            self.meter.hear_prompt(self.prompt)
            if self.ending == Ending.NOT_YET:
                self.meter.hear_reply(self.said, self.heard)
        if self.trail.is_on():
            self.trail.hear_prompt(self.prompt)
            if self.ending == Ending.NOT_YET:
                self.trail.hear_answer(self.prompt, self.heard, self.stopwatch.interrupted_after)
        if self.ending != Ending.NOT_YET:
            self.judge.conclude()
            if self.stopwatch.is_on():
                self.stopwatch.time_last_prompt(self.prompt)
        return self.ending == Ending.NOT_YET

    def is_contained(self) -> bool:
        return self.prompt.ending == Ending.NOT_YET or not self.prompt.hands_over
