"""Managers for Hypothesis to draw. They rely on the names in a drawn domain."""

from hypothesis import strategies as st

from dialogsim.configs.sources import Document
from dialogsim.testing.drawn_domains import (
    chances,
    limits,
    one_of,
    slots_of,
    small_chances,
    some_of,
    subsets,
)


@st.composite
def flows(draw: st.DrawFn, domain: Document) -> Document:
    services = [name for name in domain["tasks"] if name != "who"]
    states: Document = {}
    if "who" in domain["tasks"]:
        states["pin"] = {"prompt": "ask(pin)", "next": {"do": "commit", "to": "known"}}
        states["known"] = {"next": [{"if": "done", "to": "main"}, {"to": "pin"}]}
    routes = [{"if": f"task({name})", "to": name} for name in services]
    states |= {
        "main": {
            "prompt": "ask_task",
            "next": [{"if": "busy", "to": "route"}, {"if": "help", "to": "out"}],
        },
        "route": {"next": [*routes, {"to": "more"}]},
        "more": {
            "prompt": "anything_else",
            "next": [{"if": "busy", "to": "route"}, {"if": "yes", "to": "main"}, {"to": "bye"}],
        },
        "bye": {"end": "goodbye"},
        "out": {"end": draw(one_of("operator", "failure"))},
    }
    if "find" in services:
        services.remove("find")
        states["find"] = {"prompt": "welcome", "task": "find", "next": "narrow"}
        states["narrow"] = {
            "next": [{"if": "matches > 1 and not known(place)", "to": "where"}, {"to": "offer"}]
        }
        states["where"] = {"prompt": "ask(place)", "next": {"to": {"narrow": 0.5, "offer": 0.5}}}
        states["offer"] = {
            "prompt": "offer",
            "next": [{"if": "bye or thanks", "do": "commit", "to": "route"}, {"to": "offer"}],
        }
    for name in services:
        own = slots_of(domain["tasks"][name])
        asks = [
            f"{draw(one_of('ask', 'echo')) if at else 'ask'}({slot})" for at, slot in enumerate(own)
        ]
        states[name] = {
            "task": name,
            "prompt": asks,
            "keypad": bool(asks) and draw(st.booleans()),
            "next": f"check {name}",
        }
        states[f"check {name}"] = {
            "task": name,
            "prompt": [f"confirm({slot})" for slot in own] or "confirm_task",
            "next": [
                {
                    "if": draw(one_of("yes", "not changed and possible")),
                    "do": "commit",
                    "to": "route",
                },
                {"if": "count(tries) > 2", "do": "reset(tries)", "to": "out"},
                {
                    "do": ["count(tries)", draw(one_of("forget", "abandon", "start(t0)"))],
                    "to": "route",
                },
            ],
        }
    return {"home": "main", "states": states}


def frames(domain: Document) -> st.SearchStrategy[Document]:
    names = list(domain["slots"])
    return some_of(
        ask=one_of("all", "part", 1, 2),
        confirm=one_of("all", "part", "none", 1, 2),
        confirmation=one_of("explicit", "implicit"),
        verify=one_of(
            "slot-consistency",
            "individual-slot-consistency",
            "yes-detection",
            "slot-and-logic-consistency",
        ),
        initiative=one_of("system", "user"),
        script=subsets(names),
        anything_else=st.booleans(),
    )


def lines(domain: Document) -> st.SearchStrategy[Document]:
    policies = one_of({"default": "1"}, {"profile": 0.5})
    return some_of(
        slots=st.dictionaries(st.sampled_from(list(domain["slots"])), policies, max_size=2),
        tracker=one_of("top", "williams", {"kind": "adaptive", "priors": "even"}),
        thresholds=some_of(reject=one_of(0.2, 0.6), accept=one_of(0.6, 0.95)),
        overlooks=some_of(first=small_chances, change=chances),
        clarify=some_of(utterance=chances, slot=chances, tries=one_of(1, 3)),
        dependencies=st.booleans(),
        announce=st.booleans(),
        commands=subsets(["repeat", "help", "cancel", "go-back", "start-over"]),
        keypad_after=limits,
        give_up_after=one_of(None, 3),
        operator=st.booleans(),
        backend=some_of(failure=chances, retries=one_of(0, 1), then=one_of("end", "continue")),
    )
