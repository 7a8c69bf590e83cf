"""Each call of a point, as a record or a transcript, in memory that does not grow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from dialogsim.engines.batch import Batch
from dialogsim.engines.choice import choose_engine
from dialogsim.engines.engine import Numbers
from dialogsim.measures import Extra, Field, extras_of
from dialogsim.point import Point
from dialogsim.record import labels_of
from dialogsim.results.transcript import Transcript, transcribe

if TYPE_CHECKING:
    import pandas

BLOCK = 100_000


def records(point: Point, dialogues: int, extras: Iterable[str]) -> Iterator[pandas.DataFrame]:
    """`extras` are those of every point of the study. Where this one lacks one, it is empty."""
    import pandas

    fields: dict[str, int] = {field.name.lower(): field for field in Field}
    added = [*extras_of(point.settings), *point.settings.metrics]
    fields |= {name: point.metrics[name].field or 0 for name in added}
    order = ["index", *(field.name.lower() for field in Field), *extras, *point.settings.metrics]
    labels = {int(field): names for field, names in labels_of(point.settings).items()}

    def column(field: int, values: Numbers) -> Any:
        if field in labels:
            names = pandas.Index(labels[field], dtype="string")
            return pandas.Categorical.from_codes(values.astype(int), names)
        if field in (Field.EFFICIENCY, Field.COST, Extra.PATH_SCORE, Extra.CALL_TIME):
            return values
        return values.astype(bool if field >= Field.SUCCESS else np.int64)

    for calls, trace in _blocks(point, dialogues, [*fields.values()]):
        columns = dict(zip(fields, map(column, fields.values(), trace), strict=True))
        index = np.arange(calls.start, calls.stop)
        yield pandas.DataFrame({"index": index} | columns).reindex(columns=order)


def transcripts(point: Point, dialogues: int, only_failed: bool) -> Iterator[Transcript]:
    # Python steps through a call faster than the compiled engine's state can be read back.
    teller = Batch.of(point)
    for index in _failures(point, dialogues) if only_failed else range(dialogues):
        yield transcribe(point, index, teller.turns(index))


def _failures(point: Point, dialogues: int) -> Iterator[int]:
    for calls, [successes] in _blocks(point, dialogues, [Field.SUCCESS]):
        yield from (calls.start + np.flatnonzero(successes == 0)).tolist()


def _blocks(point: Point, dialogues: int, fields: list[int]) -> Iterator[tuple[range, Numbers]]:
    engine = choose_engine("auto", dialogues, [point]).for_point(point)
    for start in range(0, dialogues, BLOCK):
        calls = range(start, min(start + BLOCK, dialogues))
        yield calls, engine.play(calls, fields)[1]
