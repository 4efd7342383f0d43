"""The rest of a game among independent random cards, none of which has won, exactly.

With w balls called from each pool, a card that has not won is still without a win in a later state
n with the chance q(n) / q(w). The rest is as for a whole game, over the states that follow w.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ...rules import InputError
from ...rules.position import Position
from .binomial import Floats
from .lengths import length_figures
from .markings import count_markings, count_near_wins
from .reach import why_not_exact
from .states import States, chance_of_markings, states_after


def is_exact_from(position: Position, cards: int) -> bool:
    game = position.game
    is_first_ball_to_come = game.calling.wild and not position.called
    if game.earlier or game.variant.ticket or is_first_ball_to_come or (game.strips and cards > 1):
        return False
    return not why_not_exact(replace(game, strips=False), max(cards, 2))


def cdf_from(position: Position, cards: int) -> Floats:
    """(call,) the chance that the game has ended by the 1st, 2nd, ... call from its start."""
    game = position.game
    slabs = _given_no_win(states_after(position))
    over, going, _ = np.sum([length_figures(slab, game, [cards])[0] for slab in slabs], axis=0)
    cdf: Floats = np.where(over < 0.5, over, 1 - going)
    cdf[: len(position.called) + 1] = 0
    cdf[game.calls - len(position.wild) :] = 1
    return cdf[1:]


def _given_no_win(slabs: Iterator[States]) -> Iterator[States]:
    """The same states, for a card that had not won in the first of them."""
    first = next(slabs)
    won, lost = first.won[0], first.lost[0]
    if not lost:
        raise InputError("every possible card has won by now", "give fewer balls")
    for slab in chain([first], slabs):
        # Subtract the smaller pair, which loses fewer digits.
        since = slab.won - won if won < lost else lost - slab.lost
        yield replace(
            slab,
            won=(since / lost).clip(0, 1),
            lost=(slab.lost / lost).clip(0, 1),
            wins_next=slab.wins_next / lost,
        )


def one_away_chance(position: Position, ways: NDArray[np.bool_]) -> float:
    """The chance that a card which has not won needs one ball. `ways` are its (way, cell)."""
    wins, losses = count_markings(position.game)
    near = count_near_wins(position.game, ways) - wins
    return chance_of_markings(position, near) / chance_of_markings(position, losses)
