"""What the commands do, as functions that return data. Heavy modules are imported on use."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from dialogsim.configs import sources
from dialogsim.configs.overrides import with_options
from dialogsim.configs.schema import MOST_DIALOGUES, StudySettings
from dialogsim.configs.sources import Source
from dialogsim.domains import domain, sgd
from dialogsim.domains.mistakes import InputError, Mistakes
from dialogsim.domains.reading import read_yaml
from dialogsim.domains.schema import DomainSettings
from dialogsim.domains.settings import Settings
from dialogsim.domains.writing import to_yaml, write_files, yaml_file_for
from dialogsim.study import Study, load

if TYPE_CHECKING:
    import pandas

    from dialogsim.analysis.optimizing import Optimum
    from dialogsim.analysis.priorities import Priority
    from dialogsim.analysis.run import Run, Which
    from dialogsim.engines.choice import EngineName
    from dialogsim.results.transcript import Transcript

Folder = str | os.PathLike[str]
Overrides = Mapping[str, Any] | None
Progress = Callable[[int], None] | None
"""It is told the number of calls each time some are finished."""


def run(
    study: Source | Study,
    overrides: Overrides = None,
    *,
    dialogues: int | None = None,
    seed: int | None = None,
    baseline: Folder | None = None,
    out: Folder | None = None,
    replace: bool = False,
    records: bool = False,
    transcripts: Which | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    scheduler: str | None = None,
    progress: Progress = None,
) -> Run:
    """Simulate every point of a study.

    With `out`, the results are saved there, and a run that was killed resumes. `baseline` is such
    a folder from before. `scheduler` is the address of a Dask cluster.
    """
    from dialogsim.analysis.baseline import Baseline
    from dialogsim.analysis.journal import Journal
    from dialogsim.analysis.run import files_of
    from dialogsim.analysis.sweeping import sweep
    from dialogsim.engines.scheduler import Resources
    from dialogsim.results.folders import claim

    loaded = load(study, with_options(overrides, dialogues=dialogues, seed=seed))
    before = Baseline(baseline, loaded.points) if baseline else None
    if (records or transcripts) and not out:
        raise InputError("records and transcripts need a folder to go to; give --out")
    with claim(out or None, files_of(records, transcripts), replace) as save:
        journal = Journal(Path(out), loaded, replace) if out else None
        finished = sweep(loaded, Resources(engine, workers, scheduler, progress), journal, before)
        if journal:
            save(finished.files(records, transcripts))
            journal.discard()
    return finished


def optimize(
    study: Source | Study,
    overrides: Overrides = None,
    *,
    dialogues: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    scheduler: str | None = None,
    progress: Progress = None,
) -> Optimum:
    """Search strategies for the best that meets the study's goals, or for the Pareto front."""
    from dialogsim.analysis import optimizing
    from dialogsim.engines.scheduler import Resources

    loaded = load(study, with_options(overrides, dialogues=dialogues, seed=seed))
    return optimizing.optimize(loaded, Resources(engine, workers, scheduler, progress))


def priorities(
    study: Source | Study,
    overrides: Overrides = None,
    *,
    dialogues: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    engine: EngineName = "auto",
    scheduler: str | None = None,
    progress: Progress = None,
) -> list[Priority]:
    """Rank the slots and the prompts by what halving their errors would gain."""
    from dialogsim.analysis.priorities import priorities
    from dialogsim.engines.scheduler import Resources

    point = load(study, with_options(overrides, dialogues=dialogues, seed=seed)).only_point()
    return priorities(point, Resources(engine, workers, scheduler, progress))


def population(
    study: Source | Study,
    overrides: Overrides = None,
    *,
    seed: int | None = None,
    engine: EngineName = "auto",
) -> pandas.DataFrame:
    """Follow returning callers: their calls, success, turns and retention, by day and user type."""
    from dialogsim.analysis.population import PopulationModel

    model = PopulationModel(study, with_options(overrides, seed=seed), engine)
    model.run_model()
    return model.to_frame()


def replay(
    study: Source | Study,
    index: int,
    overrides: Overrides = None,
    *,
    seed: int | None = None,
    engine: EngineName = "auto",
) -> Transcript:
    """The call with this index, counted from 0, exactly as `run` simulates it."""
    from dialogsim.engines.choice import choose_engine
    from dialogsim.results.transcript import transcribe

    if not 0 <= index < MOST_DIALOGUES:
        raise InputError(f"index: must be from 0 to {MOST_DIALOGUES - 1}, not {index}")
    point = load(study, with_options(overrides, seed=seed)).only_point()
    return transcribe(point, index, choose_engine(engine, 1, [point]).for_point(point).turns(index))


def validate(study: Source | Study, overrides: Overrides = None) -> list[str]:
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


class Imported(NamedTuple):
    path: Path
    left_out: list[str]
    """A line for each thing that could not be carried over."""


def import_rasa(project: Folder, out: Folder, replace: bool = False) -> Imported:
    """Write a domain file for the forms of a Rasa 2 or 3 project."""
    from dialogsim.domains.rasa import read_project

    document, left_out = read_project(Path(project))
    name = yaml_file_for(document["name"])
    [path] = write_files(Path(out), {name: to_yaml(document)}, replace)
    return Imported(path, left_out)


def json_schema(kind: Literal["domain", "study"]) -> dict[str, Any]:
    """The JSON Schema of a kind of file, for editors."""
    schemas: dict[str, type[Settings]] = {"domain": DomainSettings, "study": StudySettings}
    return schemas[kind].model_json_schema()
