"""Count a stretch of a scenario's endless, reproducible sequence of games, with either kernel."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Literal, Protocol

import numpy as np

from ...rules import Impossible, Scenario
from ...rules.scenario import is_plain
from ..tally import Tally
from .program import Program, compile_game
from .stream import Stream

# Unless the first card simply wins, the Numba kernel holds 128 bytes for each card in each stage.
MAX_CARD_STAGES = 1_000_000

# "auto" is Numba in a process that can use it, and NumPy in any other.
KernelName = Literal["auto", "numba", "numpy"]


class Kernel(Protocol):
    """What a module needs in order to be a kernel."""

    def count(self, program: Program, cards: Sequence[int], stream: Stream, tally: Tally) -> None:
        """Add the stream's games to a stacked tally, which has a row for each rising card count."""


@cache
def usable_kernel(name: KernelName) -> KernelName:
    """What "auto" comes to in this process. Any other name stands."""
    if name != "auto":
        return name
    try:
        _load_kernel("numba")
    except ImportError:
        return "numpy"
    return "numba"


def _load_kernel(name: KernelName) -> Kernel:
    return import_module(f".{usable_kernel(name)}_kernel", __package__)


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
    """Count games `start` to `stop` of a scenario that can be won."""
    return simulate_together(scenario, (), seed, start, stop, kernel).rows[0]


def simulate_together(
    scenario: Scenario, fewer: Sequence[int], seed: int, start: int, stop: int, kernel: KernelName
) -> Tally:
    """The same as a stacked tally: a row for each count of `fewer` cards, then the scenario's."""
    if why_not := why_not_simulated(scenario):
        raise why_not
    cards = [*fewer, scenario.cards]
    if fewer and not can_share_deal(scenario):
        raise ValueError("only nested games share a deal, and not with the whole of a deck")
    if fewer and np.diff([0, *cards]).min() < 1:
        raise ValueError(f"the card counts must rise from 1 or more, and are {cards}")
    tally = Tally.empty(scenario.game, scenario.question).stacked(len(cards))
    program = compile_game(scenario.game, scenario.question)
    _load_kernel(kernel).count(program, cards, Stream.of(scenario, seed, start, stop), tally)
    return tally


def form_to_compile(scenario: Scenario, fewer: Sequence[int]) -> str:
    """A name for what the Numba kernel must compile to play these card counts, or "" if nothing."""
    from . import numba_kernel  # Numba is slow to import, and may be absent

    tally = Tally.empty(scenario.game, scenario.question).stacked(len(fewer) + 1)
    program = compile_game(scenario.game, scenario.question)
    return numba_kernel.form_to_compile(program, [*fewer, scenario.cards], tally)
