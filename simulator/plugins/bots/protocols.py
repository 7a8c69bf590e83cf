"""How a turn travels: in dialogsim's own JSON, or through Rasa's REST channel."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from dialogsim.configs.plugins import BotSettings
from dialogsim.domains.intentions import split_call
from dialogsim.domains.mistakes import shorten
from dialogsim.plugins.bots.client import BotFailure, Client
from dialogsim.plugins.call import Heard
from dialogsim.results.transcript import NamedAct

PROTOCOL_FORMAT = 1
RASA_WEBHOOK = "/webhooks/rest/webhook"

_RASA_INTENTS = {"yes": "affirm", "no": "deny", "silence": "nlu_fallback", "mumble": "nlu_fallback"}


class Message(NamedTuple):
    """What the bot is sent. Turn 0 opens the conversation."""

    conversation: str
    turn: int
    text: str
    heard: Heard
    records: dict[str, str]


class Reply(NamedTuple):
    text: str
    acts: list[NamedAct]  # if there are none, the text is read


class JsonProtocol:
    speaks_first = True

    def __init__(self, client: Client) -> None:
        self.client = client

    def wording(self, heard: Heard, sentence: str) -> str:
        return sentence

    def send(self, message: Message) -> Reply:
        body: dict[str, Any] = {
            "format": PROTOCOL_FORMAT,
            "conversation": message.conversation,
            "turn": message.turn,
            "text": message.text,
            "acts": list(map(vars, message.heard)),
        }
        if message.heard.ranked:
            ranked = message.heard.ranked
            body["hypotheses"] = [
                {"acts": list(map(vars, acts)), "score": score} for acts, score in ranked
            ]
        if message.records:
            body["records"] = message.records
        reply = self.client.request(self.client.url.path, body)
        if not isinstance(reply, dict) or (reply and not {"text", "acts"} & set(reply)):
            raise _malformed("an object with `acts` or `text`", reply)
        text, acts = reply.get("text") or "", reply.get("acts") or []
        if not isinstance(text, str) or not isinstance(acts, list):
            raise _malformed("`text` to be a string and `acts` a list", reply)
        return Reply(text, list(map(_read_act, acts)))

    def slots(self, conversation: str) -> dict[str, str]:
        return {}


class RasaProtocol:
    speaks_first = False

    def __init__(self, client: Client, settings: BotSettings) -> None:
        self.client, self.in_acts = client, settings.speech == "acts"
        self.intents = {split_call(act): intent for act, intent in settings.intents.items()}
        path = client.url.path.rstrip("/")
        self.root, found, _ = path.partition("/webhooks/")
        self.webhook = path if found else path + RASA_WEBHOOK
        self.shows_tracker = True  # until it turns out not to

    def wording(self, heard: Heard, sentence: str) -> str:
        """A Rasa message has one intent, so the act that is not a value decides."""
        if not self.in_acts:
            return sentence
        main = min(heard, key=lambda act: (act.kind != "task", act.kind == "inform"))
        usual = main.subject if main.kind == "task" else _RASA_INTENTS.get(main.kind, main.kind)
        general = self.intents.get((main.kind, None), usual)
        entities = json.dumps(heard.values, ensure_ascii=False) if heard.values else ""
        return f"/{self.intents.get((main.kind, main.subject), general)}{entities}"

    def send(self, message: Message) -> Reply:
        body: dict[str, Any] = {"sender": message.conversation, "message": message.text}
        if message.records:
            body["metadata"] = {"records": message.records}
        messages = self.client.request(self.webhook, body)
        if not isinstance(messages, list) or not all(
            isinstance(each, dict) and isinstance(each.get("text", ""), str) for each in messages
        ):
            raise _malformed("a list of messages", messages)
        if not messages:
            raise BotFailure("empty", "no messages, which is also how Rasa reports an exception")
        return Reply("\n".join(each.get("text", "(no text)") for each in messages), [])

    def slots(self, conversation: str) -> dict[str, str]:
        """The last value that each slot had, since a form's last action often resets them."""
        if not self.shows_tracker:
            return {}
        try:
            tracker = self.client.request(f"{self.root}/conversations/{conversation}/tracker")
        except BotFailure as failure:
            if failure.cause != "error":
                raise
            self.shows_tracker = False  # Rasa was started without --enable-api
            return {}
        events = tracker.get("events") if isinstance(tracker, dict) else None
        return {
            str(event.get("name")): str(event["value"])
            for event in (events if isinstance(events, list) else [])
            if isinstance(event, dict)
            and event.get("event") == "slot"
            and isinstance(event.get("value"), str | bool)
        }


def _read_act(written: Any) -> NamedAct:
    parts = (
        [written.get(key) for key in ("kind", "subject", "value")]
        if isinstance(written, dict)
        else [None]
    )
    if not isinstance(parts[0], str) or not all(isinstance(each, str | None) for each in parts):
        raise _malformed("an act, with a `kind`, and any `subject` and `value` as text", written)
    return NamedAct(parts[0], *parts[1:])


def _malformed(expected: str, got: Any) -> BotFailure:
    return BotFailure("malformed", f"expected {expected}, not {shorten(json.dumps(got))}")
