"""Where pools play the same part in a pattern, one state stands for all its reorderings."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .binomial import Floats


def alike_pools(wins: NDArray[np.int64], start: tuple[int, ...]) -> list[list[int]]:
    """Groups of the pools that can swap places in the game. The first group has pool 0."""

    def can_swap(one: int, other: int) -> bool:
        return start[one] == start[other] and np.array_equal(wins, wins.swapaxes(one, other))

    groups: dict[int, list[int]] = {}
    for pool in range(wins.ndim):
        twin = next((earlier for earlier in groups if can_swap(earlier, pool)), pool)
        groups.setdefault(twin, []).append(pool)
    return list(groups.values())


class DistinctStates:
    """One state for each set of reorderings: the one whose calls rise within each group of pools.

    The caller loops over the calls from pool 0, so the arrays here cover only the other pools.
    `ways_by_pool` has the ways to call 0, 1, 2, ... balls from each of those.
    """

    def __init__(self, ways_by_pool: list[Floats], groups: list[list[int]]) -> None:
        rows = [[pool - 1 for pool in group if pool] for group in groups]
        lengths = [len(each) for each in ways_by_pool]
        called = np.indices(lengths, np.uint8).reshape(len(lengths), -1)
        for group in rows:
            called[group] = np.sort(called[group], axis=0)
        own_ways = reduce(np.multiply.outer, ways_by_pool).ravel()
        ways = np.bincount(np.ravel_multi_index(tuple(called), lengths), own_ways)

        (kept,) = ways.nonzero()
        self._places = kept[np.argsort(called[:, kept].sum(axis=0), kind="stable")]
        self._called, self._ways = called[:, self._places], ways[self._places]
        self._twins_of_first = self._called[rows[0]]

    def beside(self, first_calls: int) -> tuple[NDArray[np.intp], NDArray[np.uint8], Floats]:
        """The states with `first_calls` calls from pool 0, sorted by their total calls.

        Returns their flat indexes among all states of the other pools, their calls from those pools
        as (pool, state), and the ways to call them, with every reordering counted.
        """
        twins = self._twins_of_first
        kept = np.flatnonzero((twins >= first_calls).all(axis=0))
        reorderings = (1 + len(twins)) / (1 + (twins[:, kept] == first_calls).sum(axis=0))
        return self._places[kept], self._called[:, kept], self._ways[kept] * reorderings
