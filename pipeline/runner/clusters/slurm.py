"""Workers as Slurm batch jobs.

dask-jobqueue runs the scheduler and writes the job script. We submit and cancel the jobs, since it
would cancel one soon after its worker vanished, even if Slurm had only put it back in the queue.
"""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from ...plan.plan import SlurmSpec
from ...support.logs import RunLogger
from ..monitor import in_background
from .failures import ClusterError
from .slurm_settings import cluster_options, import_cluster_class
from .watch import WorkerSource

log = RunLogger(__name__)
_POLL_IDLE, _POLL_BUSY = 3, 30  # seconds between calls to squeue, without workers and with them

# The states from which a job never comes back. It is FORGOTTEN once squeue no longer lists it.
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
    "FORGOTTEN": "ended",
}
# sbatch lets these variables overrule the script, and so the keys that the user gave.
_OVERRULING = {
    "queue": "SBATCH_PARTITION",
    "account": "SBATCH_ACCOUNT",
    "walltime": "SBATCH_TIMELIMIT",
    "memory": "SBATCH_MEM_PER_NODE",
}


class Slurm(WorkerSource):
    def __init__(self, spec: SlurmSpec) -> None:
        self._spec = spec
        self._cluster_class = import_cluster_class()
        if shutil.which("sbatch") is None:
            raise ClusterError("cluster=slurm needs sbatch", "run it on the cluster's login node")
        self._cluster: Any = None
        self._jobs: dict[str, int] = {}  # by id: the tasks done when it was submitted
        self._states: dict[str, str] = {}  # by id, as squeue last gave them
        self._last_ending = ""
        self._submitting = threading.Lock()
        self._cancelled = False
        self._review: Future[None] | None = None
        self._reviewed_at = time.monotonic()

    def start(self, processes: ExitStack, connections: ExitStack) -> Any:
        """The cluster, with its jobs submitted. The two stacks are given what ends it."""
        processes.callback(self._cancel)
        self._cluster = self._cluster_class(**cluster_options(self._spec))
        connections.callback(self._cluster.close)
        ids = [self._submit(tasks_done=0) for _ in range(self._spec.workers)]
        log.info(f"submitted Slurm jobs {', '.join(ids)}")
        return self._cluster

    def _submit(self, tasks_done: int) -> str:
        """Submit one job, and return its id."""
        with self._submitting, tempfile.TemporaryDirectory() as scratch:
            if self._cancelled:
                raise ClusterError("the run has ended")
            script = Path(scratch, "dask-worker.sh")
            script.write_text(self._job_script(), encoding="utf-8")
            answer = self._call(["sbatch", str(script)], timeout=None)
            found = re.search(r"job (\d+)", answer.stdout) or re.search(r"(\d+)", answer.stdout)
            if answer.returncode or not found:
                said = " ".join((answer.stderr or answer.stdout).split())
                raise ClusterError(f"sbatch refused the job: {said}")
            self._jobs[found[1]] = tasks_done
            return found[1]

    def _job_script(self) -> str:
        job = self._cluster.new_spec
        scheduler = self._cluster.scheduler
        # With the shell's pid in it, a requeued job does not ask for a name that is still taken.
        name = f"bingo-{secrets.token_hex(4)}-$$"
        address = scheduler.contact_address or scheduler.address
        return str(job["cls"](address, name=name, **job["options"]).job_script())

    def _call(self, command: list[str], timeout: float | None) -> subprocess.CompletedProcess[str]:
        """Run one of Slurm's commands, without the variables that would change its meaning."""
        overruled = [name for key, name in _OVERRULING.items() if getattr(self._spec, key)]
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SQUEUE_", "SCANCEL_")) and name not in overruled
        }
        return subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            start_new_session=True,  # Ctrl-C must not end sbatch before it has told us the id
        )

    def _cancel(self) -> None:
        self._cancelled = True
        if self._submitting.locked():
            log.info("waiting for sbatch to answer, so as to cancel its jobs")
        if self._submitting.acquire(timeout=self._spec.timeout):
            self._submitting.release()
        if ids := list(self._jobs):
            try:
                self._call(["scancel", *ids], timeout=10)
            except (OSError, subprocess.TimeoutExpired):
                log.warning(f"scancel did not answer; cancel jobs {' '.join(ids)} yourself")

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
        for job, state in self._ask_squeue().items():
            before, self._states[job] = self._states.get(job), state
            # On its way back to the queue, a requeued job can show an ending for a moment.
            if state not in _ENDINGS or before not in _ENDINGS:
                if state == "PENDING" and before not in (None, "PENDING"):
                    log.info(f"Slurm job {job} is back in the queue")
                continue
            ending = before if state == "FORGOTTEN" else state
            self._last_ending = f"Slurm job {job} {_ENDINGS[ending]}"
            # Jobs too short to finish any task would be replaced for ever.
            if ending == "TIMEOUT" and tasks_done > self._jobs[job]:
                try:
                    log.info(f"{self._last_ending}; job {self._submit(tasks_done)} takes its place")
                except ClusterError as refusal:
                    log.warning(f"{self._last_ending}, and {refusal}")
            else:
                log.warning(self._last_ending)
            del self._jobs[job]

    def _ask_squeue(self) -> dict[str, str]:
        """Each job's state; or nothing, since a busy controller says nothing about the jobs."""
        ids = list(self._jobs)
        if not ids:
            return {}
        command = ["squeue", "--noheader", "--all", "--states=all", "--format=%i %T"]
        with suppress(OSError, subprocess.TimeoutExpired):
            answer = self._call([*command, f"--jobs={','.join(ids)}"], timeout=60)
            if answer.returncode == 0 or "Invalid job id" in answer.stderr:
                listed = dict(re.findall(r"(?m)^\s*(\d+) (\w+)", answer.stdout))
                return {job: listed.get(job, "FORGOTTEN") for job in ids}
        return {}
