"""Play a stretch of a scenario's endless, reproducible sequence of games.

The sequence is cut into blocks, each with its own random stream, so any worker can play any block.
"""

import hashlib
from importlib import import_module
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ...rules import Impossible, Scenario
from ...rules.scenario import is_plain
from ..tally import Tally
from .program import Program, compile_game

# Raise this whenever either kernel would count differently from the same seed.
STREAM_VERSION = 1
SEED_WORDS = 32
# Unless the first card simply wins, a kernel holds 128 bytes for each card in each stage.
MAX_CARD_STAGES = 1_000_000

KernelName = Literal["numba", "numpy"]


class Kernel(Protocol):
    """What a module needs in order to be a kernel."""

    def play(
        self,
        program: Program,
        cards: int,
        seeds: NDArray[np.uint64],
        games: NDArray[np.int64],
        tally: Tally,
    ) -> None:
        """For each block b, add to `tally` the `games[b]` games that `seeds[b]` gives."""


def load_kernel(name: KernelName) -> Kernel:
    return import_module(f".{name}_kernel", __package__)


def block_size(scenario: Scenario) -> int:
    """Games in a block: about a million card-games, or fewer for a few cards or many shapes.

    It fills the Numba kernel's lanes, and is an odd multiple of them because rows a power of two
    apart evict each other from the processor's cache.
    """
    weight = scenario.cards * (1 + scenario.game.scoring_steps // 1000)
    return 128 * (min(2**13 // weight, 255) | 1)


def why_not_simulated(scenario: Scenario) -> Impossible | None:
    """Why a scenario cannot be played, or None if it can."""
    game = scenario.game
    if not game.winnable:
        return Impossible("the balls that are called cannot complete the pattern")
    most_cards = MAX_CARD_STAGES // len(game.goals)
    if scenario.cards > most_cards and not is_plain(game, scenario.question):
        return Impossible(
            f"cards={scenario.cards} is too many to simulate with these stages, prizes and "
            f"my_cards, where the limit is {most_cards:,}",
            "add games=0 for any exact answer alone",
        )
    return None


def simulate(scenario: Scenario, seed: int, start: int, stop: int, kernel: KernelName) -> Tally:
    """Count games `start` to `stop` of a scenario that can be won. `start` must begin a block."""
    if why_not := why_not_simulated(scenario):
        raise why_not
    size = block_size(scenario)
    if start % size:
        raise ValueError(f"game {start} does not begin a block of {size}")
    games = np.diff([*range(start, stop, size), stop]).astype(np.int64)

    # Philox is counter-based, four words to a count, so it jumps straight to the first block.
    name = hashlib.sha256(f"{scenario.game.digest} {scenario.cards} {seed}".encode()).digest()
    philox = np.random.Philox(
        key=int.from_bytes(name[:16]), counter=start // size * SEED_WORDS // 4
    )
    seeds = philox.random_raw((len(games), SEED_WORDS))

    tally = Tally.empty(scenario.game, scenario.question)
    program = compile_game(scenario.game, scenario.question)
    load_kernel(kernel).play(program, scenario.cards, seeds, games, tally)
    return tally
