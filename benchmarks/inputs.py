"""The benchmarks' large inputs, ten times what users usually bring."""

import random
from typing import Any

from timing import Effort

Document = dict[str, Any]


def large_domain(effort: Effort) -> Document:
    """50 tasks of 3 to 6 slots among 200. One slot lists 100,000 weighted values."""
    tasks, sizes = effort.of(50, least=2), random.Random(1)
    slots: Document = {
        f"slot{number}": {"values": [f"value {value}" for value in range(sizes.randint(2, 60))]}
        for number in range(4 * tasks)
    }
    slots["slot0"] = {"values": {f"value {number}": number + 1 for number in range(effort.of(1e5))}}
    names = [*slots, *slots]
    return {
        "slots": slots,
        "tasks": {
            f"task{task}": {"slots": names[4 * task :][: 3 + task % 4]} for task in range(tasks)
        },
    }


def large_study(effort: Effort) -> Document:
    """The large domain, 50 user types, N-best lists of three, and the slot frame."""
    types = effort.of(50, least=2)
    return {
        "domain": large_domain(effort),
        "users": [
            {"volunteer": number / types, "confused": 0.05, "patience": 20 + number}
            for number in range(types)
        ],
        "channel": {"lost": 0.1, "misunderstood": 0.1, "substituted": 0.02, "nbest": 3},
        "manager": {"initiative": "user"},
    }


def large_flow(effort: Effort) -> Document:
    """The large study with a flow of 500 states, which asks for each slot and confirms it."""
    study = large_study(effort)
    tasks = study["domain"]["tasks"]
    ways = [{"if": f"task({name})", "to": f"{name}_0"} for name in tasks]
    states: Document = {"menu": {"prompt": "ask_task", "next": ways}}
    for name, task in tasks.items():
        for step, slot in enumerate(task["slots"]):
            asking, checking = f"{name}_{step}", f"{name}_{step}_check"
            heard = [{"if": f"known({slot})", "to": checking}]
            answers = [
                {"if": "yes", "to": f"{name}_{step + 1}"},
                {"if": "no", "do": f"forget({slot})", "to": asking},
            ]
            states[asking] = {"task": name, "prompt": f"ask({slot})", "next": heard}
            states[checking] = {"task": name, "prompt": f"confirm({slot})", "next": answers}
        states[f"{name}_{len(task['slots'])}"] = {"next": [{"do": "commit", "to": "farewell"}]}
    return study | {"manager": {"flow": {"states": states | {"farewell": {"end": "goodbye"}}}}}


def sgd_schema(domain: Document) -> list[Document]:
    """A domain as a service of the Schema-Guided Dialogue data."""
    slots = [
        {"name": name, "is_categorical": True, "possible_values": list(slot["values"])}
        for name, slot in domain["slots"].items()
    ]
    intents = [
        {"name": name, "is_transactional": True, "required_slots": task["slots"]}
        for name, task in domain["tasks"].items()
    ]
    return [{"service_name": "service", "slots": slots, "intents": intents}]


def rasa_domain(domain: Document) -> Document:
    """A domain as the `domain.yml` of a Rasa project."""
    slots = {
        name: {
            "type": "categorical",
            "values": list(slot["values"]),
            "mappings": [{"type": "from_entity", "entity": name}],
        }
        for name, slot in domain["slots"].items()
    }
    forms = {name: {"required_slots": task["slots"]} for name, task in domain["tasks"].items()}
    return {"version": "3.1", "entities": list(slots), "slots": slots, "forms": forms}
