"""Count the winning ways to mark one card, by the number of marks in each pool."""

from functools import lru_cache
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from ...rules import Game

Counts = NDArray[np.int64]
_SLAB = 512  # settings of the low bits that are handled at a time, to stay in the cache


def count_markings(game: Game) -> tuple[Counts, Counts]:
    """The winning and the losing markings of the live cells, with an axis for each pool.

    `wins[2, 0, 1]` counts the sets of two cells of the first pool and one of the third that win.
    """
    bit = {cell: 1 << index for index, cell in enumerate(game.live_cells)}
    masks = np.array([sum(bit[cell] for cell in shape) for shape, _ in game.live_shapes], np.uint32)
    sizes = tuple(game.cells_by_pool.values())
    every = np.ones((), np.int64)
    for size in sizes:
        every = np.multiply.outer(every, [comb(size, marks) for marks in range(size + 1)])
    wins = _count_wins(masks.tobytes(), game.goal.need, sizes)
    return wins, every - wins


def count_near_wins(game: Game, ways: NDArray[np.bool_]) -> Counts:
    """The markings that lack at most one cell of one of the ways to win, which are (way, cell)."""
    bits = 1 << np.arange(len(game.live_cells))
    live = ways[:, game.live_cells]
    masks = np.unique(((live @ bits)[:, None] - bits)[live]).astype(np.uint32)
    return _count_wins(masks.tobytes(), 1, tuple(game.cells_by_pool.values()))


@lru_cache(maxsize=4)  # games that differ only in their calling or card count reuse the result
def _count_wins(packed_masks: bytes, need: int, sizes: tuple[int, ...]) -> Counts:
    """Count the winning markings. A marking has a bit for each cell, split into high and low."""
    masks = np.frombuffer(packed_masks, np.uint32)  # they come as bytes to be a small cache key
    axes = [size + 1 for size in sizes]
    step = [prod(axes[pool + 1 :]) for pool, size in enumerate(sizes) for _ in range(size)]
    low_bits = len(step) // 2
    low_class, high_class = _classes(step[:low_bits]), _classes(step[low_bits:])
    by_class = {index: np.flatnonzero(high_class == index) for index in np.unique(high_class)}
    shape_high, shape_low = np.divmod(masks, 1 << low_bits)
    # Shapes with the same high bits are tested together, as there may be thousands.
    by_high = {
        high: shape_low[shape_high == high, None].astype(np.uint16)
        for high in np.unique(shape_high)
    }

    wins = np.zeros(prod(axes), np.int64)
    for first in range(0, len(low_class), _SLAB):
        low = np.arange(first, min(first + _SLAB, len(low_class)), dtype=np.uint16)
        complete = np.zeros((len(high_class), len(low)), np.min_scalar_type(len(masks)))
        for high, needed in by_high.items():
            complete[high] = ((low & needed) == needed).sum(axis=0, dtype=complete.dtype)
        for bit in range(len(step) - low_bits):  # add the shapes of each subset of the high bits
            halves = complete.reshape(-1, 2, len(low) << bit)
            halves[:, 1] += halves[:, 0]
        won = (complete >= need).view(np.uint8)
        for index, rows in by_class.items():
            np.add.at(
                wins,
                index + low_class[low],
                won[rows].sum(axis=0, dtype=np.uint16).astype(np.int64),
            )
    wins.flags.writeable = False
    return wins.reshape(axes)


def _classes(step: list[int]) -> Counts:
    """For each setting of some bits, the sum of the steps of the bits that are set."""
    classes = np.zeros(1, np.int64)
    for each in step:
        classes = np.concatenate([classes, classes + each])
    return classes


def count_turning_marks(wins: Counts, axis: int) -> Counts:
    """Count the (losing marking, unmarked cell of pool `axis`) pairs in which that cell would win.

    Indexed like `wins`, by the marking without the cell.
    """
    wins = np.moveaxis(wins, axis, -1)
    size = wins.shape[-1] - 1
    marks = np.arange(size)
    turning = np.zeros_like(wins)
    turning[..., :-1] = (marks + 1) * wins[..., 1:] - (size - marks) * wins[..., :-1]
    return np.moveaxis(turning, -1, axis)
