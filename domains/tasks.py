"""From the settings of slots and tasks to their tables."""

from collections import Counter

from dialogsim.domains.acts import NONE
from dialogsim.domains.condition_parser import Term, Vocabulary, parse_condition
from dialogsim.domains.conditions import VALUE, Condition
from dialogsim.domains.graphs import circle_in
from dialogsim.domains.mistakes import Mistakes, composed, shorten
from dialogsim.domains.schema import DomainSettings, SlotSettings, TaskSettings
from dialogsim.domains.searches import build_search
from dialogsim.domains.tables import Constraint, Dependency, Slot, SlotValue, Task, TaskKind
from dialogsim.domains.values import Values, cumulative_shares


def build_slots(settings: DomainSettings, mistakes: Mistakes) -> dict[str, Slot]:
    return {
        name: _build_slot(name, index, slot, mistakes.at("slots", name))
        for index, (name, slot) in enumerate(settings.slots.items())
    }


def slot_terms(slots: dict[str, Slot]) -> dict[str, Term]:
    return {name: Term(VALUE, slot.index, values=slot.values) for name, slot in slots.items()}


def build_tasks(
    settings: DomainSettings, slots: dict[str, Slot], mistakes: Mistakes
) -> dict[str, Task]:
    dependencies = _build_dependencies(settings, slots, mistakes.at("slots"))
    vocabulary = Vocabulary(slot_terms(slots))
    tasks = {}
    for index, (name, task) in enumerate(settings.tasks.items()):
        here = mistakes.at("tasks", name)
        tasks[name] = built = _build_task(name, index, task, slots, dependencies, here)
        if task.kind == "search":
            built.search = build_search(task, settings, slots, here)
        for position, text in enumerate(task.constraints):
            line = here.at("constraints", position)
            if not _constrain(built, parse_condition(text, vocabulary, line)):
                line.add(f"names a slot that is not one of {name}'s; add it to `slots`")
    for position, text in enumerate(settings.constraints):
        line = mistakes.at("constraints", position)
        condition = parse_condition(text, vocabulary, line)
        if sum(_constrain(task, condition) for task in tasks.values()) == 0:
            line.add("no task has all the slots that this names")
    return tasks


def _build_slot(name: str, index: int, slot: SlotSettings, mistakes: Mistakes) -> Slot:
    listed = len(slot.values)
    size = max(slot.size or listed, listed, 1)
    if not slot.size and not listed:
        mistakes.add("a slot needs `values: [a, b]`, or `size: 100` for many unlisted values")
    elif slot.size and slot.size < listed:
        mistakes.at("size").add(f"is less than the {listed} values listed; raise or remove it")
    for text, count in Counter(map(composed, slot.values)).items():
        if count > 1:
            mistakes.at("values").add(f"{shorten(text)} is listed {count} times; list it once")
    cumulative = []
    if slot.weights is not None:
        if len(slot.weights) != listed or size != listed or not any(slot.weights):
            mistakes.at("weights").add(
                f"needs a weight for each of the {size} values, all listed, and one above 0"
            )
        else:
            cumulative = cumulative_shares(slot.weights)
    values = Values(tuple(slot.values), size)
    covered = [False] * listed if slot.covered else []
    for position, text in enumerate(slot.covered):
        line = mistakes.at("covered", position)
        if (value := values.look_up(text, name, line)) < listed:
            covered[value] = True
        else:
            line.add("only listed values can be covered; list it under `values`")
    return Slot(name, values, index, size, cumulative, covered)


def _build_dependencies(
    settings: DomainSettings, slots: dict[str, Slot], mistakes: Mistakes
) -> list[Dependency]:
    if not any(slot.depends_on for slot in settings.slots.values()):
        return []
    import networkx

    graph = networkx.DiGraph()
    dependencies = {}
    for name, target in slots.items():
        here, written = mistakes.at(name, "depends_on"), settings.slots[name].depends_on
        if not written or not (source := here.at("slot").look_up(written.slot, slots, "slot")):
            continue
        implied = [NONE] * len(source.values.listed)
        for cause, effect in written.values.items():
            line = here.at("values", cause)
            position = source.values.look_up(cause, source.name, line)
            if position < len(implied):
                implied[position] = target.values.look_up(effect, name, line)
            else:
                line.add(f"only listed values can settle a slot; list it under {source.name}")
        graph.add_edge(source.name, name)
        dependencies[name] = Dependency(source.index, target.index, implied)
    if circle := circle_in(graph):
        mistakes.at(circle[0], "depends_on").add(f"{', '.join(circle)} depend on each other")
        return []
    return [dependencies[name] for name in networkx.topological_sort(graph) if name in dependencies]


def _build_task(
    name: str,
    index: int,
    task: TaskSettings,
    slots: dict[str, Slot],
    dependencies: list[Dependency],
    mistakes: Mistakes,
) -> Task:
    own = mistakes.at("slots").look_up_all(task.slots, slots, "slot")
    defaults = []
    for optional, text in task.optional.items():
        line = mistakes.at("optional", optional)
        if optional in task.slots:
            line.add("is under `slots` too; a slot is either needed or optional")
        elif slot := line.look_up(optional, slots, "slot"):
            own.append(slot)
            defaults.append(SlotValue(slot.index, slot.values.look_up(text, optional, line)))
    if task.kind == "identification" and not task.slots:
        mistakes.add("an identification needs `slots`, such as a PIN")
    indexes = [slot.index for slot in own]
    within = [link for link in dependencies if {link.source, link.target}.issubset(indexes)]
    kind = TaskKind[task.kind.upper()]
    return Task(name, index, kind, own, indexes, defaults, task.keeps_default, within, [])


def _constrain(task: Task, condition: Condition) -> bool:
    """Add the constraint, if the task has its slots."""
    involved = set(condition.subjects(VALUE))
    if task.kind == TaskKind.SEARCH or not involved.issubset(task.slot_indexes):
        return False
    for dependency in reversed(task.dependencies):
        if dependency.target in involved:
            involved.add(dependency.source)
    task.constraints.append(Constraint(condition, sorted(involved)))
    return True
