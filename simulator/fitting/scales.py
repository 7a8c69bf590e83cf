"""Real confidence scores on the fitted channel's scale, so that guards on them carry over."""

from collections.abc import Callable, Iterable

import numpy as np

from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import has, resolve_this
from dialogsim.results.transcript import NamedAct

Scale = Callable[[float], float]

QUANTILES = 41


def values_heard(turn: Turn) -> list[tuple[NamedAct, float]]:
    """Those of the top hypothesis, each with the scores of all the hypotheses that have it."""
    if not has(turn.heard, "inform"):
        return []
    listed = [(resolve_this(each.acts, turn.prompt), each.score) for each in turn.hypotheses]
    return [
        (act, sum(score for acts, score in listed if act in acts))
        for act in listed[0][0]
        if act.kind == "inform"
    ]


def scale_between(real: Iterable[Call], simulated: Iterable[Call]) -> Scale | None:
    """A value that is surer than a third of the real ones is so among the simulated ones too."""
    sides = [
        [score for call in calls for turn in call.turns for _, score in values_heard(turn)]
        for calls in (real, simulated)
    ]
    if not all(sides):
        return None
    before, after = (np.quantile(side, np.linspace(0, 1, QUANTILES)) for side in sides)
    return lambda confidence: round(float(np.interp(confidence, before, after)), 2)
