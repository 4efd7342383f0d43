"""Counts that add, each under its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..rules import USUAL_QUESTION, Game, Question

Counts = NDArray[np.int64]

# Shares of a prize are counted in whole numbers, so that they add up to the same in any order.
# The unit is 1/PARTS² of a prize. A sum of those could overflow, so it is kept as two numbers: the
# quotient and the remainder by PARTS. Any number of winners up to 16 divides PARTS exactly.
PARTS = 720_720

# Every count, and the length of its array for the game up to one stage: 0 where it is not kept. A
# new count needs a row here and a line in each kernel's record step. Names are stored in
# checkpoints, so they never change.
COUNTS: dict[str, Callable[[Game, Question], int]] = {
    # Games that ended on the 1st, 2nd, ... call.
    "histogram": lambda game, _: game.calls,
    # Games with 1, 2, ... winners. The last entry also holds those with more.
    "winners_histogram": lambda _, question: question.max_winners,
    # Winning cards in all the games.
    "winners": lambda *_: 1,
    # Games in which a winner got its pattern by completing each kind of shape.
    "won_by": lambda game, question: len(game.kinds) if question.won_by else 0,
    # Games that each card of the deck won or shared.
    "card_wins": lambda game, _: len(game.deck or ()),
    # Games with more winners than prizes. For one prize, `winners_histogram` tells.
    "ties": lambda game, _: 0 if game.prizes == 1 else 1,
    # Games in which the stage ended 0, 1, ... calls after the one before.
    "gap_histogram": lambda game, _: game.calls if game.earlier else 0,
    # Games in which a winner had won an earlier stage.
    "repeat_winner": lambda game, _: 1 if game.earlier else 0,
    # Games in which one of my cards was among the winners.
    "my_wins": lambda _, question: 1 if question.first_are_mine else 0,
    # My winners over all winners, summed over the games; see PARTS.
    "my_share": lambda _, question: 2 if question.first_are_mine else 0,
    # Games with 1, 2, ... winners, up to the whole deck, from which my cards are drawn.
    "deck_winners": lambda game, question: len(game.deck or ()) if question.draws_my_cards else 0,
    # Games in which 0, 1, ... cards had won this stage or an earlier one. If the first cards are
    # mine, it counts only those, and its last entry holds any number of them.
    "winners_so_far": lambda game, question: (
        0
        if not (game.earlier and question.my_cards)
        else 1 + (len(game.deck or ()) if question.draws_my_cards else 1)
    ),
}
# Stored games are worth keeping though they lack these. Their figures are then not given.
DISPENSABLE = ("winners_so_far",)


def _earlier_name(stage: int, name: str) -> str:
    return f"stage_{stage}.{name}"


@dataclass(frozen=True, eq=False)
class Tally:
    """What happened in some games. Kernels add into the arrays of a fresh one.

    The names in COUNTS, and the figures below, are those of the last stage. `stages` has the rest.

    Several card counts that are played together have a *stacked* tally, in which every array has a
    row for each of them. It has stages and can be added, but only its `rows` have figures.
    """

    counts: Mapping[str, Counts]

    @classmethod
    def empty(cls, game: Game, question: Question = USUAL_QUESTION) -> Self:
        counts = {}
        for number, stage in enumerate(game.stages, 1):
            for name, length in COUNTS.items():
                full_name = name if stage is game else _earlier_name(number, name)
                counts[full_name] = np.zeros(length(stage, question), np.int64)
        return cls(counts)

    def stacked(self, rows: int) -> Self:
        """So many copies of this tally, as one."""
        return type(self)({name: np.tile(each, (rows, 1)) for name, each in self.counts.items()})

    @property
    def rows(self) -> list["Tally"]:
        """The tallies in a stacked one. They share its arrays."""
        by_row = zip(*self.counts.values(), strict=True)
        return [Tally(dict(zip(self.counts, row, strict=True))) for row in by_row]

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

    def my_chances(self, question: Question) -> tuple[float, float]:
        """The share of games that one of my cards won, and my mean share of a split prize."""
        if not question.draws_my_cards:
            quotient, remainder = self["my_share"].tolist()
            share = (quotient * PARTS + remainder) / (self.games * PARTS**2)
            return int(self["my_wins"][0]) / self.games, share
        p_my_win = float(self["deck_winners"] @ self._drawn(question)) / self.games
        return p_my_win, question.my_cards / len(self["deck_winners"])

    def my_chance_so_far(self, question: Question) -> float:
        """The share of games in which one of my cards had won a stage by the end of this one."""
        counts = self["winners_so_far"]
        if counts.sum() < self.games:
            return np.nan
        games = counts[1:] @ self._drawn(question) if question.draws_my_cards else counts[1]
        return float(games) / self.games

    def _drawn(self, question: Question) -> NDArray[np.float64]:
        """My chance of drawing any of 1, 2, ... winners. The draw has no say in the game."""
        cards_left = np.arange(len(self["deck_winners"]), 0, -1)
        none_is_mine: NDArray[np.float64] = np.cumprod((1 - question.my_cards / cards_left).clip(0))
        return 1 - none_is_mine
