"""A bot in the open seat."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dialogsim.agents.prompt import Ending, Prompt
from dialogsim.dialogue import Dialogue
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.plugins.bots.conversation import Conversation, Exchange
from dialogsim.plugins.bots.log import BotLog, Failures
from dialogsim.plugins.bots.speech import put_in_words
from dialogsim.plugins.call import Heard
from dialogsim.plugins.codec import write
from dialogsim.plugins.occupant import name_heard, records_of
from dialogsim.plugins.seat import Seat
from dialogsim.results.transcript import Turn


@dataclass
class BotManager:
    dialogue: Dialogue = field(compare=False)
    conversation: Conversation = field(compare=False)
    opening: str | None = field(compare=False)
    tape: Mapping[int, list[str]] | None = field(compare=False)  # replies from an earlier run
    seat: Seat
    exchanges: list[Exchange] = field(default_factory=list)

    def begin(self) -> None:
        self.seat.begin()
        self.conversation.begin(self.dialogue.index, records_of(self.dialogue))
        self.exchanges = []

    def prompt(self, prompt: Prompt) -> None:
        if not self.exchanges:
            self.exchange(self.opening or "", Heard())
        write(self.exchanges[-1].numbers, self.seat.acts)
        self.seat.prompt(prompt)
        if self.exchanges[-1].failure:
            prompt.clear_question()
            prompt.ending = Ending.BOT_FAILURE

    def update(self, prompt: Prompt, heard: Hypotheses) -> None:
        self.seat.update(prompt, heard)
        conversation = self.conversation
        named = name_heard(heard, conversation.codec)
        words = put_in_words(heard.top, named, conversation.domain, self.dialogue.streams.manager)
        self.exchange(conversation.protocol.wording(named, words), named)

    def exchange(self, text: str, heard: Heard) -> None:
        index, turn, log = self.dialogue.index, len(self.exchanges), self.conversation.log
        if self.tape is not None:
            self.exchanges.append(Exchange(*json.loads(self.tape[index][turn])))
            return
        if turn == 0:
            log.tape[index] = []
        exchange = Exchange("", "", [])
        if turn > 0 or self.opening or self.conversation.protocol.speaks_first:
            exchange = self.conversation.exchange(turn, text, heard)
        if exchange.failure:
            log.add_failures(exchange.failure, Failures(1, index, turn, exchange.text))
        self.exchanges.append(exchange)
        log.tape[index].append(json.dumps(exchange, separators=(",", ":")))

    def take_log(self) -> BotLog:
        log, self.conversation.log = self.conversation.log, BotLog()
        return log

    def reword(self, turns: list[Turn]) -> list[Turn]:
        """A transcript's turns, with the words that really passed."""
        reworded = []
        sent = [exchange.sent for exchange in self.exchanges[1:]]
        for position, (turn, exchange) in enumerate(zip(turns, self.exchanges, strict=True)):
            words = f"({exchange.failure}: {exchange.text})" if exchange.failure else exchange.text
            heard = turn.heard and replace(turn.heard, words=sent[position])
            reworded.append(replace(turn, prompt=replace(turn.prompt, words=words), heard=heard))
        return reworded
