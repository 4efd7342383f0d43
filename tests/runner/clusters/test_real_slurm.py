"""The README's main job on a real Slurm. It is slow, as the shortest wall time is a minute."""

import os
import re
from functools import cache
from pathlib import Path

import pytest
import xarray as xr
from helpers import same_counts
from one_node_slurm import one_node_slurm, slurm_says
from processes import wait_until

import pipeline

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("REAL_SLURM"), reason="run by `make test-slurm`"),
]

MAIN_JOB = ("cards=1,5,10", "pattern=line,plus,x", "games=1e7")
# A worker's preload, which makes the run outlast a job on a machine of any speed. The first worker
# to begin a third task writes its job's id to a file, and stays in that task until it is stopped.
OUTLAST = """
import os, time
from pathlib import Path
from pipeline.engines import tasks

def dask_setup(worker):
    begun = set()

    def simulate(*arguments, real=tasks.simulate_together):
        begun.add(worker.get_current_task())
        if len(begun) == 3 and not Path("held").exists():
            Path("held").write_text(os.environ["SLURM_JOB_ID"])
            while worker.status.name == "running":
                time.sleep(0.1)
        return real(*arguments)

    tasks.simulate_together = simulate
"""


@pytest.fixture(scope="module")
def _slurm():
    with one_node_slurm():
        yield


@pytest.fixture
def start(_slurm, processes):
    def start(*overrides, worker_options=()):
        Path("outlast.py").write_text(OUTLAST)
        keys = ["cluster=slurm", "cluster.interface=lo", "cluster.cores=1", *MAIN_JOB, *overrides]
        return processes.run(*keys, DASK_JOBQUEUE__SLURM__WORKER_EXTRA_ARGS=repr([*worker_options]))

    return start


@cache
def undisturbed():
    return pipeline.sweep(overrides=MAIN_JOB)


def held_job():
    return wait_until(lambda: Path("held").exists() and Path("held").read_text())


def field(job, code):
    return slurm_says("squeue", "--noheader", "--states=all", f"--jobs={job}", f"--format={code}")


def assert_ends_well(run):
    assert run.finish() == 0, run.said
    assert same_counts(xr.load_dataset("run/results.nc"), undisturbed())
    wait_until(lambda: not slurm_says("squeue", "--noheader"))


@pytest.mark.parametrize(("typed", "granted"), [("64G", "64G"), ("1500MB", "1500M")])
def test_a_job_gets_the_memory_that_sbatch_would_give_it(start, typed, granted):
    run = start(f"cluster.memory={typed}")
    assert_ends_well(run)
    ours = re.search(r"submitted Slurm jobs (\d+)", run.said)[1]
    by_hand = slurm_says("sbatch", "--parsable", f"--mem={typed}", "--wrap=true")
    assert field(ours, "%m") == field(by_hand, "%m") == granted


def test_the_other_job_finishes_the_work_of_one_that_is_cancelled(start):
    run = start("cluster.workers=2", worker_options=["--preload=outlast.py"])
    slurm_says("scancel", held_job())
    assert_ends_well(run)
    assert "takes its place" not in run.said


def test_a_run_whose_only_job_is_cancelled_says_so_and_can_be_resumed(start):
    run = start(worker_options=["--preload=outlast.py"])
    slurm_says("scancel", held_job())
    assert run.finish() == 1
    assert f"every Slurm job has ended; Slurm job {held_job()} was cancelled" in run.said
    again = start()
    assert_ends_well(again)
    assert "reused 0 " not in again.said


@pytest.mark.parametrize(
    ("overrides", "options", "state"),
    [(["cluster.walltime=00:01:00"], [], "TIMEOUT"), ([], ["--lifetime=40s"], "COMPLETED")],
)
def test_a_job_that_runs_out_of_time_is_replaced(start, overrides, options, state):
    run = start(*overrides, worker_options=["--preload=outlast.py", *options])
    assert_ends_well(run)
    assert field(held_job(), "%T") == state
    assert "takes its place" in run.said
