"""Hand tasks to a Dask cluster, and take their results.

Nothing here blocks on the cluster: a frozen scheduler would hang any such call in silence.
"""

import asyncio
import time
from collections.abc import Coroutine, Sequence
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar

from distributed import KilledWorker

from ...engines.tasks import DIGEST, Play, Reply, Task
from ..monitor import TICK, Monitor
from . import dask_internals, on_worker
from .delivery import Delivery, Packer
from .failures import ClusterError, WorkersDied
from .watch import Census, Watch, WorkerSource

T = TypeVar("T")
_WITHDRAWAL = 0.5  # seconds to wait for the scheduler to drop our tasks


class Workers:
    def __init__(self, client: Any, timeout: float, source: WorkerSource) -> None:
        self._client = client  # untyped, as its methods return awaitables only on its own loop
        self._timeout, self._source = timeout, source
        self._name = f"the scheduler at {client.scheduler.address}"
        self._delivery = Delivery(client, timeout)
        self._packer = Packer()
        self._watch = Watch(self._name, lambda: self._start(self._census()), source, timeout)

    @property
    def threads(self) -> int:
        return self._watch.threads

    @property
    def is_settled(self) -> bool:
        return self._watch.is_settled

    def watch(self) -> None:
        """Keep `threads` up to date, and raise if the cluster is lost. Call it often."""
        if self._client.status != "running":
            raise ClusterError(f"lost the connection to {self._name}")
        self._watch.look()

    def _start(self, request: Coroutine[Any, Any, T]) -> Future[T]:
        """Run a request on the client's event loop, where the client's methods do not block."""
        return asyncio.run_coroutine_threadsafe(request, self._client.loop.asyncio_loop)

    async def _census(self) -> Census:
        everyone = await self._client.nthreads()
        running = await dask_internals.running_threads(self._client)
        paused = frozenset(everyone) - frozenset(running)
        if paused and running:  # Dask never takes tasks away from a paused worker
            await self._delivery.recall_from(paused)
        return Census(running, paused)

    def prepare(self, monitor: Monitor) -> None:
        """Wait for a first worker, and check every process."""
        self._wait_for_a_worker(monitor)
        self._hear(self._delivery.equip_first_workers(), monitor)
        if problem := self.library_problem("numpy", monitor):
            raise ClusterError(problem)

    def library_problem(self, library: str, monitor: Monitor) -> str:
        """Why some worker cannot use the library, or "" if all can."""
        return self._hear(self._delivery.library_problem(library), monitor)

    def _wait_for_a_worker(self, monitor: Monitor) -> None:
        demand = None
        try:
            self.watch()
            while not self.threads:
                monitor.check()
                time.sleep(TICK / 5)
                self.watch()
                if demand is None and not self.threads and self._source.may_grow_on_demand:
                    # An adaptive cluster asks for workers only if it has a task, so give it one.
                    demand = self._client.submit(int, pure=False)
        finally:
            if demand is not None:
                demand.release()

    def _hear(self, request: Coroutine[Any, Any, T], monitor: Monitor) -> T:
        try:
            return monitor.wait(self._start(request), self._timeout)
        except TimeoutError:
            raise ClusterError(
                f"{self._name} or one of its workers has not answered for {self._timeout:g} s"
            ) from None
        except OSError as error:
            raise ClusterError(f"lost the connection to {self._name}: {error}") from None

    def submit(self, batch: Sequence[Task]) -> Future[Any]:
        """Send a batch as a single Dask task. Pass the future to `result` or to `withdraw`."""
        kernels = {task.kernel for task in batch if isinstance(task, Play)}
        name = "bingo_play" if kernels else "bingo_solve"
        packed = self._packer.pack(list(batch))
        return self._start(self._delivery.run(name, ["numpy", *kernels & {"numba"}], packed))

    def result(self, batch: Sequence[Task], future: Future[Any]) -> list[Reply]:
        """The reply for each task of a finished batch."""
        try:
            state, value = future.result()
        except KilledWorker:
            why = self._source.why_workers_died()
            raise WorkersDied("every worker that tried it died", why) from None
        except ClusterError:
            raise
        except (CancelledError, Exception) as error:
            self.watch()
            why = " ".join(str(error).split()) or type(error).__name__
            raise ClusterError(f"{self._name} dropped a task: {why}") from None
        if state == "unfit":
            raise ClusterError(f"{value}, or remove that worker")
        if state == "failed":
            return [value] * len(batch)
        replies: list[Reply] = on_worker.unpickle(
            value, on_worker.private_name(DIGEST), on_worker.PACKAGE
        )
        for task, reply in zip(batch, replies, strict=True):
            if not isinstance(reply, str):
                self._watch.tasks_done += 1
                self._watch.games_came_back |= isinstance(task, Play)
        return replies

    def withdraw(self, futures: list[Future[Any]]) -> None:
        """Take tasks off the cluster, which may be the caller's and have other work to do."""
        for future in futures:
            future.cancel()
        if futures and self._client.status == "running":
            wait([self._start(self._delivery.until_withdrawn())], _WITHDRAWAL)
