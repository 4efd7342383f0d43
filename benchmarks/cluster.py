"""Scaling over workers, and what a task costs"""

import re
import time

from pipeline.config.assemble import make_plan
from pipeline.engines.tasks import Play
from pipeline.runner.clusters.connect import open_cluster
from pipeline.runner.effort import task_seconds
from pipeline.runner.monitor import Monitor

from .measure import Usage, print_table, run_sweep, scenario

JOB = "cards=100 games=1.2e8 exact=false report=false"
_TASKS = 500


def kernel_seconds(usage: Usage) -> float:
    return float(re.findall(r"seconds in the kernel, over all threads: (\S+)", usage.log)[0])


def main() -> None:
    setups = {"1 thread": (1, False), "2 threads": (2, False), "2 processes": (2, True)}
    rounds = [
        {
            name: run_sweep(f"{JOB} cluster.workers={count} cluster.processes={processes}")
            for name, (count, processes) in setups.items()
        }
        for _ in range(2)
    ]
    runs = {
        name: (count, min((each[name] for each in rounds), key=lambda usage: usage.wall))
        for name, (count, _) in setups.items()
    }
    alone = runs["1 thread"][1]
    print(f"`{JOB}`, from the command's start to its exit, the better of two runs:\n")
    print_table(
        ["workers", "time", "speed-up", "in the kernel", "kernel's own speed"],
        [
            [
                name,
                f"{u.wall:.1f} s",
                f"{alone.wall / u.wall:.2f}×",
                f"{kernel_seconds(u) / n / u.wall:.0%}",
                f"{kernel_seconds(alone) / kernel_seconds(u):.2f}×",
            ]
            for name, (n, u) in runs.items()
        ],
    )

    cost, game = _seconds_per_task(), scenario().game
    print(f"A task costs the scheduler and the client {cost * 1000:.1f} ms together.\n")
    lengths = {cores: task_seconds(game, cores, float("inf")) for cores in (2, 100, 1000, 10_000)}
    print_table(
        ["cores", "task length", "scheduler load", "cores that it could feed"],
        [
            [f"{n:,}", f"{s:g} s", f"{n * cost / s:.0%}", f"{s / cost:,.0f}"]
            for n, s in lengths.items()
        ],
    )


def _seconds_per_task() -> float:
    """CPU time of this process, which holds both, for tasks that do next to nothing elsewhere."""
    spec = make_plan(["cluster.processes=true", "cluster.workers=1"]).settings.cluster
    task = Play(scenario(), 0, 0, 1, "numba")
    with open_cluster(spec, None, monitor := Monitor()) as workers:
        workers.prepare(monitor)
        began = time.process_time()
        for _ in range(_TASKS):  # one at a time, so that no message is shared between tasks
            workers.result([task], workers.submit([task]))
        return (time.process_time() - began) / _TASKS
