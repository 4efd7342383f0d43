"""Estimate a pay table row by row: which games each row gets, how many, and what they show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Scenario
from ..exact import exact_odds, why_not_exact
from ..exact.binomial import Floats
from ..simulation import Stream
from ..stopping import stop_if_withdrawn
from ..uncertainty import standard_error
from ..within.estimates import RELATIVE_ERROR, first_games
from .games import Played, TableGames
from .rows import Figure, Row

MOST_UNSEEN_ROWS = 10  # that each get all their games; more rows share the games of so many
_FIRST_GAMES = 2000
_GAMES_FOR_ROWS = 10**6  # in all, for rows that are seldom paid and hardly move the return
_BLOCK = 2**14  # games at a time, among few cards
_CALLS_IN_A_PART = 2
_COMMON = 0.02  # a row that is met more often gains little from forcing
_ROUGH = 0.05  # a chance with a larger relative error rests on few games


class Budget(NamedTuple):
    """How long to simulate."""

    aim: float  # for the standard error of the mean prize
    games: int  # the most for one row
    if_unseen: int  # the fewest for a row that is paid in none of them


@dataclass
class _Stratum:
    """The games in which a row's pattern comes after one call and by another, and their sums."""

    number: int  # of the row
    after: int
    by: int
    stream: str  # its name
    is_forced: bool = True
    at_most: float = 1.0  # a bound on their chance, which is known without playing them
    games: int = 0
    heaviest: float = 0.0  # the most that a game could weigh
    sums: Floats = field(default_factory=lambda: np.zeros(len(Figure)))
    squares: Floats = field(default_factory=lambda: np.zeros(len(Figure)))

    @property
    def means(self) -> Floats:
        return self.sums / self.games

    def errors(self, largest: Floats) -> Floats:
        """The standard error of each figure, given the `largest` that it can be in one game."""
        variances = (self.squares / self.games - self.means**2).clip(0)
        seen = standard_error(variances, self.games, one_game=self.means)
        unseen = standard_error(0, self.games, one_game=self.heaviest)
        return np.where(self.sums > 0, seen, largest * min(unseen, self.at_most))


class Simulation:
    """Each row has games of its own, which are forced to meet it if that is rare."""

    def __init__(self, rows: Sequence[Row], scenario: Scenario, pays_all: bool, seed: int) -> None:
        self._rows, self._scenario, self._pays_all, self._seed = rows, scenario, pays_all, seed
        self._games = TableGames(rows, scenario)
        self._cards = self._games.scenario.cards
        self._paid = Figure.MET if pays_all else Figure.HIGHEST
        self._largest = np.ones(len(Figure))
        self._largest[Figure.TOTAL] = sum(row.pays for row in rows)

    def figures(self, wanted: Sequence[int], budget: Budget) -> tuple[Floats, int]:
        """For the wanted rows: (value or error, figure, row), and how many games that took."""
        trial = self._games.ordinary(Stream(self._stream("trial"), 0, first_games(self._cards)))
        by_row = [self._parts(number, trial) for number in wanted]
        first = min(_FIRST_GAMES, first_games(self._cards))
        more = [np.full(len(each), budget.games // len(each)).clip(1, first) for each in by_row]
        while any(each.any() for each in more):
            for parts, each in zip(by_row, more, strict=True):
                for part, games in zip(parts, each.tolist(), strict=True):
                    self._play(part, games)
            needs = zip(by_row, self._games_needed(by_row, budget), strict=True)
            more = [_next_round(parts, needed, budget.games) for parts, needed in needs]
        played = sum(part.games for parts in by_row for part in parts)
        return np.stack([*map(self._estimates, by_row)], axis=-1), played

    def _games_needed(self, by_row: Sequence[Sequence[_Stratum]], budget: Budget) -> list[Floats]:
        """Neyman's allocation: each part gets games in proportion to how much it may vary."""
        chances = [sum(part.means[self._paid] for part in parts) for parts in by_row]
        deviations = [
            self._errors(parts)[:, self._paid] * np.sqrt([part.games for part in parts])
            for parts in by_row
        ]
        pays = [self._rows[parts[0].number].pays for parts in by_row]
        in_money = sum(prize * each.sum() for prize, each in zip(pays, deviations, strict=True))
        most = max(_GAMES_FOR_ROWS // sum(map(len, by_row)), 10 * _FIRST_GAMES)
        if_unseen = budget.if_unseen * MOST_UNSEEN_ROWS / max(chances.count(0), MOST_UNSEEN_ROWS)
        needed = []
        for chance, prize, each in zip(chances, pays, deviations, strict=True):
            if chance:
                for_the_row = (each * each.sum() / (RELATIVE_ERROR * chance) ** 2).clip(max=most)
            else:
                for_the_row = if_unseen * each / (each.sum() or 1)
            needed.append(np.maximum(for_the_row, prize * each * in_money / budget.aim**2))
        return needed

    def _estimates(self, parts: Sequence[_Stratum]) -> Floats:
        """A row's (value or error, figure)."""
        values = np.sum([part.means for part in parts], axis=0)
        return np.array([values, np.linalg.norm(self._errors(parts), axis=0)])

    def _errors(self, parts: Sequence[_Stratum]) -> Floats:
        """The standard errors of a row's parts, (part, figure)."""
        errors = np.array([part.errors(self._largest) for part in parts])
        if not self._scenario.game.calling.wild:
            return errors
        # A lucky card, which was not yet dealt, may meet the row by its wild numbers alone. So a
        # figure that rests on few games is no surer than if they had been ordinary ones.
        values = np.sum([part.means for part in parts], axis=0)
        is_rough = np.linalg.norm(errors, axis=0) >= _ROUGH * values
        unseen = [min(standard_error(0, part.games), part.at_most) for part in parts]
        return np.asarray(np.maximum(errors, np.outer(unseen, self._largest * is_rough)))

    def _parts(self, number: int, trial: Played) -> list[_Stratum]:
        """Some trial games show whether the row is common, and how long a game may last."""
        row, last = self._rows[number], self._scenario.game.calls
        if row.within and self._games.is_shuffled:
            is_common = row.ways.bound(row.within) >= 1
        else:
            is_common = self._games.meets(number, trial).mean() > _COMMON
        if is_common or not self._games.can_force(number):
            return [_Stratum(number, 0, last, self._stream(row.place), is_forced=False)]
        if row.within:
            return [_Stratum(number, 0, row.within, self._stream(row.place))]
        # A rare pattern comes in time mostly in long games, so those are cut into short parts.
        stop = min(int(trial.ends.max()) + 3 * _CALLS_IN_A_PART, last)
        edges = [0, *range(int(np.median(trial.ends)), stop, _CALLS_IN_A_PART), last]
        return [
            _Stratum(number, *span, self._stream((row.place, span)), at_most=self._lasts[span[0]])
            for span in pairwise(edges)
            if row.may_be_complete_by(span[1])
        ]

    @cached_property
    def _lasts(self) -> Floats:
        """The chance that the game goes on after 0, 1, 2, ... calls; or 1, if it is not known."""
        game, cards = self._scenario.game, self._scenario.cards
        if why_not_exact(game, cards):
            return np.ones(game.calls)
        return exact_odds(game, [cards])[0].pmf[::-1].cumsum()[::-1]

    def _stream(self, name: object) -> str:
        return f"pay {self._games.scenario.game.digest} {self._cards} {self._seed} {name}"

    def _play(self, part: _Stratum, games: int) -> None:
        block = max(min(_BLOCK, 32 * _BLOCK // self._cards), 1)
        for batch in Stream(part.stream, part.games, part.games + games).batches(block):
            stop_if_withdrawn()
            if part.is_forced:
                self._add(part, self._games.forced(batch, part.number, part.by))
            else:
                self._add(part, self._games.ordinary(batch))

    def _add(self, part: _Stratum, played: Played) -> None:
        rows = range(len(self._rows) if self._pays_all else part.number + 1)
        met = np.array([self._games.meets(number, played) for number in rows])
        own = played.weight * met[part.number]
        if part.after:
            own *= self._games.won_at(part.number, played) > part.after
        total_pay = [row.pays for row in self._rows] @ met if self._pays_all else 0
        values = np.array([own, own * ~met[: part.number].any(axis=0), own * total_pay])
        part.sums += values.sum(axis=1)
        part.squares += (values**2).sum(axis=1)
        part.games += len(own)
        part.heaviest = max(part.heaviest, played.heaviest)


def _next_round(parts: Sequence[_Stratum], needed: Floats, budget: int) -> NDArray[np.int64]:
    """How many games to add to each of a row's parts. They share what is left of its budget."""
    games = np.array([part.games for part in parts])
    totals = np.ceil(np.minimum(1.1 * needed, 4 * games)).astype(np.int64)
    more = np.where(needed > games, totals - games, 0)
    left = max(budget - games.sum(), 0)
    return more if more.sum() <= left else (more / more.sum() * left).astype(np.int64)
