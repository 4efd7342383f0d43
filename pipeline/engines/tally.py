"""Counts that add, each under its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..rules import Game, InputError

Counts = NDArray[np.int64]
WINNER_BINS = 20  # the usual `max_winners`
MOST_WINNER_BINS = 1000

# Shares of a prize are counted in whole numbers, which add to the same in any order. A prize has
# PARTS parts, so it splits evenly among up to 16 winners, and a part has PARTS crumbs.
PARTS = 720_720


class Asked(NamedTuple):
    """What decides which counts are kept: the game up to one stage, and the run's settings."""

    game: Game
    won_by: bool
    max_winners: int


# Every count, and the length of its array: 0 where it is not kept. A new count needs a row here
# and a line in each kernel's record step. Names are stored in checkpoints, so they never change.
COUNTS: dict[str, Callable[[Asked], int]] = {
    # Games that ended on the 1st, 2nd, ... call.
    "histogram": lambda asked: asked.game.calls,
    # Games with 1, 2, ... winners. The last entry also holds those with more.
    "winners_histogram": lambda asked: asked.max_winners,
    # Winning cards in all the games.
    "winners": lambda asked: 1,
    # Games in which a winner got its pattern by completing each kind of shape.
    "won_by": lambda asked: len(asked.game.kinds) if asked.won_by else 0,
    # Games that each card of the deck won or shared.
    "card_wins": lambda asked: len(asked.game.deck or ()),
    # Games with more winners than prizes. For one prize, `winners_histogram` tells.
    "ties": lambda asked: 0 if asked.game.prizes == 1 else 1,
    # Games in which the stage ended 0, 1, ... calls after the one before.
    "gap_histogram": lambda asked: asked.game.calls if asked.game.earlier else 0,
    # Games in which a winner had won an earlier stage.
    "repeat_winner": lambda asked: 1 if asked.game.earlier else 0,
    # Games in which one of my cards was among the winners.
    "my_wins": lambda asked: 1 if asked.game.my_cards else 0,
    # My winners over all winners, summed over the games, as parts and crumbs.
    "my_share": lambda asked: 2 if asked.game.my_cards else 0,
}


def check_max_winners(max_winners: int) -> None:
    if not 2 <= max_winners <= MOST_WINNER_BINS:
        raise InputError(f"max_winners={max_winners} must be from 2 to {MOST_WINNER_BINS:,}")


def _earlier_name(stage: int, name: str) -> str:
    return f"stage_{stage}.{name}"


@dataclass(frozen=True, eq=False)
class Tally:
    """What happened in some games. Kernels add into the arrays of a fresh one.

    The names in COUNTS, and the figures below, are those of the last stage. `stages` has the rest.
    """

    counts: Mapping[str, Counts]

    @classmethod
    def empty(cls, game: Game, won_by: bool, max_winners: int = WINNER_BINS) -> Self:
        check_max_winners(max_winners)
        counts = {}
        for number, stage in enumerate(game.stages, 1):
            asked = Asked(stage, won_by, max_winners)
            for name, length in COUNTS.items():
                full_name = name if stage is game else _earlier_name(number, name)
                counts[full_name] = np.zeros(length(asked), np.int64)
        return cls(counts)

    @property
    def stages(self) -> list["Tally"]:
        """A tally for each stage, under the names in COUNTS. They share this one's arrays."""
        if len(self.counts) == len(COUNTS):
            return [self]
        earlier = [
            Tally({name: self[_earlier_name(number, name)] for name in COUNTS})
            for number in range(1, len(self.counts) // len(COUNTS))
        ]
        return [*earlier, Tally({name: self[name] for name in COUNTS})]

    def __getitem__(self, name: str) -> Counts:
        return self.counts[name]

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

    @property
    def ties(self) -> int:
        """Games with more winners than prizes."""
        return int(self["ties"][0] if len(self["ties"]) else self["winners_histogram"][1:].sum())

    @property
    def my_share(self) -> float:
        """My mean share of a prize that is split equally; NaN without `my_cards` or games."""
        if not (len(self["my_share"]) and self.games):
            return np.nan
        parts, crumbs = self["my_share"].tolist()
        return float((parts * PARTS + crumbs) / (self.games * PARTS**2))
