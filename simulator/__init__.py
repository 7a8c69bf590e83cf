"""Simulate callers, a noisy recogniser and a dialogue strategy."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dialogsim.analysis.optimizing import Optimum
    from dialogsim.analysis.population import PopulationModel
    from dialogsim.analysis.run import Run
    from dialogsim.api import (
        bundled,
        import_rasa,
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
    from dialogsim.charts.api import paths
    from dialogsim.charts.traffic import Paths
    from dialogsim.checking.findings import Finding, Findings
    from dialogsim.checking.running import check
    from dialogsim.checking.saving import recheck
    from dialogsim.domains.mistakes import InputError
    from dialogsim.engines.mesa_engine import CallModel
    from dialogsim.fitting.comparing import Resemblance, compare
    from dialogsim.fitting.fitting import Fit, fit
    from dialogsim.fitting.resampling import Robustness, resample
    from dialogsim.logs.calls import Call
    from dialogsim.logs.reading import read_logs
    from dialogsim.logs.simulated import simulate_logs
    from dialogsim.logs.writing import write_logs
    from dialogsim.pages.playing import Situation, play
    from dialogsim.pages.report import Report, report
    from dialogsim.pages.serving import serve
    from dialogsim.results.estimates import Estimate
    from dialogsim.results.metrics import Group, Result
    from dialogsim.results.transcript import NamedAct, Transcript
    from dialogsim.study import Study, load
    from dialogsim.tracking.api import (
        TrackerScore,
        apply_tracker,
        load_tracker,
        score_tracker,
        train_tracker,
    )
    from dialogsim.tracking.beliefs import Belief
    from dialogsim.tracking.models import TrackerModel

# Each is imported when it is first used, so that the command line starts at once.
_HOMES = {
    "analysis.optimizing": ("Optimum",),
    "analysis.population": ("PopulationModel",),
    "analysis.run": ("Run",),
    "api": (
        "bundled", "import_rasa", "import_sgd", "init", "json_schema", "optimize", "population",
        "priorities", "replay", "run", "validate",
    ),
    "charts.api": ("paths",),
    "charts.traffic": ("Paths",),
    "checking.findings": ("Finding", "Findings"),
    "checking.running": ("check",),
    "checking.saving": ("recheck",),
    "domains.mistakes": ("InputError",),
    "engines.mesa_engine": ("CallModel",),
    "fitting.comparing": ("Resemblance", "compare"),
    "fitting.fitting": ("Fit", "fit"),
    "fitting.resampling": ("Robustness", "resample"),
    "logs.calls": ("Call",),
    "logs.reading": ("read_logs",),
    "logs.simulated": ("simulate_logs",),
    "logs.writing": ("write_logs",),
    "pages.playing": ("Situation", "play"),
    "pages.report": ("Report", "report"),
    "pages.serving": ("serve",),
    "results.estimates": ("Estimate",),
    "results.metrics": ("Group", "Result"),
    "results.transcript": ("NamedAct", "Transcript"),
    "study": ("Study", "load"),
    "tracking.api": (
        "TrackerScore", "apply_tracker", "load_tracker", "score_tracker", "train_tracker",
    ),
    "tracking.beliefs": ("Belief",),
    "tracking.models": ("TrackerModel",),
}  # fmt: skip

__all__ = [
    "Belief", "Call", "CallModel", "Estimate", "Finding", "Findings", "Fit", "Group", "InputError",
    "NamedAct", "Optimum", "Paths", "PopulationModel", "Report", "Resemblance", "Result",
    "Robustness", "Run", "Situation", "Study", "TrackerModel", "TrackerScore", "Transcript",
    "apply_tracker", "bundled", "check", "compare", "fit", "import_rasa", "import_sgd", "init",
    "json_schema", "load", "load_tracker", "optimize", "paths", "play", "population", "priorities",
    "read_logs", "recheck", "replay", "report", "resample", "run", "score_tracker", "serve",
    "simulate_logs", "train_tracker", "validate", "write_logs",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"dialogsim.{home}"), name)
    raise AttributeError(f"module 'dialogsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
