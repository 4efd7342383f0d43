"""Settle the same games again and again, as more cards are dealt."""

from collections.abc import Sequence

import numpy as np

from ..program import NEVER, Program
from .deal import Chosen
from .score import Score
from .settle import Ending, settle_stages

_FEW_CARDS = 8  # settling so many again costs less than dropping their losers


class Contenders:
    """My cards, and the others that may still win. Each game has its own, from its first row on.

    More cards never make a stage longer, so a card that has won no stage never will. The exception
    is a prize for every card, but then every card is a winner.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._scores: list[list[Score]] = [[] for _ in program.scorer.needs]  # (stage, hand)
        self._chosen: list[Chosen] = []
        self._held = self._kept = 0  # rows: now, and when the losers were last dropped

    def add(self, scores: Sequence[Score], chosen: Chosen | None) -> None:
        """Take a hand's score in each stage, and its places in the deck if it is from one."""
        if self._held > 2 * max(self._kept, self._program.my_cards) + _FEW_CARDS:
            self._drop_losers()
        for hands, hand in zip(self._scores, scores, strict=True):
            hands.append(hand)
        if chosen is not None:
            self._chosen.append(chosen)
        self._held += len(scores[0].won_at)

    def settle(self) -> tuple[list[Ending], Chosen | None]:
        """How each stage ends with the cards so far, and the deck's card in each row of `won`."""
        chosen = np.concatenate(self._chosen) if self._chosen else None
        return settle_stages(self._scores, self._program.prizes), chosen

    def _drop_losers(self) -> None:
        endings, chosen = self.settle()
        stays = np.any([ending.won for ending in endings], axis=0)
        stays[: self._program.my_cards] = True
        games, rows = np.divmod(np.flatnonzero(stays.T), len(stays))
        staying = np.bincount(games)
        places = np.arange(len(games)) - (staying.cumsum() - staying)[games]
        self._held = self._kept = int(staying.max())
        shape = (self._kept, len(staying))

        for hands in self._scores:
            won_at = np.full(shape, NEVER, np.uint8)
            won_at[places, games] = np.concatenate([hand.won_at for hand in hands])[rows, games]
            hands[:] = [Score(won_at, np.min([hand.kind_at for hand in hands], axis=0))]
        if chosen is not None:
            self._chosen = [np.zeros(shape, np.uint32)]
            self._chosen[0][places, games] = chosen[rows, games]
