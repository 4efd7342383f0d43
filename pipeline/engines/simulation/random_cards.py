"""Whole random cards, as the NumPy kernel deals them."""

from functools import lru_cache

import numpy as np
from numpy.random import BitGenerator

from ...rules import Calling, Game, Goal, Variant
from .numpy_kernel.deal import deal
from .program import Bytes, compile_game


def random_cards(variant: Variant, cards: int, seed: int, strips: bool = False) -> Bytes:
    """The numbers on random cards, (card, row, column), with one in the centre too.

    A ticket has no blanks here; `Variant.lay_out` puts them in. The last strip may be partial.
    """
    balls = deal_whole_cards(np.random.SFC64(seed), variant, strips, cards, games=1)
    return (balls[..., 0].T + 1).reshape(cards, variant.rows, variant.columns)


def deal_whole_cards(
    rng: BitGenerator, variant: Variant, strips: bool, cards: int, games: int
) -> Bytes:
    """The balls, counted from 0, as (cell, card, game), with the cells row by row."""
    every_cell = blackout(variant, Calling(tuple(range(variant.pools))), strips)
    balls = np.zeros((variant.cells, cards, games), np.uint8)
    balls[list(every_cell.live_cells)] = deal(rng, compile_game(every_cell), cards, games)
    return balls


@lru_cache(maxsize=8)
def blackout(variant: Variant, calling: Calling, strips: bool = False) -> Game:
    """A game on random cards that needs every cell which this calling can mark."""
    cells = tuple(cell for cell in range(variant.cells) if variant.pool_of(cell) in calling.pools)
    goal = Goal(variant.rows, variant.columns, (cells,), ("",))
    no_ball_for_centre = variant.balls < variant.cells
    return Game(variant, goal, no_ball_for_centre, calling, strips=strips)
