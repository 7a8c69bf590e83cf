"""A domain's wording from a Rasa project: its responses, and its examples as callers' sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from dialogsim.domains.rasa_project import Project
from dialogsim.domains.rasa_schema import SlotMapping
from dialogsim.domains.rasa_stories import AFFIRMS, DENIES, Plot

MOST_SENTENCES = 50  # for one act

# Rasa gives these no meaning, so they are known by the names that its own examples use.
_INTENTS = {
    "yes": AFFIRMS,
    "no": DENIES,
    "help": re.compile(r"(ask_)?help$"),
    "repeat": re.compile(r"(ask_)?repeat$"),
    "cancel": re.compile(r"(cancel|stop)$"),
    "start_over": re.compile(r"(restart|start_over)$"),
    "operator": re.compile(r"(human_handoff|(ask|request|talk_to)_(human|agent))$"),
    "out_of_scope": re.compile(r"out_of_scope"),
}
_CANCELLED = re.compile(r"utter_\w*cancell?ed$")
_RESPONSES = {
    "ask_task": re.compile(r"utter_greet$"),
    "anything_else": re.compile(r"utter_(ask_)?(anything|what)_?else$"),
    "no_match": re.compile(r"utter_(default|fallback|(ask_|please_)?rephrase|out_of_scope)$"),
    "explain": re.compile(r"utter_help$"),
    "goodbye": re.compile(r"utter_(good)?bye$"),
    "hand_over": re.compile(r"utter_handoff$"),
}


class RasaWording:
    def __init__(
        self, project: Project, plot: Plot, slots: Mapping[str, list[SlotMapping]]
    ) -> None:
        self.project, self.plot, self.slots = project, plot, slots
        self.prompts: dict[str, list[str]] = {}
        self.replies: dict[str, list[str]] = {}
        self.used: set[str] = set()  # responses and intents
        self.triggers = {intent for each in plot.triggers.values() for intent in each}
        self.answering = {  # the intents that only give values
            intent
            for intent in project.examples.keys() - self.triggers
            if not plot.answers.get(intent)
            and not any(command.match(intent) for command in _INTENTS.values())
        }

    def add_general(self) -> None:
        for act, name in _INTENTS.items():
            intents = [each for each in self.project.examples if name.match(each)]
            self.add_examples(act, set(intents) - self.triggers)
        for act, name in _RESPONSES.items():
            self.add_responses(act, filter(name.match, self.project.responses))
        self.add_responses("no_match", self.plot.answers["nlu_fallback"])
        # After a cancelled form, the bot waits for a task. The first sentence is the greeting.
        cancelled = [name for form in self.project.forms for name in self.plot.cancels[form]]
        cancelled += filter(_CANCELLED.match, self.project.responses)
        if any(map(self.texts, cancelled)):
            self.prompts.setdefault("ask_task", ["How can I help?"])
        self.add_responses("ask_task", cancelled)

    def add_task(self, form: str, own: list[str], confirmations: list[str]) -> None:
        plot, left_out = self.plot, self.project.left_out
        telling = {
            intent
            for slot in own
            for mapping in self.slots[slot]
            if mapping.type == "from_trigger_intent"
            for intent in mapping.intent
        }
        plain = set(plot.triggers[form]) - telling  # the others give a value too
        self.used.update(plot.triggers[form])
        if not self.add_examples(f"task({form})", plain or plot.triggers[form]):
            if not plot.triggers[form]:
                left_out.append(f"{form}: no rule or story shows an intent that starts it")
            self.replies[f"task({form})"] = [f"/{intent}" for intent in plot.triggers[form]]
        for slot in (*own, *confirmations):
            act = f"ask({slot})" if slot in own else f"confirm_task({form})"
            names = [
                f"{kind}_ask_{whose}{slot}"
                for whose in (f"{form}_", "")
                for kind in ("action", "utter")
            ]
            self.add_responses(act, [name for name in names if name in self.project.responses][:1])
            for action in [name for name in names[::2] if name in self.project.actions][:1]:
                left_out.append(f"{form}: {action} asks for {slot}, in words that are in code")
        self.add_responses(f"confirm_task({form})", plot.confirms[form])
        for actions in plot.submits[form]:
            self.add_result(form, own, actions)
        if f"done({form})" not in self.prompts:
            code = ", ".join(dict.fromkeys(name for way in plot.submits[form] for name in way))
            left_out.append(
                f"{form}: its result is worded by {code or 'no known response'}; "
                f"give that sentence under wording.prompts, as done({form})"
            )

    def add_result(self, form: str, own: list[str], actions: list[str]) -> None:
        """Only one response, or the task would count as done twice: that with most of its slots."""

        def slots_shown(name: str) -> int:
            return sum(f"{{{slot}}}" in " ".join(self.texts(name)) for slot in own)

        general = [*_RESPONSES.values(), _CANCELLED]
        names = [
            name
            for name in actions
            if self.texts(name) and not any(each.match(name) for each in general)
        ]
        self.add_responses(f"done({form})", sorted(names, key=slots_shown, reverse=True)[:1])

    def add_slot(self, slot: str) -> None:
        """Examples that give this slot alone. A slot that takes the whole text gets its value."""
        mappings = self.slots[slot]
        mentions = self.project.mentions_of({each.entity for each in mappings})
        sentences = {
            example.sentence: intent
            for _, entity, intent, example in mentions
            if example and len(example.marks) == 1 and intent in self.answering
            if any(entity.fills(each) and intent in (each.intent or [intent]) for each in mappings)
        }
        self.used.update(sentences.values())
        self.replies[f"inform({slot})"] = list(sentences)[:MOST_SENTENCES] or ["{value}"]

    def add_examples(self, act: str, intents: Iterable[str]) -> bool:
        """An example that gives a value would say more than the act does."""
        sentences = [
            example.sentence
            for intent in sorted(intents)
            for example in self.project.examples.get(intent, [])
            if not example.marks and not re.search(r"[\d@]", example.sentence)
        ]
        self.used.update(intents)
        sentences = list(dict.fromkeys(sentences))
        self.replies[act] = sentences[:: len(sentences) // (MOST_SENTENCES + 1) + 1]
        return bool(sentences)

    def add_responses(self, act: str, names: Iterable[str]) -> None:
        for name in names:
            self.used.add(name)
            if texts := self.texts(name):
                self.prompts[act] = list(dict.fromkeys([*self.prompts.get(act, []), *texts]))

    def texts(self, response: str) -> list[str]:
        """What a blank holds is unknown unless it is one of the domain's slots."""
        return [
            re.sub(r"\{([^{}]*)\}", lambda blank: blank[0] if blank[1] in self.slots else "*", text)
            for each in self.project.responses.get(response, [])
            if isinstance(each.text, str) and (text := " ".join(each.text.split()))
        ]

    def document(self) -> dict[str, dict[str, str | list[str]]]:
        return {
            section: {
                act: each[0] if len(each) == 1 else each for act, each in acts.items() if each
            }
            for section, acts in (("prompts", self.prompts), ("replies", self.replies))
        }
