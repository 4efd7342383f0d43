"""Cards that share no ball, as one card alone or those of one strip, under shuffled calling.

Whichever balls they hold, t calls are then any t of the balls. So the sets of t balls with which
just j of K cards have won are the coefficient of x^t in C(K, j) · W^j · L^(K − j) · (1 + x)^others,
where W and L count one card's winning and losing markings by their size.
"""

from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from .markings import count_markings

Polynomial = NDArray[Any]  # of Python's own integers, from x^0 up


def shares_no_ball(game: Game, cards: int) -> bool:
    """Whether this method is the one for so many of a game's cards."""
    plainly_shuffled = not (game.calling.in_turn or game.calling.wild)
    return plainly_shuffled and cards <= game.strip_size


def chances_still_going(game: Game, cards: int, prizes: int) -> list[Fraction]:
    """After 0, 1, 2, ... calls, the chance that fewer than `prizes` of the cards have won."""
    wins, losses = (_powers(_by_size(markings), cards) for markings in count_markings(game))
    too_few: Any = sum(
        comb(cards, winners) * np.convolve(wins[winners], losses[cards - winners])
        for winners in range(prizes)
    )
    others = game.calls - cards * len(game.live_cells)
    sets = np.convolve(too_few, np.array([comb(others, n) for n in range(others + 1)], object))
    return [Fraction(count, comb(game.calls, calls)) for calls, count in enumerate(sets)]


def _by_size(markings: NDArray[np.int64]) -> Polynomial:
    marks = np.indices(markings.shape).sum(axis=0)
    return np.array([int(markings[marks == m].sum()) for m in range(marks.max() + 1)], object)


def _powers(polynomial: Polynomial, most: int) -> list[Polynomial]:
    return list(accumulate([polynomial] * most, np.convolve, initial=np.ones(1, object)))
