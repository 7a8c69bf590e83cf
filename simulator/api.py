"""What the commands do, as functions that return data."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from dialogsim.configs import sources
from dialogsim.configs.schema import MOST_DIALOGUES, StudySettings
from dialogsim.configs.sources import Source
from dialogsim.domains import domain, sgd
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.reading import read_yaml
from dialogsim.domains.schema import DomainSettings
from dialogsim.domains.settings import Settings
from dialogsim.domains.writing import to_yaml, write_files
from dialogsim.study import Study, load

if TYPE_CHECKING:
    from dialogsim.engines.choice import EngineName
    from dialogsim.results.run import Run
    from dialogsim.results.transcript import Transcript

MOST_WORKERS = 1_024

Folder = str | os.PathLike[str]


def run(
    study: Source | Study,
    overrides: Mapping[str, Any] | None = None,
    *,
    dialogues: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    progress: Callable[[int], None] = lambda calls: None,
) -> Run:
    """Simulate a study. `progress` is told the number of calls each time some are finished."""
    from dialogsim.engines.choice import choose_engine
    from dialogsim.engines.scheduler import Scheduler
    from dialogsim.results.metrics import summarise
    from dialogsim.results.run import Run

    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"workers: must be from 1 to {MOST_WORKERS}, not {workers}")
    loaded = load(study, _with(overrides, dialogues=dialogues, seed=seed))
    choice = choose_engine(engine, loaded.dialogues)
    start = time.perf_counter()
    totals = Scheduler(choice, loaded, workers).run(progress)
    results = [summarise(*pair) for pair in zip(loaded.points, totals, strict=True)]
    return Run(loaded, results, choice.name, time.perf_counter() - start)


def replay(
    study: Source | Study,
    index: int,
    overrides: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    engine: EngineName = "auto",
) -> Transcript:
    """The call with this index, counted from 0, exactly as `run` simulates it."""
    from dialogsim.engines.choice import choose_engine
    from dialogsim.results.transcript import transcribe

    if not 0 <= index < MOST_DIALOGUES:
        raise InputError(f"index: must be from 0 to {MOST_DIALOGUES - 1}, not {index}")
    point = load(study, _with(overrides, seed=seed)).only_point()
    return transcribe(point, index, choose_engine(engine, 1).for_point(point).turns(index))


def validate(study: Source | Study, overrides: Mapping[str, Any] | None = None) -> list[str]:
    """Every mistake in a study or a domain. With none, it will run."""
    try:
        load(study, overrides)
    except InputError as error:
        return list(error.mistakes)
    return []


def bundled() -> dict[str, dict[str, str]]:
    """The descriptions of the bundled `studies` and `domains`, by name."""
    return {
        section: {
            name: str(read_yaml(path, {})["description"])
            for name, path in sources.bundled_in(folder).items()
        }
        for section, folder in (("studies", sources.BUNDLED), ("domains", domain.BUNDLED))
    }


def init(folder: Folder = ".", example: str | None = None, replace: bool = False) -> list[Path]:
    """Write `domain.yaml` and `study.yaml`: a small start, or copies of a bundled study's."""
    study_file, domain_file = sources.STARTER / "study.yaml", sources.STARTER / "domain.yaml"
    if example:
        known, mistakes = sources.bundled_in(sources.BUNDLED), Mistakes(None, "init")
        study_file = mistakes.look_up(example, known, "bundled study") or study_file
        mistakes.raise_any()
        domain_file = domain.BUNDLED / f"{load(study_file).document['domain']['name']}.yaml"
    study = re.sub(r"(?m)^domain: .*", "domain: domain.yaml", study_file.read_text("utf-8"))
    files = {"domain.yaml": domain_file.read_text("utf-8"), "study.yaml": study}
    return write_files(Path(folder), files, replace)


def import_sgd(schema: Folder, out: Folder, replace: bool = False) -> list[Path]:
    """Write a domain file for each service of a Schema-Guided Dialogue `schema.json`."""
    domains = sgd.read_services(Path(schema))
    return write_files(Path(out), {name: to_yaml(each) for name, each in domains.items()}, replace)


def json_schema(kind: Literal["domain", "study"]) -> dict[str, Any]:
    """The JSON Schema of a kind of file, for editors."""
    schemas: dict[str, type[Settings]] = {"domain": DomainSettings, "study": StudySettings}
    return schemas[kind].model_json_schema()


def _with(overrides: Mapping[str, Any] | None, **others: int | None) -> dict[str, Any]:
    return {
        **(overrides or {}),
        **{key: value for key, value in others.items() if value is not None},
    }
