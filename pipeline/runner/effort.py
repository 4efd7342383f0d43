"""How long work takes, and so how large a task should be.

Effort is in seconds of one ordinary core. It only sizes tasks and feeds estimates: counts never
depend on it.
"""

from ..engines.exact import states_to_visit
from ..engines.simulation import KernelName
from ..engines.tasks import Errand, Force, Solve
from ..engines.within import first_games
from ..rules import Game, Scenario

# benchmarks/cluster.py measures the first; it is what the scheduler and the client spend.
SECONDS_PER_TASK = 0.006
SECONDS_PER_SMALL_TASK = 0.0005  # for one that travels in a batch with others
_SECONDS_PER_BYTE = 2e-8
_SCHEDULER_LOAD = 0.25
_USUAL_TASK, _SHORTEST_TASK = 1.0, 0.1
_USUAL_DEVIATION = 7  # calls
_SECONDS_PER_STEP = {"numba": 1e-10, "auto": 1e-10, "numpy": 1.7e-9}
NUMPY_SLOWNESS = _SECONDS_PER_STEP["numpy"] / _SECONDS_PER_STEP["numba"]
SECONDS_TO_LOAD = 0.6  # Numba, and a form of its kernel that is compiled already
SECONDS_TO_START_NUMPY = 0.0025  # what its many small steps cost a task, however few its games
SECONDS_TO_COMPILE = 9  # one form of the Numba kernel
_PART_OF_DECK = 1.8  # against dealing at random
_STEPS_FOR_A_TICKET = {False: 60, True: 100}  # alone, and in a strip
_STEPS_TO_COUNT = 25  # a stage of one game, for one more card count
_SECONDS_PER_CARD_COUNT = 6e-5  # for the client to take in each one's share of a task


def game_effort(scenario: Scenario, kernel: KernelName) -> float:
    """The effort of one game."""
    game, cells = scenario.game, len(scenario.game.live_cells)
    dealing: float
    if game.deck is None and game.variant.ticket:
        dealing = _STEPS_FOR_A_TICKET[game.strips]
    elif game.deck is None:
        dealing = cells
    elif scenario.cards < len(game.deck):
        dealing = _PART_OF_DECK * cells
    else:
        dealing = 0
    scoring = game.scoring_steps / 16
    return (3 * game.calls + scenario.cards * (dealing + scoring)) * _SECONDS_PER_STEP[kernel]


def counting_effort(scenario: Scenario, kernel: KernelName) -> float:
    """The effort of counting a game that is played anyway, with more cards."""
    return _STEPS_TO_COUNT * len(scenario.game.goals) * _SECONDS_PER_STEP[kernel]


def play_effort(scenario: Scenario, kernel: KernelName, card_counts: int) -> float:
    """The effort of one game, which is counted for so many card counts."""
    return game_effort(scenario, kernel) + (card_counts - 1) * counting_effort(scenario, kernel)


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


def duration(seconds: float) -> str:
    for unit, size in (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
