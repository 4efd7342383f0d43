"""Play a stretch of a scenario's endless, reproducible sequence of games.

The sequence is cut into blocks, each with its own random stream, so any worker can play any block.
A nested game's stream gives the calls first and then the cards in order. Neither the stream nor
the block's size depends on the number of cards, so one deal serves any card counts at once.
"""

import hashlib
from collections.abc import Sequence
from importlib import import_module
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ...rules import Impossible, Scenario
from ...rules.scenario import is_plain
from ..tally import Tally
from .program import NESTED_BLOCK, Program, compile_game

# Raise this whenever either kernel would count differently from the same seed.
STREAM_VERSION = 1
SEED_WORDS = 32
# Unless the first card simply wins, a kernel holds 128 bytes for each card in each stage.
MAX_CARD_STAGES = 1_000_000
_BLOCKS_AT_A_TIME = 255 * 16  # their seeds take 1 MB

KernelName = Literal["numba", "numpy"]


class Kernel(Protocol):
    """What a module needs in order to be a kernel."""

    def play(
        self,
        program: Program,
        cards: Sequence[int],
        seeds: NDArray[np.uint64],
        games: NDArray[np.int64],
        tally: Tally,
    ) -> None:
        """For each block b, add to `tally` the `games[b]` games that `seeds[b]` gives.

        The tally is stacked, with a row for each of the card counts, which rise.
        """


def load_kernel(name: KernelName) -> Kernel:
    return import_module(f".{name}_kernel", __package__)


def block_size(scenario: Scenario) -> int:
    """Games in a block: about a million card-games, or fewer for a few cards or many shapes.

    It fills the Numba kernel's lanes, and is an odd multiple of them because rows a power of two
    apart evict each other from the processor's cache.
    """
    if scenario.game.nested:
        return NESTED_BLOCK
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


def can_share_deal(scenario: Scenario) -> bool:
    """Whether it can be played together with smaller card counts.

    A whole deck is played in the order of its file, so it is not the end of a shuffled deal. It
    still has the same calls as its parts.
    """
    return scenario.game.nested and scenario.cards != len(scenario.game.deck or ())


def simulate(scenario: Scenario, seed: int, start: int, stop: int, kernel: KernelName) -> Tally:
    """Count games `start` to `stop` of a scenario that can be won. `start` must begin a block."""
    return simulate_together(scenario, (), seed, start, stop, kernel).rows[0]


def simulate_together(
    scenario: Scenario, fewer: Sequence[int], seed: int, start: int, stop: int, kernel: KernelName
) -> Tally:
    """The same as a stacked tally: a row for each count of `fewer` cards, then the scenario's."""
    if why_not := why_not_simulated(scenario):
        raise why_not
    cards, size = [*fewer, scenario.cards], block_size(scenario)
    if start % size:
        raise ValueError(f"game {start} does not begin a block of {size}")
    if fewer and not can_share_deal(scenario):
        raise ValueError("only nested games share a deal, and not with the whole of a deck")
    if fewer and np.diff([0, *cards]).min() < 1:
        raise ValueError(f"the card counts must rise from 1 or more, and are {cards}")

    # Philox is counter-based, four words to a count, so it jumps straight to the first block.
    philox = np.random.Philox(key=_key(scenario, seed), counter=start // size * SEED_WORDS // 4)
    tally = Tally.empty(scenario.game, scenario.question).stacked(len(cards))
    program = compile_game(scenario.game, scenario.question)
    # With no games the kernel is still called once, which is how it is loaded ahead of time.
    for first in range(start, max(stop, start + 1), size * _BLOCKS_AT_A_TIME):
        starts = np.arange(first, min(first + size * _BLOCKS_AT_A_TIME, stop), size)
        seeds = philox.random_raw((len(starts), SEED_WORDS))
        load_kernel(kernel).play(program, cards, seeds, np.minimum(stop - starts, size), tally)
    return tally


def form_to_compile(scenario: Scenario, fewer: Sequence[int]) -> str:
    """A name for what the Numba kernel must compile to play these card counts, or "" if nothing."""
    from . import numba_kernel  # Numba is slow to import, and may be absent

    tally = Tally.empty(scenario.game, scenario.question).stacked(len(fewer) + 1)
    program = compile_game(scenario.game, scenario.question)
    return numba_kernel.form_to_compile(program, [*fewer, scenario.cards], tally)


def _key(scenario: Scenario, seed: int) -> int:
    """What tells one sequence of games from another.

    A nested game's leaves out the prizes as well as the cards. Three prizes among three cards are
    written as "all", and those cards must still be the first three of four.
    """
    game = scenario.game
    name = game.for_one_prize.digest if game.nested else f"{game.digest} {scenario.cards}"
    return int.from_bytes(hashlib.sha256(f"{name} {seed}".encode()).digest()[:16])
