"""A game's rules as the flat arrays that both kernels read.

Only what can matter is kept: the live cells, and the balls of their pools. Here cells and balls
are numbered from 0 in that reduced order, pool by pool, and the first call comes at time 0.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from .draws import Draws, plan_draws

NEVER = 255  # later than any call


class Program(NamedTuple):
    pool_size: int
    # Calling: draw `calls`; a ball's time is its draw * call_stride + its call_offset.
    calls: Draws
    call_stride: int
    call_offsets: NDArray[np.uint8]  # (ball,)
    # Dealing: draw `deal`, a sample for each pool, or take cards from the deck.
    deal: Draws
    deck: NDArray[np.uint8]  # (card, cell) balls; no rows for random cards
    # Scoring: shape s is shape_cells[shape_edges[s]:shape_edges[s + 1]].
    shape_cells: NDArray[np.uint8]
    shape_edges: NDArray[np.uint32]
    shape_kinds: NDArray[np.int32]  # (shape,) index into the game's kinds, or -1
    need: int


@lru_cache(maxsize=8)
def compile_game(game: Game) -> Program:
    """The program for a game that can be won."""
    variant, calling, cells = game.variant, game.calling, game.live_cells
    size = variant.pool_size
    cells_in = game.cells_by_pool
    pools = list(cells_in)

    if calling.in_turn:
        calls, stride = plan_draws(size, [size] * len(pools)), len(calling.pools)
        offsets = [calling.pools.index(pool) for pool in pools]
    else:
        calls, stride = plan_draws(game.calls, [size * len(pools)]), 1
        offsets = [0] * len(pools)

    deck = np.empty((0, len(cells)), np.uint8)
    if game.deck is not None:
        renumber = np.zeros(variant.balls + 1, np.uint8)
        renumber[[ball for pool in pools for ball in variant.balls_of(pool)]] = range(
            len(pools) * size
        )
        deck = np.ascontiguousarray(renumber[game.deck.cards[:, cells]])

    place = {cell: index for index, cell in enumerate(cells)}
    kinds = {kind: index for index, kind in enumerate(game.kinds)}
    shapes = game.live_shapes
    return Program(
        pool_size=size,
        calls=calls,
        call_stride=stride,
        call_offsets=np.repeat(offsets, size).astype(np.uint8),
        deal=plan_draws(size, list(cells_in.values())),
        deck=deck,
        shape_cells=np.array([place[cell] for shape, _ in shapes for cell in shape], np.uint8),
        shape_edges=np.cumsum([0, *(len(shape) for shape, _ in shapes)], dtype=np.uint32),
        shape_kinds=np.array([kinds.get(kind, -1) for _, kind in shapes], np.int32),
        need=game.goal.need,
    )
