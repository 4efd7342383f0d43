"""A pay table's exact figures, from the chance that a card meets any of some rows.

docs/method.md has the method.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations, pairwise, takewhile
from math import prod
from typing import NamedTuple

import numpy as np

from ...rules import Game, Scenario
from ...rules.pattern import MAX_SHAPES
from ..exact import exact_odds, why_not_exact
from ..exact.binomial import Floats
from ..exact.one_strip import chances_still_going, shares_no_ball
from ..stopping import stop_if_withdrawn
from .rivals import chances_of_lasting, odds_of
from .rows import Figure, Row, in_groups, not_outdone
from .terms import Steps, Terms, TooLong, cells_of_ways

_MOST_STEPS = 12_000_000  # of inclusion–exclusion, which is a few seconds
_FEW_WAYS = 12  # up to here, inclusion–exclusion is quicker than the exact engine
_MOST_SOLVES = 40  # of patterns that span a whole card, besides one for each row
_MOST_OUTCOMES = 64  # of three groups or more, that are worked out one by one
_ROUNDING = 1e-14  # of the exact engine's floats, which it gives unless the balls are shuffled
_BELOW_ONE = np.nextafter(1, 0)


class Known(NamedTuple):
    """What is exact. All else is NaN."""

    figures: Floats  # (figure, row)
    hit_rate: float = np.nan
    # If several groups are paid: the (amount or chance, outcome) of their sum, or no outcomes.
    totals: Floats = np.empty((2, 0))


def exact_figures(rows: Sequence[Row], scenario: Scenario) -> Known:
    figures, totals = np.zeros((len(Figure), len(rows))), np.empty((2, 0))
    groups = sorted(in_groups(rows), key=lambda group: sum(row.ways.count for row in group))
    numbers = {row.place: number for number, row in enumerate(rows)}
    where = [[numbers[row.place] for row in group] for group in groups]
    unions = _Unions(scenario, len(rows))
    for group, own in zip(groups, where, strict=True):
        figures[:, own] = unions.highest(group)
    figures[Figure.TOTAL] *= [row.pays for row in rows]
    if len(groups) == 1:
        return Known(figures, unions.of_any_prize(rows))

    on_top, overall = not_outdone(rows), _Unions(scenario, len(rows))
    figures[Figure.HIGHEST] = 0
    figures[Figure.HIGHEST, [numbers[row.place] for row in on_top]] = overall.highest(on_top)
    pays = [np.array([*(row.pays for row in group), 0]) for group in groups]
    try:
        for first, second in combinations(range(len(groups)), 2):
            both = unions.jointly([groups[first], groups[second]])
            figures[Figure.TOTAL, where[first]] += (both @ pays[second])[:-1]
            figures[Figure.TOTAL, where[second]] += (pays[first] @ both)[:-1]
    except TooLong:
        figures[Figure.TOTAL] = np.nan
    if len(groups) == 2 or prod(map(len, pays)) <= _MOST_OUTCOMES:
        with suppress(TooLong):
            jointly = unions.jointly(groups)
            totals = np.array([reduce(np.add.outer, pays).ravel(), jointly.ravel()])
    return Known(figures, overall.of_any_prize(on_top), totals)


def bounds_of_mean(rows: Sequence[Row], paid: Floats, scenario: Scenario) -> Floats:
    """The least and the most that a card can be paid on average, given each row's exact chance.

    A group pays no less than its rows that have exact answers would without the others. Those add
    no more than their prizes times their chances of being met.
    """
    bounds, unions = np.zeros(2), _Unions(scenario, len(rows))
    by_place = {row.place: chance for row, chance in zip(rows, paid, strict=True)}
    for group in in_groups(rows):
        known, numbered = by_place, [row for row in group if not row.stops]
        if len(numbered) < len(group) and np.isnan([known[row.place] for row in group]).any():
            places = (row.place for row in numbered)
            known = dict(zip(places, unions.highest(numbered), strict=True))
        any_so_far = np.zeros(2)
        for row, lower in zip(group, [*(row.pays for row in group[1:]), 0], strict=True):
            chance = known.get(row.place, np.nan)
            any_so_far += [0, _chance_at_most(row, scenario)] if np.isnan(chance) else chance
            bounds += (row.pays - lower) * any_so_far.clip(max=1)
    return bounds


def _chance_at_most(row: Row, scenario: Scenario) -> float:
    """For any call, a row that stops is met by then, or else the game must go on past it."""
    calls = range(row.within + 1)
    if shares_no_ball(row.game, 1):
        met_by = np.array([*map(row.ways.bound, calls)])
    elif why_not_exact(row.game):
        return 1
    else:
        met_by = np.array(_one_card_cdf(row.game), float)[calls]
    odds = odds_of(scenario) if row.stops else None
    lasts = chances_of_lasting(odds)[calls] if odds else 1
    return float(min(met_by[-1], (met_by + lasts).min()))


class _Unions:
    """Works out the chance that any of some rows is met, within one budget for all of them."""

    def __init__(self, scenario: Scenario, rows: int) -> None:
        self._scenario, self._steps = scenario, Steps(_MOST_STEPS)
        self._solves_left, self._solved = float(rows + _MOST_SOLVES), set[Game]()
        self._known: dict[frozenset[int], Fraction | None] = {frozenset(): Fraction()}
        self._rounding = 0 if shares_no_ball(scenario.game, 1) else _ROUNDING

    def highest(self, rows: Sequence[Row]) -> list[float]:
        """Each row adds its chance of being the highest to that of any row so far."""
        return [
            np.nan if before is None or after is None else self._as_float(after - before, after)
            for before, after in pairwise(self._growing([], rows))
        ]

    def of_any_prize(self, rows: Sequence[Row]) -> float:
        (chance,) = self._growing([row for row in rows if row.pays], [])
        return np.nan if chance is None else self._as_float(chance, 0)

    def jointly(self, groups: Sequence[Sequence[Row]]) -> Floats:
        """The chance of each outcome, with an axis for each group: its rows, and then none."""
        *others, last = groups
        chances = np.empty([len(group) + 1 for group in groups], object)
        for counts in np.ndindex(chances.shape[:-1]):
            first = [row for at, count in enumerate(counts) for row in others[at][:count]]
            for count, chance in enumerate(self._growing(first, last)):
                if chance is None:
                    raise TooLong
                chances[*counts, count] = 1 - chance  # that no group has one of its first rows
        for axis in range(len(groups)):
            chances = -np.diff(chances, axis=axis, append=0)
        return np.reshape([self._as_float(each, 1) for each in chances.flat], chances.shape)

    def _as_float(self, chance: Fraction, taken_from: Fraction | int) -> float:
        if chance <= self._rounding * taken_from:
            return 0
        return 1 if chance == 1 else min(float(chance), _BELOW_ONE)

    def _growing(self, first: Sequence[Row], more: Sequence[Row]) -> Iterator[Fraction | None]:
        """The chance of any of the `first` rows, and then of those with 1, 2, ... `more`."""
        among, terms = [*first, *more], None
        has_terms = not among or not among[0].game.calling.wild or among[0].game.deck is not None

        def work_out(rows: list[Row]) -> Fraction | None:
            nonlocal terms, has_terms
            if any(row.is_certain for row in rows):
                return Fraction(1)
            if any(row.stops for row in rows):
                return self._of_winning(rows[0]) if len(rows) == 1 else None
            few = sum(row.ways.count for row in rows) <= _FEW_WAYS
            if not (few and has_terms) and (one := _as_one_pattern(rows)):
                return self._solve(*one)
            if not has_terms:  # with wild numbers, inclusion–exclusion must know the cards
                return None
            terms = terms or Terms([*takewhile(lambda row: not row.stops, among)], self._steps)
            for row in rows[terms.rows_added :]:
                terms.add(row)
            return terms.chance

        for count in range(len(first), len(among) + 1):
            stop_if_withdrawn()
            places = frozenset(row.place for row in among[:count])
            if places not in self._known:
                try:
                    self._known[places] = work_out(among[:count])
                except TooLong:
                    self._known[places], has_terms = None, False
            yield self._known[places]

    def _of_winning(self, row: Row) -> Fraction | None:
        """If the row is the prize for winning the game: any card is as likely to be a winner."""
        scenario = self._scenario
        is_the_game = row.game.goal == scenario.game.goal and row.within == row.game.calls
        odds = odds_of(scenario) if is_the_game else None
        return Fraction(odds.mean_winners / scenario.cards) if odds else None

    def _solve(self, game: Game, limit: int) -> Fraction:
        if game not in self._solved:
            self._solves_left -= np.clip(2.0 ** (len(game.live_cells) - 24), 1 / 8, 1)
            if self._solves_left < 0:
                raise TooLong
            self._solved.add(game)
        return _one_card_cdf(game)[limit]


def _as_one_pattern(rows: Sequence[Row]) -> tuple[Game, int] | None:
    """If only one limit matters, a game of all the rows' shapes that the exact engine can solve."""
    if rows[0].game.deck is not None:
        return None
    limits: dict[Game, int] = defaultdict(int)
    for row in rows:
        limits[row.game] = max(limits[row.game], row.within)
    (game, limit), *others = limits.items()
    if others:
        if len(set(limits.values())) > 1 or sum(row.ways.count for row in rows) > MAX_SHAPES:
            return None
        shapes = tuple({cells: None for row in rows for cells in cells_of_ways(row)})
        game = replace(
            game, goal=replace(game.goal, shapes=shapes, kinds=("",) * len(shapes), need=1)
        )
    return None if why_not_exact(game) else (game, limit)


@lru_cache(maxsize=64)
def _one_card_cdf(game: Game) -> list[Fraction]:
    """By 0, 1, 2, ... calls. Fractions lose no digits when a small chance is their difference."""
    if shares_no_ball(game, 1):
        return [1 - going for going in chances_still_going(game, 1, 1)]
    (odds,) = exact_odds(game, [1])
    both = zip([0, *odds.cdf], chances_of_lasting(odds), strict=True)
    return [Fraction(over) if over < 0.5 else 1 - Fraction(going) for over, going in both]
