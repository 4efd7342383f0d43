"""Settle: find when each stage ends and who wins it, again and again as more cards are dealt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts
from ..program import NEVER, Bytes, Program
from .score import Score, nth_soonest

Places = NDArray[np.intp]


class Ending(NamedTuple):
    """How one stage of some games ended. A row is a card, until `Played.drop_losers` is called."""

    ended_at: Bytes  # (game,)
    winners: Counts  # (game,) how many cards won
    won_at: Bytes  # (row, game) when each card has the pattern
    won: NDArray[np.bool_]  # (row, game) which cards won
    won_by: NDArray[np.bool_]  # (kind, game)


class Played:
    """The cards that some games have had so far, a row for each, and how they end with those."""

    def __init__(self, program: Program, games: int) -> None:
        self._program = program
        self._won_at: list[list[Bytes]] = [[] for _ in program.kinds]  # each stage's hands
        self._kind_at = [np.full((kinds, games), NEVER, np.uint8) for kinds in program.kinds]
        # The first rows may hold cards that have moved up. The others hold the latest, in order.
        self._moved_up: Places = np.empty((0, games), np.intp)
        self.cards = self.rows = 0

    def add(self, scores: Sequence[Score], cards: slice) -> None:
        """Take some of the cards of a hand, given its score in each stage."""
        for hands, kind_at, hand in zip(self._won_at, self._kind_at, scores, strict=True):
            hands.append(hand.won_at[cards])
            if len(kind_at):
                np.minimum(kind_at, hand.kind_at[:, cards].min(axis=1), out=kind_at)
        self.cards += cards.stop - cards.start
        self.rows += cards.stop - cards.start

    def endings(self) -> list[Ending]:
        """How each stage ends. Only the last has more than one prize."""
        endings: list[Ending] = []
        for hands, kind_at in zip(self._won_at, self._kind_at, strict=True):
            won_at = np.concatenate(hands)
            hands[:] = [won_at]
            prizes = self._program.prizes if hands is self._won_at[-1] else 1
            ended_at = nth_soonest(won_at, min(prizes, self.cards))
            if endings:
                ended_at = np.maximum(ended_at, endings[-1].ended_at)
            won = won_at <= ended_at
            winners = won.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(self.rows))
            endings.append(Ending(ended_at, winners.astype(int), won_at, won, kind_at <= ended_at))
        return endings

    def card_in(self, rows: Places, games: Places) -> Places:
        """Which card of the deal, counted from 0, each of these games has in that row."""
        cards, has_moved = rows + (self.cards - self.rows), rows < len(self._moved_up)
        cards[has_moved] = self._moved_up[rows[has_moved], games[has_moved]]
        return cards

    @property
    def rows_added(self) -> int:
        """Since the losers were last dropped."""
        return self.rows - len(self._moved_up)

    def drop_losers(self) -> None:
        """Keep my cards, and move each game's winners up behind them.

        More cards never make a stage longer, so a card that has won no stage never will. The
        exception is a prize for every card, but then every card is a winner.
        """
        endings = self.endings()
        stays = np.any([ending.won for ending in endings], axis=0)
        stays[: self._program.my_cards] = True
        games, rows = np.divmod(np.flatnonzero(stays.T), len(stays))
        staying = np.bincount(games)
        new_rows = np.arange(len(games)) - (staying.cumsum() - staying)[games]

        moved_up = np.zeros((staying.max(), len(staying)), np.intp)
        moved_up[new_rows, games] = self.card_in(rows, games)
        for hands, ending in zip(self._won_at, endings, strict=True):
            hands[:] = [np.full(moved_up.shape, NEVER, np.uint8)]
            hands[0][new_rows, games] = ending.won_at[rows, games]
        self._moved_up, self.rows = moved_up, len(moved_up)
