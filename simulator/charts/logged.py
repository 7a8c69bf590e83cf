"""Logged calls, put through the same trail and the same score as simulated ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.agents.stopwatch import NOT_INTERRUPTED
from dialogsim.agents.trail import MOST_SECONDS_HEARD, MOST_STEPS, Trail
from dialogsim.agents.yardstick import Yardstick
from dialogsim.charts.counting import BLOCK, add_up, count
from dialogsim.charts.traffic import Outline, Paths
from dialogsim.configs.managers import MOST_STATES
from dialogsim.configs.paths import PathSettings
from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, NONE, Act, Acts, Kind
from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.schema import MOST_TASKS
from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import THIS, has, resolve_this
from dialogsim.results.transcript import NamedAct

ENOUGH_CALLS = 5_000  # to learn which state asks what

_KINDS = {kind.name.lower(): kind for kind in Kind}
_ENDINGS = {ending.name.lower(): ending for ending in Ending}
_LEADS = (Kind.ASK_TASK, Kind.CONFIRM_TASK, Kind.TOPIC, Kind.ANYTHING_ELSE)
_TASK_WORDS = {kind.name.lower() for kind in ABOUT_A_TASK}
_UNNAMED = "task"
_OTHER_STATES = "(other states)"
_ANY_SYNTAX: Any = None


def logged_paths(name: str, calls: Sequence[Call], settings: PathSettings) -> Paths:
    follower = _Follower(calls, settings)
    blocks = (calls[start : start + BLOCK] for start in range(0, len(calls), BLOCK))
    counts = [count(np.array(list(map(follower.follow, block))).T) for block in blocks]
    return add_up(name, counts, follower.outlines, list(follower.states) or [_gist(())], settings)


def outlines_of(calls: Sequence[Call]) -> list[Outline]:
    """Logs have no domain, so each task has the slots that its callers wanted, or else gave."""
    slots: dict[str, dict[str, Any]] = {}
    chosen = set()
    for call in calls:
        acts = [act for turn in call.turns for act in (*turn.prompt, *turn.heard)]
        chosen |= {act.subject for act in acts if act.kind in ("task", "also", "topic")}
        for task, wanted, _ in _goals(call):
            slots.setdefault(task, {}).update(wanted)
        for act in acts:
            if act.kind in _TASK_WORDS and act.subject and _UNNAMED not in slots:
                slots.setdefault(act.subject, {})
    if len(slots) > MOST_TASKS:
        raise InputError(f"logs: have {len(slots):,} tasks; the limit is {MOST_TASKS:,}")
    has_menu = len(slots) > 1
    return [Outline(task, list(own), has_menu and task in chosen) for task, own in slots.items()]


def _goals(call: Call) -> list[tuple[str, Mapping[str, str | None], int]]:
    """Each task, its slots and the number of its requests."""
    if any(task.constraints or task.name for task in call.tasks):
        return [
            (task.name or _UNNAMED, task.constraints, len(task.requests)) for task in call.tasks
        ]
    said = [act for turn in call.turns for act in turn.meant or turn.heard if act.subject]
    given = {
        str(act.subject): act.value for act in said if act.kind == "inform" and act.subject != THIS
    }
    return [(_UNNAMED, given, len({act for act in said if act.kind == "request"}))]


class _Follower:
    def __init__(self, calls: Sequence[Call], settings: PathSettings) -> None:
        self.outlines = outlines_of(calls)
        self.tasks = {outline.name: at for at, outline in enumerate(self.outlines)}
        names = {slot: None for outline in self.outlines for slot in outline.slots}
        self.slots = {slot: at for at, slot in enumerate(names)}
        self.values: dict[str | None, int] = {None: NONE}
        self.states: dict[str, int] = {}
        by_task = [[self.slots[slot] for slot in outline.slots] for outline in self.outlines]
        self.trail = Trail.for_tasks(by_task, len(self.slots))
        self.yardstick = Yardstick.of(settings)
        # A prompt that got no answer has no state in a log, so it takes that of others like it.
        some = (turn for call in calls[:ENOUGH_CALLS] for turn in call.turns)
        states = Counter((_gist(turn.prompt), turn.state) for turn in some)
        self.usual_states = dict(pair for pair, _ in reversed(states.most_common()))
        # Where no call shows a proper end, the lack of one is no sign of a hang-up.
        self.shows_ends = any(_ending(call) != Ending.HUNG_UP for call in calls)

    def follow(self, call: Call) -> list[float]:
        """The call's column of a trace."""
        trail, yardstick, ending = self.trail, self.yardstick, _ending(call)
        trail.begin()
        for turn in call.turns:
            prompt = self.prompt(turn.prompt, turn.state)
            trail.hear_prompt(prompt)
            heard = self.acts(resolve_this(turn.heard, turn.prompt))
            trail.hear_answer(prompt, _listed(heard or [Act(Kind.MUMBLE)]), _interruption(turn))
        is_open = ending == Ending.HUNG_UP and bool(call.closing)
        closing = self.prompt(call.closing, self.usual_states.get(_gist(call.closing)), is_open)
        trail.hear_prompt(closing)
        yardstick.begin(trail.takes_leave)
        for name, slots, requests in _goals(call):
            task = self.tasks[name]
            units = sum(value != DONT_CARE for value in slots.values())
            yardstick.add_goal(task, self.outlines[task].on_a_menu, units, requests)
        success = ending == Ending.COMPLETED if call.success is None else call.success
        is_known = self.shows_ends or call.success is not None or call.ending is not None
        turns = len(call.turns)
        return [
            *(turns, success if is_known else NONE, ending, False, yardstick.score(turns, success)),
            *(yardstick.shortest(), yardstick.reference(), yardstick.limit(), yardstick.errand),
            *(trail.last_state, *trail.steps[:MOST_STEPS]),
        ]

    def prompt(self, named: Sequence[NamedAct], state: str | None, is_open: bool = True) -> Prompt:
        acts = self.acts(named)
        checks = [act for act in acts if act.kind in (Kind.CONFIRM, Kind.ECHO)]
        # Where states are not logged, what the prompt asks is the nearest thing.
        name = state or _gist(named)
        index = self.trail.last_state
        if name not in self.states and len(self.states) >= MOST_STATES - 1:
            name = _OTHER_STATES
        if is_open:
            index = self.states.setdefault(name, len(self.states))
        return Prompt(
            news=_listed(acts),
            lead=next((act for act in acts if act.kind in _LEADS), Act()),
            checks=_listed([check for check in checks if check.value != NONE]),
            asks=_listed([act for act in acts if act.kind == Kind.ASK]),
            tells=_listed(acts),
            state=State(name, index, _ANY_SYNTAX),
            ending=Ending.NOT_YET if is_open else Ending.COMPLETED,
        )

    def acts(self, named: Sequence[NamedAct]) -> list[Act]:
        """Acts of other kinds, or about other things, do not move a call along its path."""
        acts = []
        for act in named:
            kind, subject = _KINDS.get(act.kind), NONE
            if kind in ABOUT_A_TASK:
                subject = self.tasks.get(act.subject or "", self.tasks.get(_UNNAMED, NONE))
            elif kind in ABOUT_A_SLOT:
                subject = self.slots.get(act.subject or "", NONE)
            if kind is not None and (subject != NONE or kind not in _NEED_A_SUBJECT):
                acts.append(Act(kind, subject, self.values.setdefault(act.value, len(self.values))))
        return acts


_NEED_A_SUBJECT = {
    *(Kind.INFORM, Kind.ASK, Kind.CONFIRM, Kind.ECHO),
    *(Kind.TASK, Kind.CONFIRM_TASK, Kind.TOPIC, Kind.DONE),
}


def _listed(acts: list[Act]) -> Acts:
    return Acts(acts, len(acts))


def _gist(prompt: Sequence[NamedAct]) -> str:
    asking = [act for act in prompt if act.kind in ("ask", "confirm", "choose")]
    if asking:
        return f"{asking[0].kind} {asking[0].subject}"
    return prompt[0].kind if prompt else "no prompt"


def _ending(call: Call) -> Ending:
    """A call that does not say how it ended was hung up on, unless it shows a proper end."""
    if call.ending is not None:
        return _ENDINGS.get(call.ending, Ending.COMPLETED)
    last = call.turns[-1] if call.turns else Turn()
    acts = (*last.prompt, *call.closing, *last.heard, *(last.meant or ()))
    if has(acts, "hand_over"):
        return Ending.OPERATOR
    closed = any(has(acts, kind) for kind in ("done", "goodbye", "bye"))
    return Ending.COMPLETED if closed else Ending.HUNG_UP


def _interruption(turn: Turn) -> float:
    if not turn.barge_in:
        return NOT_INTERRUPTED
    cut_at = turn.prompt_end if turn.answer_start is None else turn.answer_start
    if turn.prompt_start is None or cut_at is None:
        return MOST_SECONDS_HEARD / 2
    return min(max(cut_at - turn.prompt_start, 0.0), MOST_SECONDS_HEARD)
