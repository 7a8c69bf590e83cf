"""One call from the inside: the caller's goals and agenda, and the manager's beliefs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from dialogsim.agents.goals import Urge
from dialogsim.agents.managers.manager import Manager
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE
from dialogsim.engines.batch import Batch
from dialogsim.pages.blocks import Table
from dialogsim.point import Point
from dialogsim.results.transcript import NamedGoal, Namer, Transcript, transcribe

_AGENDA = {Urge.DUE: "due", Urge.UNSAID: "not yet said", Urge.SUPPLIED: "said"}


@dataclass(frozen=True)
class Moment:
    """Both parties' minds after a turn."""

    goals: list[NamedGoal]
    agenda: Table
    state: str
    beliefs: Table | None  # a manager of the user's own keeps its beliefs to itself


def step_through(point: Point, index: int) -> tuple[Transcript, list[Moment]]:
    moments, namer = [], Namer(point.domain)

    def watched() -> Iterator[Dialogue]:
        for dialogue in Batch.of(point).turns(index):
            moments.append(_moment(dialogue, namer))
            yield dialogue

    return transcribe(point, index, watched()), moments


def _moment(dialogue: Dialogue, namer: Namer) -> Moment:
    goal, manager = dialogue.goals.current, dialogue.manager
    wanted = [(slot, goal.details[slot.index]) for slot in goal.task.slots]
    agenda = [
        [slot.name, slot.values.text(own.value), _AGENDA.get(own.urge, "")] for slot, own in wanted
    ]
    state, beliefs = f"State: {dialogue.prompt.state.name}.", None
    if isinstance(manager, Manager):
        form, rows = manager.form, []
        for slot in form.task.slots:
            belief = form.beliefs[slot.index]
            value, status = "", belief.status.name.lower()
            if belief.value != NONE:
                is_wrong = goal.details[slot.index].value not in (NONE, belief.value)
                value = slot.values.text(belief.value) + " (wrong)" * is_wrong
                status += f", {form.confidence_in(slot.index):.2f}" * manager.weighs_confidence
            rows.append([slot.name, value, status])
        state += f" Task: {form.task.name or 'none'}. Setbacks in a row: {manager.setbacks}."
        beliefs = Table(["slot", "believes", "status"], rows, names=3)
    goals = [namer.goal(each) for each in dialogue.goals.all()]
    return Moment(goals, Table(["slot", "wants", "agenda"], agenda, names=3), state, beliefs)
