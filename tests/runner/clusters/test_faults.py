"""Workers that pause, die or come late, as real processes. The NumPy kernel needs no compiling."""

import os
import signal
from functools import cache
from pathlib import Path

import pytest
import xarray as xr
from distributed import Client, LocalCluster
from helpers import same_counts
from processes import PATIENCE, wait_until

import pipeline

pytestmark = pytest.mark.slow

GAMES = ("cards=2,3,4,5,6,7", "games=200000", "exact=false", "nested=false", "kernel=numpy")

# A worker's --preload. `act` is called before each stretch of games, and may be a test's fault.
PRELOAD = """
import os, time
from pathlib import Path
import psutil
from pipeline.engines import tasks

def dask_setup(worker):
    def simulate(scenario, *arguments, real=tasks.simulate_together):
        {act}
        return real(scenario, *arguments)

    tasks.simulate_together = simulate
"""
# Grows past the pausing point of a worker with a limit of 400 MB, while it holds a second task.
SWELL = """
        if not hasattr(worker, "ballast"):
            worker.ballast = b"x" * (350_000_000 - psutil.Process().memory_info().rss)
            while worker.status.name != "paused":
                time.sleep(0.05)
"""
HOLD = """
        Path("holding").touch()
        while not Path("release").exists():
            time.sleep(0.05)
"""


def preload(act):
    Path("fault.py").write_text(PRELOAD.format(act=act.strip()))
    return "--preload=fault.py"


@cache
def undisturbed():
    return pipeline.sweep(overrides=GAMES)


def results():
    return xr.load_dataset("run/results.nc")


def test_a_healthy_worker_finishes_what_a_paused_one_holds(processes):
    processes.scheduler()
    paused = processes.worker("--memory-limit=400MB", preload(SWELL))
    run = processes.run_remote(*GAMES, "cluster.timeout=150")
    wait_until(lambda: "is paused" in run.said)
    processes.worker()
    assert run.finish() == 0
    assert "Resuming" not in paused.said
    assert same_counts(results(), undisturbed())


def test_a_paused_worker_alone_ends_the_run_with_its_work_kept(processes):
    processes.scheduler()
    processes.worker("--memory-limit=400MB", preload(SWELL))
    run = processes.run_remote(*GAMES, "cluster.timeout=8")
    assert run.finish() == 1
    assert "paused for 8 s, for lack of memory" in run.said
    assert results().games_played.sum() > 0
    again = pipeline.sweep(overrides=GAMES, checkpoints="outputs/checkpoints", output="again")
    assert "reused 0 " not in Path("again/run.log").read_text()
    assert same_counts(again, undisturbed())


def test_a_task_that_kills_every_worker_fails_only_its_own_point(processes):
    processes.scheduler(DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0")
    processes.worker("--nanny", preload("scenario.cards == 2 and os._exit(1)"))
    run = processes.run_remote(*GAMES, "cluster.timeout=150")
    assert run.finish() == 1
    assert "1 of the points failed, such as cards=2: every worker that tried it died" in run.said
    others = {"cards": slice(3, None)}
    assert same_counts(results().sel(others), undisturbed().sel(others))


def test_a_late_worker_without_numpy_is_named_and_unharmed(processes):
    Path("bare").mkdir()
    Path("bare/numpy.py").write_text("raise ImportError('not here')")
    processes.scheduler()
    first = processes.worker(preload(HOLD))
    run = processes.run_remote(*GAMES)
    wait_until(Path("holding").exists)
    late = processes.worker(PYTHONPATH="bare")
    first.kill()
    assert run.finish() == 1
    assert "cannot import numpy (not here); install it there, or remove that worker" in run.said
    assert late.poll() is None
    again = pipeline.sweep(overrides=GAMES, checkpoints="outputs/checkpoints")
    assert same_counts(again, undisturbed())


def test_a_frozen_newcomer_keeps_the_code_from_no_other(processes):
    processes.scheduler()
    first = processes.worker(preload(HOLD))
    run = processes.run_remote(*GAMES, "cluster.timeout=3600")  # so that no timeout can help
    wait_until(Path("holding").exists)
    frozen = processes.worker()
    frozen.send_signal(signal.SIGSTOP)
    processes.worker(preload('Path("playing").touch()'))
    first.kill()
    wait_until(Path("playing").exists)
    frozen.kill()  # the scheduler would drop it, and free its tasks, only after five minutes
    assert run.finish() == 0
    assert same_counts(results(), undisturbed())


def test_a_run_starts_without_a_worker_that_is_already_frozen(processes):
    processes.scheduler()
    frozen = processes.worker()
    processes.worker(preload('Path("playing").touch()'))
    frozen.send_signal(signal.SIGSTOP)
    run = processes.run_remote(*GAMES, "cluster.timeout=10")
    wait_until(lambda: Path("playing").exists() or run.poll() is not None)
    frozen.send_signal(signal.SIGCONT)
    assert run.finish() == 0
    assert "has not answered; the run starts with the others" in run.said
    assert same_counts(results(), undisturbed())


def test_an_adaptive_cluster_grows_from_nothing():
    loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        cluster.adapt(minimum=0, maximum=2, interval="200ms")
        assert same_counts(pipeline.sweep(client=client, overrides=GAMES), undisturbed())


def test_ctrl_c_leaves_nothing_on_the_callers_cluster(processes):
    processes.scheduler()
    act = f"os.kill({os.getpid()}, {signal.SIGINT.value})"
    processes.worker(
        preload(
            f'if not Path("holding").exists(): {act}'
            + HOLD
            + '        open("stretches", "a").write(".")'
        )
    )
    with Client(processes.address, set_as_default=False) as client:
        plugins = client.run_on_scheduler(lambda dask_scheduler: [*dask_scheduler.worker_plugins])
        with pytest.raises(pipeline.SweepInterrupted):
            pipeline.sweep(client=client, cards=50, games=10**12, kernel="numpy", exact=False)

        def states():
            found = client.run(
                lambda dask_worker: [t.state for t in dask_worker.state.tasks.values()]
            )
            return next(iter(found.values()))

        wait_until(lambda: states() == ["cancelled"])
        Path("release").touch()
        wait_until(lambda: not states())
        assert Path("stretches").read_text() == "."  # the task that was waiting never began
        left = client.run_on_scheduler(
            lambda dask_scheduler: ([*dask_scheduler.tasks], [*dask_scheduler.worker_plugins])
        )
        assert left == ([], plugins)


def test_remote_takes_dasks_own_address_and_copes_with_disabled_jit(processes):
    processes.scheduler()
    processes.worker(NUMBA_DISABLE_JIT="1")
    keys = ["cluster=remote", "cards=100", "games=1e12", "checkpoints=kept"]
    run = processes.run(*keys, DASK_SCHEDULER_ADDRESS=processes.address)
    wait_until(lambda: list(Path("kept").glob("*.gz")))
    run.terminate()
    run.finish()
    assert "has NUMBA_DISABLE_JIT set" in run.said
    assert results().kernel == "numpy"


CLUSTER_DURING_A_COLLECTION = """
import gc, threading, pipeline

class Garbage:
    def __del__(self):  # holds the collection open until the cluster is up
        collecting.set()
        playing.wait()
        raise ValueError("a fault of the caller's")

def collect():
    cycle = Garbage()
    cycle.itself = cycle
    del cycle
    gc.collect()

def let_the_collection_end(progress):
    playing.set()
    collector.join()

collecting, playing = threading.Event(), threading.Event()
collector = threading.Thread(target=collect, daemon=True)
collector.start()
collecting.wait()
monitor = pipeline.Monitor(let_the_collection_end)
pipeline.sweep(games=100, kernel="numpy", exact=False, monitor=monitor)
"""


def test_a_cluster_that_starts_during_a_garbage_collection_adds_no_traceback(processes):
    script = processes.python("-c", CLUSTER_DURING_A_COLLECTION)
    assert script.wait(PATIENCE) == 0
    assert "a fault of the caller's" in script.said
    assert script.said.count("Traceback") == 1, script.said


def test_fifteen_sweeps_on_five_threads(processes):
    Path("script.py").write_text(
        "import logging, dask, distributed, pipeline\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "def setup():\n"
        "    loggers = map(logging.getLogger, ['', 'pipeline', 'distributed'])\n"
        "    profile = repr(dask.config.get('distributed'))\n"
        "    return profile, [(each.level, each.propagate, each.handlers[:]) for each in loggers]\n"
        "def run(n):\n"
        "    keys = dict(kernel='numpy', exact=False, report=n < 3)\n"
        "    pipeline.sweep(cards=n, games=100 + n, output=str(n), **keys)\n"
        "before = setup()\n"
        "list(ThreadPoolExecutor(5).map(run, range(1, 16)))\n"
        "assert setup() == before\n"
    )
    script = processes.python("script.py")
    assert (script.finish(), script.said) == (0, "")
    games = range(101, 116)
    expected = pipeline.sweep(cards=range(1, 16), games=games, kernel="numpy", exact=False)
    for n in range(1, 16):
        found = xr.load_dataset(f"{n}/results.nc")
        assert same_counts(found, expected.sel(cards=[n], games=100 + n))
        logged = Path(f"{n}/run.log").read_text()
        assert logged.count("played") == logged.count(f"played {100 + n} games") == 1
    assert all(Path(f"{n}/report.html").exists() for n in (1, 2))
