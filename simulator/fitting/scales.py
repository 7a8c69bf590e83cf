"""Real confidence scores on the fitted channel's scale, so that guards on them carry over."""

from collections.abc import Callable, Iterable

import numpy as np

from dialogsim.logs.calls import Call, Turn
from dialogsim.logs.meaning import resolve_this
from dialogsim.results.transcript import NamedAct

Scale = Callable[[float], float]

QUANTILES = 41


def confidence_in(act: NamedAct, turn: Turn) -> float:
    return sum(
        each.score for each in turn.hypotheses if act in resolve_this(each.acts, turn.prompt)
    )


def values_heard(turn: Turn) -> list[NamedAct]:
    return [act for act in resolve_this(turn.heard, turn.prompt) if act.kind == "inform"]


def scale_between(real: Iterable[Call], simulated: Iterable[Call]) -> Scale | None:
    """A value that is surer than a third of the real ones is so among the simulated ones too."""
    sides = [
        [
            confidence_in(act, turn)
            for call in calls
            for turn in call.turns
            for act in values_heard(turn)
        ]
        for calls in (real, simulated)
    ]
    if not all(sides):
        return None
    before, after = (np.quantile(side, np.linspace(0, 1, QUANTILES)) for side in sides)
    return lambda confidence: round(float(np.interp(confidence, before, after)), 2)
