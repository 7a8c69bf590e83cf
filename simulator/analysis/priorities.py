"""What to fix first: what each slot and each prompt would gain if its errors were halved."""

from __future__ import annotations

import logging
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dialogsim.analysis.comparisons import Paired, compared_metrics
from dialogsim.analysis.measuring import first_order, measure
from dialogsim.configs.axes import Choice
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.jobs import Outcome
from dialogsim.engines.scheduler import Resources
from dialogsim.point import Point
from dialogsim.results.estimates import Difference
from dialogsim.results.metrics import summarise
from dialogsim.results.pairs import MOST_PAIRED
from dialogsim.study import vary

_OWN_CHANNEL = (
    "the errors of your own channel can be halved only by prompt, "
    "and only those that `call.goes_wrong` decides"
)


@dataclass(frozen=True)
class Priority:
    kind: Literal["slot", "prompt"]
    name: str
    changes: dict[str, Difference]
    """Each metric with the errors halved, minus what it is now, on the same callers."""


def priorities(point: Point, resources: Resources) -> list[Priority]:
    """Ranked by the study's objective and then by turns. What has no errors is left out."""
    own_channel = point.settings.channel.python
    slots = [] if own_channel else point.domain.slots_in_use
    flow = point.settings.manager.flow
    silent = {name for name, state in flow.states.items() if not state.prompt} if flow else ()
    prompts = [name for name in point.state_names if name not in silent]
    choices = [
        *(_halving(point, "slot", "slots", name) for name in slots),
        *(_halving(point, "prompt", "states", name) for name in prompts),
    ]
    halved, room = vary(point, choices), MOST_PAIRED - 1
    groups = [[point, *halved[start : start + room]] for start in range(0, len(halved), room)]
    orders = {key: first_order(group, compared_metrics(group)) for key, group in enumerate(groups)}
    found: list[Priority] = []
    with resources.open(point.settings.most_dialogues * len(halved), [point]) as scheduler:
        for key, outcome in sorted(measure(scheduler, orders), key=operator.itemgetter(0)):
            found += _gains(groups[key], outcome)
    if own_channel and not found:
        raise InputError(f"{own_channel}: {_OWN_CHANNEL}; it made none of those")
    if own_channel:
        logging.getLogger("dialogsim").warning(f"{own_channel}: {_OWN_CHANNEL}.")
    metric, sign = point.aims.objectives[0]
    return sorted(
        found, key=lambda each: (-sign * each.changes[metric].mean, each.changes["turns"].mean)
    )


def _gains(group: list[Point], outcome: Outcome) -> Iterator[Priority]:
    assert outcome.pairs
    results = [summarise(*pair) for pair in zip(group, outcome.totals, strict=True)]
    paired = Paired(group, results, outcome.pairs)
    for position, other in enumerate(group[1:], 1):
        changes = paired.differences(position, 0)
        if any(change.mean for change in changes.values()):
            yield Priority(**other.parameters, changes=changes)


def _halving(point: Point, kind: str, section: str, name: str) -> Choice:
    scales = point.settings.error_scale.model_dump()
    scales[section][name] = scales[section].get(name, 1) / 2
    return Choice({"kind": kind, "name": name}, {"error_scale": scales})
