"""The scripts that go to sbatch, and what is made of squeue's answers. No job runs."""

import re
import subprocess
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import dask
import psutil
import pytest

from pipeline.config.planner import make_plan
from pipeline.runner.clusters import slurm as module
from pipeline.runner.clusters.failures import ClusterError

LOOPBACK = next(name for name in psutil.net_if_addrs() if name.startswith("lo"))
TYPED = {
    "workers": "2",
    "cores": "3",
    "memory": "6GiB",
    "walltime": "12:00:00",
    "queue": "2024_01",
    "account": "0123",
    "interface": LOOPBACK,
}
SENT = [
    "#SBATCH --cpus-per-task=3\n",
    "#SBATCH --mem=6G\n",
    "#SBATCH -t 12:00:00\n",
    "#SBATCH -p 2024_01\n",
    "#SBATCH -A 0123\n",
    " --nthreads 3 ",
    f" --interface {LOOPBACK}",
    " tcp://127.0.0.1:",
]


class StandIn:
    """Slurm's three commands, and a clock."""

    def __init__(self):
        self.scripts, self.states, self.cancelled, self.variables = [], {}, [], set()
        self.clock = 0

    def run(self, command, env, **_):
        self.variables |= set(env)
        printed = ""
        if command[0] == "sbatch":
            self.scripts.append(Path(command[1]).read_text())
            self.states[str(len(self.scripts))] = "PENDING"
            printed = f"Submitted batch job {len(self.scripts)}"
        elif command[0] == "squeue":
            printed = "".join(f"{job} {state}\n" for job, state in self.states.items())
        else:
            self.cancelled += command[1:]
        return subprocess.CompletedProcess(command, 0, printed, "")

    def wait(self, minutes, tasks_done):
        for _ in range(minutes):
            self.clock += 60
            self.slurm.keep_up(False, tasks_done)


@pytest.fixture
def start(monkeypatch):
    def at_once(function):
        future = Future()
        future.set_result(function())
        return future

    stand_in = StandIn()
    monkeypatch.setattr(
        module, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": stand_in.run})
    )
    monkeypatch.setattr(module, "shutil", SimpleNamespace(which=str))
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: stand_in.clock))
    monkeypatch.setattr(module, "in_background", at_once)
    with ExitStack() as connections, ExitStack() as jobs:

        def start(*overrides, **options):
            stand_in.slurm = module.Slurm(make_plan(overrides, **options).settings.cluster)
            stand_in.slurm.start(jobs, connections)
            stand_in.end = jobs.close
            return stand_in

        yield start


@pytest.mark.parametrize("source", ["command line", "cluster file", "config file", "Dask"])
def test_every_key_reaches_the_script_as_typed(start, source):
    lines = [f"{key}: {value}" for key, value in TYPED.items()]
    if source == "command line":
        started = start(
            "cluster=slurm", *(f"cluster.{key}={value}" for key, value in TYPED.items())
        )
    elif source == "cluster file":
        Path("site.yaml").write_text("\n".join(["kind: slurm", *lines]))
        started = start("cluster=site.yaml")
    elif source == "config file":
        Path("mine.yaml").write_text(
            "\n  ".join(["defaults: [{cluster: slurm}]\ncluster:", *lines])
        )
        started = start(config_dir=Path(), config_name="mine")
    else:
        theirs = {f"jobqueue.slurm.{key}": value for key, value in (TYPED | {"cores": 3}).items()}
        nulls = [f"cluster.{key}=null" for key in TYPED if key != "workers"]
        with dask.config.set(theirs):
            started = start("cluster=slurm", "cluster.workers=2", *nulls)
    assert len({re.search(r"--name (\S+)", script)[1] for script in started.scripts}) == 2
    assert [line for line in SENT for script in started.scripts if line not in script] == []


@pytest.mark.parametrize(("ours", "used"), [("null", "127.0.0.1"), ("127.0.0.2", "127.0.0.2")])
def test_the_host_is_ours_or_else_dasks(start, ours, used):
    with dask.config.set({"jobqueue.slurm.scheduler-options": {"host": "127.0.0.1"}}):
        (script,) = start("cluster=slurm", f"cluster.host={ours}").scripts
    assert f" tcp://{used}:" in script


def test_the_users_variables_cannot_change_the_job_or_hide_it(start, monkeypatch):
    harmful = {"SQUEUE_STATES", "SCANCEL_PARTITION", "SBATCH_PARTITION"}
    for name in (*harmful, "SBATCH_ACCOUNT"):
        monkeypatch.setenv(name, "other")
    started = start("cluster=slurm", "cluster.host=127.0.0.1", "cluster.queue=short")
    started.wait(3, tasks_done=0)
    started.end()
    assert not harmful & started.variables
    assert "SBATCH_ACCOUNT" in started.variables  # no key said otherwise


def test_a_requeued_job_is_waited_for(start):
    started = start("cluster=slurm", "cluster.host=127.0.0.1")
    for state, minutes in (("RUNNING", 4), ("PREEMPTED", 2), ("PENDING", 60)):
        started.states["1"] = state
        started.wait(minutes, tasks_done=1)
    assert not started.cancelled
    started.end()
    assert started.cancelled == ["1"]


def test_a_job_at_its_wall_time_is_replaced_only_while_that_gets_work_done(start):
    started = start("cluster=slurm", "cluster.host=127.0.0.1")
    started.states["1"] = "TIMEOUT"
    started.wait(10, tasks_done=5)
    assert len(started.scripts) == 2
    started.states["2"] = "TIMEOUT"
    with pytest.raises(ClusterError, match="job 2 reached its wall time"):
        started.wait(10, tasks_done=5)
    assert len(started.scripts) == 2
