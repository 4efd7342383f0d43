"""Questions to a scheduler for which `Client` has no suitable method.

Dask does not document these handlers, so a release may drop one. The only other such name that we
use is in `on_worker.is_withdrawn`. test_dask_internals.py has a test for each.
"""

from collections.abc import Iterable
from typing import Any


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
