"""The other cards in the game that a row waits for, weighed by the chance that they wait too."""

from collections.abc import Mapping
from functools import lru_cache
from math import perm

import numpy as np
from numpy.typing import NDArray

from ...rules import Game, Scenario
from ..exact import Odds, exact_odds, why_not_exact
from ..exact.binomial import Floats
from ..exact.markings import count_markings
from ..exact.reach import MAX_STATES
from ..simulation.program import Bytes

_DEALT_FOR_EACH = 4  # card that plays, where few games would last long enough


@lru_cache(maxsize=8)  # a slow table asks again after each pause
def odds_of(scenario: Scenario) -> Odds | None:
    """Those of the game, if they are exact."""
    game, cards = scenario.game, scenario.cards
    return None if why_not_exact(game, cards) else exact_odds(game, [cards])[0]


def chances_of_lasting(odds: Odds) -> Floats:
    """That the game goes on after 0, 1, 2, ... calls, up to the last, where the chance is 0."""
    return np.append(odds.pmf[::-1].cumsum()[::-1], 0)


def can_be_worked_out(scenario: Scenario) -> bool:
    """Whether the rivals are independent cards that depend on the calls only by their columns."""
    game = scenario.game
    if game.strips or game.variant.ticket or game.calling.wild or game.prizes != 1:
        return False
    states = (game.variant.pool_size + 1) ** len(game.last_stage_alone.cells_by_pool)
    return states <= MAX_STATES and odds_of(scenario) is not None


def draw_wins(
    scenario: Scenario, called_at: Mapping[int, Bytes], earliest: Bytes, fractions: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """The call on which a rival first wins each game, given that it is not before `earliest`.

    Also returns the chance of that condition. `called_at` has each pool's (ball, game).
    """
    game = scenario.game.last_stage_alone
    table = _none_has_won(game, scenario.cards - 1)
    by_pool = np.array([called_at[pool] for pool in game.cells_by_pool])

    def none_has_won(calls: NDArray[np.integer]) -> Floats:
        called = (by_pool < calls.astype(np.uint8)).view(np.uint8).sum(axis=1, dtype=np.uint8)
        return np.asarray(table[tuple(called)])

    chance = none_has_won(earliest - 1)
    level, without_a_win = fractions * chance, np.zeros(len(chance), np.int64)
    for bit in reversed(range(game.calls.bit_length())):  # a binary search
        without_a_win += (none_has_won(without_a_win + 2**bit) > level) * 2**bit
    return without_a_win + 1, chance


def with_spares(scenario: Scenario) -> int:
    """How many cards to deal for `pick_wins`; or the game's own, if they must all play."""
    game, cards = scenario.game, scenario.cards
    if game.earlier or game.prizes != 1 or cards % game.strip_size or cards == game.strip_size:
        return cards
    return min(_DEALT_FOR_EACH * cards, len(game.deck) if game.deck else _DEALT_FOR_EACH * cards)


def pick_wins(
    scenario: Scenario, won_at: Bytes, earliest: Bytes
) -> tuple[NDArray[np.int64], Floats]:
    """As `draw_wins`, from more cards than play. `won_at` is (card, game), counted from 0.

    Any of the strips after ours could as well be the rivals. So the chance is the share of those
    choices in which all wait, and the first that do wait are played.
    """
    size = scenario.game.strip_size
    wins = won_at.reshape(-1, size, len(earliest)).min(axis=1).astype(np.int16) + 1
    waits, rivals = wins[1:] >= earliest, scenario.cards // size - 1
    shares = np.append(1, (1 - rivals / np.arange(len(waits), 0, -1)).clip(0).cumprod())
    plays = waits & (waits.cumsum(axis=0, dtype=np.int32) <= rivals)
    first = wins[1:].min(axis=0, where=plays, initial=scenario.game.calls)
    return np.minimum(wins[0], first).astype(np.int64), shares[(~waits).sum(axis=0)]


@lru_cache(maxsize=4)
def _none_has_won(game: Game, cards: int) -> Floats:
    """The chance for so many cards, with an axis for the balls that are called in each pool."""
    lost, balls = count_markings(game)[1].astype(float), game.variant.pool_size
    for cells in game.cells_by_pool.values():
        orders = [
            [
                perm(called, marks) * perm(balls - called, cells - marks)
                for called in range(balls + 1)
            ]
            for marks in range(cells + 1)
        ]
        lost = np.tensordot(lost, np.array(orders, float) / float(perm(balls, cells)), (0, 0))
    return np.asarray(lost**cards)
