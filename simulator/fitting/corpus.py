"""Labelled calls, set against a domain."""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any

from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.mistakes import InputError
from dialogsim.fitting.alignment import Alignment
from dialogsim.fitting.intents import with_tasks
from dialogsim.fitting.places import places_of
from dialogsim.fitting.scenes import Code, Script, Translator
from dialogsim.fitting.statistics import Statistics
from dialogsim.fitting.understudy import Observed, Understudy
from dialogsim.logs.calls import Call
from dialogsim.study import load


def labelled(calls: list[Call]) -> list[Call]:
    usable = [call for call in calls if call.is_labelled and call.turns]
    if not usable:
        raise InputError(
            "logs: no call says what the caller `meant` in every turn; label some, or else give a "
            "study your recogniser's confusion matrix under `channel.substitutions`"
        )
    return usable


class Corpus:
    def __init__(self, calls: list[Call], domain: Mapping[str, Any]) -> None:
        self.plain = load({"domain": domain}).only_point()
        self.domain = self.plain.domain
        self.translator = Translator(self.domain)
        unnamed = (self.domain.searches or self.domain.services)[0].name
        self.scripts = [self.translator.script(with_tasks(call, unnamed)) for call in calls]
        self.knows_endings = any(call.closing or call.ending for call in calls)
        if not self.knows_endings:
            self.scripts = list(map(_completed, self.scripts))
        self.places = places_of(self.scripts, self.domain)

    @functools.cached_property
    def observed(self) -> list[Observed]:
        understudy = Understudy(self.plain, self.translator, self.places)
        return [understudy.observe(script) for script in self.scripts]

    @functools.cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.scripts, self.places, self.domain)

    def verdicts(self) -> Statistics:
        """Of `turns` and `success`. In a search the prompts show all, so the judge must agree."""
        verdicts = [script.call.success for script in self.scripts]
        if all(task.is_search() for task in self.domain.services):
            pairs = zip(verdicts, self.observed, strict=True)
            verdicts = [logged is not False and observed.success for logged, observed in pairs]
        statistics = Statistics.of(Call(turns=(), success=verdict) for verdict in verdicts)
        statistics.counts["turns"] = Counter((len(each.call.turns), 1) for each in self.scripts)
        return statistics


def _completed(script: Script) -> Script:
    """Where logs never say how calls end, the task in hand is taken to be carried out."""
    task = script.scenes[-1].question.task
    if task.is_search():  # its callers take leave themselves
        return script
    done = [] if task.index == NONE else [Code(Kind.DONE, task.index)]
    return dataclasses.replace(script, closing=(*done, Code(Kind.GOODBYE)))
