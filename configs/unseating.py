"""When a manager of your own replaces a study's flow, the flow's states are gone."""

import logging
from typing import Any

from dialogsim.configs.sources import Document
from dialogsim.domains.derived import SYNTAX_NAMES
from dialogsim.domains.mistakes import key_like


def without_lost_states(before: Document, after: Document) -> Document:
    """`after`, less what it sets for states that only the flow of `before` had."""
    manager = _under(after, "manager")
    if _under(manager, "flow") or not any(key_like(manager, key) for key in ("python", "bot")):
        return after
    tasks = _under(after, "domain", "tasks")
    kept = {
        *SYNTAX_NAMES,
        *tasks,
        *(f"{act}_{task}" for task in tasks for act in ("confirm", "offer")),
    }
    kept.update(_under(after, "domain", "syntaxes"))
    lost = set(_under(before, "manager", "flow", "states")) - kept
    dropped: list[str] = []

    def prune(node: Any, key: str) -> Any:
        if isinstance(node, list):
            return [prune(item, key) for item in node]
        places = _under(node, key)
        dropped.extend(name for name in places if name in lost)
        left = {name: places[name] for name in places if name not in lost}
        return node | {key_like(node, key): left} if places else node

    sections = {"users": "in", "channel": "in", "error_scale": "states"}
    pruned = {name: prune(after[name], key) for name, key in sections.items() if name in after}
    if dropped:
        logging.getLogger("dialogsim").warning(
            "Your manager does not have the flow's states, so what the study sets for these "
            f"does not apply: {', '.join(map(repr, dict.fromkeys(dropped)))}."
        )
    return after | pruned


def _under(node: Any, *keys: str) -> Document:
    for key in keys:
        node = node.get(key_like(node, key)) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}
