"""The settings that the live page can move. It can change no others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from dialogsim.configs.axes import Choice
from dialogsim.configs.confidence import TrackerKind
from dialogsim.configs.managers import Confirmation, Initiative, Verify
from dialogsim.configs.schema import StudySettings
from dialogsim.domains.chances import shares_of
from dialogsim.domains.mistakes import InputError, shorten
from dialogsim.point import Point
from dialogsim.results.formats import label
from dialogsim.study import vary

ERRORS, MIX, STRATEGY = "Recognition errors", "Caller mix", "Strategy"
MOST_SLOT_RATES = 8
_RATES = ("lost", "misunderstood", "wrong_value")


@dataclass(frozen=True)
class Control:
    """A list of options, or else a slider from 0 to 1."""

    group: str
    path: str
    label: str
    value: float | str
    options: Sequence[str] = ()

    def read(self, typed: Any) -> float | str:
        if self.options and typed in self.options:
            return str(typed)
        if not self.options and type(typed) in (int, float) and 0 <= typed <= 1:
            return float(typed)
        raise InputError(f"{self.path}: cannot be {shorten(typed)}")


def controls_of(point: Point) -> list[Control]:
    settings = point.settings
    shares = shares_of([user.share for user in settings.users], point.mistakes)
    mix = [
        Control(MIX, f"users.{position}.share", name, share)
        for position, (name, share) in enumerate(zip(settings.user_names, shares, strict=True))
    ]
    return [*_errors(settings), *_strategy(point), *(mix if len(mix) > 1 else [])]


def _errors(settings: StudySettings) -> Iterator[Control]:
    channel = settings.channel
    if channel.python:
        return
    for name in (*_RATES, "no_as_yes", "yes_as_no"):
        yield Control(ERRORS, f"channel.{name}", label(name), getattr(channel, name))
    # A slot's own rate wins over the general one, which would then seem to do nothing.
    yield from [
        Control(
            ERRORS, f"channel.slots.{slot}.{name}", f"{slot}: {label(name)}", getattr(own, name)
        )
        for slot, own in channel.slots.items()
        for name in _RATES
        if name in own.model_fields_set and "." not in slot
    ][:MOST_SLOT_RATES]


def _strategy(point: Point) -> Iterator[Control]:
    manager = point.settings.manager

    def choice(name: str, options: Sequence[object], now: object = None) -> Control:
        value = str(now or getattr(manager, name) or "never")
        listed = list(dict.fromkeys([*map(str, options), value]))
        return Control(STRATEGY, f"manager.{name}", label(name.partition(".")[0]), value, listed)

    if manager.python or manager.bot:
        return
    if not manager.flow:
        counts = range(1, min(max(len(task.slots) for task in point.domain.tasks.values()), 6))
        yield choice("ask", ["all", *counts, "part"])
        yield choice("confirm", ["all", *counts, "part", "none"])
        yield choice("confirmation", get_args(Confirmation))
        yield choice("verify", get_args(Verify))
        yield choice("initiative", get_args(Initiative))
    for name in ("keypad_after", "give_up_after"):
        yield choice(name, ["never", 1, 2, 3, 5, 8])
    if point.settings.channel.nbest:
        if not manager.tracker.python:
            yield choice("tracker.kind", get_args(TrackerKind), manager.tracker.kind)
        reject, accept = manager.thresholds.reject, manager.thresholds.accept
        yield Control(STRATEGY, "manager.thresholds.reject", "reject below", reject)
        yield Control(
            STRATEGY, "manager.thresholds.accept", "accept from", 1 if accept is None else accept
        )


def moved(point: Point, values: Mapping[str, Any]) -> Point:
    """The point with these controls moved. Shares are weights, which are scaled to add up to 1."""
    controls = {control.path: control for control in controls_of(point)}
    if unknown := [path for path in values if path not in controls]:
        raise InputError(f"{shorten(unknown[0])} is not a setting of this page")
    changes: dict[str, Any] = {path: controls[path].read(typed) for path, typed in values.items()}
    mix = {
        path: changes.get(path, each.value) for path, each in controls.items() if each.group == MIX
    }
    if not mix.keys().isdisjoint(changes):
        if not (total := sum(mix.values())):
            raise InputError("the caller mix has no callers; raise a share")
        changes |= {path: share / total for path, share in mix.items()}
    if "manager.tracker.kind" in changes:  # the study may have only the word
        kind = changes.pop("manager.tracker.kind")
        changes["manager.tracker"] = point.settings.manager.tracker.model_dump(
            exclude_defaults=True
        ) | {"kind": kind}
    return vary(point, [Choice(point.parameters, changes)])[0] if changes else point
