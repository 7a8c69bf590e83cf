"""What the `track` commands do, as functions that return data."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from dialogsim.domains.garbage import without_gc
from dialogsim.domains.mistakes import InputError, advice, shorten
from dialogsim.domains.writing import check_free, write_files
from dialogsim.logs.calls import Call
from dialogsim.logs.meaning import has_goals
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.release import split_name
from dialogsim.results.estimates import Estimate
from dialogsim.tracking import diagnosis, generative, rules, verification
from dialogsim.tracking.accuracy import accuracies, lead
from dialogsim.tracking.beliefs import Belief, Beliefs, from_output, to_output
from dialogsim.tracking.kinds import TrainedKind
from dialogsim.tracking.learned import FEWEST_CALLS, is_enough
from dialogsim.tracking.linear import one_thread
from dialogsim.tracking.models import TrackerModel, from_document, read_json
from dialogsim.tracking.scores import TrackerScore

File = str | os.PathLike[str]
Tracker = TrackerModel | File
"""A model, a model's file, or the name of a rule."""

_Rule = Callable[[Call], rules.Goals]
_Chosen = TrackerModel | _Rule | dict[str, object]
_RULES: dict[str, _Rule] = {
    "top": generative.top,
    "baseline": rules.baseline,
    "focus": rules.focus,
}


def train_tracker(
    logs: Logs,
    out: File | None = None,
    *,
    split: str | None = None,
    kind: TrainedKind = "discriminative",
    replace: bool = False,
) -> TrackerModel:
    """Learn from labelled calls. The same calls give the same model."""
    if kind not in (kinds := get_args(TrainedKind)):
        raise InputError(f"there is no tracker {shorten(kind)} to train; {advice(kind, kinds)}")
    _check_free(out, replace, logs)
    calls = calls_in(logs, split)
    if not is_enough(calls):
        raise InputError(
            f"{_name(logs)}: training needs {FEWEST_CALLS} calls or more in which a value is "
            "labelled, by `goal` or `meant`, or by DSTC2's label.json"
        )
    with without_gc(), one_thread():
        model = TrackerModel.fit(calls, kind)
    if out is not None:
        model.save(out, replace)
    return model


def load_tracker(path: File) -> TrackerModel:
    """Read a model that `train_tracker` saved."""
    return from_document(read_json(Path(path)), Path(path))


def apply_tracker(
    tracker: Tracker,
    logs: Logs,
    out: File | None = None,
    *,
    split: str | None = None,
    replace: bool = False,
) -> Beliefs:
    """The belief after each turn of each call. It reads no label, and no later turn.

    `out` takes them in the form of DSTC2's tracker output.
    """
    _check_free(out, replace, logs, tracker)
    chosen = _choose(tracker)
    if isinstance(chosen, dict):
        raise InputError(f"{tracker}: is a tracker's output, not a model; `track score` reads it")
    calls, started = calls_in(logs, split), time.perf_counter()
    beliefs = _track(chosen, calls)
    if out is not None:
        text = to_output(calls, beliefs, _dataset(calls), time.perf_counter() - started)
        write_files(Path(out).parent, {Path(out).name: text}, replace)
    return beliefs


def score_tracker(
    tracker: Tracker,
    logs: Logs,
    *,
    split: str | None = None,
    threshold: float = verification.THRESHOLD,
) -> TrackerScore:
    """Score on labelled calls. `tracker` may also be a file of any tracker's output for them.

    `threshold` is the chance at which the verifiers accept.
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"threshold: expected a probability, from 0 to 1, not {threshold}")
    chosen, calls = _choose(tracker), _labelled(logs, split)
    with without_gc():
        beliefs = _beliefs(tracker, chosen, calls)
        joint, slots = accuracies(calls, beliefs)
        if joint is None:
            raise InputError(
                f"{_name(logs)}: no value is heard by any labelled turn, so none is scored"
            )
        model = chosen if isinstance(chosen, TrackerModel) else None
        rescored = model.rescored(calls) if model else calls
        verdicts = model.verify(calls) if model else None
        return TrackerScore(
            tracker=model.kind if model else str(tracker),
            calls=len(calls),
            joint=joint,
            slots=slots,
            mechanisms=diagnosis.mechanisms(
                calls if model and model.learned else rescored, beliefs
            ),
            priors=diagnosis.divergences(calls, model.vocabulary.values if model else {}),
            times_requested=diagnosis.times_requested(calls),
            repeated_errors=diagnosis.repeated_errors(calls),
            confidence=verification.score_confidence(calls, rescored)
            if model and model.confidence
            else None,
            verifiers=verification.score_verifiers(calls, verdicts, threshold) if verdicts else {},
        )


def compare_trackers(
    first: Tracker, second: Tracker, logs: Logs, *, split: str | None = None
) -> Estimate:
    """The first's joint goal accuracy less the second's, on the same calls, with a 95% interval."""
    one, other, calls = _choose(first), _choose(second), _labelled(logs, split)
    with without_gc():
        return lead(calls, _beliefs(first, one, calls), _beliefs(second, other, calls))


def _labelled(logs: Logs, split: str | None) -> Sequence[Call]:
    calls = calls_in(logs, split)
    if not any(map(has_goals, calls)):
        raise InputError(f"{_name(logs)}: has no labels to score against; `track apply` needs none")
    return calls


def _beliefs(tracker: Tracker, chosen: _Chosen, calls: Sequence[Call]) -> Beliefs:
    if isinstance(chosen, dict):
        return from_output(chosen, str(tracker), calls)
    return _track(chosen, calls)


def _choose(tracker: Tracker) -> _Chosen:
    """A model, a rule, or a tracker's output. A file comes before a rule of the same name."""
    if isinstance(tracker, TrackerModel):
        return tracker
    if isinstance(tracker, str) and not os.path.lexists(tracker):
        if tracker.lower() in get_args(TrainedKind):
            raise InputError(
                f"{tracker}: this tracker is trained first, by `track train LOGS --kind "
                f"{tracker.lower()} --out MODEL` or train_tracker; then give the model"
            )
        if tracker.lower() not in _RULES:
            raise InputError(f"{tracker}: there is no such file or rule; {advice(tracker, _RULES)}")
        return _RULES[tracker.lower()]
    document = read_json(Path(tracker))
    is_output = isinstance(document, dict) and "sessions" in document
    return dict(document) if is_output else from_document(document, Path(tracker))


def _track(tracker: TrackerModel | _Rule, calls: Sequence[Call]) -> Beliefs:
    with without_gc():
        goals = tracker.goals(calls) if isinstance(tracker, TrackerModel) else map(tracker, calls)
        return [
            [
                Belief(goal, *rest)
                for goal, rest in zip(own, rules.requests_and_methods(call), strict=True)
            ]
            for call, own in zip(calls, goals, strict=True)
        ]


def _dataset(calls: Sequence[Call]) -> str:
    """The challenge's scorer finds its list by this name."""
    splits = {call.split for call in calls}
    split = splits.pop() if len(splits) == 1 else None
    return f"dstc2_{split_name(split)}" if split else "all"


def _check_free(out: File | None, replace: bool, *inputs: object) -> None:
    if out is None:
        return
    if Path(out).is_dir():
        raise InputError(f"{out}: is a folder; name a file")
    files = [Path(each).resolve() for each in inputs if isinstance(each, str | os.PathLike)]
    if Path(out).exists() and Path(out).resolve() in files:
        raise InputError(f"{out}: is also an input; name another file")
    check_free(Path(out).parent, [Path(out).name], replace)


def _name(logs: Logs) -> str:
    return str(logs) if isinstance(logs, str | os.PathLike) else "logs"
