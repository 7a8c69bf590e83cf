"""What a Rasa project's rules and stories show: what starts each form, and what follows it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from dialogsim.domains.mistakes import is_left_out
from dialogsim.domains.rasa_project import Project
from dialogsim.domains.rasa_schema import Story

AFFIRMS = re.compile(r"(.*[_/])?(affirm\w*|yes|agree|confirm)$", re.IGNORECASE)
DENIES = re.compile(r"(.*[_/])?(deny|no|disagree|negative)$", re.IGNORECASE)


class Plot:
    """Each mapping goes from a form, or an intent, to names in their order."""

    def __init__(self, project: Project) -> None:
        self.forms = project.forms
        self.triggers: dict[str, dict[str, None]] = defaultdict(dict)
        self.answers: dict[str, dict[str, None]] = defaultdict(dict)  # by intent
        self.confirms: dict[str, dict[str, None]] = defaultdict(dict)
        self.cancels: dict[str, dict[str, None]] = defaultdict(dict)
        self.submits: dict[str, list[list[str]]] = defaultdict(list)  # each way that it can end
        for story in project.stories:
            self.follow(story)

    def follow(self, story: Story) -> None:
        steps = [step for step in story.steps if "slot_was_set" not in step]
        active = any(not is_left_out(each.get("active_loop")) for each in story.condition)
        refused = any(map(_sets_a_refusal, (*story.condition, *story.steps)))
        for position, step in enumerate(steps):
            following, action = steps[position + 1 :], step.get("action")
            if "active_loop" in step:
                active = not is_left_out(step["active_loop"])
            elif isinstance(action, str) and action in self.forms and _ends_the_loop(following):
                self.close(action, following[1:], refused)
            for intent in _intents(step) if not active else []:
                for name in _actions(following)[:1] if _is_answer(intent) else _actions(following):
                    if name not in self.forms:
                        self.answers[intent][name] = None
                    elif not _is_answer(intent):
                        self.triggers[name][intent] = None

    def close(self, form: str, steps: list[dict[str, Any]], refused: bool) -> None:
        """Actions that a yes or a no answers are a confirmation, and not yet the result."""
        actions = _actions(steps)
        rest = steps[len(actions) :]
        answers = [intent for step in rest[:1] for intent in _intents(step) if _is_answer(intent)]
        if answers and actions and re.search("confirm|correct|check|summary|sure", actions[-1]):
            self.confirms[form][actions[-1]] = None
            actions, refused = _actions(rest[1:]), bool(DENIES.match(answers[0]))
        if refused:
            self.cancels[form] |= dict.fromkeys(actions)
        elif actions:
            self.submits[form].append(actions)


def _is_answer(intent: str) -> bool:
    return bool(AFFIRMS.match(intent) or DENIES.match(intent))


def _intents(step: dict[str, Any]) -> Iterator[str]:
    for each in step["or"] if isinstance(step.get("or"), list) else [step]:
        if isinstance(each, dict) and isinstance(each.get("intent"), str):
            yield each["intent"]


def _actions(steps: list[dict[str, Any]]) -> list[str]:
    """Those before any other kind of step."""
    actions = []
    for step in steps:
        if not isinstance(step.get("action"), str):
            break
        actions.append(step["action"])
    return actions


def _ends_the_loop(steps: list[dict[str, Any]]) -> bool:
    return bool(steps) and "active_loop" in steps[0] and is_left_out(steps[0]["active_loop"])


def _sets_a_refusal(step: dict[str, Any]) -> bool:
    slots = step.get("slot_was_set")
    return any(
        "confirm" in name.lower() and str(value).lower() in ("false", "no")
        for each in (slots if isinstance(slots, list) else [])
        if isinstance(each, dict)
        for name, value in each.items()
    )
