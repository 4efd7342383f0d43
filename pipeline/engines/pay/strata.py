"""The kinds of game that a simulated row gets, and the sums that are kept of each."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...rules import Scenario
from ..exact.binomial import Floats
from ..uncertainty import standard_error
from .games import Played, TableGames
from .rivals import chances_of_lasting, odds_of
from .rows import Figure, Row

_COMMON = 0.02  # a row that is met more often gains little from forcing
_COMMON_WITH_EXACT_RIVALS = 0.3  # since then no forced game is lost to them
_FALL = 2.5  # of the chance that the game goes on, from one of a row's limits to the next
_NEGLIGIBLE = 1e-3  # of a row's chance; so little may be left to its last limit


@dataclass
class Stratum:
    """Games that are forced to meet a row's pattern by one call, or else ordinary ones."""

    number: int  # of the row
    by: int | None
    # How much a game counts, by the call that completes the pattern. A row's strata add up to 1.
    shares: Floats = field(default_factory=lambda: np.ones(256))
    at_most: float = 1.0  # a bound on what they add, which is known without playing them
    lighter: float = 1.0  # how much less than a forced game's weight they can count
    games: int = 0
    wanted: int = 0  # the games to have played by the end of this round
    heaviest: float = 0.0  # the most that a game could weigh
    sums: Floats = field(default_factory=lambda: np.zeros(len(Figure)))
    squares: Floats = field(default_factory=lambda: np.zeros(len(Figure)))
    # The weight of the games in which the row is the highest, by what all the groups pay.
    totals: defaultdict[float, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def means(self) -> Floats:
        return self.sums / self.games

    def errors(self, largest: Floats) -> Floats:
        """The standard error of each figure, given the `largest` that it can be in one game."""
        variances = (self.squares / self.games - self.means**2).clip(0)
        seen = standard_error(variances, self.games, one_game=self.means)
        unseen = standard_error(0, self.games, one_game=self.heaviest * self.lighter)
        return np.where(self.sums > 0, seen, largest * min(unseen, self.at_most))

    def as_numbers(self) -> Floats:
        """All that its games have changed, for a checkpoint."""
        counts = [self.games, self.wanted, self.heaviest]
        return np.concatenate([counts, self.sums, self.squares, *self.totals.items()])

    def restore(self, numbers: Floats) -> None:
        counts, self.sums, self.squares, totals = np.split(numbers.copy(), [3, 6, 9])
        self.games, self.wanted, self.heaviest = int(counts[0]), int(counts[1]), counts[2]
        self.totals.update(zip(totals[::2], totals[1::2], strict=True))


def strata_of(
    number: int, row: Row, scenario: Scenario, games: TableGames, trial: Played
) -> list[Stratum]:
    """Some trial games show whether the row is common, and how long a game may last."""
    is_exact = row.stops and games.has_exact_rivals
    if games.is_shuffled and not row.stops:
        is_common = row.ways.bound(row.within) >= 1
    else:
        common = _COMMON_WITH_EXACT_RIVALS if is_exact else _COMMON
        is_common = games.meets(number, trial).mean() > common
    if is_common or not games.can_force(number):
        return [Stratum(number, None)]
    if not row.stops:
        return [Stratum(number, row.within)]

    # A rare pattern comes in time mostly in long games, so it is forced at a series of limits.
    odds = odds_of(scenario)
    lasts = chances_of_lasting(odds) if odds else _guess_lasting(trial.ends, row.game.calls)
    edges, calls = _limits(row, lasts), np.arange(256)
    if not is_exact:  # each has its own calls, so that one with no paying game shows as unknown
        return [
            Stratum(number, by, (calls > after).astype(float), lasts[after])
            for after, by in pairwise(edges)
        ]
    # Each limit stands for the games that end just before it, and for any earlier completion.
    reached = lasts[edges[:-1]]
    reach = reached[(np.searchsorted(edges, calls) - 1).clip(0, len(reached) - 1)]
    return [
        Stratum(number, by, ending / reach, lighter=ending)
        for by, ending in zip(edges[1:], -np.diff(reached, append=0), strict=True)
    ]


def _limits(row: Row, lasts: Floats) -> list[int]:
    """0, and then each limit. The last is the row's own."""
    met_by = np.array([*map(row.ways.bound, range(row.within + 1))]).clip(max=1)
    negligible = _NEGLIGIBLE * np.diff(met_by) @ lasts[: row.within]
    edges = [0]
    for call in filter(row.may_be_complete_by, range(1, row.within)):
        if lasts[edges[-1]] > negligible and 0 < lasts[call] <= lasts[edges[-1]] / _FALL:
            edges.append(call)
    return [*edges, row.within]


def _guess_lasting(ends: NDArray[np.int64], calls: int) -> Floats:
    """The share of some games that go on after 0, 1, 2, ... calls, with a cautious tail.

    Each call is likelier to end a game than the one before. The tail takes it to be no likelier.
    """
    lasts = (ends > np.arange(calls + 1)[:, None]).mean(axis=1)
    earlier, last_sure = np.flatnonzero(lasts > 0.2)[-1], np.argmax(lasts <= 0.02)
    left = (lasts[last_sure] + 3 / len(ends)) / lasts[earlier]  # three may have been missed
    falls = np.arange(last_sure - earlier, calls + 1 - earlier) / (last_sure - earlier)
    lasts[last_sure:] = lasts[earlier] * left**falls
    return np.asarray(lasts)
