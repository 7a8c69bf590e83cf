"""From a domain's database and search tasks to their tables."""

import itertools
from collections.abc import Iterable, Mapping

from dialogsim.domains.acts import NONE
from dialogsim.domains.catalogue import DONT_CARE, Catalogue, Column
from dialogsim.domains.chances import shares_of
from dialogsim.domains.mistakes import Mistakes, advice, folded, key_like, place_before, shorten
from dialogsim.domains.schema import DomainSettings, SlotSets, SlotSettings, TaskSettings, slots_in
from dialogsim.domains.settings import read_number
from dialogsim.domains.tables import Search, Selection, Slot
from dialogsim.domains.values import Values, cumulative_shares

_SEARCH_ONLY = ("offers", "wishes", "details", "unmatched", "popularity")
_NOT_IN_A_SEARCH = ("optional", "constraints", "together_with")


def searches_of(settings: DomainSettings) -> dict[str, TaskSettings]:
    return {name: task for name, task in settings.tasks.items() if task.kind == "search"}


def cells_of(settings: DomainSettings, name: str) -> list[str | None]:
    """A column, whose name may be spelt otherwise. A blank cell is None."""
    is_exact = any(name in entry for entry in settings.database)
    key = name if is_exact else key_like(dict.fromkeys(_columns(settings)), name)
    return [entry.get(key) or None for entry in settings.database] if key else []


def _columns(settings: DomainSettings) -> list[str]:
    return list(dict.fromkeys(itertools.chain.from_iterable(settings.database)))


def with_database_slots(settings: DomainSettings, mistakes: Mistakes) -> DomainSettings:
    """Each column that a search uses is a slot, which has the column's values after its own."""
    searches, slots = searches_of(settings), dict(settings.slots)
    for name, task in settings.tasks.items():
        for key in task.changed(_NOT_IN_A_SEARCH if name in searches else _SEARCH_ONLY):
            kind = "a search cannot have this" if name in searches else "needs `kind: search`"
            mistakes.at("tasks", name, key).add(kind)
    if searches and not settings.database:
        mistakes.at("tasks", next(iter(searches)), "kind").add("a search needs a `database`")
        mistakes.raise_any()
    if settings.database and not searches:
        mistakes.at("database").add("no task looks anything up; give one `kind: search`")
    for name, task in searches.items():
        used = {"slots": task.slots, "offers": [task.offers], "details": slots_in(task.details)}
        for key, slot in ((role, slot) for role in used for slot in used[role]):
            if not (cells := cells_of(settings, slot)):
                hint = advice(slot, _columns(settings))
                mistakes.at("tasks", name, key).add(f"the database has no column {slot!r}; {hint}")
            written = slots.get(slot, SlotSettings())
            if written.size or written.depends_on or written.covered:
                mistakes.at("slots", slot).add("a search's slot takes only `values` and `weights`")
            slots[slot] = _with_values(written, cells, DONT_CARE if key == "slots" else None)
    return settings.model_copy(update={"slots": slots}) if searches else settings


def _with_values(slot: SlotSettings, cells: list[str | None], last: str | None) -> SlotSettings:
    """A cell that differs from a listed value only in letter case is that value."""
    known = {folded(value) for value in slot.values}
    added = list({folded(cell): cell for cell in reversed(cells) if cell}.values())[::-1]
    added = [cell for cell in added if folded(cell) not in known]
    weights = slot.weights or [1.0] * len(slot.values)
    weights = weights + [min(filter(None, weights), default=1.0)] * len(added)
    if last and last not in known and last not in added:
        added, weights = [*added, last], [*weights, 0.0]
    values = slot.values + added or ["unknown"]
    return SlotSettings(values=values, weights=weights if any(weights) else None)


def build_catalogue(settings: DomainSettings, slots: Mapping[str, Slot]) -> Catalogue:
    tasks = searches_of(settings).values()
    used = {slot for task in tasks for slot in (*task.slots, task.offers, *slots_in(task.details))}
    columns = []
    for name, slot in slots.items() if used else []:
        indexes = {folded(text): index for index, text in enumerate(slot.values.listed)}
        cells = cells_of(settings, name) if name in used else []
        values = [indexes[folded(cell)] if cell else NONE for cell in cells]
        columns.append(Column.of(values, slot.size, indexes.get(DONT_CARE, NONE)))
    return Catalogue(columns, list(range(len(settings.database))))


def build_search(
    task: TaskSettings, settings: DomainSettings, slots: Mapping[str, Slot], mistakes: Mistakes
) -> Search:
    _check_names(cells_of(settings, task.offers), task.offers, mistakes.at("offers"))
    own = {name: slots[name] for name in task.slots}
    for name in task.unmatched:
        mistakes.at("unmatched", name).look_up(name, own, "slot of this task called")
    size = len(settings.database)
    cumulative = _popularity(task.popularity, settings, mistakes.at("popularity"))
    return Search(
        name_slot=slots[task.offers].index,
        wishes=_selection(task.wishes or dict.fromkeys(own, 1.0), own, mistakes.at("wishes")),
        details=_selection(task.details, slots, mistakes.at("details")),
        unmatched=[task.unmatched.get(name, 0.0) for name in own],
        entries=Slot("", Values((), size), NONE, size, cumulative),
    )


def _check_names(names: list[str | None], column: str, mistakes: Mistakes) -> None:
    seen = set()
    for number, name in enumerate(names, 1):
        if name is None:
            mistakes.add(f"entry {number} of the database has no {column}; give it one")
        elif folded(name) in seen:
            mistakes.add(f"{place_before(name)}two entries are called {shorten(name)}; rename one")
        else:
            seen.add(folded(name))


def _selection(written: SlotSets, slots: Mapping[str, Slot], mistakes: Mistakes) -> Selection:
    def indexes(names: Iterable[str], here: Mistakes) -> list[int]:
        return [slot.index for slot in here.look_up_all(names, slots, "slot of this task called")]

    everything = indexes(slots_in(written), mistakes)
    if isinstance(written, dict):
        return Selection(everything, list(written.values()), [], [])
    sets = [indexes(each.slots, mistakes.at(at)) for at, each in enumerate(written)]
    return Selection(everything, [], sets, shares_of([each.share for each in written], mistakes))


def _popularity(column: str | None, settings: DomainSettings, mistakes: Mistakes) -> list[float]:
    if column is None:
        return []
    if not (cells := cells_of(settings, column)):
        mistakes.add(f"the database has no column {column!r}; {advice(column, _columns(settings))}")
    weights = []
    for cell in cells:
        try:
            weights.append(float(read_number(cell or 0)))
        except ValueError as error:
            mistakes.add(f"{place_before(cell)}{error}")
    if cells and (min(weights, default=0) < 0 or not any(weights)):
        mistakes.add("needs numbers of 0 or more, and one above 0")
        return []
    return cumulative_shares(weights)
