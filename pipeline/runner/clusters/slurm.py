"""Workers as Slurm batch jobs.

dask-jobqueue writes the job script. We submit and cancel the jobs, since it would cancel one soon
after its worker vanished, even if Slurm had only put it back in the queue.
"""

import secrets
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

from ...plan.plan import SlurmSpec
from ...support.logs import RunLogger
from ..monitor import in_background
from . import private
from .failures import ClusterError
from .slurm_commands import FORGOTTEN, BatchJob, SlurmCommands
from .slurm_settings import import_jobqueue, job_options, scheduler_options
from .watch import WorkerSource

log = RunLogger(__name__)
_POLL_IDLE, _POLL_BUSY = 3, 30  # seconds between calls to squeue, without workers and with them

# The states from which a job never comes back.
_ENDINGS = {
    "TIMEOUT": "reached its wall time (cluster.walltime)",
    "OUT_OF_MEMORY": "ran out of memory (cluster.memory)",
    "PREEMPTED": "was preempted",
    "CANCELLED": "was cancelled",
    "DEADLINE": "missed its deadline",
    "NODE_FAIL": "lost its node",
    "BOOT_FAIL": "lost its node",
    "FAILED": "failed",
    "COMPLETED": "ended",
    FORGOTTEN: "ended",
}
# The endings of a job that may only have run out of time. A worker that leaves by Dask's
# --lifetime exits with status 0, so its job is COMPLETED.
_WORTH_REPLACING = ("TIMEOUT", "COMPLETED", FORGOTTEN)


class Slurm(WorkerSource):
    def __init__(self, spec: SlurmSpec) -> None:
        self._spec = spec
        self._jobqueue = import_jobqueue()
        self._commands = SlurmCommands(spec)
        self._scheduler_address = ""
        self._job_options: dict[str, Any] = {}
        self._jobs: dict[BatchJob, int] = {}  # how many tasks were done when each was submitted
        self._states: dict[BatchJob, str] = {}  # as squeue last gave them
        self._last_ending = ""
        self._submitting = threading.Lock()
        self._cancelled = False
        self._review: Future[None] | None = None
        self._reviewed_at = time.monotonic()

    def start(self, processes: ExitStack, connections: ExitStack) -> Any:
        """The cluster, with its jobs submitted.

        Closing `processes` cancels the jobs, and closing `connections` stops the scheduler.
        """
        processes.callback(self._cancel)
        cluster = private.start_scheduler(scheduler_options(self._spec), connections)
        address = cluster.scheduler.contact_address or cluster.scheduler.address
        self._scheduler_address = "tls://" + address.rpartition("://")[2]
        self._job_options = job_options(self._spec, private.worker_variables(cluster))
        jobs = [self._submit(tasks_done=0) for _ in range(self._spec.workers)]
        log.info(f"submitted Slurm jobs {', '.join(map(str, jobs))}")
        return cluster

    def _submit(self, tasks_done: int) -> BatchJob:
        with self._submitting:
            if self._cancelled:
                raise ClusterError("the run has ended")
            job = self._commands.submit(self._job_script())
            self._jobs[job] = tasks_done
            return job

    def _job_script(self) -> str:
        # The shell puts its process id in place of $$. So the worker of a requeued job has a new
        # name, which matters because the scheduler may still hold the old one.
        name = f"bingo-{secrets.token_hex(4)}-$$"
        job = self._jobqueue.SLURMJob(self._scheduler_address, name, **self._job_options)
        return str(job.job_script())

    def _cancel(self) -> None:
        self._cancelled = True
        if self._submitting.locked():
            log.info("waiting for sbatch to answer, so as to cancel its jobs")
        if self._submitting.acquire(timeout=self._spec.timeout):
            self._submitting.release()
        for command in self._commands.cancel(list(self._jobs)):
            log.warning(f"some Slurm jobs may not have been cancelled; run `{command}` yourself")

    def expects_workers(self) -> bool:
        return True  # until `keep_up` finds that every job has ended

    def why_workers_died(self) -> str:
        return self._last_ending or super().why_workers_died()

    def keep_up(self, has_workers: bool, tasks_done: int) -> None:
        if self._review is not None:
            if not self._review.done():
                return
            self._review.result()
            self._review, self._reviewed_at = None, time.monotonic()
        if not self._jobs and not has_workers:
            raise ClusterError(
                f"every Slurm job has ended; {self._last_ending}", "its slurm-<id>.out may say more"
            )
        if time.monotonic() - self._reviewed_at > (_POLL_BUSY if has_workers else _POLL_IDLE):
            self._review = in_background(lambda: self._review_jobs(tasks_done))

    def _review_jobs(self, tasks_done: int) -> None:
        """Say which jobs have ended, and replace those that only ran out of time."""
        for job, state in self._commands.states(list(self._jobs)).items():
            before, self._states[job] = self._states.get(job), state
            # A requeued job can show an ending for a moment on its way back to the queue, so an
            # ending counts only when it is seen twice in a row.
            if state not in _ENDINGS or before not in _ENDINGS:
                if state == "PENDING" and before not in (None, "PENDING"):
                    log.info(f"Slurm job {job} is back in the queue")
                continue
            ending = before if state == FORGOTTEN else state
            self._last_ending = f"Slurm job {job} {_ENDINGS[ending]}"
            # Without the second condition, jobs too short for any task would be replaced for ever.
            if ending in _WORTH_REPLACING and tasks_done > self._jobs[job]:
                try:
                    log.info(f"{self._last_ending}; job {self._submit(tasks_done)} takes its place")
                except ClusterError as refusal:
                    log.warning(f"{self._last_ending}, and {refusal}")
            else:
                log.warning(self._last_ending)
            del self._jobs[job]
