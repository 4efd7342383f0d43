"""The ways in which one card can win, and the chance that each is complete by some call.

A way is a choice of as many shapes as the pattern needs. With u cells in all, among T shuffled
balls, it is complete by call t with the chance C(t, u) / C(T, u), whichever numbers they hold.
"""

from functools import lru_cache, reduce
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from ..exact.binomial import Floats
from ..exact.reach import why_earlier_stages_matter
from ..simulation import Stream
from ..simulation.numpy_kernel import Generators, choose
from ..simulation.program import Bytes

Cells = NDArray[np.bool_]  # (..., live cell)
_MOST_LISTED = 2_000_000  # shapes, in all the ways together
_MOST_WAYS = 1e150  # so that counts of them, and their squares, are floats


def can_be_forced(game: Game) -> bool:
    """Whether the game ends just when some card has its last pattern, under shuffled calling."""
    if game.calling.in_turn or game.calling.wild or game.prizes != 1:
        return False
    if comb(len(game.live_shapes), game.goal.need) > _MOST_WAYS:
        return False
    return not (game.earlier and why_earlier_stages_matter(game))


class Ways:
    """For a game of one stage that can be forced."""

    def __init__(self, game: Game) -> None:
        self._balls, self._need = game.calls, game.goal.need
        self._shapes: Cells = np.array(
            [np.isin(game.live_cells, cells) for cells, _ in game.live_shapes]
        )
        shapes = len(self._shapes)
        # For each number of complete shapes on a card, how many of its ways are complete.
        self._ways_among = np.zeros(shapes + 1)
        for complete in range(self._need, shapes + 1):
            self._ways_among[complete] = min(comb(complete, self._need), _MOST_WAYS)
        self.count = float(self._ways_among[-1])
        self.listed: Cells | None = None  # (way, live cell), unless they are too many
        if self._ways_among[-1] * self._need <= _MOST_LISTED:
            self.listed = self._join(np.array([*combinations(range(shapes), self._need)]).T)
        # If the ways are too many to list, none is smaller than this.
        sizes = np.sort(self._shapes.sum(axis=1))[: self._need]
        are_apart = self._shapes.sum(axis=0).max() == 1
        smallest = sizes.sum() if are_apart else sizes[-1]
        self._sizes = np.array([smallest]) if self.listed is None else self.listed.sum(axis=1)

    def _join(self, shapes: NDArray[np.integer]) -> Cells:
        """The cells of each way, given its shapes as (shape of the way, way)."""
        return np.asarray(reduce(np.logical_or, (self._shapes[each] for each in shapes)))

    def _chances(self, sizes: NDArray[np.integer], limit: int) -> Floats:
        by_size = [comb(limit, size) / comb(self._balls, size) for size in range(sizes.max() + 1)]
        return np.take(np.array(by_size), sizes)

    def bound(self, limit: int) -> float:
        """One card's chance of a win by that call is at most this, the sum over its ways."""
        ways_of_each = self._ways_among[-1] / len(self._sizes)
        return float(ways_of_each * self._chances(self._sizes, limit).sum())

    def pick(self, stream: Stream, limit: int) -> tuple[Cells, Floats]:
        """A way for each game, (game, cell), and its chance divided by that of picking it."""
        stream = stream.branch("way")
        if self.listed is None:
            cells = self._join(choose(stream, len(self._shapes), self._need))
            return cells, self._ways_among[-1] * self._chances(cells.sum(axis=1), limit)
        totals = self._chances(self._sizes, limit).cumsum()
        picked = np.searchsorted(totals / totals[-1], Generators(stream).fractions(), "right")
        return self.listed[picked], np.full(stream.games, totals[-1])

    def count_complete(self, marked_at: Bytes, limit: int) -> Floats:
        """How many ways are complete by that call on each card, given its times as (cell, card)."""
        unmarked = self._shapes.astype(np.float32) @ (marked_at >= limit).astype(np.float32)
        return np.asarray(self._ways_among[np.count_nonzero(unmarked == 0, axis=0)])


ways_of = lru_cache(maxsize=4)(Ways)
