"""Start a cluster or reach one, and afterwards close only what we opened."""

import sys
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import dask
from distributed import Client, default_client

from ...plan.plan import ClusterSpec, LocalSpec, RemoteSpec, SlurmSpec
from ...rules import InputError
from ...support.logs import RunLogger
from ..monitor import Monitor, Stopped, in_background
from .dask_messages import dask_messages_to_run_log
from .failures import ClusterError
from .local import lean_config, local_threads, start_local
from .slurm import Slurm
from .slurm_settings import check_slurm, slurm_threads
from .watch import WorkerSource
from .workers import Workers

log = RunLogger(__name__)


def check_cluster(spec: ClusterSpec, client: Client | None) -> None:
    """Raise InputError if our keys or Dask's own config cannot work. This starts nothing."""
    if client is not None:
        if not isinstance(client, Client) or client.asynchronous or client.status != "running":
            raise InputError(
                f"client={client!r} should be an open, synchronous distributed.Client, "
                "such as Client(cluster) or Client(address)"
            )
        return
    with _offering_this_machine(spec):
        if isinstance(spec, SlurmSpec):
            check_slurm(spec)
        elif isinstance(spec, RemoteSpec) and not (spec.scheduler_file or _address(spec)):
            raise InputError(
                "cluster=remote needs either cluster.address=tcp://HOST:8786 or "
                "cluster.scheduler_file=FILE, unless DASK_SCHEDULER_ADDRESS is set"
            )


@contextmanager
def _offering_this_machine(spec: ClusterSpec) -> Iterator[None]:
    """Add a way out to a cluster's errors. A copied run may name one that its user cannot reach."""
    try:
        yield
    except (ClusterError, InputError) as error:
        if isinstance(spec, LocalSpec):
            raise
        offer = "to run on this machine instead, use cluster=local"
        raise type(error)(error.cause, f"{error.fix}; {offer}" if error.fix else offer) from None


def planned_threads(spec: ClusterSpec) -> int | None:
    """How many tasks will run at once, where that is known without asking a scheduler."""
    if isinstance(spec, LocalSpec):
        return local_threads(spec)
    if isinstance(spec, SlurmSpec):
        return slurm_threads(spec)
    return None


@contextmanager
def open_cluster(spec: ClusterSpec, client: Client | None, monitor: Monitor) -> Iterator[Workers]:
    """The workers of the caller's `client`, or else of the cluster that `spec` describes."""
    if client is not None:
        yield Workers(client, spec.timeout, _CallersCluster(client))
        return
    if isinstance(spec, LocalSpec):
        with suppress(ValueError):  # raised if the caller has no active client
            address = default_client().scheduler.address
            log.warning(
                f"running on this machine; to use your Dask client at {address}, pass client=client"
            )
    with _offering_this_machine(spec):
        source = Slurm(spec) if isinstance(spec, SlurmSpec) else WorkerSource()
        with dask_messages_to_run_log(), _own_client(spec, source, monitor) as own:
            yield Workers(own, spec.timeout, source)


class _CallersCluster(WorkerSource):
    def __init__(self, client: Client) -> None:
        self._cluster = client.cluster
        self.may_grow_on_demand = client.cluster is not None

    def expects_workers(self) -> bool:
        """Whether the caller's own cluster object has asked for workers."""
        return bool(getattr(self._cluster, "plan", None))


@contextmanager
def _own_client(spec: ClusterSpec, source: WorkerSource, monitor: Monitor) -> Iterator[Client]:
    # Worker processes and batch jobs are ended as soon as the run is over. Connections are closed
    # in the background, because closing one to a frozen scheduler may never return.
    processes, connections = ExitStack(), ExitStack()
    is_remote = isinstance(spec, RemoteSpec)

    def start() -> Client:
        if isinstance(spec, RemoteSpec):
            target = {"address": _address(spec), "scheduler_file": spec.scheduler_file}
        elif isinstance(spec, LocalSpec):
            target = {"address": start_local(spec, processes, connections)}
        elif isinstance(source, Slurm):
            target = {"address": source.start(processes, connections)}
        with lean_config() if isinstance(spec, LocalSpec) else nullcontext():
            client = Client(**target, timeout=spec.timeout, set_as_default=False)
        connections.callback(client.close)
        return client

    def close() -> None:
        wait([starting])
        processes.close()
        connections.close()

    starting = in_background(start)
    try:
        try:
            client = monitor.wait(starting, spec.timeout)
        except (Stopped, ClusterError):
            raise
        except Exception as error:
            raise _explain(spec, error) from None
        yield client
    finally:
        wait([starting], 0 if is_remote else 0.5)
        processes.close()
        # A cluster of our own is closed by a thread that Python waits for at exit. Otherwise Dask's
        # exit hooks would try to close it at the same time.
        closing = in_background(close, daemon=is_remote)
        wait([closing], 0.1 if monitor.signal or sys.exception() else 5)


def _address(spec: RemoteSpec) -> str | None:
    if spec.address or spec.scheduler_file:
        return spec.address
    address: str | None = dask.config.get("scheduler-address", None)
    return address


def _explain(spec: ClusterSpec, error: Exception) -> ClusterError:
    why = " ".join(str(error).split()) or f"no answer within {spec.timeout:g} s"
    if not isinstance(spec, RemoteSpec):
        return ClusterError(f"the cluster did not start: {why}")
    if (file := spec.scheduler_file) and not Path(file).exists():
        return ClusterError(f"the scheduler file {file} did not appear within {spec.timeout:g} s")
    return ClusterError(
        f"cannot reach the scheduler at {_address(spec) or spec.scheduler_file}: {why}",
        "check the address, and that `dask scheduler` is running there",
    )
