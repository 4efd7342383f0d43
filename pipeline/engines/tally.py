"""Counts that add, each under its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..rules import Game

Counts = NDArray[np.int64]
WINNER_BINS = 20


@dataclass(frozen=True, eq=False)
class Tally:
    """What happened in some games. Kernels add into the arrays of a fresh one."""

    counts: Mapping[str, Counts]

    @classmethod
    def empty(cls, game: Game, won_by: bool) -> Self:
        lengths = {
            "histogram": game.calls,  # games that ended on the 1st, 2nd, ... call
            "winners_histogram": WINNER_BINS,  # games with 1, 2, ... 20 or more winners
            "winners": 1,  # winning cards in all the games
            "won_by": len(game.kinds) if won_by else 0,  # games won by each kind of shape
            "card_wins": len(game.deck or ()),  # games that each card of the deck won or shared
        }
        return cls({name: np.zeros(length, np.int64) for name, length in lengths.items()})

    def __getitem__(self, name: str) -> Counts:
        return self.counts[name]

    @property
    def arrays(self) -> tuple[Counts, ...]:
        return tuple(self.counts.values())

    def __add__(self, other: Self) -> Self:
        return type(self)({name: counts + other[name] for name, counts in self.counts.items()})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tally) or self.counts.keys() != other.counts.keys():
            return False
        return all(np.array_equal(counts, other[name]) for name, counts in self.counts.items())

    @property
    def games(self) -> int:
        return int(self["histogram"].sum())

    @property
    def mean(self) -> float:
        """Calls in a game; NaN before the first game."""
        calls = np.arange(1, len(self["histogram"]) + 1)
        return int(self["histogram"] @ calls) / self.games if self.games else np.nan

    @property
    def variance(self) -> float:
        """The sample variance of the calls; NaN before the second game."""
        if self.games < 2:
            return np.nan
        squares = (np.arange(1, len(self["histogram"]) + 1) - self.mean) ** 2
        return float((self["histogram"] * squares).sum()) / (self.games - 1)
