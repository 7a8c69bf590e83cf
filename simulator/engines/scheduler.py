"""Shares calls out among workers: threads, processes, or a Dask cluster."""

from __future__ import annotations

import contextlib
import functools
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass

import loky

from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import ChosenEngine, EngineName, choose_engine, require_engine
from dialogsim.engines.jobs import Crew, Order, Outcome, pack, work_elsewhere
from dialogsim.engines.workers import cluster, processes
from dialogsim.plugins.plugging import code_in, needs_python, require_listener
from dialogsim.plugins.threads import Threads
from dialogsim.point import Point
from dialogsim.results.tally import MOST_CALLS

MOST_WORKERS = 1_024
WORTH_PROCESSES = {"mesa": 10_000, "compiled": 300_000}  # dialogues, when Python has a part
SMALLEST_JOB = 50

Job = Callable[[range], tuple[Outcome, float]]


@dataclass(frozen=True)
class Resources:
    """What to run on. None of it changes a result."""

    engine: EngineName = "auto"
    workers: int | None = None
    scheduler: str | None = None
    progress: Callable[[int], None] | None = None

    def report(self, calls: int) -> None:
        if self.progress:
            self.progress(calls)

    @contextlib.contextmanager
    def open(self, dialogues: int, points: Sequence[Point] = ()) -> Iterator[Scheduler]:
        """Start the workers for about so many dialogues."""
        if self.workers is not None and not 1 <= self.workers <= MOST_WORKERS:
            raise InputError(f"workers: must be from 1 to {MOST_WORKERS}, not {self.workers}")
        bots = [bot for point in points if (bot := point.settings.manager.bot)]
        if self.scheduler and bots:
            raise InputError("a bot is called from one machine; leave out --scheduler")
        if self.scheduler:
            require_engine(self.engine, points)
            as_python = self.engine == "mesa" or any(map(needs_python, points))
            name: EngineName = "mesa" if as_python else "compiled"
            with cluster(self.scheduler) as (executor, threads):
                yield Scheduler(executor, self.workers or threads, name, None, self.report)
            return
        choice = choose_engine(self.engine, dialogues, points)
        if bots:
            for point in {_url(point): point for point in points}.values():
                require_listener(point)
            workers = min(self.workers or MOST_WORKERS, *(bot.concurrency for bot in bots))
            with Threads(workers) as executor:
                scheduler = Scheduler(executor, workers, choice.name, choice, self.report, True)
                yield scheduler
            if failed := scheduler.bot_failures:
                logging.getLogger("dialogsim").warning(f"The bot failed in {failed:,} calls.")
            return
        workers = self.workers or loky.cpu_count()
        code = [reference for point in points for reference in code_in(point)]
        holds_the_lock = choice.name == "mesa" or bool(code)
        worthwhile = WORTH_PROCESSES[choice.name] < dialogues
        # A class that the program passed may count on the program's own state.
        if holds_the_lock and (
            not worthwhile or any(getattr(each, "found", None) for each in code)
        ):
            workers = 1
        if not holds_the_lock or workers == 1:
            with Threads(workers) as executor:
                yield Scheduler(executor, workers, choice.name, choice, self.report)
            return
        with processes(workers) as executor:
            yield Scheduler(executor, workers, choice.name, None, self.report)


@dataclass
class Scheduler:
    """Jobs are sized by how long they take. Totals do not depend on how the calls are split."""

    executor: Executor
    workers: int
    engine: EngineName
    local: ChosenEngine | None  # when the workers are threads of this process
    progress: Callable[[int], None]
    calls_bots: bool = False  # then each call is a job, and a slow one does not hold up the next
    job_size: int = SMALLEST_JOB  # in calls at one point
    bot_failures: int = 0

    def fill(self, orders: Iterable[Order]) -> Iterator[Outcome]:
        """Each order's outcome, in turn, while the workers go on with the next."""
        running: deque[tuple[Future[tuple[Outcome, float]], bool]] = deque()
        so_far: Outcome | None = None
        jobs, backlog = self.jobs(orders), self.workers * (64 if self.calls_bots else 2)
        try:
            while True:
                while len(running) < backlog and (job := next(jobs, None)):
                    work, calls, is_last = job
                    running.append((self.executor.submit(work, calls), is_last))
                if not running:
                    return
                if wait([running[0][0]], timeout=1).done:  # on Windows, Ctrl-C waits for a timeout
                    future, is_last = running.popleft()
                    outcome = self.take(*future.result())
                    so_far = so_far + outcome if so_far else outcome
                    if is_last:
                        yield so_far
                        so_far = None
        finally:
            for future, _ in running:
                future.cancel()

    def jobs(self, orders: Iterable[Order]) -> Iterator[tuple[Job, range, bool]]:
        for order in orders:
            work: Job
            if self.local:
                work = Crew(self.local, order.points, order.paired).work
            else:
                work = functools.partial(work_elsewhere, pack(self.engine, order))
            left = order.calls
            while left:
                size = max(self.job_size // len(order.points), SMALLEST_JOB)
                size = 1 if self.calls_bots else size
                calls, left = left[:size], left[size:]
                yield work, calls, not left

    def take(self, outcome: Outcome, seconds: float) -> Outcome:
        calls = outcome.dialogues * len(outcome.totals)
        # Short enough for Ctrl-C and the progress bar, long enough to hide the cost of a job.
        # That cost is paid at each of its points.
        wanted = min((0.1 if self.local else 0.5) * len(outcome.totals), 1.0)
        self.job_size = min(int(calls * wanted / max(seconds, 1e-6)), MOST_CALLS)
        self.bot_failures += sum(len(log.failures) for log in outcome.logs if log)
        self.progress(calls)
        return outcome


def _url(point: Point) -> str | None:
    return point.settings.manager.bot.url if point.settings.manager.bot else None
