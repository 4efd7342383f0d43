"""What we need of Dask, and for which it has no public method.

Dask does not document these names, so a release may drop one. The only other such name that we
use is in `on_worker.is_withdrawn`. test_dask_internals.py has a test for each.
"""

from collections.abc import Iterable
from typing import Any

from distributed.comm import inproc


def name_in_process_addresses(host: str) -> None:
    """Choose the host in `inproc://` addresses, unless one is in use. It is only a label.

    Dask would find one by aiming a socket at a public address, or by resolving this machine's name.
    """
    inproc.global_manager._ip = inproc.global_manager._ip or host


async def stop_http_servers(nodes: Iterable[Any]) -> None:
    """Close the HTTP port that every scheduler and worker opens, even with no dashboard."""
    for node in nodes:
        node.http_server.stop()


async def scheduler_versions(client: Any) -> dict[str, Any]:
    """`Client.get_versions` has these too, but it waits for every worker, even a frozen one."""
    versions: dict[str, Any] = await client.scheduler.versions()
    return versions


async def running_threads(client: Any) -> dict[str, int]:
    """The threads of each worker, by address, without the workers that are paused or retiring."""
    threads: dict[str, int] = await client.scheduler.ncores_running()
    return threads


async def knows_any_task(client: Any, keys: Iterable[str]) -> bool:
    """Whether the scheduler still has a record of any of these tasks."""
    states = await client.scheduler.get_task_status(keys=[*keys])
    return any(states.values())
