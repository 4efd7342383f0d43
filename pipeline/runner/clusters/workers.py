"""Hand tasks to a Dask cluster, and notice when it can no longer do them.

Nothing here blocks on the cluster: a frozen scheduler would hang any such call in silence.
"""

import asyncio
import logging
import pickle
import time
import uuid
import zlib
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from distributed import KilledWorker

from ...engines.simulation import KernelName
from ...engines.source import source_files
from ...engines.tasks import DIGEST, Play, Task
from ..stop import TICK, Stop
from . import on_worker

log = logging.getLogger(__name__)
T = TypeVar("T")
_POLL = 0.5  # seconds between questions to the scheduler


class ClusterError(RuntimeError):
    """The cluster cannot go on."""


class TaskError(RuntimeError):
    """One task failed, and the others may not."""


@cache
def _luggage() -> tuple[str, bytes]:
    return Path(on_worker.__file__).read_text("utf-8"), zlib.compress(pickle.dumps(source_files()))


def _remote(function: str, *arguments: Any) -> Callable[[], Any]:
    """A call to a function of `on_worker` that any Python can unpickle."""
    call = f"exec(source, scope := {{}}) or scope[{function!r}](*arguments)"
    return partial(eval, call, {"source": _luggage()[0], "arguments": arguments})


class Workers:
    """`queued()` tells whether workers are on their way, so that having none is no failure."""

    def __init__(self, client: Any, timeout: float, queued: Callable[[], bool]) -> None:
        self._client = client  # what its methods return depends on the calling thread
        self._timeout, self._queued = timeout, queued
        self._name = f"the scheduler at {self._client.scheduler.address}"
        self.threads = 0
        self._question: Future[dict[str, int]] | None = None
        self._watched = self._asked = self._answered = self._staffed = time.monotonic()
        self._told = 0.0

    def _ask(self, request: Callable[[], Awaitable[T]]) -> Future[T]:
        """On its own loop, each of the client's methods gives an awaitable and does not block."""

        async def answer() -> T:
            return await request()

        return asyncio.run_coroutine_threadsafe(answer(), self._client.loop.asyncio_loop)

    def watch(self) -> None:
        """Keep `threads` up to date, and raise if the cluster is lost. Call it often."""
        now = time.monotonic()
        if (away := now - self._watched) > 2 * _POLL:  # our own pause, as after Ctrl-Z
            self._answered, self._staffed = self._answered + away, self._staffed + away
        self._watched = now
        if self._client.status != "running":
            raise ClusterError(f"lost the connection to {self._name}")
        if self._question is not None and self._question.done():
            if self._question.exception() is None:
                self.threads, self._answered = sum(self._question.result().values()), now
            self._question = None
        if self._question is None and (now - self._asked > _POLL or not self.threads):
            self._question, self._asked = self._ask(self._client.nthreads), now
        if now - self._answered > self._timeout:
            raise ClusterError(f"{self._name} has not answered for {self._timeout:g} s")

        if self.threads:
            self._staffed, self._told = now, 0.0
        elif self._queued():
            self._staffed = now
            if not self._told or now - self._told > 60:
                log.info("waiting for workers from the batch queue")
                self._told = now
        elif now - self._staffed > self._timeout:
            raise ClusterError(
                f"{self._name} has had no workers for {self._timeout:g} s; start some, "
                "or raise cluster.timeout if they are waiting in a queue"
            )

    def probe(self, wanted: KernelName | Literal["auto"] | None, stop: Stop) -> KernelName:
        """Wait for a first worker, check every process, and choose the kernel, if one is wanted."""
        demand = None
        self.watch()
        while not self.threads:
            stop.check()
            time.sleep(TICK / 5)
            self.watch()
            if demand is None and self._told:  # an adaptive cluster grows only if there is work
                demand = self._client.submit(int, pure=False)

        _check_versions(self._hear(self._client.get_versions, stop))
        if problem := self._problem("numpy", stop):
            raise ClusterError(f"{problem}; install it there")
        if wanted == "numpy":
            return "numpy"
        problem = self._problem("numba", stop) if wanted else ""
        if problem and wanted == "numba":
            raise ClusterError(f"{problem}; install it there, or use kernel=numpy")
        if problem:
            log.warning("%s, so the slower NumPy kernel plays the games", problem)
        return "numpy" if problem else "numba"

    def _problem(self, library: str, stop: Stop) -> str:
        request = partial(self._client.run, _remote("probe", library), on_error="ignore")
        problems = self._hear(request, stop)
        return next((f"worker {worker} {why}" for worker, why in problems.items() if why), "")

    def _hear(self, request: Callable[[], Awaitable[T]], stop: Stop) -> T:
        try:
            answer = stop.wait(self._ask(request), self._timeout)
        except TimeoutError:
            raise ClusterError(
                f"{self._name} or one of its workers has not answered for {self._timeout:g} s"
            ) from None
        except OSError as error:
            raise ClusterError(f"lost the connection to {self._name}: {error}") from None
        return answer

    def submit(self, task: Task) -> Future[Any]:
        """Start a task. Pass the future to `result`; cancelling it withdraws the task."""
        needs = ["numpy", *([task.kernel] if isinstance(task, Play) else [])]
        call = _remote("serve", DIGEST, _luggage()[1], needs, pickle.dumps(task))
        key = f"bingo_{type(task).__name__.lower()}-{uuid.uuid4().hex}"

        async def run() -> Any:
            future = self._client.submit(call, key=key)
            try:
                return await future
            finally:
                future.release()

        return self._ask(run)

    def result(self, future: Future[Any]) -> Any:
        try:
            state, value = future.result()
        except KilledWorker:
            raise TaskError("every worker that tried it died; is there enough memory?") from None
        except (CancelledError, Exception) as error:
            self.watch()
            why = " ".join(str(error).split()) or type(error).__name__
            raise ClusterError(f"{self._name} dropped a task: {why}") from None
        if state == "unfit":
            raise ClusterError(f"{value}; install it there, or remove that worker")
        if state == "failed":
            raise TaskError(value)
        return on_worker.unpickle(value, on_worker.alias(DIGEST), on_worker.HOME)


def _check_versions(versions: dict[str, Any]) -> None:
    """Dask's own messages change between releases, and a worker can die of the difference."""

    def essentials(process: dict[str, Any]) -> dict[str, str]:
        packages = process["packages"]
        python = ".".join(packages["python"].split(".")[:2])
        return {"Python": python, "dask": packages["dask"], "distributed": packages["distributed"]}

    ours = essentials(versions["client"])
    workers = {f"worker {address}": each for address, each in versions["workers"].items()}
    for name, process in ({"the scheduler": versions["scheduler"]} | workers).items():
        for package, version in essentials(process).items():
            if version != ours[package]:
                raise ClusterError(
                    f"{name} has {package} {version}, and this machine has {ours[package]}; "
                    "Dask needs the same on both"
                )
