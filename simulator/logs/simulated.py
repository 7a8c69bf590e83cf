"""Simulated calls as logs, so that whatever reads real calls reads these too."""

from collections.abc import Iterator, Mapping
from typing import Any

from dialogsim.configs.sources import Source
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.logs.calls import Call, Hypothesis, Task, Turn
from dialogsim.logs.playback import Playback
from dialogsim.plugins.plugging import needs_python
from dialogsim.point import Point
from dialogsim.results import transcript
from dialogsim.results.transcript import Transcript, transcribe
from dialogsim.study import Study, load

WORTH_COMPILING = 1_000


def simulate_logs(
    study: Source | Study,
    overrides: Mapping[str, Any] | None = None,
    *,
    dialogues: int | None = None,
) -> Iterator[Call]:
    """The calls of a study, labelled, one at a time."""
    counted = {} if dialogues is None else {"dialogues": dialogues}
    point = load(study, {**(overrides or {}), **counted}).only_point()
    return simulated_calls(point, point.settings.dialogues)


def simulated_calls(point: Point, dialogues: int) -> Iterator[Call]:
    """The same calls that `run` counts."""
    is_own = needs_python(point) or point.settings.manager.python
    wanted: EngineName = "mesa" if is_own else "auto" if dialogues < WORTH_COMPILING else "compiled"
    chosen = choose_engine(wanted, dialogues, [point])
    engine: Any = chosen.for_point(point)
    if chosen.name == "compiled":
        yield from Playback(point, engine).calls(dialogues)
    else:
        for index in range(dialogues):
            yield from_transcript(transcribe(point, index, engine.turns(index)))


def from_transcript(told: Transcript) -> Call:
    """Hanging up is no turn, as in real logs: the prompt that it ends is the closing."""
    last = told.turns[-1]
    closing = last.prompt if last.heard is None else None
    return Call(
        id=str(told.index),
        user_type=told.user,
        conditions={} if told.scenario is None else {"scenario": told.scenario},
        tasks=tuple(
            Task(goal.task, goal.values, tuple(goal.details), achieved=goal.achieved)
            for goal in told.goals
        ),
        success=told.success,
        ending=told.ending,
        turns=tuple(_turn(turn) for turn in told.turns if turn.heard is not None),
        closing=tuple(closing.acts) if closing else (),
        closing_words=(closing.words or None) if closing else None,
    )


def _turn(turn: transcript.Turn) -> Turn:
    times: dict[str, Any] = {}
    if turn.times:
        times = vars(turn.times) | {"prompt_end": turn.times.answer_start}
    return Turn(
        prompt=tuple(turn.prompt.acts),
        prompt_words=turn.prompt.words or None,
        state=turn.state,
        hypotheses=tuple(Hypothesis(tuple(each.acts), each.score) for each in turn.hypotheses)
        or ((Hypothesis(tuple(turn.heard.acts), 1.0),) if turn.heard else ()),
        meant=tuple(turn.meant.acts) if turn.meant else None,
        **times,
    )
