"""Settle: find when each stage ends, and who wins it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts
from ..program import NEVER, Bytes
from .score import Score, nth_soonest


class Ending(NamedTuple):
    """How one stage of some games ended."""

    ended_at: Bytes  # (game,)
    winners: Counts  # (game,) how many cards won
    won: NDArray[np.bool_]  # (card, game) which cards won; no rows if that is not needed
    won_by: NDArray[np.bool_]  # (kind, game)


def settle_first_card(hands: Iterable[Score], name_winners: bool) -> Ending:
    """Settle the plain game. Only with `name_winners` is a hand kept after it has been counted."""
    # These three take their full shape from the first hand.
    ended_at: Bytes = np.full(1, NEVER, np.uint8)
    kind_at: Bytes = np.full(1, NEVER, np.uint8)
    winners: Counts = np.zeros(1, np.int64)
    remembered = []
    for hand in hands:
        soonest = np.minimum(ended_at, hand.won_at.min(axis=0))
        earlier_winners = np.where(soonest == ended_at, winners, 0)
        winners = earlier_winners + (hand.won_at == soonest).sum(axis=0, dtype=np.uint32)
        ended_at, kind_at = soonest, np.minimum(kind_at, hand.kind_at)
        if name_winners:
            remembered.append(hand.won_at)
    won_at = np.concatenate(remembered) if name_winners else np.empty((0, 1), np.uint8)
    return Ending(ended_at, winners, won_at == ended_at, kind_at == ended_at)


def settle_stages(stages: Sequence[Sequence[Score]], prizes: int) -> list[Ending]:
    """Settle any game, from each hand's score in each stage. `prizes` is for the last stage."""
    endings: list[Ending] = []
    for number, hands in enumerate(stages, 1):
        won_at = np.concatenate([hand.won_at for hand in hands])
        kind_at = np.min([hand.kind_at for hand in hands], axis=0)
        ended_at = nth_soonest(won_at, min(prizes, len(won_at)) if number == len(stages) else 1)
        if endings:
            ended_at = np.maximum(ended_at, endings[-1].ended_at)
        won = won_at <= ended_at
        winners = won.sum(axis=0, dtype=np.uint32).astype(np.int64)
        endings.append(Ending(ended_at, winners, won, kind_at <= ended_at))
    return endings
