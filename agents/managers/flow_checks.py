"""What makes a flow unusable: a state with no way out, or a goal that it cannot meet."""

from dialogsim.agents.demand import Demand
from dialogsim.agents.managers.expressible import require_tasks
from dialogsim.agents.managers.flow import Flow, Verb
from dialogsim.configs.managers import StateSettings
from dialogsim.domains.acts import Kind
from dialogsim.domains.graphs import circle_in, reached_from
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import Mistakes


def check_ways_out(settings: StateSettings, mistakes: Mistakes) -> None:
    guarded = [way.condition is not None for way in settings.next]
    for key in [] if settings.prompt else settings.changed(["say", "keypad"]):
        mistakes.at(key).add("needs a `prompt`; word a farewell in the domain's `wording`")
    if settings.end and (settings.next or settings.prompt):
        mistakes.at("end").add("a state that ends the call has no `prompt` and no `next`")
    elif not settings.end and not settings.next:
        mistakes.add("has no way out; give it `next` or `end`")
    elif not settings.end and not settings.prompt and all(guarded):
        mistakes.at("next").add("has no prompt to wait on; make its last transition unguarded")
    elif not all(guarded[:-1]):
        mistakes.at("next", guarded.index(False) + 1).add(
            "follows one with no `if`, so is never taken"
        )


def check_graph(flow: Flow, mistakes: Mistakes) -> None:
    import networkx  # it is slow to import, and most managers are frames

    graph, silent = networkx.DiGraph(), networkx.DiGraph()
    names = [node.state.name for node in flow.nodes]
    graph.add_nodes_from(names)
    for name, node in zip(names, flow.nodes, strict=True):
        for way in node.transitions:
            edges = [(name, names[target]) for target in way.targets]
            graph.add_edges_from(edges)
            # A loop through a commit works off queued tasks, and is bounded when it runs.
            if not node.question and all(action.verb != Verb.COMMIT for action in way.actions):
                silent.add_edges_from(edges)

    reachable = reached_from([names[flow.start], names[flow.home]], graph)
    last = [name for name in names if graph.out_degree(name) == 0]
    finishing = reached_from(last, graph.reverse())
    if not last:
        mistakes.add("no state ends the call; add one with `end: goodbye`")
    for name in names:
        if name not in reachable:
            mistakes.at(name).add("is unreachable; lead a transition to it, or remove it")
        elif last and name not in finishing:
            mistakes.at(name).add("is a dead end: no path leads from it to a state with `end`")
    if circle := circle_in(silent):
        path = " -> ".join([*circle, circle[0]])
        mistakes.at(circle[0]).add(f"{path} can loop for ever; give one of them a prompt")


def check_goals(flow: Flow, demand: Demand, mistakes: Mistakes) -> None:
    """Each task that callers bring can be named, given its details, and carried out."""
    syntaxes = {node.state.syntax for node in flow.nodes if node.question}
    wanted = demand.wanted_tasks()
    actions = [action for node in flow.nodes for way in node.transitions for action in way.actions]
    only_searches = all(task.is_search() for task in wanted)
    offers = any(act.kind == Kind.OFFER for node in flow.nodes for act in node.question)
    if any(task.is_search() for task in wanted) and not offers:
        mistakes.add("nothing is ever offered; give a state `prompt: offer`")
    if all(action.verb != Verb.COMMIT for action in actions) and not only_searches:
        mistakes.add("no task is ever carried out; give a transition `do: commit`")
    if len(wanted) > 1:
        require_tasks(syntaxes, demand, mistakes)
    hearable = frozenset().union(*(syntax.intentions for syntax in syntaxes))
    for task in wanted:
        settled = {default.slot.index for default in flow.form.defaults[task.index]}
        settled |= {dependency.target for dependency in task.dependencies}
        for slot in task.slots:
            if slot.index not in settled and Intention(Kind.INFORM, slot.index) not in hearable:
                mistakes.add(f"no state can hear {slot.name}, which {task.name} needs")
