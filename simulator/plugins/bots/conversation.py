"""A conversation with a bot: each turn's request, and the acts that its reply comes to."""

from __future__ import annotations

import itertools
import uuid
from typing import NamedTuple

from dialogsim.configs.plugins import BotSettings
from dialogsim.domains.acts import ABOUT_A_SLOT, NONE, Kind
from dialogsim.domains.domain import Domain
from dialogsim.plugins.bots.client import BotFailure, Client
from dialogsim.plugins.bots.log import BotLog
from dialogsim.plugins.bots.protocols import JsonProtocol, Message, RasaProtocol
from dialogsim.plugins.bots.reading import Reader
from dialogsim.plugins.call import Heard
from dialogsim.plugins.codec import Code, Codec
from dialogsim.plugins.faults import ActError
from dialogsim.results.transcript import NamedAct

MOST_UNMAPPED_IN_A_ROW = 3


class Exchange(NamedTuple):
    """One turn, as it is kept."""

    sent: str
    text: str
    numbers: list[int]  # the acts of the reply
    failure: str | None = None  # its cause; `text` is then the detail


class Conversation:
    def __init__(self, settings: BotSettings, domain: Domain, codec: Codec) -> None:
        client, self.domain, self.codec = Client(settings), domain, codec
        self.protocol = (
            RasaProtocol(client, settings) if settings.protocol == "rasa" else JsonProtocol(client)
        )
        self.reader, self.log = Reader(domain, settings.replies), BotLog()
        self.begin(0, {})

    def begin(self, index: int, records: dict[str, str]) -> None:
        self.name = f"dialogsim-{index}-{uuid.uuid4().hex}"
        self.records, self.unmapped_in_a_row = records, 0
        self.shown: dict[int, int] = {}  # by slot: the value that the bot last showed it had
        self.sent: dict[int, int] = {}  # and the one that it was sent since

    def exchange(self, turn: int, text: str, heard: Heard) -> Exchange:
        for name, value in heard.values.items():
            slot = self.domain.slots[name]
            self.sent[slot.index] = self.reader.finder.index(slot, value)
        records, self.records = self.records, {}
        try:
            reply = self.protocol.send(Message(self.name, turn, text, heard, records))
            self.log.replies += 1
            acts = self.number(reply.acts) if reply.acts else self.read(_whole(reply.text))
            acts = self.with_results(acts)
            self.codec.check_room([kind for kind, _, _ in acts])
        except ActError as error:
            return Exchange(text, str(error), [], "malformed")
        except BotFailure as failure:
            return Exchange(text, failure.detail, [], failure.cause)
        return Exchange(text, _whole(reply.text), [int(number) for act in acts for number in act])

    def number(self, acts: list[NamedAct]) -> list[Code]:
        """A value that the domain does not have is a wrong value, and no fault of form."""
        codes = []
        for act in acts:
            slot = self.domain.slots.get(act.subject or "")
            if slot and act.value is not None and self.codec.kinds.get(act.kind) in ABOUT_A_SLOT:
                kind, _, _ = self.codec.code(act.kind, slot.name, slot.values.text(0))
                codes.append((kind, slot.index, self.reader.finder.index(slot, act.value)))
                if codes[-1][2] == NONE:
                    self.log.add_unmapped(_whole(str(act))[:300])
            else:
                codes.append(self.codec.code(act.kind, act.subject, act.value))
        return codes

    def read(self, text: str) -> list[Code]:
        if not text.strip():
            raise BotFailure("empty", "the reply has no text and no acts")
        reading = self.reader.read(text)
        for sentence in reading.unmapped:
            self.log.add_unmapped(sentence[:300])
        self.unmapped_in_a_row = 0 if reading.is_understood else self.unmapped_in_a_row + 1
        if self.unmapped_in_a_row == MOST_UNMAPPED_IN_A_ROW:
            detail = f"{MOST_UNMAPPED_IN_A_ROW} replies in a row mean nothing, the last: {text}"
            raise BotFailure("unmapped", detail[:300])
        return reading.acts

    def with_results(self, acts: list[Code]) -> list[Code]:
        """A bot may say no more than "Booked." or "There is none." The loop needs values."""
        whole = []
        for position, (kind, subject, value) in enumerate(acts):
            if kind == Kind.NOT_FOUND and subject == NONE:
                wishes = (self.shown | self.sent).items()
                whole += [
                    (kind, *wish) for wish in wishes if self.domain.catalogue.constrains(*wish)
                ]
                continue
            whole.append((kind, subject, value))
            if kind in (Kind.CONFIRM, Kind.ECHO):
                self.shown[subject] = value
                self.sent.pop(subject, None)
            elif kind == Kind.DONE and not self.reader.tasks[subject].is_search():
                following = itertools.takewhile(
                    lambda act: act[0] == Kind.RESULT, acts[position + 1 :]
                )
                whole += self.unstated(subject, {slot for _, slot, _ in following})
        return whole

    def unstated(self, task: int, stated: set[int]) -> list[Code]:
        slots = [slot for slot in self.reader.tasks[task].slots if slot.index not in stated]
        held = self.protocol.slots(self.name) if slots else {}
        values = self.shown | self.sent
        for slot in slots:
            if slot.name in held:
                values[slot.index] = self.reader.finder.index(slot, held[slot.name])
        self.log.assumed += any(slot.index in self.sent and slot.name not in held for slot in slots)
        for slot in self.reader.tasks[task].slots:
            self.shown.pop(slot.index, None)
            self.sent.pop(slot.index, None)
        return [
            (Kind.RESULT, each.index, values[each.index]) for each in slots if each.index in values
        ]


def _whole(text: str) -> str:
    """JSON can hold half a character, which no file can."""
    return text.encode(errors="replace").decode()
