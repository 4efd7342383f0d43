"""How long work takes, and so how large a task should be.

Effort is in seconds of one ordinary core. It only sizes tasks and feeds estimates: counts never
depend on it.
"""

from dataclasses import replace
from math import ceil

from ..engines.exact import states_to_visit
from ..engines.simulation import KernelName, block_size
from ..engines.tasks import Errand, Force, Play, PlayTogether, Solve, Task
from ..engines.within import first_games
from ..rules import Game, Scenario

# benchmarks/cluster.py measures the first; it is what the scheduler and the client spend.
SECONDS_PER_TASK = 0.006
SECONDS_PER_SMALL_TASK = 0.0005  # for one that travels in a batch with others
_SECONDS_PER_BYTE = 2e-8
_SCHEDULER_LOAD = 0.25
_USUAL_TASK, _SHORTEST_TASK = 1.0, 0.1
_SLICE, _LONGEST_SLICE = 0.2, 2.0  # seconds
_SLICE_FOR_EACH_COUNT = 0.002  # NumPy spends a tenth of this on a count, however few the games
_USUAL_DEVIATION = 7  # calls
_SECONDS_PER_STEP = {"numba": 1.6e-10, "numpy": 1.5e-9}
NUMPY_SLOWNESS = _SECONDS_PER_STEP["numpy"] / _SECONDS_PER_STEP["numba"]
SECONDS_TO_COMPILE = 5  # one form of the Numba kernel
_PART_OF_DECK = {"numba": 1.5, "numpy": 4}  # against dealing at random
_STEPS_FOR_A_TICKET = {False: 60, True: 100}  # alone, and in a strip
_STEPS_TO_COUNT = 25  # a stage of one game, for one more card count
_SECONDS_PER_CARD_COUNT = 6e-5  # for the client to take in each one's share of a task
_MOST_BYTES_IN_REPLY = 2**25


def game_effort(scenario: Scenario, kernel: KernelName) -> float:
    """The effort of one game."""
    game, cells = scenario.game, len(scenario.game.live_cells)
    dealing: float
    if game.deck is None and game.variant.ticket:
        dealing = _STEPS_FOR_A_TICKET[game.strips]
    elif game.deck is None:
        dealing = cells
    elif scenario.cards < len(game.deck):
        dealing = _PART_OF_DECK[kernel] * cells
    else:
        dealing = 0
    scoring = game.scoring_steps / 16
    return (3 * game.calls + scenario.cards * (dealing + scoring)) * _SECONDS_PER_STEP[kernel]


def counting_effort(play: Play) -> float:
    """The effort of counting a game that is played anyway, with more cards."""
    return _STEPS_TO_COUNT * len(play.scenario.game.goals) * _SECONDS_PER_STEP[play.kernel]


def play_effort(play: Play, card_counts: int) -> float:
    """The effort of one game, which is counted for so many card counts."""
    return game_effort(play.scenario, play.kernel) + (card_counts - 1) * counting_effort(play)


def games_for_precision(precision: float) -> int:
    """A guess, for use before any game has shown how much their lengths vary."""
    return int(min(_USUAL_DEVIATION / precision, 1e9) ** 2)


def solve_effort(task: Solve | Force | Errand) -> float:
    if isinstance(task, Errand):
        return task.effort
    if isinstance(task, Force):
        games = min(first_games(task.scenario.cards), task.budget)
        limits = len(task.scenario.question.within) + 2  # and the short looks for a jackpot's
        return limits * games * game_effort(task.scenario, "numpy")
    game = task.game.last_stage_alone
    markings = 1 << len(game.live_cells)
    for_each_count = 0.4 if game.prizes == 1 else 2
    states = states_to_visit(game, max(task.cards))
    return 4e-9 * markings + 1e-8 * states * (8 + for_each_count * len(task.cards))


def counts_per_solve(game: Game) -> int:
    """With one prize, many card counts share most of the work."""
    return 250 if game.prizes == 1 else 25


def task_seconds(game: Game, threads: int, seconds_left: float, card_counts: int = 1) -> float:
    """How long a task should last: longer as the cluster grows, shorter as the end nears."""
    travelling = (
        0 if game.deck is None else len(game.deck.numbers) + 8 * len(game.deck) * card_counts
    )
    overhead = SECONDS_PER_TASK + _SECONDS_PER_BYTE * travelling
    overhead += _SECONDS_PER_CARD_COUNT * (card_counts - 1)
    longest = max(_USUAL_TASK, threads * overhead / _SCHEDULER_LOAD)
    return min(longest, max(seconds_left / (2 * threads), _SHORTEST_TASK, threads * overhead))


def batch_seconds(threads: int, seconds_left: float) -> float:
    """How much work should travel together: enough to be worth the trip, but some for everyone."""
    worth_the_trip = max(_SHORTEST_TASK, threads * SECONDS_PER_TASK / _SCHEDULER_LOAD)
    return min(worth_the_trip, seconds_left / (2 * threads))


def slices(task: Task) -> list[Task]:
    """The same work in short stretches, between which a worker can give up a withdrawn task."""
    if not isinstance(task, Play):
        return [task]
    block = block_size(task.scenario)
    card_counts = len(task.fewer) + 1 if isinstance(task, PlayTogether) else 1
    seconds = max(_SLICE, min(card_counts * _SLICE_FOR_EACH_COUNT, _LONGEST_SLICE))
    blocks = max(round(seconds / (block * play_effort(task, card_counts))), 1)
    if card_counts > 1:  # the reply holds the counts of every slice
        size = card_counts * sum(counts.nbytes for counts in task.empty_tally().counts.values())
        most_slices = max(_MOST_BYTES_IN_REPLY // size, 1)
        blocks = max(blocks, ceil((task.stop - task.start) / (block * most_slices)))
    return [
        replace(task, start=start, stop=min(start + blocks * block, task.stop))
        for start in range(task.start, task.stop, blocks * block)
    ]


def duration(seconds: float) -> str:
    for unit, size in (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
