"""One HTML file that tells what a study found, and needs nothing else."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dialogsim import api
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.api import Folder, Overrides, Progress
from dialogsim.charts.api import name_of, path_settings
from dialogsim.configs.overrides import with_options
from dialogsim.configs.sources import Source
from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import check_free, write_files
from dialogsim.engines.choice import EngineName
from dialogsim.logs.reading import Logs, calls_in
from dialogsim.pages.blocks import Section, render
from dialogsim.pages.composing import Draft
from dialogsim.pages.material import Material
from dialogsim.pages.saved import holds_results, read_folder
from dialogsim.results.display import Displayed
from dialogsim.results.folders import STUDY
from dialogsim.study import Study, load


@dataclass(repr=False)
class Report(Displayed):
    """What a study found, in words and in sections of tables, charts and calls."""

    name: str
    findings: list[str]
    """The sentences that it opens with."""
    sections: list[Section]
    run: Run | None = None

    def to_html(self) -> str:
        return render("report.html", report=self, version=version("dialogsim"))

    def save(self, path: Folder, replace: bool = False) -> Path:
        return write_files(Path(path).parent, {_file_name(path): self.to_html()}, replace)[0]


def report(
    study: Source | Study | Run | Optimum | None = None,
    overrides: Overrides = None,
    *,
    out: Folder | None = None,
    replace: bool = False,
    logs: Logs | None = None,
    split: str | None = None,
    trust: bool = False,
    dialogues: int | None = None,
    seed: int | None = None,
    baseline: Folder | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    scheduler: str | None = None,
    progress: Progress = None,
) -> Report:
    """Report on a study, which is run, or on finished results, or on a folder of saved ones.

    `logs` adds real calls, and can stand alone. With `out`, the report is written there.
    """
    if study is None and logs is None:
        raise InputError("give a study, a folder of saved results, or --logs")
    if out:
        check_free(Path(out).parent, [_file_name(out)], replace)
    changes = with_options(overrides, dialogues=dialogues, seed=seed)
    calls = calls_in(logs, split) if logs is not None else []
    resources = {"workers": workers, "engine": engine, "scheduler": scheduler, "progress": progress}
    name = name_of(logs) if logs is not None else ""
    material = (
        Material(name) if study is None else _gather(study, changes, trust, baseline, resources)
    )
    draft = Draft(material, engine)
    draft.add_results()
    if calls:
        draft.add_logs(name, calls, path_settings(changes) if study is None else None)
    draft.conclude()
    written = Report(material.name, draft.findings, draft.sections, material.run)
    if out:
        written.save(out, replace)
    return written


def _file_name(path: Folder) -> str:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is one HTML file; end the name with .html")
    return Path(path).name


def _is_saved(source: Folder) -> bool:
    """Whether it is a folder to read. One with no results may hold a study, or share its name."""
    folder = Path(source)
    is_study = (folder / STUDY).is_file() or source in api.bundled()["studies"]
    return folder.is_dir() and (holds_results(folder) or not is_study)


def _gather(
    source: Source | Study | Run | Optimum,
    changes: dict[str, Any],
    trust: bool,
    baseline: Folder | None,
    resources: dict[str, Any],
) -> Material:
    is_saved = isinstance(source, str | os.PathLike) and _is_saved(source)
    if (is_saved or isinstance(source, Run | Optimum)) and (changes or baseline):
        raise InputError("finished results cannot be changed; report on their study instead")
    if isinstance(source, Run):
        return Material(source.study.name, run=source)
    if isinstance(source, Optimum):
        return Material(source.name, optimum=source, trusted=trust)
    if is_saved:
        return read_folder(Path(str(source)), trust)
    study = load(source, changes, trust=trust)
    trusted = study.points[0].trusted
    material = Material(study.name, api.run(study, baseline=baseline, **resources), trusted=trusted)
    if study.plan.search and len(study.points) == 1:
        material.optimum = api.optimize(study, **resources)
    point, _ = material.featured()[0]
    if point and point.settings.population:
        own = load(point.document, trust=trusted)
        material.days = api.population(own, engine=resources["engine"])
    return material
