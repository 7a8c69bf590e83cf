"""The paths of a study's calls."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import loky

from dialogsim.agents.trail import MOST_STEPS
from dialogsim.charts.counting import BLOCK, FACTS, Counts, add_up, count
from dialogsim.charts.traffic import Outline, Paths
from dialogsim.configs.paths import PathSettings
from dialogsim.domains.tables import TaskKind
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.measures import Extra
from dialogsim.plugins.plugging import code_in
from dialogsim.point import Point

MOST_THREADS = 8


def simulated_paths(
    point: Point, dialogues: int, engine: EngineName = "auto", most_turns: int | None = None
) -> Paths:
    """The same calls that `run` counts. Knowing the longest saves time."""
    choice = choose_engine(engine, dialogues, [point])
    player = choice.for_point(with_paths(point))
    fields = path_fields(point.settings.turn_limit if most_turns is None else most_turns)
    # Only compiled code runs beside other threads.
    is_compiled = choice.name == "compiled" and not code_in(point)
    workers = min(loky.cpu_count(), MOST_THREADS) if is_compiled else 1

    def follow(start: int) -> Counts:
        return count(player.play(range(dialogues)[start : start + BLOCK], fields)[1])

    with ThreadPoolExecutor(workers) as pool:
        # A few blocks at a time, or Ctrl-C would wait for all of them.
        starts, wave = range(0, dialogues, BLOCK), 2 * workers
        waves = (starts[at : at + wave] for at in range(0, len(starts), wave))
        each_of = pool.map if is_compiled else map
        return paths_of(point, (counts for some in waves for counts in each_of(follow, some)))


def with_paths(point: Point) -> Point:
    path = point.settings.path or PathSettings()
    return dataclasses.replace(point, settings=point.settings.model_copy(update={"path": path}))


def path_fields(most_turns: int) -> list[int]:
    """What to trace, for `count`."""
    return [*FACTS, *(Extra.FIRST_STEP - step for step in range(min(most_turns + 1, MOST_STEPS)))]


def paths_of(point: Point, counts: Iterable[Counts]) -> Paths:
    has_menu = len(point.domain.services) > 1
    tasks = [
        Outline(
            task.name,
            [slot.name for slot in task.slots],
            has_menu and task.kind != TaskKind.IDENTIFICATION,
        )
        for task in point.domain.tasks.values()
    ]
    scoring = point.settings.path or PathSettings()
    return add_up(point.settings.name, counts, tasks, point.state_names, scoring)
