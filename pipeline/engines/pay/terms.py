"""Inclusion–exclusion over the ways of some rows, in whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, perm, prod

import numpy as np

from .rows import Row
from .urns import Urn, ways_to_start

_STEPS_TO_START = 100  # and as many for each card of a deck, to find its wild cells
_SHARES_FOR_A_WAY = 4  # of the steps that are left, if the ways to come shared them equally


class TooLong(Exception):
    """No exact method applies, or none would finish soon."""


class Steps:
    """A budget of work that several sums share."""

    def __init__(self, left: int) -> None:
        self.left = left

    def take(self, steps: int, more_such: float = 0) -> None:
        """Later ways seldom cost less, so a sum that could not finish is given up early."""
        if steps * max(more_such / _SHARES_FOR_A_WAY, 1) > self.left:
            raise TooLong
        self.left -= steps


def cells_of_ways(row: Row) -> list[tuple[int, ...]]:
    if row.ways.listed is None:
        raise TooLong
    cells = np.array(row.game.live_cells)
    return [tuple(sorted(cells[way].tolist())) for way in row.ways.listed]


class Terms:
    """The chance that any of the rows that were added so far is met.

    A term says which cells must be marked by each limit. It is an integer with a bit for every
    (limit, cell), so that the term for two ways together is their bitwise or.
    """

    def __init__(self, rows: Sequence[Row], steps: Steps) -> None:
        """`rows` are all that may be added, in order."""
        game, self._steps = rows[0].game, steps
        steps.take(_STEPS_TO_START * (1 + len(game.deck or ())))
        self._ways_left = sum(row.ways.count for row in rows)
        self._limits = sorted({row.within for row in rows})
        self._width = game.variant.cells
        cells = sum(1 << cell for cell in {cell for row in rows for cell in row.game.live_cells})
        starts = ways_to_start(game, cells, self._limits)
        # Each start is given the same number of orders in all, so that they add as whole numbers.
        orders = {urns: prod(self._orders_of_urn(urn, 0) for urn in urns) for urns in starts}
        common = lcm(*set(orders.values()))
        self._starts = [(urns, count * common // orders[urns]) for urns, count in starts.items()]
        self._steps_for_a_term = 2 * len(self._limits) * sum(map(len, starts))
        self._signs = {0: 1}  # how often each term counts in the chance that no way is complete
        self._orders = {0: common * starts.total()}  # of calls for the cells, that meet each term
        self.rows_added = 0

    @property
    def chance(self) -> Fraction:
        none_met = sum(sign * self._orders[term] for term, sign in self._signs.items())
        return 1 - Fraction(none_met, self._orders[0])

    def add(self, row: Row) -> None:
        levels = [at for at, limit in enumerate(self._limits) if limit >= row.within]
        from_then_on = sum(1 << at * self._width for at in levels)
        for cells in cells_of_ways(row):
            way = from_then_on * sum(1 << cell for cell in cells)
            new = {term | way for term in self._signs}.difference(self._orders)
            self._steps.take(len(self._signs) + self._steps_for_a_term * len(new), self._ways_left)
            self._ways_left -= 1
            self._orders.update({term: self._count_orders(term) for term in new})
            for term, sign in list(self._signs.items()):
                joined = term | way
                left = self._signs.pop(joined, 0) - sign
                if left and self._orders[joined]:
                    self._signs[joined] = left
        self.rows_added += 1

    def _count_orders(self, term: int) -> int:
        total = 0
        for urns, orders in self._starts:
            for urn in urns:
                orders *= self._orders_of_urn(urn, term)
            total += orders
        return total

    def _orders_of_urn(self, urn: Urn, term: int) -> int:
        """The cells with the earliest limit take their calls first, then those with the next."""
        orders, placed = 1, 0
        for called in urn.called:
            needed = (term & urn.cells).bit_count()
            if needed > called:
                return 0
            if needed > placed:
                orders *= perm(called - placed, needed - placed)
            term, placed = term >> self._width, needed
        return orders * perm(urn.balls - placed, urn.cells.bit_count() - placed)
