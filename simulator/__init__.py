"""Simulate callers, a noisy recogniser and a dialogue strategy."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dialogsim.analysis.optimizing import Optimum
    from dialogsim.analysis.population import PopulationModel
    from dialogsim.analysis.run import Run
    from dialogsim.api import (
        bundled,
        import_sgd,
        init,
        json_schema,
        optimize,
        population,
        priorities,
        replay,
        run,
        validate,
    )
    from dialogsim.domains.mistakes import InputError
    from dialogsim.engines.mesa_engine import CallModel
    from dialogsim.results.estimates import Estimate
    from dialogsim.results.metrics import Group, Result
    from dialogsim.results.transcript import NamedAct, Transcript
    from dialogsim.study import Study, load

# Each is imported when it is first used, so that the command line starts at once.
_HOMES = {
    "analysis.optimizing": ("Optimum",),
    "analysis.population": ("PopulationModel",),
    "analysis.run": ("Run",),
    "api": (
        *("bundled", "import_sgd", "init", "json_schema", "optimize"),
        *("population", "priorities", "replay", "run", "validate"),
    ),
    "domains.mistakes": ("InputError",),
    "engines.mesa_engine": ("CallModel",),
    "results.estimates": ("Estimate",),
    "results.metrics": ("Group", "Result"),
    "results.transcript": ("NamedAct", "Transcript"),
    "study": ("Study", "load"),
}

__all__ = [
    "CallModel", "Estimate", "Group", "InputError", "NamedAct", "Optimum", "PopulationModel",
    "Result", "Run", "Study", "Transcript", "bundled", "import_sgd", "init", "json_schema", "load",
    "optimize", "population", "priorities", "replay", "run", "validate",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"dialogsim.{home}"), name)
    raise AttributeError(f"module 'dialogsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
