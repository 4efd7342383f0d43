"""The exact chance that a card meets any of some rows. docs/pay.md has the method."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import lcm, perm, prod

import numpy as np

from ...rules import Game
from ...rules.pattern import MAX_SHAPES
from ..exact import exact_odds, why_not_exact
from ..exact.binomial import Floats
from ..exact.one_strip import chances_still_going, shares_no_ball
from .rows import Figure, Row, is_outdone
from .urns import Urn, ways_to_start

_MOST_STEPS = 12_000_000  # of inclusion–exclusion, which is a few seconds
_STEPS_FOR_A_CARD = 100  # of a deck, to find its wild cells
_FEW_WAYS = 12  # up to here, inclusion–exclusion is quicker than the exact engine
_MOST_SOLVES = 300  # for the pairs of rows
_ROUNDING = 1e-14  # of the exact engine's floats, which it gives unless the balls are shuffled


class _TooLong(Exception):
    """No exact method applies, or none would finish soon."""


def exact_figures(rows: Sequence[Row], pays_all: bool) -> Floats:
    """(figure, row), and NaN where there is no exact answer or the rule has no use for one."""
    figures = np.full((len(Figure), len(rows)), np.nan)
    figures[Figure.HIGHEST] = list(_highest(rows))
    if pays_all:
        unions = _Unions(len(rows) + _MOST_SOLVES)
        own = [unions.chance_or_none([row]) for row in rows]
        figures[Figure.MET] = [np.nan if chance is None else float(chance) for chance in own]
        figures[Figure.TOTAL] = _totals(rows, own, unions)
    return figures


def _highest(rows: Sequence[Row]) -> Iterator[float]:
    """Each row adds its chance of being the highest to that of any row so far."""
    unions, needed = _Unions(len(rows)), list[Row]()
    before: Fraction | None = Fraction()
    rounding = 0 if shares_no_ball(rows[0].game, 1) else _ROUNDING
    for row in rows:
        if is_outdone(row, needed):
            yield 0
            continue
        needed.append(row)
        after = unions.chance_or_none(needed, among=rows)
        if before is None or after is None:
            yield np.nan
        else:
            yield float(after - before) if after - before > rounding * after else 0
        before = after


def _totals(rows: Sequence[Row], own: Sequence[Fraction | None], unions: "_Unions") -> Floats:
    both = np.diag([np.nan if chance is None else float(chance) for chance in own])
    for first, second in combinations(range(len(rows)), 2):
        one, other = own[first], own[second]
        either = unions.chance_or_none([rows[first], rows[second]])
        if one is None or other is None or either is None:
            return np.full(len(rows), np.nan)
        both[first, second] = both[second, first] = float(one + other - either)
    return np.asarray(both @ [row.pays for row in rows])


class _Unions:
    """Works out the chance that any of some rows is met, within one budget for all of them."""

    def __init__(self, most_solves: int) -> None:
        self._solves_left, self._steps_left = most_solves, _MOST_STEPS
        self._terms: _Terms | None = None

    def chance_or_none(self, rows: Sequence[Row], among: Sequence[Row] = ()) -> Fraction | None:
        """With `among`, the rows are those of the call before and more, and its work is reused."""
        if any(row.within is None for row in rows):
            return None
        try:
            few = sum(row.ways.count for row in rows) <= _FEW_WAYS
            if not (few and _has_terms(rows[0].game)) and (one := _as_one_pattern(rows)):
                return self._solve(*one)
            if self._terms is None or not among:
                self._steps_left -= _STEPS_FOR_A_CARD * len(rows[0].game.deck or ())
                if self._steps_left < 0 or not _has_terms(rows[0].game):
                    raise _TooLong
                self._terms = _Terms(among or rows)
            for row in rows[self._terms.rows_added :]:
                self._steps_left = self._terms.add(row, self._steps_left)
            return self._terms.chance
        except _TooLong:
            self._steps_left = 0
            return None

    def _solve(self, game: Game, limit: int) -> Fraction:
        self._solves_left -= 1
        if self._solves_left < 0:
            raise _TooLong
        return _one_card_cdf(game)[limit]


def _has_terms(game: Game) -> bool:
    """Whether inclusion–exclusion applies. With wild numbers, it must know the cards."""
    return not game.calling.wild or game.deck is not None


def _as_one_pattern(rows: Sequence[Row]) -> tuple[Game, int] | None:
    """If only one limit matters, a game of all the rows' shapes that the exact engine can solve."""
    if rows[0].game.deck is not None:
        return None
    limits: dict[Game, int] = defaultdict(int)
    for row in rows:
        limits[row.game] = max(limits[row.game], row.within or 0)
    (game, limit), *others = limits.items()
    if others:
        if len(set(limits.values())) > 1 or sum(row.ways.count for row in rows) > MAX_SHAPES:
            return None
        shapes = tuple({cells: None for row in rows for cells in _cells_of_ways(row)})
        game = replace(
            game, goal=replace(game.goal, shapes=shapes, kinds=("",) * len(shapes), need=1)
        )
    return None if why_not_exact(game) else (game, limit)


@lru_cache(maxsize=64)
def _one_card_cdf(game: Game) -> list[Fraction]:
    """By 0, 1, 2, ... calls. Fractions lose no digits when a small chance is their difference."""
    if shares_no_ball(game, 1):
        return [1 - going for going in chances_still_going(game, 1, 1)]
    return [Fraction(), *map(Fraction, exact_odds(game, [1])[0].cdf)]


def _cells_of_ways(row: Row) -> list[tuple[int, ...]]:
    if row.ways.listed is None:
        raise _TooLong
    cells = np.array(row.game.live_cells)
    return [tuple(sorted(cells[way].tolist())) for way in row.ways.listed]


class _Terms:
    """Inclusion–exclusion over the ways of some rows.

    A term says which cells must be marked by each limit. It is an integer with a bit for every
    (limit, cell), so that the term for two ways together is their bitwise or.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        game = rows[0].game
        self._limits = sorted({row.within for row in rows if row.within})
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

    def add(self, row: Row, steps_left: int) -> int:
        """Add the row's ways, and return how many steps are left."""
        levels = [at for at, limit in enumerate(self._limits) if limit >= (row.within or 0)]
        from_then_on = sum(1 << at * self._width for at in levels)
        for cells in _cells_of_ways(row):
            steps_left -= len(self._signs)
            way = from_then_on * sum(1 << cell for cell in cells)
            new = {term | way for term in self._signs}.difference(self._orders)
            steps_left -= self._steps_for_a_term * len(new)
            if steps_left < 0:
                raise _TooLong
            self._orders.update({term: self._count_orders(term) for term in new})
            for term, sign in list(self._signs.items()):
                joined = term | way
                left = self._signs.pop(joined, 0) - sign
                if left and self._orders[joined]:
                    self._signs[joined] = left
        self.rows_added += 1
        return steps_left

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
            orders *= perm(called - placed, needed - placed)
            term, placed = term >> self._width, needed
        return orders * perm(urn.balls - placed, urn.cells.bit_count() - placed)
