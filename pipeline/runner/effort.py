"""How long work takes, and so how large a task should be.

Effort is in seconds of one ordinary core. It only sizes tasks and feeds estimates: counts never
depend on it.
"""

from dataclasses import replace

from ..engines.exact import count_states
from ..engines.simulation import KernelName, block_size
from ..engines.tasks import Play, Solve
from ..rules import Game, Scenario

# benchmarks/cluster.py measures the first; it is what the scheduler and the client spend.
SECONDS_PER_TASK = 0.005
_SECONDS_PER_BYTE = 2e-8
_SCHEDULER_LOAD = 0.25
_USUAL_TASK, _SHORTEST_TASK = 1.0, 0.1
_SLICE = 0.2  # seconds
_USUAL_DEVIATION = 7  # calls
_SECONDS_PER_STEP = {"numba": 1.6e-10, "numpy": 1.5e-9}


def game_effort(scenario: Scenario, kernel: KernelName) -> float:
    """The effort of one game."""
    game, cells = scenario.game, len(scenario.game.live_cells)
    if game.deck is None:
        dealing = cells
    elif scenario.cards < len(game.deck):
        dealing = 4 * cells
    else:
        dealing = 0
    scoring = game.scoring_steps / 16
    return (3 * game.calls + scenario.cards * (dealing + scoring)) * _SECONDS_PER_STEP[kernel]


def games_for_precision(precision: float) -> int:
    """A guess, for use before any game has shown how much their lengths vary."""
    return int(min(_USUAL_DEVIATION / precision, 1e9) ** 2)


def solve_effort(task: Solve) -> float:
    game = task.game.last_stage_alone
    markings = 1 << len(game.live_cells)
    for_each_count = 1 if game.first_card_wins else 2
    return 4e-9 * markings + 1e-8 * count_states(game) * (8 + for_each_count * len(task.cards))


def task_seconds(game: Game, threads: int, seconds_left: float) -> float:
    """How long a task should last: longer as the cluster grows, shorter as the end nears."""
    travelling = 0 if game.deck is None else len(game.deck.numbers) + 8 * len(game.deck)
    overhead = SECONDS_PER_TASK + _SECONDS_PER_BYTE * travelling
    longest = max(_USUAL_TASK, threads * overhead / _SCHEDULER_LOAD)
    return min(longest, max(seconds_left / (2 * threads), _SHORTEST_TASK, threads * overhead))


def slices(task: Play) -> list[Play]:
    """The same games in short stretches, between which a worker can give up a withdrawn task."""
    block = block_size(task.scenario)
    blocks = max(round(_SLICE / (block * game_effort(task.scenario, task.kernel))), 1)
    return [
        replace(task, start=start, stop=min(start + blocks * block, task.stop))
        for start in range(task.start, task.stop, blocks * block)
    ]


def tasks_per_thread(seconds_each: float) -> int:
    """How many to keep in flight: one running, and enough to cover the trip to the client."""
    return 2 if seconds_each > _SHORTEST_TASK / 2 else 8


def duration(seconds: float) -> str:
    for unit, size in (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
