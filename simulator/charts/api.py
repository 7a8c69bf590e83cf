"""The paths of a study's calls, or of logged ones."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dialogsim.charts.logged import logged_paths
from dialogsim.charts.simulated import simulated_paths
from dialogsim.charts.traffic import Paths
from dialogsim.configs.overrides import override_all, with_options
from dialogsim.configs.paths import PathSettings
from dialogsim.configs.sources import Source, as_document
from dialogsim.domains.mistakes import InputError, Mistakes, spelling
from dialogsim.engines.choice import EngineName
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.study import Study, load


def paths(
    study: Source | Study | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    logs: Logs | None = None,
    split: str | None = None,
    dialogues: int | None = None,
    engine: EngineName = "auto",
) -> Paths:
    """Follow the calls of a study, or else of `logs`, for Boda's chart and score.

    With logs, `overrides` can set `path.reference`, `path.trials` and `path.limit`.
    """
    changes = with_options(overrides, dialogues=dialogues)
    if study is not None and logs is None:
        point = load(study, changes).only_point()
        return simulated_paths(point, point.settings.dialogues, engine)
    if study is None and logs is not None:
        settings = path_settings(changes)
        return logged_paths(name_of(logs), calls_in(logs, split), settings)
    raise InputError("give either a study or --logs")


def name_of(logs: Logs) -> str:
    is_named = isinstance(logs, str | os.PathLike)
    return Path(str(logs)).resolve().name.partition(".")[0] if is_named else "logs"


def path_settings(overrides: Mapping[str, Any]) -> PathSettings:
    if others := [key for key in overrides if spelling(key).partition(".")[0] != "path"]:
        raise InputError(f"{others[0]}: is a setting of a study; with logs alone, set only `path`")
    document = override_all({}, as_document(overrides), merging=False)
    mistakes = Mistakes(document, "overrides")
    settings = PathSettings.read(next(iter(document.values()), {}), mistakes.at("path"))
    mistakes.raise_any()
    return settings
