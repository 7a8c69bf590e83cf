"""Domains for Hypothesis to draw, and the small strategies that they are made of."""

from typing import Any

from hypothesis import strategies as st

from dialogsim.configs.sources import Document

chances = st.sampled_from([0, 0.1, 0.3, 1])
small_chances = st.sampled_from([0, 0.05, 0.15])
limits = st.sampled_from([None, 1, 2, 5])


def some_of(**choices: st.SearchStrategy[Any]) -> st.SearchStrategy[Document]:
    return st.fixed_dictionaries({}, optional=choices)


def one_of(*words: Any) -> st.SearchStrategy[Any]:
    return st.sampled_from(words)


def subsets(items: list[str]) -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from(items), unique=True) if items else st.just([])


def _network(draw: st.DrawFn, points: Document, intentions: list[str]) -> list[str]:
    """Concatenated, nested and alternative choice points that offer each intention once."""
    names = []
    while intentions:
        count = draw(st.integers(1, len(intentions)))
        own, intentions = intentions[:count], intentions[count:]
        names.append(name := f"point{len(points)}")
        options: Document = {}
        points[name] = options
        shape = draw(one_of("alternatives", "nested", "behind nothing"))
        if shape == "alternatives":
            options |= dict.fromkeys(own)
        elif shape == "nested":
            options[own[0]] = {"then": _network(draw, points, own[1:])}
        else:
            options[own[0]] = None
            options["nothing"] = {"then": _network(draw, points, own[1:])}
        if "nothing" not in options and draw(st.integers(0, 3)):
            options["nothing"] = draw(one_of(None, 0.5))
    return names


@st.composite
def domains(draw: st.DrawFn) -> Document:
    """Valid domains: several tasks, constraints, written syntaxes, a PIN and a database."""
    kinds = one_of(
        {"size": 1},
        {"size": 500},
        {"values": ["1", "2"]},
        {"values": ["1", "2", "3"], "covered": ["1", "2"]},
        {"values": ["1", "2", "x"], "weights": [3, 0, 1]},
    )
    slots: Document = {f"s{number}": dict(draw(kinds)) for number in range(draw(st.integers(1, 5)))}
    tasks: Document = {}
    for number in range(draw(st.integers(1, 3))):
        own = draw(subsets(list(slots)))
        optional = draw(subsets(own[:2]))
        tasks[f"t{number}"] = {
            "slots": [slot for slot in own if slot not in optional],
            "optional": dict.fromkeys(optional, "1"),
            "kind": draw(one_of("transaction", "enquiry")),
        }
    for task in tasks.values():
        task["together_with"] = draw(subsets(list(tasks)))
    domain: Document = {
        "slots": slots,
        "tasks": tasks,
        "tasks_per_call": draw(one_of(1, {1: 0.5, 3: 0.5})),
    }
    if draw(st.booleans()):
        slots |= {"left": ["1", "2", "3"], "right": ["3", "2", "1"]}
        slots["after"] = {
            "values": ["1", "2"],
            "depends_on": {"slot": "left", "values": {"1": "2"}},
        }
        tasks["t0"]["slots"] += draw(st.permutations(["left", "right", "after"]))
        domain["constraints"] = ["left != right"]
    if draw(st.booleans()):
        domain["groups"] = [
            [*(f"inform({slot})" for slot in slots), "task(t0)", "out_of_scope", "no"]
        ]
    points: Document = {}
    syntaxes: Document = {}
    domain |= {"choice_points": points, "syntaxes": syntaxes}
    for name in draw(subsets(list(tasks))):
        informs = [f"inform({slot})" for slot in slots_of(tasks[name])]
        syntaxes[name] = ["yes_or_no", *_network(draw, points, informs)]
        syntaxes[name] += [f"after_{name}"] if tasks[name]["together_with"] else []
    if draw(st.booleans()):
        cells = some_of(kind=one_of("a", "b", "c"), place=one_of("x", "y"), phone=one_of("5", "6"))
        others = draw(st.lists(cells, max_size=5))
        entries = [{"kind": "a", "place": "x", "phone": "5"}, *others]
        domain["database"] = [each | {"name": f"n{at}"} for at, each in enumerate(entries)]
        slots |= {"kind": ["z", "1"], "place": ["1"]}
        tasks["find"] = {"kind": "search", "slots": ["kind", "place"], "frequency": 5} | draw(
            some_of(
                wishes=one_of(["kind", "place"], [{"slots": []}, {"slots": "kind"}]),
                details=one_of(["phone", "place"], [{"slots": ["phone", "name"]}]),
                unmatched=st.just({"kind": 0.5}),
            )
        )
    if draw(st.booleans()):
        slots["pin"] = {"size": 99}
        tasks["who"] = {"slots": ["pin"], "kind": "identification"}
    return domain


def slots_of(task: Document) -> list[str]:
    return [*task["slots"], *task.get("optional", {})]
