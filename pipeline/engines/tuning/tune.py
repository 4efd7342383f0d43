"""Tune a set of cards by trying to improve each card in turn, for a fixed number of rounds."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...rules import Deck, InputError, Scenario, Variant
from ..simulation import why_not_simulated
from ..simulation.program import Bytes
from .costs import tie_costs
from .pilot import pilot_histograms

# The time that tuning takes grows with the square of each of these two.
MAX_CARDS = 1000
MAX_SHAPE_CELLS = 60_000  # in all the shapes of all the cards

# Only improvements are kept. For 100 cards, annealing over twice as many rounds did no better.
_ROUNDS = 30
_TRIES = 100  # changes that are tried at each visit to a card


def check_tunable(scenario: Scenario) -> None:
    game = scenario.game
    if game.strips:
        raise InputError(
            "tune=true changes the cards' numbers, so a strip would no longer hold every ball once",
            "drop tune, or deck=strips",
        )
    if why_not := why_not_simulated(scenario):
        raise why_not.after("tune=true has no game to tune for: ")
    if scenario.cards <= game.prizes_among(scenario.cards) and not game.earlier:
        raise InputError(
            "tune=true has nothing to improve, since every card gets a prize and none can tie",
            "deal more cards, or drop tune",
        )
    shape_cells = sum(len(cells) for stage in game.stages for cells, _ in stage.live_shapes)
    most = min(MAX_CARDS, MAX_SHAPE_CELLS // shape_cells)
    if scenario.cards > most:
        raise InputError(
            f"cards={scenario.cards} is past the limit of {most:,} for tuning this pattern",
            "ask for fewer, or drop tune",
        )
    if find_spec("numba") is None:
        raise InputError(
            "tune=true needs Numba, which is not installed", "install it, or drop tune"
        )


def tune(scenario: Scenario, start: Deck, seed: int, progress: Callable[[float], None]) -> Deck:
    """Improve on `start`, keeping its cards all different. `progress` is told the fraction done."""
    from .search import Rivals, improve_card  # Numba is slow to import

    game, variant = scenario.game, start.variant
    costs = tie_costs(game, list(pilot_histograms(replace(game, deck=start), seed)))
    rivals = Rivals.room_for(len(start), variant.balls, costs)
    cards, live_cells = start.cards.copy(), np.array(game.live_cells, np.uint8)

    rng = np.random.default_rng(seed).spawn(1)[0]  # independent of the stream that dealt the cards
    visits = _ROUNDS * len(cards)
    for visit in range(visits):
        card = visit % len(cards)
        lowest, highest = _ranges(variant, cards[card])
        cells = rng.choice(live_cells, _TRIES)
        balls = rng.integers(lowest[cells], highest[cells], endpoint=True).astype(np.uint8)
        improve_card(cards, card, cells, balls, costs, rivals)
        progress((visit + 1) / visits)
    return Deck(variant, cards.tobytes())


def _ranges(variant: Variant, card: Bytes) -> NDArray[np.int64]:
    """The lowest and the highest ball to try in each cell of a card, (2, cell)."""
    if variant.ticket is None:
        pools = [variant.balls_of(variant.pool_of(cell)) for cell in range(variant.cells)]
        return np.array([(pool[0], pool[-1]) for pool in pools]).T
    # A ticket keeps its blanks. Its columns keep rising if no number goes past halfway to the next.
    ranges = {}
    for column in variant.ticket.ranges:
        numbers = sorted(number for number in card.tolist() if number in column)
        halfway = [(low + high) // 2 + 1 for low, high in pairwise(numbers)]
        edges = pairwise([column.start, *halfway, column.stop])
        for number, (start, stop) in zip(numbers, edges, strict=True):
            ranges[number] = start, stop - 1
    return np.array([ranges[number] for number in card.tolist()]).T
