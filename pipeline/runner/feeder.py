"""Keep every thread of a cluster busy, with a bounded number of tasks in flight."""

from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from ..support.logs import RunLogger
from .clusters.failures import WorkersDied
from .monitor import TICK
from .work import Assignment, Work

if TYPE_CHECKING:
    from .clusters.workers import Workers

log = RunLogger(__name__)
_BATCHES_PER_THREAD = 2  # one is running, and one waits so that the thread is never idle


class Feeder:
    """Sends a run's tasks to the workers, and takes in their results.

    A task whose workers die is a suspect: it may have killed them, or just been there. Suspects are
    retried first, half at a time and each in its own batch. One fails only if it was sent alone.
    """

    def __init__(self, work: Work, workers: "Workers") -> None:
        self._work, self._workers = work, workers
        self._in_flight: dict[Future[Any], list[Assignment]] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self._suspects: list[Assignment] = []
        self._on_trial = 0  # how many suspects were sent together; 0 for ordinary tasks

    @property
    def is_idle(self) -> bool:
        return not self._in_flight and not self._suspects

    def send(self) -> None:
        """Start as many tasks as there is room for."""
        if not self._in_flight:
            self._on_trial = 0
        self._suspects = [each for each in self._suspects if not each.is_given_up]
        if self._suspects or self._on_trial:
            self._retry_suspects()
            return
        threads = max(self._workers.threads, 1)
        while len(self._in_flight) < _BATCHES_PER_THREAD * threads:
            batch = self._work.take(threads)
            if not batch:
                break
            self._submit(batch)

    def _retry_suspects(self) -> None:
        if not self._in_flight and self._workers.is_settled:
            self._on_trial = max(len(self._suspects) // 2, 1)
            for _ in range(self._on_trial):
                self._submit([self._suspects.pop(0)])

    def _submit(self, batch: list[Assignment]) -> None:
        future = self._workers.submit([assignment.task for assignment in batch])
        self._in_flight[future] = batch
        future.add_done_callback(self._finished.put)

    def receive(self) -> bool:
        """Wait up to TICK seconds for a finished batch and record it. Returns whether one came."""
        try:
            future = self._finished.get(timeout=TICK)
        except Empty:
            return False
        batch = self._in_flight.pop(future)
        try:
            replies = self._workers.result([assignment.task for assignment in batch], future)
        except WorkersDied as error:
            self._suspect(batch, str(error))
            return True
        for assignment, reply in zip(batch, replies, strict=True):
            self._work.note(assignment, reply)
        return True

    def _suspect(self, batch: list[Assignment], why: str) -> None:
        if self._on_trial == 1:
            self._work.fail(batch[0], why)
            return
        if not self._suspects and not self._on_trial:
            log.info("several workers have died under the same tasks; trying those again")
        self._suspects += batch

    def close(self) -> None:
        self._workers.withdraw(list(self._in_flight))
