"""Workers as Slurm batch jobs, through dask-jobqueue."""

import logging
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Any

import dask

from ...plan import SlurmSpec
from ..stop import in_background
from .workers import ClusterError

log = logging.getLogger(__name__)
_POLL = 5  # seconds between calls to squeue


class Slurm:
    def __init__(self, spec: SlurmSpec) -> None:
        self._spec = spec
        self._cluster: Any = None
        self._in_queue: Future[bool] | None = None
        self._asked = 0.0
        self._class = _import_cluster_class()
        if shutil.which("sbatch") is None:
            raise ClusterError("cluster=slurm needs sbatch; run it on the cluster's login node")

    def start(self, urgent: ExitStack, polite: ExitStack) -> Any:
        spec = self._spec
        scheduler = dict(dask.config.get("jobqueue.slurm.scheduler-options", None) or {})
        scheduler.setdefault("dashboard_address", "127.0.0.1:0")
        scheduler |= {"host": spec.host} if spec.host else {}
        self._cluster = self._class(
            cores=spec.cores,
            processes=1,  # threads share one compiled kernel
            memory=spec.memory,
            walltime=spec.walltime,
            queue=spec.queue,
            account=spec.account,
            interface=spec.interface,
            scheduler_options=scheduler,
            silence_logs=False,
        )
        polite.callback(self._cluster.close)
        urgent.callback(self._cancel)
        self._cluster.scale(jobs=spec.workers)
        self._cluster.sync(self._submitted)
        log.info("submitted Slurm jobs %s", ", ".join(self._job_ids()))
        return self._cluster

    async def _submitted(self) -> None:
        await self._cluster
        for job in list(self._cluster.workers.values()):
            try:
                await job  # the cluster hides a refusal; the job itself raises it
            except RuntimeError as error:
                said = str(error).rpartition("stderr:")[2]
                raise ClusterError(f"sbatch refused the job: {' '.join(said.split())}") from None

    def _job_ids(self) -> list[str]:
        return [job.job_id for job in list(self._cluster.workers.values()) if job.job_id]

    def _cancel(self) -> None:
        if ids := self._job_ids():
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(["scancel", *ids], capture_output=True, timeout=10)

    def queued(self) -> bool:
        """Whether Slurm still has one of our jobs. Raises once they have all ended."""
        if self._in_queue is None or self._in_queue.done():
            if self._in_queue is not None and not self._in_queue.result():
                raise ClusterError(
                    "every Slurm job has ended; see its slurm-<id>.out for why, "
                    "or raise cluster.walltime"
                )
            if time.monotonic() - self._asked > _POLL:
                self._in_queue, self._asked = in_background(self._ask_squeue), time.monotonic()
        return True

    def _ask_squeue(self) -> bool:
        if not (ids := self._job_ids()):
            return False
        try:
            command = ["squeue", "--noheader", f"--jobs={','.join(ids)}"]
            answer = subprocess.run(command, capture_output=True, text=True, timeout=60)
        except (OSError, subprocess.TimeoutExpired):
            return True  # a busy controller says nothing about the jobs
        return bool(
            answer.stdout.strip() or (answer.returncode and "Invalid job" not in answer.stderr)
        )


def _import_cluster_class() -> Any:
    """Importing dask_jobqueue installs a Ctrl-C handler that exits with status 0; undo that."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        from dask_jobqueue.slurm import SLURMCluster
    except ImportError:
        raise ClusterError(
            'cluster=slurm needs dask-jobqueue; in the checkout, pip install ".[slurm]"'
        ) from None
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)
    return SLURMCluster
