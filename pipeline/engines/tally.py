"""Counts that add."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..rules import Game

Counts = NDArray[np.int64]
WINNER_BINS = 20


@dataclass(frozen=True, eq=False)
class Tally:
    """What happened in some games. Kernels add into the arrays of a fresh one."""

    histogram: Counts  # (call,) games that ended on the 1st, 2nd, ... call
    winners_histogram: Counts  # (20,) games with 1, 2, ... 20 or more winners
    winners: Counts  # (1,) winning cards in all the games
    won_by: Counts  # (kind,) games won by each kind of shape; empty unless asked for
    card_wins: Counts  # (card,) games that each card of the deck won or shared

    @classmethod
    def empty(cls, game: Game, won_by: bool) -> Self:
        kinds, cards = len(game.kinds) * won_by, len(game.deck or ())
        return cls(*(np.zeros(n, np.int64) for n in (game.calls, WINNER_BINS, 1, kinds, cards)))

    @property
    def arrays(self) -> tuple[Counts, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.add, self.arrays, other.arrays))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and all(map(np.array_equal, self.arrays, other.arrays))

    @property
    def games(self) -> int:
        return int(self.histogram.sum())

    @property
    def mean(self) -> float:
        """Calls in a game; NaN before the first game."""
        calls = np.arange(1, len(self.histogram) + 1)
        return int(self.histogram @ calls) / self.games if self.games else np.nan

    @property
    def variance(self) -> float:
        """The sample variance of the calls; NaN before the second game."""
        squares = (np.arange(1, len(self.histogram) + 1) - self.mean) ** 2
        return (
            float((self.histogram * squares).sum()) / (self.games - 1) if self.games > 1 else np.nan
        )
