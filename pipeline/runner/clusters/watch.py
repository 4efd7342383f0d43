"""Notice when a cluster can no longer do the work, without ever blocking on it."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field

from ...support.logs import RunLogger
from .failures import ClusterError

log = RunLogger(__name__)
_POLL = 0.5  # seconds between questions to the scheduler
_REMIND_EVERY = 60  # seconds
_SETTLING = 2  # seconds; batch jobs that began together end within about this of each other
_TOO_MANY_DEATHS = 3


@dataclass(frozen=True)
class Census:
    """The scheduler's workers, by address."""

    running: Mapping[str, int] = field(default_factory=dict)  # each one's threads
    paused: frozenset[str] = frozenset()

    @property
    def addresses(self) -> frozenset[str]:
        return self.paused.union(self.running)


class WorkerSource:
    """Where workers come from. This base class suits a cluster about which we know nothing."""

    may_grow_on_demand = False  # whether it might start workers only once it has a task

    def expects_workers(self) -> bool:
        """Whether workers are on their way, in which case having none yet is not a failure."""
        return False

    def keep_up(self, has_workers: bool, tasks_done: int) -> None:
        """Called often, and must not block. Raises ClusterError if no worker will ever come."""

    def why_workers_died(self) -> str:
        return "they may have run out of memory, or reached the wall time of their batch jobs"


class Watch:
    """Follows a cluster's workers through `take_census()`, whose future may never be done."""

    def __init__(
        self,
        scheduler: str,
        take_census: Callable[[], Future[Census]],
        source: WorkerSource,
        timeout: float,
    ) -> None:
        self._scheduler, self._take_census = scheduler, take_census
        self._source, self._timeout = source, timeout
        self._census = Census()
        self._question: Future[Census] | None = None
        self._last_look = time.monotonic()
        # These times count only the seconds for which we were watching. So if this process is
        # suspended, as by Ctrl-Z, the scheduler is not blamed for the silence.
        self._now = self._asked_at = self._answered_at = self._staffed_at = 0.0
        self._reminded_at = -float(_REMIND_EVERY)
        self._last_death_at = -float(_SETTLING)
        self._deaths = 0
        self._dying_for = 0.0  # seconds since the first death, not counting time in a queue
        self._told_of_pause = False
        self.tasks_done = 0
        self.games_came_back = False

    @property
    def threads(self) -> int:
        """How many threads there are on the workers that take tasks."""
        return sum(self._census.running.values())

    @property
    def is_settled(self) -> bool:
        """Whether there are workers, and none has left just now."""
        return self.threads > 0 and self._now - self._last_death_at >= _SETTLING

    def look(self) -> None:
        """Keep `threads` up to date, and raise if the cluster is lost. Call it often."""
        now = time.monotonic()
        step = min(now - self._last_look, 2 * _POLL)
        self._last_look = now
        self._now += step
        self._hear_scheduler()
        self._source.keep_up(bool(self._census.addresses), self.tasks_done)
        if not self._census.addresses and self._source.expects_workers():
            self._wait_in_queue()
        else:
            self._check_staff()
            self._check_deaths(step)

    def _hear_scheduler(self) -> None:
        if self._question is not None and self._question.done():
            if self._question.exception() is None:
                self._note(self._question.result())
            self._question = None
        if self._question is None and (self._now - self._asked_at > _POLL or not self.threads):
            self._question, self._asked_at = self._take_census(), self._now
        if self._now - self._answered_at > self._timeout:
            raise ClusterError(f"{self._scheduler} has not answered for {self._timeout:g} s")

    def _note(self, census: Census) -> None:
        if gone := self._census.addresses - census.addresses:
            self._deaths += len(gone)
            self._last_death_at = self._now
        # A worker that is starting or retiring looks paused for a moment, so we warn only of one
        # that is paused in two censuses in a row.
        if (paused := census.paused & self._census.paused) and not self._told_of_pause:
            self._told_of_pause = True
            log.warning(f"worker {min(paused)} is paused, as for lack of memory; it gets no tasks")
        self._census, self._answered_at = census, self._now

    def _wait_in_queue(self) -> None:
        self._staffed_at = self._now
        if self._now - self._reminded_at >= _REMIND_EVERY:
            log.info("waiting for workers from the batch queue")
            self._reminded_at = self._now

    def _check_staff(self) -> None:
        if self.threads:
            self._staffed_at = self._now
        if self._now - self._staffed_at <= self._timeout:
            return
        if self._census.paused:
            raise ClusterError(
                f"every worker of {self._scheduler} has been paused for {self._timeout:g} s, for "
                "lack of memory",
                "give each 500 MB or more (--memory-limit, or cluster.memory)",
            )
        advice = "start some, or raise cluster.timeout if they are waiting in a queue"
        if self._deaths:
            advice = f"{self._source.why_workers_died()}; {advice}"
        raise ClusterError(f"{self._scheduler} has had no workers for {self._timeout:g} s", advice)

    def _check_deaths(self, step: float) -> None:
        """Give up if workers keep dying and no games come back.

        A worker with too little memory for the kernel would otherwise be restarted for ever.
        """
        if self.games_came_back or not self._deaths:
            return
        self._dying_for += step
        if self._deaths >= _TOO_MANY_DEATHS and self._dying_for > self._timeout:
            raise ClusterError(
                f"{self._deaths} workers have died, and none has finished any games",
                self._source.why_workers_died(),
            )
