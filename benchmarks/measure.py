"""Timing on a noisy machine: rivals take turns, and each keeps its best round."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import BLOCK, KernelName, simulate
from pipeline.rules import Scenario

K = TypeVar("K")
Trial = Callable[[], float]  # plays for a moment, and gives card-games per CPU-second
ROUNDS = 15
_TRIAL_SECONDS = 0.15


def scenario(**keys: Any) -> Scenario:
    (point,) = make_plan(keys=keys).points
    assert point.scenario
    return point.scenario


def random_cards(count: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """75-ball cards, (card, row, column)."""
    balls = np.tile(np.arange(1, 76, dtype=np.uint8).reshape(5, 15), (count, 1, 1))
    return random.permuted(balls, axis=2)[..., :5].transpose(0, 2, 1)


@contextmanager
def deck_file(cards: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        deck = Path(scratch, "deck.json")
        deck.write_text(json.dumps(random_cards(cards, np.random.default_rng(0)).tolist()))
        yield deck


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
    case = replace(case, question=replace(case.question, won_by=won_by))

    def play(games: int) -> float:
        return cpu_seconds(lambda: simulate(case, 0, 0, games, kernel))

    return trial(play, case.cards, BLOCK, seconds)


def best_rates(trials: Mapping[K, Trial], rounds: int = ROUNDS) -> dict[K, float]:
    results = [{name: each() for name, each in trials.items()} for _ in range(rounds)]
    return {name: max(result[name] for result in results) for name in trials}


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    log: str  # the run's run.log, if it wrote one


# A child's peak memory starts at its parent's, so a small process starts it, and measures it too.
_LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def run_command(command: Sequence[str], **env: str) -> Usage:
    """Run a program in a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(
            launcher, cwd=scratch, env=os.environ | env, capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        wall, cpu, peak = map(float, done.stdout.split())
        log = Path(scratch, "outputs", "latest", "run.log")
        megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
        return Usage(wall, cpu, megabytes, log.read_text() if log.exists() else "")


def run_sweep(arguments: str, **env: str) -> Usage:
    command = [sys.executable, "-m", "pipeline", "checkpoints=null", *arguments.split()]
    return run_command(command, **env)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
