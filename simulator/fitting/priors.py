"""How often callers want each task, value and detail."""

import itertools
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from dialogsim.agents.goals import Goals
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import spelling
from dialogsim.domains.schema import MOST_TASKS_PER_CALL
from dialogsim.domains.tables import Slot, Task
from dialogsim.fitting.counting import CLEARLY, UNSEEN, Ledger, rounded, surprise
from dialogsim.fitting.habits import Numbers
from dialogsim.fitting.intents import values_given
from dialogsim.fitting.scenes import UNLISTED
from dialogsim.logs import calls as logged
from dialogsim.logs.calls import Call

POPULARITY = "popularity"
TRIAL_GOALS = 20_000


class _History(NamedTuple):
    """Of one caller's search."""

    wishes: dict[str, str]  # in the end
    stated: list[str]
    in_vain: tuple[str, str]  # the slot and the value of a first wish that could not be met


def fit_priors(calls: list[Call], domain: Domain, ledger: Ledger) -> dict[str, Any]:
    """The domain's settings that change. Those of slots and tasks are by name."""
    services = [task.name for task in domain.services]
    wanted = [[task for task in call.tasks if task.name in services] for call in calls]
    tasks: dict[str, Any] = {name: {} for name in domain.tasks}
    drawn = _values_wanted(calls, domain)
    for task in (task for task in domain.tasks.values() if task.defaults):
        goals = [each for call in calls for each in call.tasks if each.name == task.name]
        if goals:
            kept, setting = _defaults_kept(task, goals), f"domain.tasks.{task.name}.keeps_default"
            tasks[task.name]["keeps_default"] = ledger.chance(setting, kept, len(goals))
            for slot, value in _defaults_of(task):
                drawn[slot.name][value] = max(drawn[slot.name][value] - kept, 0)
    changes: dict[str, Any] = {"tasks": tasks, "slots": _weights(drawn, domain, ledger)}
    counts = Counter(min(len(each), MOST_TASKS_PER_CALL) for each in wanted if each)
    if set(counts) - {1} or len(domain.settings.tasks_per_call) > 1:
        changes["tasks_per_call"] = ledger.shares(
            "domain.tasks_per_call", dict(sorted(counts.items()))
        )
    if len(services) > 1:
        named = Counter(task.name for each in wanted for task in each)
        for name in services:
            setting = f"domain.tasks.{name}.frequency"
            tasks[name]["frequency"] = ledger.chance(setting, named[name], named.total())
    for task in domain.searches:
        own = [(each, call) for call in calls for each in call.tasks if each.name == task.name]
        if own:
            _fit_search(task, own, domain, changes, ledger)
    return changes


def with_priors(domain: dict[str, Any], priors: dict[str, Any]) -> dict[str, Any]:
    """Each setting is replaced whole, and one that is None is removed."""

    def replaced(before: Any, settings: dict[str, Any]) -> dict[str, Any]:
        kept = (
            {spelling(key): each for key, each in before.items()}
            if isinstance(before, dict)
            else {}
        )
        return {key: each for key, each in (kept | settings).items() if each is not None}

    changed = replaced(domain, priors)
    for section in ("slots", "tasks"):
        own = domain.get(section) or {}
        changed[section] = own | {
            name: replaced(own.get(name), each) for name, each in priors[section].items()
        }
    return changed


def _values_wanted(calls: list[Call], domain: Domain) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    searches = {task.name for task in domain.searches}
    for wanted in (each for call in calls for each in call.tasks):
        for name, value in wanted.constraints.items():
            counts[name][value] += wanted.name not in searches
    return counts


def _defaults_of(task: Task) -> list[tuple[Slot, str]]:
    slots = {slot.index: slot for slot in task.slots}
    return [(slots[each.slot], slots[each.slot].values.text(each.value)) for each in task.defaults]


def _defaults_kept(task: Task, goals: list[logged.Task]) -> int:
    """Beyond the goals that would have drawn the default anyway. Weights explain any more."""
    excesses = []
    for slot, value in _defaults_of(task):
        others = sum(goal.constraints.get(slot.name, value) != value for goal in goals)
        excesses.append(len(goals) - others * slot.size / max(slot.size - 1, 1))
    return max(round(min(excesses)), 0)


def _weights(counts: dict[str, Counter[str]], domain: Domain, ledger: Ledger) -> dict[str, Any]:
    """For listed values, if there are more goals than values and some are clearly preferred."""
    weighted = {}
    for name, slot in domain.slots.items():
        listed = slot.values.listed
        own = {value: counts[name][value] for value in listed}
        total = sum(own.values())
        if len(listed) < slot.size or total < slot.size:
            continue
        unevenness = sum(surprise(count, total, 1 / slot.size) for count in own.values())
        if slot.cumulative or unevenness > 2 * slot.size + CLEARLY:
            weighted[name] = np.array([*own.values()], float)
    for task in domain.tasks.values():
        if task.constraints and any(slot.name in weighted for slot in task.slots):
            _undo_constraints(task, weighted, len(domain.slots))
    slots = {}
    for name, tallies in weighted.items():
        by_value = dict(zip(domain.slots[name].values.listed, tallies.tolist(), strict=True))
        if domain.searches and not by_value.get(DONT_CARE):
            by_value.pop(DONT_CARE, None)
        weights = ledger.shares(f"domain.slots.{name}.weights", by_value, UNSEEN)
        slots[name] = {"values": weights, "weights": None}
    return slots


def _undo_constraints(task: Task, weighted: dict[str, Numbers], slots: int) -> None:
    """Goals that break a constraint are drawn again, which makes some values rarer than their
    weights. So rake random goals that pass, until they have each value as often as the logs."""
    random, goal = np.random.default_rng(0), Goals.with_room(1, slots).add(task)
    shares = {name: (each + UNSEEN) / (each + UNSEEN).sum() for name, each in weighted.items()}
    drawn = np.array(
        [random.choice(slot.size, TRIAL_GOALS, p=shares.get(slot.name)) for slot in task.slots]
    ).T

    def passes(values: list[int]) -> bool:
        for slot, value in zip(task.slot_indexes, values, strict=True):
            goal.details[slot].value = value
        return all(each.condition.holds(goal) for each in task.constraints)

    passed = np.array([passes(values) for values in drawn.tolist()])
    bound = {slot for each in task.constraints for slot in each.slots}
    raked = {
        slot.name: drawn[:, at]
        for at, slot in enumerate(task.slots)
        if slot.index in bound and slot.name in weighted
    }
    factors = {name: np.ones(len(weighted[name])) for name in raked}
    goals = passed / max(passed.mean(), 1e-9)
    for name, values in [*raked.items()] * 10:
        wanted, found = (np.bincount(values, each, len(factors[name])) for each in (None, goals))
        step = (wanted + 1) / (found + 1)
        factors[name], goals = factors[name] * step, goals * step[values]
    for name, factor in factors.items():
        weighted[name] *= factor * weighted[name].sum() / (weighted[name] * factor).sum()


def _fit_search(
    task: Task,
    own: list[tuple[logged.Task, Call]],
    domain: Domain,
    changes: dict[str, Any],
    ledger: Ledger,
) -> None:
    names, path = list(domain.slots), f"domain.tasks.{task.name}"
    slots = [slot.name for slot in task.slots]
    details = [names[slot] for slot in task.search.details.slots]
    histories = [_history(each, values_given(call), slots, domain) for each, call in own]
    wishes = [history.wishes for history in histories]
    asked = [[slot for slot in details if slot in each.requests] for each, _ in own]
    changes["tasks"][task.name] |= {
        "wishes": _sets([list(each) for each in wishes], slots, f"{path}.wishes", ledger),
        "details": _sets(asked, details, f"{path}.details", ledger),
        "unmatched": (unmatched := {}),
        "popularity": POPULARITY,
    }
    for slot in task.slots:
        firsts = Counter(each.in_vain[1] for each in histories if each.in_vain[0] == slot.name)
        listed = [value for value in slot.values.listed if value != DONT_CARE]
        others = Counter(
            tuple(pair for pair in each.wishes.items() if pair[0] != slot.name)
            for each in histories
            if slot.name in each.stated
        )
        caring = sum(
            count for pairs, count in others.items() if _can_fail(slot, dict(pairs), domain)
        )
        setting = f"{path}.unmatched.{slot.name}"
        unmatched[slot.name] = ledger.chance(setting, firsts.total(), max(caring, firsts.total()))
        histories = [each for each in histories if each.in_vain[0] != slot.name]
        # Another task's weights stand. Otherwise they serve only for wishes in vain.
        weights = {value: firsts[value] + UNSEEN for value in listed}
        changes["slots"].setdefault(slot.name, {"values": weights, "weights": None})
    popularity = _popularity(wishes, domain)
    total = sum(popularity)
    changes["database"] = [
        entry | {POPULARITY: str(rounded(weight / total))}
        for entry, weight in zip(domain.settings.database, popularity, strict=True)
    ]


def _sets(chosen: list[list[str]], slots: list[str], setting: str, ledger: Ledger) -> Any:
    """A chance for each slot, unless they clearly go together."""
    total, sets = len(chosen), Counter(map(tuple, chosen))
    counts = Counter(itertools.chain(*chosen))
    pairs = Counter(pair for each in chosen for pair in itertools.combinations(each, 2))
    if not any(
        surprise(pairs[first, second], counts[first], counts[second] / total) > CLEARLY
        for first, second in itertools.combinations(slots, 2)
    ):
        return {slot: ledger.chance(f"{setting}.{slot}", counts[slot], total) for slot in slots}
    for slot in slots:
        if not counts[slot]:
            sets[slot,] = 0
    ordered = {" ".join(each) or "none": count for each, count in sets.most_common()}
    shares = ledger.shares(setting, ordered, UNSEEN).values()
    return [
        {"slots": list(each), "share": share}
        for (each, _), share in zip(sets.most_common(), shares, strict=True)
    ]


def _history(
    task: logged.Task, given: dict[str, list[str]], slots: list[str], domain: Domain
) -> _History:
    def cared_for(values: dict[str, str | None]) -> dict[str, str]:
        return {slot: value for slot, value in values.items() if value and value != DONT_CARE}

    assigned = {slot: task.constraints.get(slot) for slot in slots}
    last = cared_for(assigned | {slot: given[slot][-1] for slot in slots if slot in given})
    changed = [slot for slot in slots if len(set(given.get(slot, []))) > 1]
    stated = [slot for slot in last if slot in given]
    if not changed and not _fitting(last, domain):  # the call ended before it had to think again
        changed = [slot for slot in stated if last[slot] != assigned[slot]] or stated
        last = cared_for(assigned)
    return _History(last, stated, (changed[0], given[changed[0]][0]) if changed else ("", ""))


def _fitting(wishes: dict[str, str], domain: Domain) -> list[int]:
    catalogue, acts = domain.catalogue, Acts.with_room(len(wishes))
    for name, value in wishes.items():
        index = domain.slots[name].values.index(value)
        acts.add(Kind.INFORM, domain.slots[name].index, UNLISTED if index is None else index)
    return [entry for entry in catalogue.shortlist(acts) if catalogue.fits(entry, acts)]


def _can_fail(slot: Slot, others: dict[str, str], domain: Domain) -> bool:
    """Whether some value of the slot matches nothing, beside the other wishes."""
    cells = {domain.catalogue.cell(entry, slot.index) for entry in _fitting(others, domain)}
    return len(cells - {NONE}) < slot.size - 1


def _popularity(wishes: list[dict[str, str]], domain: Domain) -> list[float]:
    """Each call is shared among the entries that would do."""
    entries = len(domain.catalogue.everything)
    weights = [UNSEEN * min(len(wishes) / entries, 1)] * entries
    for pairs, count in Counter(tuple(each.items()) for each in wishes).items():
        for entry in (fitting := _fitting(dict(pairs), domain)):
            weights[entry] += count / len(fitting)
    return weights
