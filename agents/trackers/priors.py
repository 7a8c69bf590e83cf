"""What a tracker expects of a slot before it has heard anything."""

import itertools

from dialogsim.agents.trackers.bayesian import Prior
from dialogsim.domains.acts import NONE
from dialogsim.domains.chances import at_most_one
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.tables import Slot, Task

_SURPRISE = 0.01  # in a search, that a caller wants what no entry or weight foretold


def domain_prior(slot: Slot, domain: Domain) -> Prior:
    """How often callers want each value, over the tasks that have the slot."""
    tasks = [task for task in domain.tasks.values() if slot.index in task.slot_indexes]
    if not any(task.is_search() for task in tasks):
        return Prior.of(slot.size, _steps(slot.cumulative))
    by_task = [
        _in_search(slot, task, domain) if task.is_search() else _chances(slot) for task in tasks
    ]
    return Prior.of(slot.size, [sum(each) / len(tasks) for each in zip(*by_task, strict=True)])


def _in_search(slot: Slot, task: Task, domain: Domain) -> list[float]:
    search, column = task.search, domain.catalogue.columns[slot.index]
    wishes = search.wishes
    cares = sum(
        share for own, share in zip(wishes.sets, wishes.shares, strict=True) if slot.index in own
    )
    cares += dict(zip(wishes.slots, wishes.chances, strict=False)).get(slot.index, 0.0)
    in_vain = cares * search.unmatched[task.slot_indexes.index(slot.index)]
    chances = [in_vain * chance for chance in _chances(slot)]
    chances[column.dont_care] += 1 - cares
    for cell, chance in zip(column.cells, _chances(search.entries), strict=True):
        chances[column.dont_care if cell == NONE else cell] += (cares - in_vain) * chance
    return [(1 - _SURPRISE) * chance + _SURPRISE / slot.size for chance in chances]


def _chances(slot: Slot) -> list[float]:
    return _steps(slot.cumulative) or [1 / slot.size] * slot.size


def _steps(cumulative: list[float]) -> list[float]:
    return [high - low for low, high in itertools.pairwise([0.0, *cumulative])]


def written_prior(slot: Slot, chances: dict[str, float], mistakes: Mistakes) -> Prior:
    at_most_one(list(chances.values()), mistakes)
    given = {}
    for text, chance in chances.items():
        value = slot.values.look_up(text, slot.name, mistakes.at(text))
        if value < len(slot.values.listed):
            given[value] = chance
        else:
            mistakes.at(text).add(f"only listed values can have a prior; list it under {slot.name}")
    rest = max(1 - sum(given.values()), 0.0) / max(slot.size - len(given), 1)
    listed = [given.get(value, rest) for value in range(len(slot.values.listed))]
    total = sum(listed) + rest * (slot.size - len(listed)) or 1.0
    return Prior.of(slot.size, [chance / total for chance in listed])
