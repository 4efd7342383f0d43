"""Timing on a noisy machine: rivals take turns, and each keeps its best round."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pipeline.config.planner import make_plan
from pipeline.engines.simulate import KernelName, block_size, simulate
from pipeline.rules import Scenario

K = TypeVar("K")
Trial = Callable[[], float]  # plays for a moment, and gives card-games per CPU-second
ROUNDS = 7
_TRIAL_SECONDS = 0.25


def scenario(**keys: Any) -> Scenario:
    (point,) = make_plan(keys=keys).points
    assert point.scenario
    return point.scenario


def cpu_seconds(function: Callable[[], object]) -> float:
    began = time.process_time()
    function()
    return time.process_time() - began


def trial(
    play: Callable[[int], float], cards: int, step: int = 1, seconds: float = _TRIAL_SECONDS
) -> Trial:
    """`play(games)` returns CPU-seconds. Finding how many games to time also warms it up."""
    play(games := step)
    while (spent := play(games)) < seconds / 4:
        games *= 4
    games = max(round(games * seconds / spent / step), 1) * step
    return lambda: games * cards / play(games)


def kernel_trial(
    case: Scenario, kernel: KernelName, won_by: bool = False, seconds: float = _TRIAL_SECONDS
) -> Trial:
    def play(games: int) -> float:
        return cpu_seconds(lambda: simulate(case, 0, 0, games, kernel, won_by))

    return trial(play, case.cards, block_size(case), seconds)


def best_rates(trials: Mapping[K, Trial], rounds: int = ROUNDS) -> dict[K, float]:
    results = [{name: each() for name, each in trials.items()} for _ in range(rounds)]
    return {name: max(result[name] for result in results) for name in trials}


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    log: str  # the run's run.log, if it wrote one


def run_command(command: Sequence[str], **env: str) -> Usage:
    """Run a program in a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=scratch, env=os.environ | env, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall, child.returncode = time.perf_counter() - began, status
        if status:
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read()}")
        path = Path(scratch, "outputs", "latest", "run.log")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        log = path.read_text() if path.exists() else ""
        return Usage(wall, usage.ru_utime + usage.ru_stime, megabytes, log)


def run_sweep(arguments: str, **env: str) -> Usage:
    command = [sys.executable, "-m", "pipeline", "checkpoints=null", *arguments.split()]
    return run_command(command, **env)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
