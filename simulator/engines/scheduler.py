"""Shares a study's calls out among workers."""

import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait

import loky

from dialogsim.engines.choice import Choice, Engine
from dialogsim.results.tally import MOST_CALLS
from dialogsim.results.totals import Totals
from dialogsim.study import Study

# Short enough for Ctrl-C and the progress bar, long enough to hide the cost of a job.
JOB_SECONDS = {"compiled": 0.05, "mesa": 0.5}
FIRST_JOB = 50
NOT_WORTH_PROCESSES = 10_000  # dialogues


class Scheduler:
    """Jobs are sized by how long they take. Totals do not depend on how the calls are split."""

    def __init__(self, choice: Choice, study: Study, workers: int | None) -> None:
        self.choice, self.points = choice, study.points
        self.workers = workers or loky.cpu_count()
        if choice.name == "mesa" and study.dialogues <= NOT_WORTH_PROCESSES:
            self.workers = 1
        self.job_size = FIRST_JOB

    def run(self, progress: Callable[[int], None]) -> list[Totals]:
        totals: dict[int, Totals] = {}
        running: dict[Future[tuple[Totals, float]], tuple[int, range]] = {}

        def collect() -> None:
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                (number, calls), (total, seconds) = running.pop(future), future.result()
                totals[number] = totals[number] + total if number in totals else total
                self.resize(len(calls), seconds)
                progress(len(calls))

        with self.executor() as executor:
            try:
                for number, engine, calls in self.jobs():
                    running[executor.submit(_timed, engine, calls)] = number, calls
                    while len(running) > self.workers:
                        collect()
                while running:
                    collect()
            finally:
                for future in running:
                    future.cancel()
        return [totals[number] for number in range(len(self.points))]

    def jobs(self) -> Iterator[tuple[int, Engine, range]]:
        for number, point in enumerate(self.points):
            engine, calls = self.choice.for_point(point), range(0)
            while calls.stop < point.settings.dialogues:
                calls = range(calls.stop, min(calls.stop + self.job_size, point.settings.dialogues))
                yield number, engine, calls

    def resize(self, calls: int, seconds: float) -> None:
        fitting = int(calls * JOB_SECONDS[self.choice.name] / max(seconds, 1e-6))
        self.job_size = min(max(fitting, FIRST_JOB), MOST_CALLS)

    def executor(self) -> Executor:
        if self.choice.name == "compiled" or self.workers == 1:
            return ThreadPoolExecutor(self.workers)
        # Unlike multiprocessing, loky does not run the user's script again in each worker.
        pool: Executor = loky.ProcessPoolExecutor(
            self.workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
        return pool


def _timed(engine: Engine, calls: range) -> tuple[Totals, float]:
    start = time.perf_counter()
    return engine.total(calls), time.perf_counter() - start
