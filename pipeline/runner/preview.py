"""What a run would do, for --dry-run. Starts no cluster and writes nothing."""

import time

from ..plan.plan import Plan, Point
from ..support.terminal import counted
from .advice import advice_to_nest
from .clusters.connect import check_cluster, planned_threads
from .effort import duration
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

    advice = advice_to_nest(work)
    spent = _try_some(work)
    threads = planned_threads(plan.settings.cluster)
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


def _try_some(work: Work) -> float:
    """Play for a moment, to learn the speed and what a precision takes. Returns the seconds."""
    began = None
    while item := work.take_games(threads=1, most_seconds=_TRIAL_SECONDS / 10):
        task, jobs = item
        if effort_of(task, jobs) > 10 * _TRIAL_SECONDS:
            break  # even one block is too long to try
        work.add_games(task, jobs, *task())
        began = began or time.monotonic()
        if time.monotonic() - began > _TRIAL_SECONDS:
            break
    return work.kernel_seconds
