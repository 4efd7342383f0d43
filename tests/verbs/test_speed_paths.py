"""The short cuts that save time change no answer."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from helpers import same_counts, scenario
from processes import PATIENCE

import pipeline
from pipeline.config.assemble import make_plan
from pipeline.engines import tasks
from pipeline.engines.exact import exact_odds
from pipeline.runner.clusters.failures import WorkersDied
from pipeline.runner.clusters.workers import Workers
from pipeline.runner.feeder import Feeder
from pipeline.runner.work import Work


@pytest.mark.parametrize(
    "cards", [range(1, 251), range(1000, 10**6, 9973), [1, 2, 3, 50, 51, 999, 10**9, 10**12]]
)
def test_many_card_counts_have_the_tails_of_each_alone(cards):
    game = scenario(variant="speed30").game
    together = exact_odds(game, cards)
    for place in np.linspace(0, len(cards) - 1, 8, dtype=int):
        (alone,) = exact_odds(game, [cards[place]])
        assert together[place].pmf == pytest.approx(alone.pmf, rel=1e-10, abs=1e-290)
        assert together[place].cdf == pytest.approx(alone.cdf, rel=1e-12, abs=0)
        assert together[place].mean_winners == pytest.approx(alone.mean_winners, rel=1e-12)
        assert together[place].winners_pmf == pytest.approx(alone.winners_pmf, abs=1e-12)


def batches(threads, **keys):
    work = Work(make_plan(keys={"exact": False, "checkpoints": None} | keys))
    return list(iter(lambda: work.take(threads), []))


def test_small_points_travel_together_but_every_thread_gets_some():
    few = batches(threads=2, seed=range(1000), games=100)
    assert sorted(each.task.seed for batch in few for each in batch) == [*range(1000)]
    assert len(few) < 40
    assert len(batches(threads=50, seed=range(1000), games=100)) >= 100


def test_long_tasks_travel_alone():
    work = Work(make_plan(keys={"cards": [100, 200], "games": 10**9, "exact": False}))
    assert [len(work.take(threads=2)) for _ in range(5)] == [1] * 5


SMALL_POINTS = {"cards": range(1, 41), "games": 100, "exact": False, "nested": False}


def test_a_point_that_fails_in_a_batch_fails_alone(sweep, monkeypatch):
    def simulate(case, *arguments, real=tasks.simulate_together):
        if case.cards == 2:
            raise MemoryError("no room")
        return real(case, *arguments)

    def submit(self, batch, real=Workers.submit):
        sent.append([task.scenario.cards for task in batch])
        return real(self, batch)

    expected, sent = sweep(**SMALL_POINTS), []
    monkeypatch.setattr(tasks, "simulate_together", simulate)
    monkeypatch.setattr(Workers, "submit", submit)
    with pytest.raises(pipeline.SweepError, match="1 of the points failed") as failure:
        sweep(**SMALL_POINTS)
    assert sent[1][:3] == [2, 3, 4]  # after the one block that loads the kernel
    found = failure.value.dataset
    assert found.reason.sel(cards=2) == "MemoryError: no room"
    assert same_counts(found.drop_sel(cards=2), expected.drop_sel(cards=2))


class DeadlyPoint:
    """Workers that answer at once, and die under any batch with a task for two cards."""

    threads, is_settled = 2, True

    def __init__(self):
        self.died_under = []

    def submit(self, batch):
        future = Future()
        future.set_result(None)
        return future

    def result(self, batch, future):
        cards = [task.scenario.cards for task in batch]
        if 2 in cards:
            self.died_under.append(cards)
            raise WorkersDied("they died")
        return [tasks.run_task(task, lambda: False) for task in batch]


def test_a_point_that_kills_the_workers_of_its_batch_fails_alone():
    plan = make_plan(keys=SMALL_POINTS | {"checkpoints": None})
    work, workers = Work(plan), DeadlyPoint()
    feeder = Feeder(work, workers)
    feeder.send()
    while not feeder.is_idle:
        feeder.receive()
        feeder.send()
    assert workers.died_under[0][:3] == [2, 3, 4]
    assert [work.answer(point).status for point in plan.points] == [
        "done",
        "failed",
        *["done"] * 38,
    ]


def test_ctrl_c_does_not_wait_for_matplotlib(sweep, monkeypatch):
    """Its first import on a machine reads every font."""
    stopped, imported = threading.Event(), threading.Event()

    def slow_import(*_):
        os.kill(os.getpid(), signal.SIGINT)
        stopped.wait(PATIENCE)
        imported.set()

    monkeypatch.setattr("pipeline.verbs.common.running._import_libraries", slow_import)
    with pytest.raises(pipeline.SweepInterrupted):
        sweep(variant="speed30", games=0, output="run", report=True)
    assert not imported.is_set()
    stopped.set()
    assert Path("run/results.nc").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "step"),
    [
        ("verbs.sweep.report", "SweepReport.files"),
        ("engines.tasks", "_solved"),
        ("verbs.common.running", "_import_libraries"),
    ],
)
def test_a_script_that_ends_after_ctrl_c_cuts_off_no_thread(processes, module, step):
    """One that is cut off in matplotlib's or NumPy's C++ aborts the process."""
    Path("script.py").write_text(
        f"import os, signal, threading, time, pipeline.{module}\n"
        "def step(*_):\n"
        "    os.kill(os.getpid(), signal.SIGINT)\n"
        "    threading.main_thread().join()\n"
        "    time.sleep(0.5)\n"
        "    open('ended', 'w').close()\n"
        f"pipeline.{module}.{step} = step\n"
        "try:\n"
        "    pipeline.sweep(variant='speed30', games=0, output='run')\n"
        "except KeyboardInterrupt:\n"
        "    pass\n"
    )
    script = processes.python("script.py")
    assert (script.finish(), script.said) == (0, "")
    assert Path("ended").exists()


@pytest.mark.slow
def test_a_quick_exact_answer_needs_neither_a_cluster_nor_numba(sweep):
    command = [sys.executable, "-X", "importtime", "-m", "pipeline", "cards=7,100", "games=0"]
    done = subprocess.run([*command, "report=false"], capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "xarray" in imported
    assert "pipeline.runner.clusters.connect" not in imported
    assert not {"numba", "matplotlib"} & imported
    saved = xr.load_dataset("outputs/latest/results.nc")
    xr.testing.assert_allclose(saved, sweep(cards=[7, 100], games=0), rtol=1e-12)
