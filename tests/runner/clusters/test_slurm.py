"""cluster=slurm against stand-ins for sbatch, squeue and scancel, which run jobs right here."""

import os
import signal
from functools import cache
from pathlib import Path

import pytest
import stranger
import xarray as xr
from helpers import same_counts
from processes import wait_until

import pipeline

pytestmark = pytest.mark.slow

# With the file `elsewhere`, jobs go to another cluster, and are seen only by those who name it.
ONLY_IF_NAMED = '[ -e elsewhere ] && [[ " $* " != *" --clusters=other "* ]] && exit\n'
STAND_INS = {
    # A job waits in the queue until the file `go` appears, and its id is its process group.
    "sbatch": """
        [ -e refuse ] && { echo "invalid partition" >&2; exit 1; }
        if [ -e slow ]; then touch asked; sleep 3; fi
        sed '/dask_worker/s/$/ --host 127.0.0.1/' "$1" > job.sh
        setsid bash -c 'until [ -e go ]; do sleep 0.1; done
            [ ! -e crash ] && bash job.sh && state=COMPLETED || state=FAILED
            echo $$ $state >> ended' > job.out 2>&1 &
        echo $! > id
        echo "Submitted batch job $!$([ -e elsewhere ] && echo ' on cluster other')"
    """,
    "squeue": "echo >> polls\n"
    + ONLY_IF_NAMED
    + """
        cat ended
        grep -q "^$(cat id) " ended || echo $(cat id) PENDING
    """,
    "scancel": ONLY_IF_NAMED + 'touch cancelled; for id; do kill -KILL -- "-$id"; done',
}
# A worker's preload. Each of the first two jobs reaches its wall time as its third task begins.
SHORT_JOBS = """
import os, signal
from pathlib import Path
from pipeline.engines import tasks

def dask_setup(worker):
    begun = set()

    def simulate(*arguments, real=tasks.simulate_together):
        begun.add(worker.get_current_task())
        if len(begun) == 3 and Path("ended").read_text().count("TIMEOUT") < 2:
            with open("ended", "a") as states:
                print(os.getpgrp(), "TIMEOUT", file=states)
            os.killpg(os.getpgrp(), signal.SIGKILL)
        return real(*arguments)

    tasks.simulate_together = simulate
"""
# Another preload. The first job's worker does as at the end of its --lifetime, in its third task.
SHORT_LIFE = """
from pathlib import Path
from pipeline.engines import tasks

def dask_setup(worker):
    begun = set()

    def simulate(*arguments, real=tasks.simulate_together):
        begun.add(worker.get_current_task())
        if len(begun) == 3 and not Path("retired").exists():
            Path("retired").touch()
            worker.loop.add_callback(worker.close_gracefully, reason="worker-lifetime-reached")
        return real(*arguments)

    tasks.simulate_together = simulate
"""
GAMES = ["cards=range(10,18)", "games=200000", "exact=false", "nested=false", "kernel=numpy"]


@cache
def undisturbed():
    return pipeline.sweep(overrides=GAMES)


@pytest.fixture
def slurm(processes):
    Path("bin").mkdir()
    Path("ended").touch()
    for name, script in STAND_INS.items():
        Path("bin", name).write_text(f"#!/bin/bash\n{script}\n")
        Path("bin", name).chmod(0o755)
    path = f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}"
    keys = ["cluster=slurm", "cluster.host=127.0.0.1", "cluster.cores=1", "cluster.queue=short"]
    return lambda *more, **env: processes.run(*keys, *more or ["games=1000"], PATH=path, **env)


def test_it_waits_in_the_queue_then_runs_and_cancels_its_jobs(slurm):
    run = slurm()
    wait_until(lambda: "waiting for workers" in run.said)
    Path("go").touch()
    assert run.finish() == 0
    assert xr.load_dataset("run/results.nc").games_played == 1000
    assert "#SBATCH -p short" in Path("job.sh").read_text()
    assert Path("cancelled").exists()


def test_a_stranger_is_turned_away_at_every_port_and_finds_no_key_in_the_output(slurm):
    Path("go").touch()
    run = slurm(*stranger.ENDLESS, DASK_JOBQUEUE__SLURM__JOB_SCRIPT_PROLOGUE="['set -x', 'pwd']")
    stranger.wait_for_games()
    try:
        # The ports are the scheduler's, the nanny's, the worker's and its HTTP server's.
        stranger.assert_turned_away(stranger.family(run.pid, int(Path("id").read_text())), 4)
    finally:
        run.terminate()
        status = run.finish()
    assert status == 143
    assert "+ pwd" in Path("job.out").read_text()
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert [path.name for path in files if b"PRIVATE KEY" in path.read_bytes()] == ["job.sh"]


def test_ctrl_c_in_the_queue_cancels_the_jobs(slurm):
    run = slurm()
    wait_until(lambda: "waiting for workers" in run.said)
    run.send_signal(signal.SIGINT)
    assert run.finish() == 130
    assert Path("cancelled").exists()


def test_a_stop_while_sbatch_is_busy_still_cancels_the_job(slurm):
    Path("slow").touch()
    run = slurm()
    wait_until(Path("asked").exists)
    run.terminate()
    assert run.finish() == 143
    assert Path("cancelled").exists()


@pytest.mark.parametrize(
    ("flag", "message"), [("refuse", "invalid partition"), ("crash", "every Slurm job has ended")]
)
def test_jobs_that_never_start_end_the_run(slurm, flag, message):
    Path(flag).touch()
    Path("go").touch()
    run = slurm()
    assert run.finish() == 1
    assert message in run.said


def test_a_queue_of_short_jobs_finishes_a_long_run(slurm):
    Path("short.py").write_text(SHORT_JOBS)
    Path("go").touch()
    run = slurm(
        *GAMES,
        DASK_DISTRIBUTED__WORKER__PRELOAD="['short.py']",
        DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0",
    )
    assert run.finish() == 0
    assert run.said.count("reached its wall time") == run.said.count("takes its place") == 2
    assert "memory" not in run.said
    assert same_counts(xr.load_dataset("run/results.nc"), undisturbed())


def test_a_worker_that_leaves_at_the_end_of_its_lifetime_is_replaced(slurm):
    Path("short.py").write_text(SHORT_LIFE)
    Path("go").touch()
    run = slurm(*GAMES, DASK_DISTRIBUTED__WORKER__PRELOAD="['short.py']")
    assert run.finish() == 0
    assert "COMPLETED" in Path("ended").read_text()
    assert run.said.count("takes its place") == 1
    assert same_counts(xr.load_dataset("run/results.nc"), undisturbed())


def test_a_job_queued_on_another_cluster_is_waited_for_and_cancelled(slurm):
    Path("elsewhere").touch()
    Path("polls").touch()
    run = slurm(*GAMES)
    wait_until(lambda: Path("polls").read_text().count("\n") > 2 or run.poll() is not None)
    Path("go").touch()
    assert run.finish() == 0
    assert Path("cancelled").exists()
    assert same_counts(xr.load_dataset("run/results.nc"), undisturbed())
