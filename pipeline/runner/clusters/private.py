"""Start a Dask cluster that takes only its own client and workers.

Dask runs whatever a client sends, and every user of a machine can reach its loopback ports. So a
cluster inside this process listens on no port, and any other demands a key that is made for the
run. Schedulers and workers also open HTTP servers, which ask for no key, so those get no pages.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
from distributed import Scheduler, Security, SpecCluster, Worker

from . import dask_internals

LOOPBACK = "127.0.0.1"
ANY_LOOPBACK_PORT = f"{LOOPBACK}:0"
# These only show things. Dask's other routes include a proxy, and an API that retires workers.
_DASHBOARD_ROUTES = ("distributed.http.scheduler.info", "distributed.http.statics")
_WORKER_CONFIG = {
    "distributed.worker.http.routes": [],
    # A visit to the dashboard's Hardware page would start these on every worker.
    "distributed.worker.blocked-handlers": [
        "benchmark_disk",
        "benchmark_memory",
        "benchmark_network",
    ],
}
# Dask's config is global. Without the lock, runs on two threads could restore each other's changes.
_changing_config = threading.RLock()


@contextmanager
def dask_config(settings: dict[str, Any]) -> Iterator[None]:
    with _changing_config, dask.config.set(settings):
        yield


def start_in_process(threads: int, dashboard: bool, connections: ExitStack) -> Any:
    """A scheduler and one worker, which talk through queues in memory."""
    dask_internals.name_in_process_addresses(LOOPBACK)
    # Nothing leaves the process, so there is nothing to encrypt, whatever Dask's config says.
    security = Security(require_encryption=False)
    worker = {
        "nthreads": threads,
        # Dask would count the caller's own data against a limit, and pause the worker.
        "memory_limit": None,
        "protocol": "inproc://",
        "security": security,
        "dashboard_address": ANY_LOOPBACK_PORT,
    }
    scheduler = {"protocol": "inproc://", "dashboard": dashboard}
    return _start(scheduler, {0: {"cls": Worker, "options": worker}}, security, connections)


def start_scheduler(options: dict[str, Any], connections: ExitStack) -> Any:
    """A scheduler with no workers yet, which speaks TLS and only to those who hold its new key."""
    return _start(options | {"protocol": "tls://"}, {}, Security.temporary(), connections)


def _start(
    scheduler: dict[str, Any], workers: dict[int, Any], security: Security, connections: ExitStack
) -> Any:
    options = {"dashboard_address": ANY_LOOPBACK_PORT, **scheduler, "security": security}
    routes = list(_DASHBOARD_ROUTES) if options["dashboard"] else []
    with dask_config({"distributed.scheduler.http.routes": routes, **_WORKER_CONFIG}):
        cluster = SpecCluster(workers, {"cls": Scheduler, "options": options}, security=security)
    connections.callback(cluster.close)
    unwanted = list(cluster.workers.values())
    if not options["dashboard"]:
        unwanted.append(cluster.scheduler)
    cluster.sync(dask_internals.stop_http_servers, unwanted)
    return cluster


def worker_variables(cluster: Any) -> dict[str, str]:
    """The environment with which a worker in another process can join the cluster.

    Other users can read a command line, but not an environment. Nor is there a file to remove.
    """
    settings = {
        "distributed.comm.require-encryption": True,
        "distributed.comm.tls.ca-file": cluster.security.tls_ca_file,
        "distributed.comm.tls.worker.cert": cluster.security.tls_worker_cert,
        "distributed.comm.tls.worker.key": cluster.security.tls_worker_key,
        **_WORKER_CONFIG,
    }
    return {
        "DASK_" + name.upper().replace(".", "__").replace("-", "_"): str(value)
        for name, value in settings.items()
    }
