"""Carry out a plan: on a cluster, or here if that is quicker than starting one."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from ..engines.tasks import run_task
from ..plan.outcome import Outcome
from ..plan.plan import LocalSpec, Plan
from ..rules import Problem
from ..support.logs import RunLogger
from ..support.terminal import counted
from .checkpoints import CheckpointError
from .clusters.failures import ClusterError
from .effort import duration
from .feeder import Feeder
from .monitor import Monitor, Progress, Stopped, in_background
from .work import Work

if TYPE_CHECKING:
    from distributed import Client

    from .clusters.workers import Workers

log = RunLogger(__name__)
_WORTH_A_CLUSTER = 0.8  # seconds of work; a second thread then repays importing and starting Dask


class _News(NamedTuple):
    """How a round is reported. It is not known how many will follow, so each has half of the rest.

    The points and games of one round among several would mislead, and go only to the log file.
    """

    monitor: Monitor
    tell: Callable[[str], None]
    start: float = 0
    share: float = 1

    def note(self, progress: Progress) -> None:
        self.monitor.note(progress._replace(fraction=self.start + self.share * progress.fraction))


def needs_dask(plan: Plan, client: "Client | None") -> bool:
    """Only a few exact answers do without it, and not if a cluster is asked for."""
    spec = plan.settings.cluster
    is_plain = isinstance(spec, LocalSpec) and not (spec.processes or spec.dashboard)
    if plan.simulates or plan.settings.kernel != "auto" or not is_plain or client is not None:
        return True
    return Work(plan).seconds_left(threads=1) > _WORTH_A_CLUSTER


def check_can_run(plan: Plan, client: "Client | None") -> None:
    """Raise InputError for a cluster that cannot work. Starts nothing."""
    if needs_dask(plan, client):
        from .clusters.connect import check_cluster

        check_cluster(plan.settings.cluster, client)


def run(
    plan: Plan,
    client: "Client | None",
    monitor: Monitor,
    on_busy: Callable[[], object],
    next_round: Callable[[Outcome], Plan | None] | None = None,
) -> Outcome:
    """Whatever cuts the run short, the outcome holds all that was finished.

    `on_busy` is called, perhaps often, once the work is under way and needs little of this process.
    `next_round` may answer an outcome with more work, which runs on the same cluster. Then the
    outcome of the last round is returned. Raises ClusterError only if the work could not begin.
    """
    settings, work, error = plan.settings, Work(plan), None
    workers: Workers | None = None
    news = _News(monitor, log.debug, 0, 0.5) if next_round else _News(monitor, log.info)
    try:
        with ExitStack() as opened:
            while True:
                if workers is None and needs_dask(plan, client):
                    from .clusters.connect import open_cluster

                    workers = opened.enter_context(open_cluster(settings.cluster, client, monitor))
                    workers.prepare(monitor)
                if workers is None:
                    _announce(plan, work, 1, news.tell)
                    on_busy()
                    _solve_here(work, monitor, news)
                else:
                    threads = _choose_kernels(plan, work, workers, client, monitor)
                    _announce(plan, work, threads, news.tell)
                    error = _drive(work, workers, monitor, on_busy, news)
                if error or monitor.signal or next_round is None:
                    break
                if not (following := next_round(_outcome(plan, work))):
                    break
                plan, work = following, Work(following)
                news = news._replace(start=news.start + news.share, share=news.share / 2)
    except Stopped:
        pass
    except CheckpointError as full:
        error = full
    short = sum(job.finished and not job.precise for job in work.jobs.values())
    if short and settings.precision is not None:
        log.warning(
            f"{short} of the points reached their ceiling of games before "
            f"precision={settings.precision:g}; raise games"
        )
    return replace(_outcome(plan, work), error=error, signal=monitor.signal)


def _outcome(plan: Plan, work: Work) -> Outcome:
    kernel = ", ".join(sorted(work.kernels_used)) or "none"
    return Outcome(tuple(map(work.answer, plan.points)), kernel, errands=work.errands)


def _choose_kernels(
    plan: Plan, work: Work, workers: "Workers", client: "Client | None", monitor: Monitor
) -> int:
    """Returns the threads that they were chosen for."""
    from .clusters.connect import planned_threads

    cluster = plan.settings.cluster
    threads = (planned_threads(cluster) if client is None else None) or workers.threads
    compiling = work.choose_kernels(threads, client is None and isinstance(cluster, LocalSpec))
    _check_numba(plan, work, workers, monitor)
    if compiling:
        log.info(f"compiling the Numba kernel, once for these rules, in about {compiling} s")
    return threads


def _check_numba(plan: Plan, work: Work, workers: "Workers", monitor: Monitor) -> None:
    """Workers without Numba can still help, unless it was asked for by name."""
    is_demanded = plan.settings.kernel == "numba"
    is_wanted = is_demanded or any(team.kernel == "auto" for team in work.teams)
    if is_wanted and (problem := workers.library_problem("numba", monitor)):
        if is_demanded:
            raise ClusterError(f"{problem}, or use kernel=auto")
        work.has_slow_workers = True
        log.warning(f"a worker without Numba plays the same games, but more slowly: {problem}")


def _announce(plan: Plan, work: Work, threads: int, tell: Callable[[str], None]) -> None:
    if plan.errands:  # then its points are not those that the user asked for
        tell(f"working on {counted(threads, 'thread')}")
        return
    kernels = {"numpy" if team.kernel == "numpy" else "numba" for team in work.teams}
    how = f"{' and '.join(sorted(kernels))} kernel" if kernels else "exact answers only"
    tell(f"{counted(len(plan.points), 'point')} on {counted(threads, 'thread')}, {how}")
    if earlier := sum(job.earlier_games for job in work.jobs.values()):
        log.info(f"{earlier:,} games come from an earlier release's checkpoints, and count first")


def _solve_here(work: Work, monitor: Monitor, news: _News) -> None:
    while batch := work.take(threads=1):
        for assignment in batch:
            monitor.check()
            solve = partial(run_task, assignment.task, lambda: bool(monitor.signal))
            reply = monitor.wait(in_background(solve, daemon=False), inf)
            if isinstance(reply, str):
                monitor.check()  # then it did not fail, but gave up
            work.note(assignment, reply)
            work.save(now=True)
            news.note(work.progress(threads=1))


def _drive(
    work: Work,
    workers: "Workers",
    monitor: Monitor,
    on_busy: Callable[[], object],
    news: _News,
) -> Problem | None:
    """Do the work and keep its checkpoints. Returns what went wrong, if anything did."""
    began = time.monotonic()
    error: Problem | None = None
    try:
        try:
            _feed(work, workers, monitor, on_busy, news)
        except ClusterError as lost:
            error = lost
        work.save(now=True)
    except CheckpointError as full:
        error = full
    if work.jobs:
        reused = sum(job.reused for job in work.jobs.values())
        news.tell(
            f"played {work.games_played:,} games in {duration(time.monotonic() - began)}, "
            f"and reused {reused:,} from checkpoints"
        )
        log.debug(f"seconds in the kernel, over all threads: {work.kernel_seconds:.3f}")
    return error


def _feed(
    work: Work, workers: "Workers", monitor: Monitor, on_busy: Callable[[], object], news: _News
) -> None:
    """Send tasks and take in their results, until all are done or a signal comes."""
    with closing(Feeder(work, workers)) as feeder:
        while not monitor.signal:
            workers.watch()
            feeder.send()
            work.save()
            if feeder.is_idle:
                return
            if work.games_played or not work.jobs:  # so the kernel, if any, is loaded
                on_busy()
            if feeder.receive():
                news.note(work.progress(workers.threads))
