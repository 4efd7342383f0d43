"""What a run would do, for --dry-run. Starts no cluster, and compiles and writes nothing."""

import time
from dataclasses import replace

from ..plan.plan import Plan, Point
from ..support.terminal import counted
from .advice import advice_to_nest, seconds_to_compile, why_compiling
from .clusters.connect import check_cluster, planned_threads
from .effort import NUMPY_SLOWNESS, duration
from .run import likely_kernel
from .work import Work, effort_of

_TRIAL_SECONDS = 0.3


def preview(plan: Plan) -> str:
    check_cluster(plan.settings.cluster, None)
    work = Work(plan, likely_kernel(plan))
    names = [plan.describe(point) for point in plan.points]
    width = max(map(len, names))
    states = (_state(work, point) for point in plan.points)
    lines = [f"{name:{width}}  {state}" for name, state in zip(names, states, strict=True)]
    reused = sum(job.reused for job in work.jobs.values())
    lines += ["", f"{counted(len(names), 'point')}; {reused:,} games are already in checkpoints."]

    threads = planned_threads(plan.settings.cluster)
    advice = advice_to_nest(work)
    if compiling := seconds_to_compile(work):
        advice.insert(0, f"Before that comes {why_compiling(work, compiling, threads or 1)}.")
    spent = _try_some(work, on_numpy=compiling > 0)
    seconds = work.seconds_left(threads or 1) + spent / (threads or 1)
    where = (
        f"on {counted(threads, 'thread')}"
        if threads
        else "of one thread's time, shared among the workers"
    )
    lines.append(f"About {duration(max(seconds, 0.1))} {where}, if they are like this machine's.")
    return "\n".join([*lines, *advice])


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


def _try_some(work: Work, on_numpy: bool) -> float:
    """Play for a moment, to learn the speed and what a precision takes. Returns the seconds.

    If the NumPy kernel stands in for the Numba one, its times are scaled by their usual ratio.
    """
    began, slowness = None, NUMPY_SLOWNESS if on_numpy else 1
    while item := work.take_games(threads=1, most_seconds=_TRIAL_SECONDS / 10 / slowness):
        task, jobs = item
        if effort_of(task, jobs) * slowness > 10 * _TRIAL_SECONDS:
            break  # even one block is too long to try
        spans, seconds = (replace(task, kernel="numpy") if on_numpy else task)()
        work.add_games(task, jobs, spans, seconds / slowness)
        began = began or time.monotonic()
        if time.monotonic() - began > _TRIAL_SECONDS:
            break
    return work.kernel_seconds
