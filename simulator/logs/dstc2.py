"""The logs and labels of the second Dialog State Tracking Challenge (Henderson et al. 2014)."""

import codecs
import dataclasses
import functools
import math
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dialogsim.domains.mistakes import InputError, Mistakes, shorten, spelling
from dialogsim.domains.reading import parse_yaml
from dialogsim.logs.calls import (
    MOST_HYPOTHESES,
    MOST_TURNS,
    Call,
    Hypothesis,
    Seconds,
    Task,
    Turn,
    WordHypothesis,
)
from dialogsim.logs.notation import MOST_ACTS
from dialogsim.logs.problems import at, explained
from dialogsim.results.transcript import NamedAct

# Kinds that are not listed keep their names.
CALLER_KINDS = {
    "affirm": "yes",
    "negate": "no",
    "reqalts": "another",
    "confirm": "check",
    "thankyou": "thanks",
    "restart": "start_over",
    "reqmore": "more",
}
MANAGER_KINDS = {
    "request": "ask",
    "expl-conf": "confirm",
    "impl-conf": "echo",
    "select": "choose",
    "inform": "result",
    "canthelp": "not_found",
    "canthelp.exception": "except",
    "welcomemsg": "welcome",
    "reqmore": "anything_else",
    "repeat": "no_match",
    "confirm-domain": "confirm_task",
}

_Value = str | bool | int | float
_ROUNDING = 1e-3  # by which a logged score may pass 0 or 1


class _Part(BaseModel):
    """Keys that are not named here, such as `input.batch`, are passed over."""

    model_config = ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"), defer_build=True, allow_inf_nan=False
    )


class _Act(_Part):
    act: str
    slots: tuple[tuple[str, _Value], ...] = ()


_Acts = Annotated[tuple[_Act, ...], Field(max_length=MOST_ACTS)]


class _Understood(_Part):
    slu_hyp: _Acts
    score: Annotated[float, Field(ge=-_ROUNDING, le=1 + _ROUNDING)]


class _Recognised(_Part):
    asr_hyp: str
    score: float  # the logarithm of a probability


class _Live(_Part):
    slu_hyps: Annotated[list[_Understood], Field(max_length=MOST_HYPOTHESES)]
    asr_hyps: Annotated[tuple[_Recognised, ...], Field(max_length=MOST_HYPOTHESES)] = ()


class _Timed(_Part):
    start_time: Seconds = None
    end_time: Seconds = None


class _Input(_Timed):
    live: _Live


class _Output(_Timed):
    dialog_acts: _Acts = ()
    transcript: str | None = None
    aborted: bool | None = None


class _Turn(_Part):
    output: _Output
    input: _Input


class _Log(_Part):
    session_id: str
    caller_id: str | None = None
    system_specific: dict[str, Any] | None = None
    turns: Annotated[list[_Turn], Field(max_length=MOST_TURNS)]


class _Semantics(_Part):
    acts: Annotated[_Acts, Field(alias="json")]


class _TurnLabel(_Part):
    semantics: _Semantics | None = None
    transcription: str | None = None
    goal_labels: dict[str, _Value] | None = None
    requested_slots: tuple[str, ...] | None = None
    method_label: str | None = None


class _Goal(_Part):
    text: str | None = None
    constraints: tuple[tuple[str, _Value], ...] = ()
    request_slots: tuple[str, ...] = ()


class _Feedback(_Part):
    success: bool | None = None


class _TaskInformation(_Part):
    goal: _Goal | None = None
    feedback: _Feedback | None = None


class Labels(_Part):
    session_id: str | None = None
    turns: list[_TurnLabel]
    task_information: _TaskInformation | None = None


Shape = TypeVar("Shape", bound=_Part)


def read_log(content: bytes, name: str) -> Call:
    log = _parse(_Log, content, name)
    conditions = {spelling(key): _text(value) for key, value in (log.system_specific or {}).items()}
    return Call(
        id=log.session_id,
        caller=log.caller_id,
        system=conditions.get("dialog_manager"),
        conditions=conditions,
        turns=tuple(map(_turn, log.turns)),
        place=f"{name}:1",
    )


def read_labels(content: bytes, name: str) -> Labels:
    return _parse(Labels, content, name)


def labelled(call: Call, labels: Labels, name: str) -> Call:
    if labels.session_id not in (None, call.id):
        raise InputError(f"{name}:1: labels {shorten(labels.session_id)}, not {shorten(call.id)}")
    if len(labels.turns) != len(call.turns):
        raise InputError(
            f"{name}:1: labels {len(labels.turns)} turns, and its log has {len(call.turns)}"
        )
    information = labels.task_information or _TaskInformation()
    goal = information.goal
    return dataclasses.replace(
        call,
        turns=tuple(map(_labelled_turn, call.turns, labels.turns)),
        tasks=(Task(None, _values(goal.constraints), goal.request_slots, goal.text),)
        if goal
        else (),
        success=information.feedback.success if information.feedback else None,
    )


def _turn(turn: _Turn) -> Turn:
    return Turn(
        prompt=_acts(turn.output.dialog_acts, by_manager=True),
        prompt_words=turn.output.transcript,
        hypotheses=tuple(
            Hypothesis(_acts(each.slu_hyp), min(max(each.score, 0.0), 1.0))
            for each in turn.input.live.slu_hyps
        ),
        word_hypotheses=tuple(
            WordHypothesis(each.asr_hyp, math.exp(min(each.score, 0.0)))
            for each in turn.input.live.asr_hyps
        ),
        prompt_start=turn.output.start_time,
        prompt_end=turn.output.end_time,
        answer_start=turn.input.start_time,
        answer_end=turn.input.end_time,
        barge_in=turn.output.aborted,
    )


def _labelled_turn(turn: Turn, label: _TurnLabel) -> Turn:
    return dataclasses.replace(
        turn,
        meant=_acts(label.semantics.acts) if label.semantics else None,
        transcription=label.transcription,
        goal=None if label.goal_labels is None else _values(label.goal_labels.items()),
        requested=label.requested_slots,
        method=label.method_label,
    )


def _acts(acts: Any, by_manager: bool = False) -> tuple[NamedAct, ...]:
    return tuple(named for act in acts for named in _named(act.act, act.slots, by_manager))


@functools.lru_cache(maxsize=100_000)
def _named(act: str, slots: tuple[tuple[str, _Value], ...], by_manager: bool) -> list[NamedAct]:
    """An act about several slots, as `canthelp` can be, becomes one for each."""
    if act == "null":
        return []
    kind = (MANAGER_KINDS if by_manager else CALLER_KINDS).get(act, spelling(act))
    return [
        NamedAct(kind, _text(value)) if slot == "slot" else NamedAct(kind, slot, _text(value))
        for slot, value in slots
    ] or [NamedAct(kind)]


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _values(pairs: Any) -> dict[str, str]:
    return {slot: _text(value) for slot, value in pairs}


def _parse(shape: type[Shape], content: bytes, name: str) -> Shape:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return shape.model_validate_json(content)
    except ValidationError as error:
        path, problem = next(explained(error))
    if syntax := re.fullmatch(r"Invalid JSON: (.*) at line (\d+) column \d+", problem):
        raise InputError(f"{name}:{syntax[2]}: not valid JSON in UTF-8: {syntax[1]}")
    try:  # JSON is YAML too, and that reader remembers lines
        mistakes = Mistakes(parse_yaml(content, Path(name), {}), f"{name}:1")
    except InputError:
        raise InputError(at(f"{name}:1", path, problem)) from None
    mistakes.at(*path).add(problem)
    raise InputError(*mistakes.found)
