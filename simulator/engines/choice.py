"""Which engine runs a study. Each is imported only when it is chosen."""

import functools
import logging
from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

from dialogsim.domains.mistakes import InputError, advice, shorten
from dialogsim.engines.engine import Engine
from dialogsim.point import Point

EngineName = Literal["auto", "mesa", "compiled"]

NOT_WORTH_LOADING = 200  # dialogues, which Python plays faster than Numba is imported
NOT_WORTH_COMPILING = 10_000

log = logging.getLogger("dialogsim")


class Choice(NamedTuple):
    name: EngineName
    for_point: Callable[[Point], Engine]


class _NotCachedError(Exception):
    pass


def choose_engine(wanted: EngineName, dialogues: int) -> Choice:
    if wanted not in get_args(EngineName):
        hint = advice(wanted, get_args(EngineName))
        raise InputError(f"there is no engine {shorten(wanted)}; {hint}")

    def before_compiling() -> None:
        if wanted == "auto" and dialogues <= NOT_WORTH_COMPILING:
            raise _NotCachedError
        log.warning("Compiling the engine. This takes some seconds, once, for every domain.")

    if wanted == "compiled" or (wanted == "auto" and dialogues > NOT_WORTH_LOADING):
        from dialogsim.engines.compiled_engine import CompiledEngine
        from dialogsim.engines.lowering.entry import compiled_play

        try:
            return Choice(
                "compiled", functools.partial(CompiledEngine, compiled_play(before_compiling))
            )
        except _NotCachedError:
            pass
    from dialogsim.engines.mesa_engine import MesaEngine

    return Choice("mesa", MesaEngine)
