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
import stranger
import yaml

from pipeline.config.assemble import make_plan
from pipeline.rules import InputError
from pipeline.runner.clusters import slurm as module
from pipeline.runner.clusters import slurm_commands
from pipeline.runner.clusters.failures import ClusterError
from pipeline.runner.clusters.slurm_settings import check_slurm

LOOPBACK = next(name for name in psutil.net_if_addrs() if name.startswith("lo"))
SLURM = ("cluster=slurm", "cluster.host=127.0.0.1")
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
    " tls://127.0.0.1:",
]


class StandIn:
    """Slurm's three commands, and a clock."""

    def __init__(self):
        self.scripts, self.states, self.cancelled, self.variables = [], {}, [], set()
        self.clock = 0
        self.cluster_of = lambda job: None  # where a job goes, if not to the login node's cluster
        self.announce = lambda job, to: (
            f"Submitted batch job {job}" + (f" on cluster {to}" if to else "")
        )
        self.out_of_order = None  # a command that fails

    def run(self, command, env, **_):
        self.variables |= set(env)
        if command[0] == self.out_of_order:
            return subprocess.CompletedProcess(command, 1, "", "Unable to contact slurm controller")
        named = re.search(r"--clusters=(\S+)", " ".join(command))
        visible = [job for job in self.states if self.cluster_of(job) == (named and named[1])]
        printed = ""
        if command[0] == "sbatch":
            self.scripts.append(Path(command[1]).read_text())
            job = str(len(self.scripts))
            self.states[job] = "PENDING"
            printed = self.announce(job, self.cluster_of(job))
        elif command[0] == "squeue":
            printed = "".join(f"{job} {self.states[job]}\n" for job in visible)
        else:
            self.cancelled += [job for job in command if job in visible]
        return subprocess.CompletedProcess(command, 0, printed, "")

    def wait(self, minutes, tasks_done):
        for _ in range(minutes):
            self.clock += 60
            self.slurm.keep_up(False, tasks_done)


@pytest.fixture
def stand_in():
    return StandIn()


@pytest.fixture
def start(monkeypatch, stand_in):
    def at_once(function):
        future = Future()
        future.set_result(function())
        return future

    monkeypatch.setattr(
        slurm_commands, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": stand_in.run})
    )
    monkeypatch.setattr(slurm_commands, "shutil", SimpleNamespace(which=str))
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
    assert f" tls://{used}:" in script


def test_dasks_config_is_followed_but_cannot_open_the_scheduler(start):
    options = {"protocol": "tcp", "jupyter": True, "contact_address": "tcp://127.0.0.1:1"}
    theirs = {
        "scheduler-options": options,
        "job-script-prologue": ["module load python"],
        "worker-extra-args": ["--lifetime=1h"],
    }
    before = stranger.listening_ports([psutil.Process()])
    with dask.config.set({f"jobqueue.slurm.{key}": value for key, value in theirs.items()}):
        (script,) = start(*SLURM).scripts
    (port,) = set(stranger.listening_ports([psutil.Process()])).difference(before)
    assert stranger.admitted_at([port]) == []
    for words in ("\nmodule load python\n", " --lifetime=1h", " tls://127.0.0.1:1 "):
        assert words in script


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


@pytest.mark.parametrize(
    ("ending", "words"),
    [("TIMEOUT", "reached its wall time"), ("COMPLETED", "ended"), (None, "ended")],
)
def test_a_job_that_ran_out_of_time_is_replaced_only_while_that_gets_work_done(
    start, ending, words
):
    """A job ends COMPLETED if its worker leaves by --lifetime, and may be forgotten at once."""

    def end(job):
        if ending:
            started.states[job] = ending
        else:
            del started.states[job]

    started = start(*SLURM)
    end("1")
    started.wait(10, tasks_done=5)
    assert len(started.scripts) == 2
    end("2")
    with pytest.raises(ClusterError, match=f"job 2 {words}"):
        started.wait(10, tasks_done=5)
    assert len(started.scripts) == 2


@pytest.mark.parametrize("ending", ["CANCELLED", "FAILED", "OUT_OF_MEMORY"])
def test_a_job_that_was_cancelled_or_failed_is_not_replaced(start, ending):
    started = start(*SLURM)
    started.states["1"] = ending
    with pytest.raises(ClusterError, match="every Slurm job has ended"):
        started.wait(10, tasks_done=5)
    assert len(started.scripts) == 1


@pytest.mark.parametrize("parsable", [False, True])
def test_jobs_on_other_clusters_are_followed_replaced_and_cancelled(start, stand_in, parsable):
    """Under --clusters=east,west-2, sbatch chooses a cluster for each job."""
    stand_in.cluster_of = {"1": "east", "2": "west-2", "3": "east"}.get
    if parsable:
        stand_in.announce = "{};{}\n".format
    started = start(*SLURM, "cluster.workers=2")
    started.wait(60, tasks_done=0)
    started.states["2"] = "TIMEOUT"
    started.wait(10, tasks_done=1)
    started.end()
    assert started.cancelled == ["1", "3"]


def test_jobs_with_one_id_on_two_clusters_are_both_cancelled(start, stand_in, caplog):
    stand_in.cluster_of = {"1": "east", "2": "west"}.get
    stand_in.announce = lambda _job, cluster: f"Submitted batch job 7 on cluster {cluster}"
    stand_in.out_of_order = "scancel"
    start(*SLURM, "cluster.workers=2").end()
    assert "run `scancel --clusters=east 7` yourself" in caplog.text
    assert "run `scancel --clusters=west 7` yourself" in caplog.text


def test_a_controller_that_does_not_answer_ends_no_job(start):
    started = start(*SLURM)
    started.out_of_order = "squeue"
    started.wait(60, tasks_done=1)
    started.end()
    assert (len(started.scripts), started.cancelled) == (1, ["1"])


@pytest.mark.parametrize(
    ("typed", "mem", "limit"),
    [
        ("64G", "64G", "64.00GiB"),
        ("64GB", "64G", "64.00GiB"),
        ("64 gb", "64G", "64.00GiB"),
        ("64GiB", "64G", "64.00GiB"),
        ("1.5G", "1536M", "1.50GiB"),
        ("500M", "500M", "500.00MiB"),
        ("2500MB", "2500M", "2.44GiB"),
        ("512000K", "500M", "500.00MiB"),
        ("1T", "1024G", "1.00TiB"),
        (str(2**31), "2G", "2.00GiB"),
    ],
)
def test_memory_has_slurms_units_for_the_job_and_its_worker(start, typed, mem, limit):
    (script,) = start(*SLURM, f"cluster.memory={typed}").scripts
    assert f"#SBATCH --mem={mem}\n" in script
    assert f" --memory-limit {limit} " in script


@pytest.mark.parametrize(
    ("ours", "theirs", "mem"), [("null", {"memory": "64GB"}, "60G"), ("4G", {"job-mem": "0"}, "0")]
)
def test_memory_in_dasks_config_keeps_the_meaning_that_dask_gives_it(start, ours, theirs, mem):
    with dask.config.set({f"jobqueue.slurm.{key}": value for key, value in theirs.items()}):
        (script,) = start(*SLURM, f"cluster.memory={ours}").scripts
    assert f"#SBATCH --mem={mem}\n" in script


@pytest.mark.parametrize("typed", ["50M", "4X", "1e999G"])
def test_memory_that_cannot_run_a_worker_is_refused(typed):
    with pytest.raises(InputError, match="cannot run a worker"):
        check_slurm(make_plan([*SLURM, f"cluster.memory={typed}"]).settings.cluster)


@pytest.mark.parametrize(("key", "written"), [("walltime", "12:00:00"), ("account", "0123")])
def test_text_that_dasks_config_turned_into_a_number_is_refused(key, written):
    spec = make_plan([*SLURM, f"cluster.{key}=null"]).settings.cluster
    theirs = {f"jobqueue.slurm.{key}": yaml.safe_load(written)}
    with dask.config.set(theirs), pytest.raises(InputError, match="put it in quotes"):
        check_slurm(spec)
