"""Hypothesis strategies for valid studies that use every feature."""

from hypothesis import strategies as st

chances = st.sampled_from([0, 0.1, 0.3, 1])
small_chances = st.sampled_from([0, 0.05, 0.15])
limits = st.sampled_from([None, 1, 2, 5])


def some_of(**choices):
    return st.fixed_dictionaries({}, optional=choices)


def one_of(*words):
    return st.sampled_from(words)


def subsets(items, least=0):
    return st.lists(st.sampled_from(items), min_size=least, unique=True) if items else st.just([])


def network(draw, points, intentions):
    """Concatenated, nested and alternative choice points that offer each intention once."""
    names = []
    while intentions:
        count = draw(st.integers(1, len(intentions)))
        own, intentions = intentions[:count], intentions[count:]
        names.append(name := f"point{len(points)}")
        points[name] = options = {}
        shape = draw(one_of("alternatives", "nested", "behind nothing"))
        if shape == "alternatives":
            options |= dict.fromkeys(own)
        elif shape == "nested":
            options[own[0]] = {"then": network(draw, points, own[1:])}
        else:
            options[own[0]] = None
            options["nothing"] = {"then": network(draw, points, own[1:])}
        if "nothing" not in options and draw(st.integers(0, 3)):
            options["nothing"] = draw(one_of(None, 0.5))
    return names


@st.composite
def domains(draw):
    kinds = one_of(
        {"size": 1},
        {"size": 500},
        {"values": ["1", "2"]},
        {"values": ["1", "2", "3"], "covered": ["1", "2"]},
        {"values": ["1", "2", "x"], "weights": [3, 0, 1]},
    )
    slots = {f"s{number}": dict(draw(kinds)) for number in range(draw(st.integers(1, 5)))}
    tasks = {}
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
    domain = {"slots": slots, "tasks": tasks, "tasks_per_call": draw(one_of(1, {1: 0.5, 3: 0.5}))}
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
    domain["choice_points"], domain["syntaxes"] = points, syntaxes = {}, {}
    for name in draw(subsets(list(tasks))):
        informs = [f"inform({slot})" for slot in slots_of(tasks[name])]
        syntaxes[name] = ["yes_or_no", *network(draw, points, informs)]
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


def slots_of(task):
    return [*task["slots"], *task.get("optional", {})]


@st.composite
def flows(draw, domain):
    services = [name for name in domain["tasks"] if name != "who"]
    states = {}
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


def frames(domain):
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


def lines(domain):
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


habits = some_of(
    confused=one_of(0.2, {"go_back": 0.2, "start_over": 0.05}),
    volunteer=chances,
    carry_on=chances,
    combine=chances,
    helped=chances,
    error_scale=one_of(0, 0.5, 4),
    patience=one_of(None, 4),
    gives_up=one_of("hang-up", "operator"),
    hang_up=one_of(0, 0.02),
    operator=one_of(0, 0.02),
)
minds = st.just({"model": "bigram"}) | some_of(
    reply=one_of("all", "part", "one"),
    attention=limits,
    false_denial=small_chances,
    another=chances,
    relents=chances,
    omits=st.just({"yes_or_no": 0.3, "s0": 0.9}),
    needless=st.just({"yes_or_no": 0.3, "s0": 0.3}),
    recovery=one_of("correct", "go-back", "start-over"),
    out_of_scope=small_chances,
)
users = st.builds(dict.__or__, habits, minds)
channels = st.fixed_dictionaries(
    {"lost": small_chances, "misunderstood": chances, "substituted": small_chances},
    optional={
        "wrong_value": small_chances,
        "no_as_yes": chances,
        "yes_as_no": small_chances,
        "deleted": small_chances,
        "inserted": chances,
        "keypad": chances,
        "confusable": limits,
        "retry_error": chances,
        "same_wrong_value": chances,
        "nbest": some_of(length=one_of(1, 5, {2: 0.5, 20: 0.5}), truth_on_list=chances),
        "by_count": st.just({2: {"lost": 0.4}}),
        "slots": st.just({"s0": {"wrong_value": 0.5}}),
        "in": st.just({"anything_else": {"no": {"nothing": 0.3}}}),
    },
)


@st.composite
def studies(draw):
    domain = draw(domains())
    strategy = draw(frames(domain) | flows(domain).map(lambda flow: {"flow": flow}))
    return {
        "domain": domain,
        "seed": draw(st.integers(0, 2**63 - 1)),
        "metrics": {"own": "task(t0) and not hung_up and efficiency * turns > 2"},
        "prices": {"turn": 0.1, "hand_over": 3, "wrong_transaction": 7},
        "transitions": "flow" not in strategy,
        "error_scale": draw(one_of({}, {"slots": {"s0": 0.5}, "states": {"t0": 3}})),
        "turn_limit": draw(one_of(3, 25)),
        "users": draw(st.lists(users, min_size=1, max_size=3)),
        "scenarios": draw(one_of([], [], [{"tasks": ["t0", "t0"]}, {"tasks": ["t0"]}])),
        "channel": draw(channels),
        "manager": strategy | draw(lines(domain)),
    }
