"""Everything that is learnt from labelled calls, and its file."""

from __future__ import annotations

import codecs
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pydantic_core
from pydantic import ValidationError

from dialogsim.domains.garbage import without_gc
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.settings import FORMAT
from dialogsim.domains.writing import write_files
from dialogsim.logs.calls import Call
from dialogsim.logs.problems import at, check_format, explained
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.logs.sources import on_disk
from dialogsim.tracking.confidence import Confidence
from dialogsim.tracking.generative import Generative, Habits, count_habits
from dialogsim.tracking.kinds import TrainedKind
from dialogsim.tracking.learned import Learned, Tracked, vocabulary_of
from dialogsim.tracking.linear import Stored, one_thread
from dialogsim.tracking.mentions import Vocabulary
from dialogsim.tracking.verifiers import Verdict, Verifiers

MOST_BYTES = 500_000_000  # of a model, or of a tracker's output
BATCH = 20_000  # turns that are worked on together

_KIND = "dialogsim tracker"

Result = TypeVar("Result")


class TrackerModel(Stored):
    """A trained tracker, with Williams' confidence scores and Jung's verifiers."""

    kind: TrainedKind
    calls: int  # that it was trained on
    vocabulary: Vocabulary
    habits: dict[str, Habits]
    confidence: Confidence | None
    verifiers: Verifiers
    learned: Learned | None

    @staticmethod
    def fit(calls: Sequence[Call], kind: TrainedKind) -> TrackerModel:
        vocabulary = vocabulary_of(calls)
        return TrackerModel(
            kind=kind,
            calls=len(calls),
            vocabulary=vocabulary,
            habits=count_habits(calls),
            confidence=Confidence.fit(calls),
            verifiers=Verifiers.fit(calls),
            learned=Learned.fit(calls, vocabulary) if kind == "discriminative" else None,
        )

    def __repr__(self) -> str:
        return f"<TrackerModel: {self.kind}, trained on {self.calls:,} calls>"

    __str__ = __repr__

    def goals(self, calls: Sequence[Call]) -> Tracked:
        if learned := self.learned:
            return _in_batches(lambda batch: learned.track(batch, self.vocabulary), calls)
        tracker = Generative(self.vocabulary.values, self.habits, self.kind == "adaptive")
        return [list(tracker.track(call)) for call in self.rescored(calls)]

    def rescored(self, logs: Logs) -> list[Call]:
        """The calls, with Williams' confidence scores in place of the recogniser's."""
        calls = calls_in(logs)
        return _in_batches(self.confidence.rescored, calls) if self.confidence else calls

    def verify(self, logs: Logs) -> list[list[Verdict]]:
        """For each call, for each turn, the chances that its words, acts and values are right."""
        return _in_batches(self.verifiers.verify, calls_in(logs))

    def save(self, path: str | os.PathLike[str], replace: bool = False) -> Path:
        model = self.model_dump(mode="json")
        document = {"is": _KIND, "format": FORMAT, "sha256": _digest(model), "model": model}
        text = pydantic_core.to_json(document).decode() + "\n"
        return write_files(Path(path).parent, {Path(path).name: text}, replace)[0]


def read_json(path: Path) -> Any:
    """A model, or a tracker's output."""
    content = on_disk(path).read(MOST_BYTES).removeprefix(codecs.BOM_UTF8)
    try:
        document = pydantic_core.from_json(content)
    except ValueError as error:
        raise InputError(f"{path}: is damaged, or is not a tracker's file: {error}") from None
    try:
        check_format(document.get("format", FORMAT) if isinstance(document, dict) else FORMAT)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return document


def from_document(document: Any, path: Path) -> TrackerModel:
    if not isinstance(document, dict) or document.get("is") != _KIND:
        raise InputError(f"{path}: is not a model; make one with `dialogsim track train`")
    if document.get("sha256") != _digest(document.get("model")):
        raise InputError(f"{path}: is damaged: it does not match its checksum; train it again")
    try:
        return TrackerModel.model_validate(document.get("model"))
    except ValidationError as error:
        raise InputError(at(f"{path}: is damaged", *next(explained(error)))) from None


def _digest(model: Any) -> str:
    """Of the data and not its layout. The standard library writes numbers alike in any version."""
    return hashlib.sha256(json.dumps(model, sort_keys=True).encode()).hexdigest()


def _in_batches(work: Callable[[list[Call]], list[Result]], calls: Sequence[Call]) -> list[Result]:
    with without_gc(), one_thread():
        return [result for batch in _batches(calls) for result in work(batch)]


def _batches(calls: Sequence[Call]) -> Iterator[list[Call]]:
    batch, turns = [], 0
    for call in calls:
        batch.append(call)
        if (turns := turns + len(call.turns)) >= BATCH:
            yield batch
            batch, turns = [], 0
    yield batch
