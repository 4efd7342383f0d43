"""Start a cluster or reach one, and afterwards close only what we opened."""

import logging
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster

from ...plan import ClusterSpec, LocalSpec, RemoteSpec, SlurmSpec
from ...rules import InputError
from ...support.logs import Diversion
from ..stop import Stop, Stopped, in_background
from .slurm import Slurm
from .workers import ClusterError, Workers

log = logging.getLogger(__name__)
_LOOPBACK = "127.0.0.1"
Queued = Callable[[], bool]


def planned_threads(spec: ClusterSpec) -> int | None:
    """How many tasks will run at once, where that is known without asking a scheduler."""
    if isinstance(spec, LocalSpec):
        return spec.workers or CPU_COUNT
    return spec.workers * spec.cores if isinstance(spec, SlurmSpec) and spec.cores else None


@contextmanager
def open_cluster(spec: ClusterSpec, client: Client | None, stop: Stop) -> Iterator[Workers]:
    if client is not None:
        if not isinstance(client, Client) or client.asynchronous or client.status != "running":
            raise InputError(
                f"client={client!r} should be an open, synchronous distributed.Client, "
                "such as Client(cluster) or Client(address)"
            )
        yield Workers(client, spec.timeout, lambda: _is_growing(client))
        return

    # `urgent` ends processes and batch jobs. `polite` closes connections, and may outlast the run.
    urgent, polite = ExitStack(), ExitStack()
    slurm = Slurm(spec) if isinstance(spec, SlurmSpec) else None
    polite.enter_context(_dask_logs)

    def start() -> tuple[Client, Queued]:
        if isinstance(spec, RemoteSpec):
            target = {"address": spec.address, "scheduler_file": spec.scheduler_file}
        elif isinstance(spec, LocalSpec):
            target = {"address": _start_local(spec, urgent, polite)}
        elif slurm is not None:
            target = {"address": slurm.start(urgent, polite)}
        opened = Client(**target, timeout=spec.timeout, set_as_default=False)
        polite.callback(opened.close)
        return opened, slurm.queued if slurm else lambda: False

    def close() -> None:
        wait([starting])
        urgent.close()
        polite.close()

    starting = in_background(start)
    try:
        try:
            opened, queued = stop.wait(starting, spec.timeout)
        except (Stopped, ClusterError):
            raise
        except Exception as error:
            raise ClusterError(_explain(spec, error)) from None
        yield Workers(opened, spec.timeout, queued)
    finally:
        if not wait([starting], 0 if isinstance(spec, RemoteSpec) else 0.5).done and slurm:
            log.info("waiting for sbatch to answer, so as to cancel its jobs")
            wait([starting], spec.timeout)
        urgent.close()
        # Python's exit waits for a cluster of our own to close, or Dask's exit hooks would race it.
        closing = in_background(close, daemon=isinstance(spec, RemoteSpec))
        wait([closing], 0.3 if stop.signal or sys.exception() else 5)


def _explain(spec: ClusterSpec, error: Exception) -> str:
    why = " ".join(str(error).split()) or f"no answer within {spec.timeout:g} s"
    if not isinstance(spec, RemoteSpec):
        return f"the cluster did not start: {why}"
    if spec.scheduler_file and not Path(spec.scheduler_file).exists():
        return f"the scheduler file {spec.scheduler_file} did not appear within {spec.timeout:g} s"
    return (
        f"cannot reach the scheduler at {spec.address or spec.scheduler_file}: {why}; "
        "check the address, and that `dask scheduler` is running there"
    )


def _is_growing(client: Client) -> bool:
    """Whether the caller's own cluster object has asked for workers, or will."""
    cluster = client.cluster
    return bool(getattr(cluster, "plan", None) or getattr(cluster, "_adaptive", None))


def _start_local(spec: LocalSpec, urgent: ExitStack, polite: ExitStack) -> Any:
    count = spec.workers or CPU_COUNT
    # The profiler's samples would only fight the kernels' threads for the GIL.
    with dask.config.set({"distributed.worker.profile.enabled": False}):
        cluster = LocalCluster(
            n_workers=0 if spec.processes else 1,
            threads_per_worker=count,
            processes=False,
            memory_limit=None,  # the process's memory is the caller's, and no reason to pause
            # Left to itself, Dask listens on every interface and probes a public address.
            protocol="tcp",
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": spec.dashboard},
            silence_logs=False,
        )
    polite.callback(cluster.close)
    if spec.dashboard:
        log.info("dashboard: %s", cluster.dashboard_link)
    for _ in range(count if spec.processes else 0):
        worker = _spawn_worker(cluster.scheduler_address)
        urgent.callback(worker.wait)
        urgent.callback(worker.kill)
    return cluster


def _spawn_worker(address: str) -> "subprocess.Popen[bytes]":
    """A worker that ends with its scheduler.

    Unlike Dask's own processes, it neither imports the caller's script again nor hears Ctrl-C.
    """
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address]
    command += ["--no-nanny", "--nthreads=1", "--memory-limit=0", "--death-timeout=10"]
    command += [f"--host={_LOOPBACK}", f"--dashboard-address={_LOOPBACK}:0", "--no-dashboard"]
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )


class _AsDebug(Diversion):
    """Dask's chatter and tracebacks go to run.log; the terminal gets our own account."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            log.debug("%s: %s", record.name, record.getMessage())


_dask_logs = _AsDebug("distributed")
