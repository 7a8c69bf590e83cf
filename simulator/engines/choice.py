"""Which engine runs a study. Numba is imported only when it is needed."""

import contextlib
import functools
import logging
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

from dialogsim.domains.mistakes import InputError, advice, shorten
from dialogsim.engines.batch import Batch
from dialogsim.engines.engine import Engine
from dialogsim.engines.mesa_engine import MesaEngine
from dialogsim.plugins.plugging import needs_python, require_permission
from dialogsim.point import Point

EngineName = Literal["auto", "mesa", "compiled"]

NOT_WORTH_LOADING = 200  # dialogues, which Python plays faster than Numba is imported
NOT_WORTH_COMPILING = 10_000
COMPILING = "Compiling the engine. This takes some seconds, once, for every domain."

log = logging.getLogger("dialogsim")


class ChosenEngine(NamedTuple):
    name: EngineName
    for_point: Callable[[Point], Engine]


class _NotCachedError(Exception):
    pass


def require_engine(wanted: EngineName, points: Sequence[Point]) -> None:
    """That there is such an engine, and that it can and may play these points."""
    if wanted not in get_args(EngineName):
        hint = advice(wanted, get_args(EngineName))
        raise InputError(f"there is no engine {shorten(wanted)}; {hint}")
    for point in points:
        require_permission(point)
    if wanted == "compiled" and any(map(needs_python, points)):
        raise InputError(
            "bots, and users, channels and trackers of your own, run on the Mesa engine; "
            "leave the engine at auto"
        )


def choose_engine(wanted: EngineName, dialogues: int, points: Sequence[Point] = ()) -> ChosenEngine:
    """`points` are those that it will play, so that it compiles only what they need."""
    require_engine(wanted, points)

    def before_compiling() -> None:
        if wanted == "auto" and dialogues <= NOT_WORTH_COMPILING:
            raise _NotCachedError
        log.warning(COMPILING)

    @functools.cache
    def fastest(has_seat: bool) -> Callable[[Point], Engine]:
        if wanted == "compiled" or (wanted == "auto" and dialogues > NOT_WORTH_LOADING):
            with contextlib.suppress(_NotCachedError):
                return _compiled(has_seat, before_compiling)
        return MesaEngine

    def maker(point: Point) -> Callable[[Point], Engine]:
        return MesaEngine if needs_python(point) else fastest(bool(point.settings.manager.python))

    makers = list(map(maker, points)) or [fastest(False)]
    name: EngineName = "mesa" if MesaEngine in makers else "compiled"
    return ChosenEngine(name, lambda point: maker(point)(point))


def _compiled(has_seat: bool, before_compiling: Callable[[], None]) -> Callable[[Point], Engine]:
    from dialogsim.engines.compiled_engine import CompiledEngine
    from dialogsim.engines.lowering.entry import compiled_play
    from dialogsim.engines.seat_engine import SeatEngine
    from dialogsim.engines.switchboard import Switchboard

    if has_seat:
        return functools.partial(SeatEngine, compiled_play(Switchboard, before_compiling))
    return functools.partial(CompiledEngine, compiled_play(Batch, before_compiling))
