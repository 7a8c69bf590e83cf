"""Sentences for acts, so that transcripts read as conversations."""

import re
from collections.abc import Collection, Mapping

from dialogsim.domains.acts import CALLER_KINDS, MANAGER_KINDS, NONE, Kind
from dialogsim.domains.intentions import Intention, Intentions
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.schema import WordingSettings

_BLANK = re.compile(r"\{([^{}]*)\}")

_PLAIN = {
    Kind.INFORM: "{slot} {value}",
    Kind.TASK: "{task}",
    Kind.ALSO: "and also {task}",
    Kind.REQUEST: "what is its {slot}?",
    Kind.ANOTHER: "is there another?",
    Kind.WELCOME: "How can I help?",
    Kind.OFFER: "I suggest {value}.",
    Kind.NOT_FOUND: "I found nothing with {slot} {value}.",
    Kind.NO_OTHER: "There is no other.",
    Kind.SILENCE: "(silence)",
    Kind.MUMBLE: "(unintelligible)",
    Kind.OUT_OF_SCOPE: "(asks for something else)",
    Kind.HANG_UP: "(hangs up)",
    Kind.ASK: "Which {slot}?",
    Kind.CONFIRM: "Is the {slot} {value}?",
    Kind.ECHO: "{slot} {value}.",
    Kind.ASK_TASK: "How can I help?",
    Kind.CONFIRM_TASK: "Do you want {task}?",
    Kind.TOPIC: "{task}.",
    Kind.ANYTHING_ELSE: "Anything else?",
    Kind.DONE: "Done: {task}.",
    Kind.RESULT: "",
    Kind.REJECTED: "That is not right.",
    Kind.IMPOSSIBLE: "That is not possible.",
    Kind.UNAVAILABLE: "I cannot do that at the moment.",
    Kind.NO_INPUT: "I did not hear anything.",
    Kind.NO_MATCH: "I did not understand.",
    Kind.EXPLAIN: "Please answer in a few words.",
    Kind.REPHRASE: "Please say that again.",
    Kind.NOT_COVERED: "I have nothing for {slot} {value}.",
    Kind.KEYPAD: "Please use your keypad.",
    Kind.GOODBYE: "Goodbye.",
    Kind.HAND_OVER: "I will put you through to an operator.",
}


def blanks_in(sentence: str) -> list[str]:
    return _BLANK.findall(sentence)


def check_blanks(sentence: str, allowed: Collection[str], mistakes: Mistakes) -> None:
    for blank in blanks_in(sentence):
        mistakes.look_up(blank, dict.fromkeys(allowed), "blank")


def fill(sentence: str, blanks: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda match: blanks.get(match[1], "?"), sentence)


class Wording:
    """The sentence for an act: its subject's own, else its kind's, else a plain one."""

    def __init__(self, settings: WordingSettings, intentions: Intentions, mistakes: Mistakes):
        self.sentences: dict[Intention, list[str]] = {}
        allowed = ["value", "slot", "task", *intentions.slots]
        for section, written, kinds in (
            ("prompts", settings.prompts, MANAGER_KINDS),
            ("replies", settings.replies, CALLER_KINDS),
        ):
            for text, sentences in written.items():
                line = mistakes.at(section, text)
                if intention := intentions.read(text, kinds, line, general=True):
                    self.sentences[intention] = sentences or [""]
                for sentence in sentences:
                    check_blanks(sentence, allowed, line)

    def sentence(self, intention: Intention, attempt: int, blanks: Mapping[str, str]) -> str:
        return fill(self.template(intention, attempt), blanks)

    def template(self, intention: Intention, attempt: int) -> str:
        kind = intention.kind
        plain = [_PLAIN.get(kind, kind.name.lower().replace("_", " "))]
        sentences = self.sentences.get(intention) or self.sentences.get(
            Intention(kind, NONE), plain
        )
        return sentences[min(attempt, len(sentences)) - 1]
