"""A run can be watched and stopped from any thread, and leaves the process as it found it."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import xarray as xr
from helpers import scenario
from processes import PATIENCE

import pipeline
from pipeline.engines.night import share_of_winners
from pipeline.engines.rest_of_game import rest_among_random
from pipeline.engines.tasks import run_task
from pipeline.engines.within.estimates import chance_within
from pipeline.rules.position import Position


def test_another_thread_watches_a_run_and_stops_it(sweep):
    has_played = threading.Event()
    monitor = pipeline.Monitor(lambda progress: progress.games and has_played.set())
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sweep, games=1e12, kernel="numpy", monitor=monitor, output="run")
        assert has_played.wait(PATIENCE)
        assert 0 < monitor.progress.fraction < 0.01 < monitor.progress.seconds_left
        monitor.stop()
        stopped = running.exception(PATIENCE)
    assert isinstance(stopped, pipeline.SweepInterrupted)
    assert stopped.dataset.games_played > 0
    assert xr.load_dataset("run/results.nc").status == "partial"


def test_a_few_exact_answers_are_watched_too_and_start_no_cluster_beside_dask(monkeypatch):
    monkeypatch.setattr("pipeline.runner.clusters.connect.open_cluster", None)
    seen = []
    pipeline.sweep(pattern=["x", "plus"], games=0, monitor=pipeline.Monitor(seen.append))
    assert "distributed" in sys.modules
    assert 0 < seen[0].fraction <= seen[-1].fraction == 1


@pytest.mark.slow
def test_the_command_can_be_profiled():
    keys = ["games=100", "kernel=numpy", "report=false"]
    subprocess.run([sys.executable, "-m", "cProfile", "-o", "profile", "-m", "pipeline", *keys])
    assert b"run_and_save" in Path("profile").read_bytes()


@pytest.mark.slow
def test_the_command_hides_no_module_from_a_preload_or_from_its_own_process(processes):
    Path("preload.py").write_text("import scipy.stats, dask.array\nopen('loaded', 'w')\n")
    script = "import xarray, runpy; runpy.run_module('pipeline', run_name='__main__')"
    preload = {"DASK_DISTRIBUTED__WORKER__PRELOAD": "['preload.py']"}
    assert processes.python("-c", script, "games=100", "kernel=numpy", **preload).finish() == 0
    assert Path("loaded").exists()


@pytest.mark.parametrize(
    "work",
    [
        lambda: chance_within(scenario(cards=9, calling="cyclic"), 20, 0, 10**15),
        lambda: share_of_winners(scenario(cards=9), 1, [75], 0, 10**15),
        lambda: rest_among_random(Position(scenario(variant="uk90").game, (7,)), 9, 10**15, 0),
    ],
    ids=["within", "night", "rest of a game"],
)
def test_endless_work_gives_up_once_it_is_withdrawn(work):
    answers = iter([False] * 3 + [True])
    assert run_task(work, answers.__next__) == "Withdrawn: it was withdrawn"
