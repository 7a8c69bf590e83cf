"""Confidence scores to try: one from each interval between the manager's thresholds."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from dialogsim.agents.managers.beliefs import EVEN_ODDS
from dialogsim.agents.managers.flow import Fact
from dialogsim.checking.steering import IS_ERROR, Option
from dialogsim.dialogue import Dialogue
from dialogsim.domains.conditions import Condition
from dialogsim.point import Point

_WHEN_UNKNOWN = (0.2, 0.4, 0.6, 0.8, 0.95)


class Scores:
    """A right guess that scores too low for the manager to go on with is an error too."""

    def __init__(self, point: Point, dialogue: Dialogue, parts: Iterable[object]) -> None:
        settings, manager = point.settings.manager, dialogue.manager
        guards = [each for each in parts if isinstance(each, Condition)]
        guards = [guard for guard in guards if guard.subjects(Fact.CONFIDENCE)]
        self.are_weighed = bool(guards) or settings.weighs_confidence
        doubts = {manager.listener.reject_below}
        doubts |= {manager.clarifier.rephrase_below, manager.clarifier.clarify_below}
        doubts |= {number for guard in guards for number in guard.cells if number < 1}
        cuts = {*doubts, manager.listener.accept_from, EVEN_ODDS}
        if settings.python or settings.bot or settings.tracker.changed(["kind", "python"]):
            cuts.update(_WHEN_UNKNOWN)
        self.thresholds = sorted(cut for cut in cuts if 0 < cut < 1)
        self.doubted_below = max(doubts)
        self.if_right = dialogue.channel.scoring.ratios_if_right
        self.known: dict[tuple[int, float], list[Option]] = {}

    def options(self, ratios: list[float], usual: float) -> list[Option]:
        if (id(ratios), usual) not in self.known:
            self.known[id(ratios), usual] = sorted(self.one_from_each(ratios, usual), key=IS_ERROR)
        return self.known[id(ratios), usual]

    def one_from_each(self, ratios: list[float], usual: float) -> Iterator[Option]:
        scores = [usual * ratio / (usual * ratio + 1 - usual) for ratio in ratios]
        least, most, shares = scores[0], scores[-1], np.linspace(0, 1, len(scores))
        for low, high in itertools.pairwise([0, *self.thresholds, 1]):
            if low <= most and least < high:
                chance = np.ptp(np.interp([low, high], scores, shares)) if least < most else 1
                score = round(min(max((low + high) / 2, least), most), 12)
                yield score, float(chance), ratios is self.if_right and score < self.doubted_below
