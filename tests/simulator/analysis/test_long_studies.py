import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

import dialogsim
from dialogsim.analysis.journal import Journal
from dialogsim.engines.jobs import Crew
from dialogsim.engines.scheduler import SMALLEST_JOB, Scheduler

pytestmark = pytest.mark.usefixtures("here")

STUDY = {
    "extends": "train",
    "dialogues": 50_000,
    "users": [{"name": "a"}, {"name": "b", "reply": "one"}],
    "transitions": True,
    "sweep": {"channel.lost": [0, 0.1, 0.2, 0.3, 0.4], "manager.confirm": [2, "all"]},
}
CALLS = 10 * 50_000


class KilledError(Exception):
    pass


def killed_after(most):
    done = []

    def progress(calls):
        done.append(calls)
        if sum(done) > most:
            raise KilledError

    with pytest.raises(KilledError):
        dialogsim.run(STUDY, out="out", progress=progress)


def test_a_killed_run_resumes_and_loses_only_unfinished_points(monkeypatch):
    expected = dialogsim.run(STUDY).to_dict()
    killed_after(0.7 * CALLS)
    journal = Path("out/unfinished.jsonl")
    journal.write_bytes(journal.read_bytes()[:-50])  # killed while it wrote the third
    simulated = []
    work = Crew.work
    monkeypatch.setattr(
        Crew, "work", lambda crew, calls: simulated.append(len(calls)) or work(crew, calls)
    )
    assert dialogsim.run(STUDY, out="out").to_dict() == expected
    assert sum(simulated) == 3 * 50_000
    assert not journal.exists()


def test_a_class_from_a_notebook_resumes_until_it_is_defined_again():
    def cell():
        names = {"__name__": "notebook"}
        exec("class Curt:\n def respond(self, heard): return 'goodbye'", names)
        return dialogsim.load("train", {"manager": {"python": names["Curt"]}})

    study = cell()
    assert Journal(Path("out"), study, False).stamp == Journal(Path("out"), study, False).stamp
    assert Journal(Path("out"), study, False).stamp != Journal(Path("out"), cell(), False).stamp


def test_jobs_of_many_points_grow_though_each_point_costs_time_to_begin():
    scheduler, points = Scheduler(None, 1, "compiled", "local", lambda calls: None), 50
    for _ in range(10):
        calls = max(scheduler.job_size // points, SMALLEST_JOB)
        outcome = SimpleNamespace(dialogues=calls, totals=[None] * points, logs=[])
        scheduler.take(outcome, seconds=points * (0.005 + calls * 1e-6))
    assert calls > 5_000  # at which beginning takes half the time


def test_another_study_does_not_resume_it():
    killed_after(0.5 * CALLS)
    with pytest.raises(dialogsim.InputError, match="an unfinished run of another study"):
        dialogsim.run(STUDY, seed=2, out="out")
    assert (
        dialogsim.run(STUDY, seed=2, out="out", replace=True).results
        == dialogsim.run(STUDY, seed=2).results
    )


def test_a_changed_class_does_not_resume_it():
    def dropping(share):
        source = "class Line:\n  def carry(self, prompt, said): return said[{}:]"
        names = {"__name__": "a_notebook"}
        exec(source.format(share), names)
        return {"channel": {"python": names["Line"]}, "sweep": {"seed": [1, 2]}, "dialogues": 1}

    def stop(calls):
        if Path("out/unfinished.jsonl").exists():
            raise KilledError

    with pytest.raises(KilledError):
        dialogsim.run("train", dropping(0), out="out", progress=stop)
    with pytest.raises(dialogsim.InputError, match="an unfinished run of another study"):
        dialogsim.run("train", dropping(1), out="out")


@pytest.mark.slow
def test_a_cluster_gives_the_same_numbers_though_a_worker_is_killed():
    distributed = pytest.importorskip("distributed")
    expected = dialogsim.run(STUDY, dialogues=300_000).to_dict()
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        victims, done = [cluster.workers[0].pid], []

        def progress(calls):
            done.append(calls)
            if victims and sum(done) > 10**6:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        run = dialogsim.run(
            STUDY, dialogues=300_000, scheduler=cluster.scheduler_address, progress=progress
        )
    assert not victims
    assert run.to_dict() == expected
