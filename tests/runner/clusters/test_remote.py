"""Real `dask scheduler` and `dask worker` processes on loopback, and what can befall them."""

import gzip
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import pytest
import xarray as xr
from distributed import Client, Security
from helpers import same_counts
from processes import wait_until

import pipeline
from pipeline.runner import kernels

pytestmark = pytest.mark.slow

# Long enough to be disturbed well before it ends: about ten seconds of one core.
LONG = ("cards=20,50", "games=25000001", "exact=false")
SHORT = ("cards=1,5", "games=100000")


@cache
def undisturbed(*overrides):
    return pipeline.sweep(overrides=overrides)


def results(folder="run"):
    return xr.load_dataset(f"{folder}/results.nc")


def wait_for_progress():
    wait_until(lambda: list(Path("outputs/checkpoints").glob("*.gz")))


def wait_for_the_first_games():
    """Tasks finish in any order, and only an unbroken run of games from the first is a result."""

    def is_saved():
        with suppress(FileNotFoundError):  # the run has just replaced it
            files = Path("outputs/checkpoints").glob("*.gz")
            saved = [json.loads(gzip.decompress(file.read_bytes())) for file in files]
            return any(span["start"] == 0 for each in saved for span in each["spans"])

    wait_until(is_saved)


def fake_module(name, code):
    """A PYTHONPATH on which `name` is this code."""
    Path(f"fake_{name}").mkdir(exist_ok=True)
    Path(f"fake_{name}/{name}.py").write_text(code)
    return str(Path(f"fake_{name}").resolve())


def test_a_worker_is_killed_and_another_joins(processes):
    processes.scheduler()
    doomed = processes.worker()
    run = processes.run_remote(*LONG)
    wait_for_progress()
    joiner = processes.worker()
    doomed.kill()
    assert run.poll() is None
    assert run.finish() == 0
    assert same_counts(results(), undisturbed(*LONG))
    assert joiner.poll() is None


@pytest.mark.parametrize(
    ("victim", "blow", "message"),
    [
        ("scheduler", signal.SIGKILL, "scheduler at"),
        ("scheduler", signal.SIGSTOP, "has not answered for 5 s"),
        ("worker", signal.SIGKILL, "no workers for 5 s"),
        ("client", signal.SIGKILL, None),
    ],
)
def test_running_again_after_a_disaster(processes, victim, blow, message):
    started = {"scheduler": processes.scheduler(), "worker": processes.worker()}
    started["client"] = run = processes.run_remote(*LONG, "cluster.timeout=5")
    wait_for_progress()
    started[victim].send_signal(blow)
    assert run.finish() == (1 if message else -signal.SIGKILL)
    if message:
        assert message in run.said
        assert (results().status == "partial").all()

    again = processes.run(*LONG)
    assert again.finish() == 0
    assert "reused 0 " not in again.said
    assert same_counts(results(), undisturbed(*LONG))


def test_two_runs_share_a_checkpoint_folder_and_one_is_then_truncated(processes):
    processes.scheduler()
    processes.worker("--nthreads=2")
    runs = {name: processes.run_remote(*LONG, f"output={name}") for name in ("one", "two")}
    for name, run in runs.items():
        assert run.finish() == 0
        assert same_counts(results(name), undisturbed(*LONG))

    files = sorted(Path("outputs/checkpoints").iterdir())
    for file in files:
        if file.name[:32] == files[0].name[:32]:
            os.truncate(file, 100)
    again = processes.run_remote(*LONG)
    assert again.finish() == 0
    assert "is damaged" in again.said
    assert "reused 25,000,001" in again.said
    assert same_counts(results(), undisturbed(*LONG))


@pytest.mark.parametrize(
    ("blow", "kind"),
    [
        (signal.SIGINT, "false"),
        (signal.SIGINT, "true"),
        (signal.SIGTERM, "true"),
        (signal.SIGHUP, "false"),
    ],
)
def test_an_interrupted_run_saves_its_work_and_leaves_no_process(processes, blow, kind):
    run = processes.run("cards=5", "games=1e12", f"cluster.processes={kind}")
    wait_until(lambda: "this will take about" in run.said)
    wait_for_the_first_games()
    family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
    listening = [c for member in family for c in member.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == (
        {"127.0.0.1"} if kind == "true" else set()
    )

    os.killpg(run.pid, blow)  # as a terminal does
    assert run.finish() == 128 + blow
    assert "Run the same command again" in run.said
    logged = Path("run/run.log").read_text()
    assert f"stopped by {blow.name}" in logged
    assert "finished" not in logged
    assert not any(member.is_running() for member in family)
    stopped = results()
    assert stopped.status == "partial"
    games = stopped.games_played.item()
    assert games > 0
    assert same_counts(stopped, pipeline.sweep(cards=5, games=games, exact=False))


@pytest.mark.parametrize("kernel", ["numba", "numpy"])
def test_threads_and_processes_count_alike_from_a_script_without_a_main_guard(processes, kernel):
    Path("script.py").write_text(
        "import pipeline\n"
        "for n in (1, 2):\n"
        f"    overrides = [*{SHORT}, 'cluster.processes=true', f'cluster.workers={{n}}']\n"
        f"    pipeline.sweep(kernel='{kernel}', overrides=overrides, output=str(n), report=False)\n"
    )
    assert processes.python("script.py").finish() == 0
    for folder in "12":
        assert same_counts(results(folder), undisturbed(*SHORT, f"kernel={kernel}"))


def test_a_script_that_catches_ctrl_c_has_the_dataset_and_exits_quietly(processes):
    Path("script.py").write_text(
        "import pipeline\n"
        "try:\n"
        "    pipeline.sweep(games=10**12, kernel='numpy', checkpoints='outputs/checkpoints')\n"
        "except KeyboardInterrupt as stopped:\n"
        "    assert stopped.dataset.status == 'partial'\n"
    )
    script = processes.python("script.py")
    wait_for_progress()
    script.send_signal(signal.SIGINT)
    assert (script.finish(), script.said) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_table_that_cannot_be_printed_does_not_cost_the_results():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "pipeline", "games=10", "output=run", "report=false"]
        subprocess.run(command, stdout=full, check=True)
    assert results().games_played == 10


def test_workers_with_somebody_elses_pipeline_get_ours_beside_it(processes):
    theirs = fake_module("pipeline", "OWNER = 'somebody else'")
    processes.scheduler(PYTHONPATH=theirs)
    first = processes.worker(PYTHONPATH=theirs)
    run = processes.run("cluster=remote", "cluster.scheduler_file=scheduler.json", *LONG)
    wait_for_progress()
    first.kill()
    processes.worker(PYTHONPATH=theirs)
    assert run.finish() == 0
    assert same_counts(results(), undisturbed(*LONG))
    with Client(processes.address) as client:  # it is still running, too
        owners = client.run(eval, "__import__('pipeline').OWNER")
    assert list(owners.values()) == ["somebody else"]


def test_workers_with_and_without_numba_serve_one_run(processes, monkeypatch, caplog):
    processes.scheduler()
    worker = processes.worker(PYTHONPATH=fake_module("numba", "raise ImportError('not here')"))
    refused = processes.run_remote(*SHORT, "kernel=numba")
    assert refused.finish() == 1
    assert "cannot import numba (not here)" in refused.said

    processes.worker()
    for name in ("SECONDS_TO_LOAD", "SECONDS_TO_COMPILE"):  # so that a short job is worth Numba
        monkeypatch.setattr(kernels, name, 0)
    keys = {"cards": 20, "seed": range(8), "games": 200_000, "exact": False}
    with Client(processes.address, set_as_default=False) as client:
        client.wait_for_workers(2)
        mixed = pipeline.sweep(client=client, **keys)
    assert "plays the same games, but more slowly" in caplog.text
    assert mixed.kernel == "numba, numpy"
    assert same_counts(mixed, pipeline.sweep(kernel="numba", **keys))
    assert worker.poll() is None


def test_a_worker_with_another_dask_is_named_and_unharmed(processes):
    Path("older/dask-2020.1.0.dist-info").mkdir(parents=True)
    Path("older/dask-2020.1.0.dist-info/METADATA").write_text("Name: dask\nVersion: 2020.1.0\n")
    processes.scheduler()
    worker = processes.worker(PYTHONPATH="older")
    run = processes.run_remote(*SHORT)
    assert run.finish() == 1
    assert "has dask 2020.1.0" in run.said
    assert worker.poll() is None


@pytest.mark.parametrize("state", ["unreachable", "empty", "frozen"])
def test_a_useless_scheduler_ends_in_a_message(processes, state):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        processes.address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        scheduler = None if state == "unreachable" else processes.scheduler()
        if state == "frozen":
            scheduler.send_signal(signal.SIGSTOP)
        run = processes.run_remote(*SHORT, "cluster.timeout=3")
        assert run.finish() == 1
    assert ("no workers for 3 s" if state == "empty" else "cannot reach") in run.said
    assert not Path("run").exists()


def test_tls_comes_from_dasks_own_config(processes):
    security = Security.temporary()
    Path("cert.pem").write_text(security.tls_ca_file)
    Path("key.pem").write_text(security.tls_client_key)
    prefix = "DASK_DISTRIBUTED__COMM__"
    env = {f"{prefix}REQUIRE_ENCRYPTION": "True", f"{prefix}TLS__CA_FILE": "cert.pem"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        env |= {f"{prefix}TLS__{role}__CERT": "cert.pem", f"{prefix}TLS__{role}__KEY": "key.pem"}
    processes.scheduler("--protocol=tls", **env)
    processes.worker(**env)
    assert processes.address.startswith("tls://")
    assert processes.run_remote(*SHORT, **env).finish() == 0
    assert same_counts(results(), undisturbed(*SHORT))
