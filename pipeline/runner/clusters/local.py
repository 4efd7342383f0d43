"""A cluster on this machine, on loopback."""

import importlib.util
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import LocalCluster

from ...plan.plan import LocalSpec
from ...rules import InputError
from ...support.logs import RunLogger
from .subprocesses import shielded_from_ctrl_c

log = RunLogger(__name__)
LOOPBACK = "127.0.0.1"
# Dask's config is global. Without the lock, runs on two threads could restore each other's changes.
_changing_config = threading.Lock()


def check_local() -> None:
    if dask.config.get("distributed.comm.require-encryption", None):
        raise InputError(
            "Dask's distributed.comm.require-encryption is set, and cluster=local talks plain TCP "
            "on loopback",
            "set DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=False for this run, or use "
            "cluster=remote with a tls:// address",
        )


def local_threads(spec: LocalSpec) -> int:
    return spec.workers or CPU_COUNT


@contextmanager
def lean_config() -> Iterator[None]:
    """Dask's settings while a local cluster, or its client, is being made."""
    lean = {
        # Dask's profiler would compete for the GIL with the threads that play games.
        "distributed.worker.profile.enabled": False,
        # Each connection would keep its last 1,000 messages, with their decks and shapes.
        "distributed.admin.low-level-log-length": 4,
    }
    with _changing_config, dask.config.set(lean):
        yield


def start_local(spec: LocalSpec, processes: ExitStack, connections: ExitStack) -> Any:
    """A running cluster.

    Closing `processes` kills its worker processes, and closing `connections` stops the rest.
    """
    dashboard = spec.dashboard and importlib.util.find_spec("bokeh") is not None
    if spec.dashboard and not dashboard:
        log.warning("no dashboard: cluster.dashboard=true needs bokeh; pip install bokeh")
    with lean_config():
        cluster = LocalCluster(
            n_workers=0 if spec.processes else 1,
            threads_per_worker=local_threads(spec),
            processes=False,
            # Dask would count the caller's own data against a limit, and pause the worker.
            memory_limit=None,
            # Left to itself, Dask listens on every interface and probes a public address.
            protocol="tcp",
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": dashboard},
            silence_logs=False,
        )
    connections.callback(cluster.close)
    if dashboard:
        log.info(f"dashboard: {cluster.dashboard_link}")
    if spec.processes:
        for _ in range(local_threads(spec)):
            worker = _spawn_worker(cluster.scheduler_address)
            processes.callback(worker.wait)
            processes.callback(worker.kill)
    return cluster


def _spawn_worker(address: str) -> "subprocess.Popen[bytes]":
    """A worker that ends with its scheduler.

    Unlike Dask's own processes, it neither imports the caller's script again nor hears Ctrl-C.
    """
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address]
    command += ["--no-nanny", "--nthreads=1", "--memory-limit=0", "--death-timeout=10"]
    command += [f"--host={LOOPBACK}", f"--dashboard-address={LOOPBACK}:0", "--no-dashboard"]
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, **shielded_from_ctrl_c()
    )
