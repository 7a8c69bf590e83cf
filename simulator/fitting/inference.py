"""The slots, tasks and database that logs imply, for users who have no domain."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.domains.mistakes import spelling
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import THIS, goals_of, values_of
from dialogsim.results.transcript import NamedAct

Entries = list[dict[str, str]]

RARE = 0.01  # of a task's calls: a slot that fewer mention is a slip, not a part of the task
MOST_LISTED_NUMBERS = 100
FEWEST_FOR_A_DEFAULT = 5  # calls that show it


def infer_domain(calls: list[Call], database: Entries) -> dict[str, Any]:
    offered = _entries_offered(calls)
    name_slot = Counter(slot for slot, _ in offered).most_common(1)[0][0] if offered else ""
    entries = _merged(database, offered, name_slot)
    columns = {spelling(column) for entry in entries for column in entry}
    tasks: dict[str, dict[str, Any]] = {}
    searches, harmless = _searched(calls) if offered else set(), _harmless(calls)
    values = _values(calls)
    found = list(_tasks(calls, {slot for slot, own in values.items() if own.keys() - {DONT_CARE}}))
    uses = Counter(slot for _, slots, _ in found for slot in slots)
    defaults = _defaults(calls)
    for name, slots, details in found:
        tasks[name] = {"slots": slots}
        if slots and all(uses[slot] == 1 for slot in slots) and _identifies(name, calls):
            tasks[name]["kind"] = "identification"
        elif name in searches:
            _fill_in(
                entries, [slot for slot in slots if spelling(slot) not in columns], calls, name_slot
            )
            known = [detail for detail in details if spelling(detail) in columns]
            tasks[name] |= {"kind": "search", "offers": name_slot, "details": known}
        elif name in harmless:
            tasks[name]["kind"] = "enquiry"
        optional = {slot: defaults[slot] for slot in slots if slot in defaults}
        if optional and tasks[name].get("kind") in (None, "enquiry"):
            needed = [slot for slot in slots if slot not in optional]
            tasks[name] |= {"slots": needed, "optional": optional}
    combinable = {name for name, task in tasks.items() if task.get("kind") in (None, "enquiry")}
    for first, second in _combined(calls):
        if first in combinable and second in combinable:
            tasks[first].setdefault("together_with", []).append(second)
    searched = {slot for task in tasks.values() if "offers" in task for slot in task["slots"]}
    domain = {
        "slots": {slot: _slot(values[slot], slot in searched) for slot in uses},
        "tasks": tasks,
    }
    has_offers = any("offers" in task for task in tasks.values())
    return domain | ({"database": entries} if has_offers else {})


def _tasks(calls: list[Call], usable: set[str]) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each one's name, slots and details."""
    seen: Counter[str] = Counter()
    slots: dict[str, Counter[str]] = defaultdict(Counter)
    details: dict[str, Counter[str]] = defaultdict(Counter)
    for task in (task for call in calls for task in call.tasks):
        seen[task.name or ""] += 1
        slots[task.name or ""].update(slot for slot in task.constraints if slot != THIS)
        details[task.name or ""].update(task.requests)
    for name, count in seen.items():
        needed = [
            slot for slot, times in slots[name].items() if times >= RARE * count and slot in usable
        ]
        asked = [slot for slot, times in details[name].most_common() if times >= RARE * count]
        yield name, needed, asked


def _searched(calls: list[Call]) -> set[str | None]:
    """The tasks that, in a fair share of their calls, are in hand when offers come."""
    after: Counter[tuple[str | None, bool]] = Counter()
    for call in calls:
        current, offered = (call.tasks[-1].name if call.tasks else None), set()
        for act in (*_acts_in(call), *call.closing):
            if act.kind in ("task", "topic"):
                current = act.subject
            elif act.kind in ("offer", "not_found"):
                offered.add(current)
        after.update({(task.name, task.name in offered) for task in call.tasks})
    return {name for name, _ in after if after[name, True] > after[name, False] / 2}


def _defaults(calls: list[Call]) -> dict[str, str]:
    """Slots that the system never opens by asking: unless it has been told, it names one value."""
    openings: dict[str, Counter[str | None]] = defaultdict(Counter)
    for call in calls:
        met = set()
        for turn in call.turns:
            for act in turn.prompt:
                if act.kind in ("ask", "confirm", "echo") and act.subject not in met:
                    met.add(act.subject)
                    openings[act.subject or ""][act.value] += 1
            met.update(act.subject for each in turn.hypotheses for act in each.acts)
    usual = {slot: each.most_common(1)[0] for slot, each in openings.items()}
    return {
        slot: value
        for slot, (value, times) in usual.items()
        if value and times >= max((1 - RARE) * openings[slot].total(), FEWEST_FOR_A_DEFAULT)
    }


def _acts_in(call: Call) -> list[NamedAct]:
    return [act for turn in call.turns for act in (*turn.prompt, *(turn.meant or ()))]


def _fill_in(entries: Entries, slots: list[str], calls: list[Call], name_slot: str) -> None:
    """What offers never tell of an entry is taken from the wishes of those who were offered it."""
    wished: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for call in calls if slots else []:
        for turn, goal in zip(call.turns[1:], goals_of(call), strict=False):
            for (_, name), slot in itertools.product(values_of(turn.prompt, "offer"), slots):
                if (value := (goal or {}).get(slot, DONT_CARE)) != DONT_CARE:
                    wished[name.casefold(), slot][value] += 1
    for entry, slot in itertools.product(entries, slots):
        name = next(
            (cell for key, cell in entry.items() if spelling(key) == spelling(name_slot)), ""
        )
        entry[slot] = next(iter(dict(wished[name.casefold(), slot].most_common(1))), "")


def _identifies(name: str, calls: list[Call]) -> bool:
    """Every call begins with it, nobody asks for it, and other tasks follow."""
    asked_for = NamedAct("task", name)
    return (
        all(call.tasks[0].name == name for call in calls if call.tasks)
        and any(task.name != name for call in calls for task in call.tasks)
        and not any(asked_for in (turn.meant or ()) for call in calls for turn in call.turns)
    )


def _harmless(calls: list[Call]) -> set[str | None]:
    """The tasks that are done more often than they are wanted, in calls that still succeed."""
    names: set[str | None] = set()
    for call in (call for call in calls if call.success):
        done = [act.subject for act in (*_acts_in(call), *call.closing) if act.kind == "done"]
        names.update(Counter(done) - Counter(task.name for task in call.tasks))
    return names


def _combined(calls: list[Call]) -> Iterable[tuple[str, str]]:
    pairs: dict[tuple[str, str], None] = {}
    for call in calls:
        current = None
        for act in _acts_in(call):
            if act.kind in ("task", "topic"):
                current = act.subject
            elif act.kind == "also" and current and act.subject:
                pairs[current, act.subject] = None
    return pairs


def _values(calls: list[Call]) -> dict[str, Counter[str]]:
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for call in calls:
        pairs = [pair for task in call.tasks for pair in task.constraints.items()]
        for turn in call.turns:
            pairs += values_of((*(turn.meant or ()), *turn.heard), "inform")
            pairs += values_of(turn.prompt, "confirm", "echo", "not_found")
        for slot, value in pairs:
            if value.strip():
                values[slot][value] += 1
    return values


def _slot(counts: Counter[str], searched: bool) -> dict[str, Any]:
    values = [value for value, _ in counts.most_common() if not (searched and value == DONT_CARE)]
    numbers = [
        int(value)
        for value in values
        if value.isascii() and value.isdecimal() and value[0] != "0" and len(value) < 15
    ]
    if len(numbers) == len(values) > MOST_LISTED_NUMBERS and not searched:
        return {"size": max(numbers)}
    return {"values": values}


def _entries_offered(calls: list[Call]) -> dict[tuple[str, str], dict[str, Counter[str]]]:
    offered: dict[tuple[str, str], dict[str, Counter[str]]] = {}
    for turn in (turn for call in calls for turn in call.turns):
        for name in values_of(turn.prompt, "offer")[:1]:
            told = offered.setdefault(name, defaultdict(Counter))
            for slot, value in values_of(turn.prompt, "result"):
                if value != DONT_CARE:
                    told[slot][value] += 1
    return offered


def _merged(
    database: Entries, offered: dict[tuple[str, str], dict[str, Counter[str]]], name_slot: str
) -> Entries:
    """The user's entries, and what else the logged system said of them or of others."""
    columns = {spelling(column): column for entry in database for column in entry}
    entries = [dict(entry) for entry in database]
    name_column = columns.get(spelling(name_slot), name_slot)
    by_name = {entry.get(name_column, "").casefold(): entry for entry in entries}
    for (slot, name), told in offered.items():
        if slot == name_slot:
            if (entry := by_name.get(name.casefold())) is None:
                entry = by_name[name.casefold()] = {name_column: name}
                entries.append(entry)
            for column, values in told.items():
                entry.setdefault(columns.get(spelling(column), column), values.most_common(1)[0][0])
    return entries
