"""What a run would do, for --dry-run. Starts no cluster, and compiles and writes nothing."""

import time
from dataclasses import replace

from ..plan.plan import LocalSpec, Plan, Point
from ..support.terminal import counted
from .clusters.connect import check_cluster, planned_threads
from .effort import NUMPY_SLOWNESS, duration
from .work import Work, effort_of

_TRIAL_SECONDS = 0.3


def preview(plan: Plan) -> str:
    check_cluster(plan.settings.cluster, None)
    work = Work(plan)
    names = [plan.describe(point) for point in plan.points]
    width = max(map(len, names))
    states = (_state(work, point) for point in plan.points)
    lines = [f"{name:{width}}  {state}" for name, state in zip(names, states, strict=True)]
    reused = sum(job.reused for job in work.jobs.values())
    lines += ["", f"{counted(len(names), 'point')}; {reused:,} games are already in checkpoints."]

    threads = planned_threads(plan.settings.cluster)
    is_here = isinstance(plan.settings.cluster, LocalSpec)
    compiling = work.choose_kernels(threads or 1, is_here)
    spent = _try_some(work, can_use_numba=is_here and not compiling)
    seconds = work.seconds_left(threads or 1) + spent / (threads or 1)
    where = (
        f"on {counted(threads, 'thread')}"
        if threads
        else "of one thread's time, shared among the workers"
    )
    lines.append(f"About {duration(max(seconds, 0.1))} {where}, if they are like this machine's.")
    if compiling:
        lines.append(f"Before that, compiling the Numba kernel takes about {compiling} s, once.")
    return "\n".join(lines)


def _state(work: Work, point: Point) -> str:
    answer, job = work.answer(point), work.job_of(point)
    if answer.status in ("skipped", "never"):
        return f"{answer.status}: {answer.reason}"
    if job is None:
        return "exact answer only"
    if job.finished:
        return f"done: {job.tally.games:,} games"
    goal = f"toward precision={job.precision:g}" if job.precision else f"of {point.games:,}"
    return f"{job.reused:,} games done, {goal}"


def _try_some(work: Work, can_use_numba: bool) -> float:
    """Play for a moment, to learn the speed and what a precision takes. Returns the seconds.

    If the NumPy kernel stands in for the Numba one, its times are scaled by their usual ratio.
    """
    began, most_seconds = None, _TRIAL_SECONDS / 10 / (1 if can_use_numba else NUMPY_SLOWNESS)
    while item := work.take_games(threads=1, most_seconds=most_seconds):
        task, jobs = item
        is_fast = can_use_numba and task.kernel != "numpy"
        tried = replace(task, kernel="auto" if is_fast else "numpy")
        if effort_of(tried) > 10 * _TRIAL_SECONDS:
            break  # even one block is too long to try
        played = tried()
        seconds = played.seconds * effort_of(task) / effort_of(tried)
        work.add_games(task, jobs, played._replace(seconds=seconds))
        began = began or time.monotonic()
        if time.monotonic() - began > _TRIAL_SECONDS:
            break
    return work.kernel_seconds
