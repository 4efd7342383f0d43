"""Carry out a plan on a cluster."""

import logging
import time
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from ..engines.simulation import KernelName
from ..engines.tasks import Task
from ..outcome import Outcome
from ..plan import Plan
from ..support.terminal import counted
from .checkpoints import CheckpointError
from .clusters import on_worker
from .clusters.connect import open_cluster, planned_threads
from .clusters.workers import ClusterError, TaskError, Workers
from .effort import duration
from .job import Job
from .progress import show_progress
from .stop import TICK, Stop, Stopped
from .work import Work

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


def likely_kernel(plan: Plan) -> KernelName:
    """The kernel, supposing that the workers are like this machine."""
    if plan.settings.kernel != "auto":
        return plan.settings.kernel
    return "numpy" if on_worker.probe("numba") else "numba"


def run(plan: Plan, client: "Client | None", stop: Stop) -> Outcome:
    """Whatever cuts the run short, the outcome holds all that was finished.

    Raises ClusterError only if the work could not even begin.
    """
    settings, work, error = plan.settings, None, ""
    try:
        with open_cluster(settings.cluster, client, stop) as workers:
            needs_kernel = settings.kernel != "auto" or plan.simulates
            work = Work(plan, workers.probe(settings.kernel if needs_kernel else None, stop))
            planned = planned_threads(settings.cluster) if client is None else None
            _announce(plan, work, planned or workers.threads)
            error = _drive(work, workers, stop)
    except Stopped:
        work = work or Work(plan, likely_kernel(plan))
    short = sum(job.finished and not job.precise for job in work.jobs.values())
    if short and settings.precision is not None:
        log.warning(
            "%d of the points reached their ceiling of games before precision=%g; raise games",
            short,
            settings.precision,
        )
    return Outcome(tuple(map(work.answer, plan.points)), work.kernel, error, stop.signal)


def _announce(plan: Plan, work: Work, threads: int) -> None:
    how = f"{work.kernel} kernel" if work.jobs else "exact answers only"
    log.info("%s on %s, %s", counted(len(plan.points), "point"), counted(threads, "thread"), how)


def _drive(work: Work, workers: Workers, stop: Stop) -> str:
    """Do the work and keep its checkpoints. Returns what went wrong, if anything did."""
    began, error = time.monotonic(), ""
    try:
        try:
            _feed(work, workers, stop)
        except ClusterError as lost:
            error = str(lost)
        work.save(now=True)
    except CheckpointError as full:
        error = str(full)
    if work.jobs:
        reused = sum(job.reused for job in work.jobs.values())
        log.info(
            "played %s games in %s, and reused %s from checkpoints",
            f"{work.games_played:,}",
            duration(time.monotonic() - began),
            f"{reused:,}",
        )
        log.debug("seconds in the kernel, over all threads: %.3f", work.kernel_seconds)
    return error


def _feed(work: Work, workers: Workers, stop: Stop) -> None:
    """Keep every thread busy, with a bounded number of tasks in flight, until done or stopped."""
    flying: dict[Future[Any], tuple[Task, Job | None]] = {}
    landed: SimpleQueue[Future[Any]] = SimpleQueue()
    try:
        with show_progress() as update:
            while not stop.signal:
                workers.watch()
                threads = max(workers.threads, 1)
                while len(flying) < work.depth * threads and (item := work.take(threads)):
                    flying[future := workers.submit(item[0])] = item
                    future.add_done_callback(landed.put)
                work.save()
                if not flying:
                    return
                with suppress(Empty):
                    future = landed.get(timeout=TICK)
                    task, job = flying.pop(future)
                    try:
                        work.finish(task, job, workers.result(future))
                    except TaskError as error:
                        work.fail(task, job, str(error))
                    update(work.fraction_done, work.games_played, work.seconds_left(threads))
    finally:
        for future in flying:
            future.cancel()
