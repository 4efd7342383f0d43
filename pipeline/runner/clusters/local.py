"""A cluster on this machine."""

import importlib.util
import os
import subprocess
import sys
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from dask.system import CPU_COUNT
from distributed.utils import format_dashboard_link

from ...plan.plan import LocalSpec
from ...support.logs import RunLogger
from . import private
from .private import ANY_LOOPBACK_PORT, LOOPBACK
from .subprocesses import shielded_from_ctrl_c

log = RunLogger(__name__)


def local_threads(spec: LocalSpec) -> int:
    return spec.workers or CPU_COUNT


def lean_config() -> AbstractContextManager[None]:
    """Dask's settings while a local cluster, or its client, is being made."""
    lean = {
        # Dask's profiler would compete for the GIL with the threads that play games.
        "distributed.worker.profile.enabled": False,
        # Each connection would keep its last 1,000 messages, with their decks and shapes.
        "distributed.admin.low-level-log-length": 4,
    }
    return private.dask_config(lean)


def start_local(spec: LocalSpec, processes: ExitStack, connections: ExitStack) -> Any:
    """A running cluster.

    Closing `processes` kills its worker processes, and closing `connections` stops the rest.
    """
    dashboard = spec.dashboard and importlib.util.find_spec("bokeh") is not None
    if spec.dashboard and not dashboard:
        log.warning("no dashboard: cluster.dashboard=true needs bokeh; pip install bokeh")
    with lean_config():
        if spec.processes:
            options = {"host": LOOPBACK, "port": 0, "dashboard": dashboard}
            cluster = private.start_scheduler(options, connections)
        else:
            cluster = private.start_in_process(local_threads(spec), dashboard, connections)
    if dashboard:
        port = cluster.scheduler_info["services"]["dashboard"]
        log.info(f"dashboard: {format_dashboard_link(LOOPBACK, port)}")
    if spec.processes:
        for _ in range(local_threads(spec)):
            worker = _spawn_worker(cluster)
            processes.callback(worker.wait)
            processes.callback(worker.kill)
    return cluster


def _spawn_worker(cluster: Any) -> "subprocess.Popen[bytes]":
    """A worker that ends with its scheduler.

    Unlike Dask's own processes, it neither imports the caller's script again nor hears Ctrl-C.
    """
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
    command += ["--no-nanny", "--nthreads=1", "--memory-limit=0", "--death-timeout=10"]
    command += [f"--host={LOOPBACK}", f"--dashboard-address={ANY_LOOPBACK_PORT}", "--no-dashboard"]
    return subprocess.Popen(
        command,
        env=os.environ | private.worker_variables(cluster),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **shielded_from_ctrl_c(),
    )
