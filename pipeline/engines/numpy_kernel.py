"""The plain kernel.

Give each ball the time of its call. A shape is complete at the latest time among its cells, a
card wins at the soonest among its shapes, and the game ends at the soonest among the cards. Games
lie along the last axis as bytes, so each of those steps is one vector operation.
"""

from itertools import pairwise

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from .numpy_random import choose, flat_indexes, sample
from .program import NEVER, Program
from .tally import WINNER_BINS, Counts, Tally

Bytes = NDArray[np.uint8]

_HAND = 2**16  # card-games at a time: enough to hide NumPy's overhead, few enough to stay in cache
_MOST_BYTES = 2**24  # for any array that grows with the deck or the pattern


def play(
    program: Program, cards: int, seeds: NDArray[np.uint64], games: Counts, tally: Tally
) -> None:
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system
    # after every hand, only to fault them in again (a sixth of the time).
    np.empty(_MOST_BYTES, np.uint8)
    most = _MOST_BYTES // max(4 * len(program.deck), len(program.shape_kinds))
    for seed, total in zip(seeds, games, strict=True):
        rng = np.random.SFC64(seed[:4])
        for played in range(0, total, most):
            play_round(rng, program, cards, call(rng, program, min(most, total - played)), tally)


def play_round(
    rng: BitGenerator, program: Program, cards: int, called_at: Bytes, tally: Tally
) -> None:
    """Deal and score the cards, a hand of them at a time, and add the games to `tally`."""
    games, deck = called_at.shape[1], len(program.deck)
    chosen = choose(rng, deck, cards, games) if cards < deck else None
    ended_at, winners = np.full(games, NEVER, np.uint8), np.zeros(games, np.int64)
    kind_at = np.full((len(tally.won_by), games), NEVER, np.uint8)
    deck_won_at = []

    size = max(min(_HAND, _MOST_BYTES // len(program.shape_kinds)) // games, 1)
    for first in range(0, cards, size):
        hand = slice(first, min(first + size, cards))
        if not deck:
            marked_at = mark(called_at, deal(rng, program, hand.stop - hand.start, games))
        elif chosen is not None:
            marked_at = mark(called_at, program.deck.T[:, chosen[hand]])
        else:
            marked_at = called_at[program.deck[hand].T]
        complete_at, won_at = score(program, marked_at)

        soonest = won_at.min(axis=0)
        winners *= ended_at <= soonest  # earlier hands' winners stand if nobody won sooner
        ended_at = np.minimum(ended_at, soonest)
        winners += (won_at == ended_at).sum(axis=0, dtype=np.uint32)
        for kind, times in enumerate(kind_at):
            by_kind = (complete_at[program.shape_kinds == kind] == won_at).any(axis=0)
            np.minimum(times, np.where(by_kind, won_at, NEVER).min(axis=0), out=times)
        if deck:
            deck_won_at.append(won_at)

    tally.histogram[:] += np.bincount(ended_at, minlength=len(tally.histogram))
    tally.winners_histogram[:] += np.bincount(
        winners.clip(max=WINNER_BINS) - 1, minlength=WINNER_BINS
    )
    tally.winners[:] += winners.sum()
    tally.won_by[:] += (kind_at == ended_at).sum(axis=1)
    if deck:
        won = np.concatenate(deck_won_at) == ended_at
        tally.card_wins[:] += (
            won.sum(axis=1) if chosen is None else np.bincount(chosen[won], minlength=deck)
        )


def call(rng: BitGenerator, program: Program, games: int) -> Bytes:
    """When each ball is called, (ball, game)."""
    called_at = sample(rng, program.calls, games)
    if program.call_stride > 1:
        called_at *= program.call_stride
        called_at += program.call_offsets[:, None]
    return called_at


def deal(rng: BitGenerator, program: Program, cards: int, games: int) -> Bytes:
    """The balls on random cards, (cell, card, game)."""
    balls = sample(rng, program.deal, cards * games)
    for pool, (first, stop) in enumerate(program.deal.samples):
        balls[first:stop] += pool * program.pool_size
    return balls.reshape(-1, cards, games)


def mark(called_at: Bytes, balls: Bytes) -> Bytes:
    """When each cell is marked, (cell, card, game)."""
    marked_at = np.empty(balls.shape, np.uint8)
    for cell, index in enumerate(flat_indexes(balls, called_at)):
        called_at.take(index, out=marked_at[cell], mode="clip")
    return marked_at


def score(program: Program, marked_at: Bytes) -> tuple[Bytes, Bytes]:
    """When each shape is complete, (shape, card, game), and when each card wins, (card, game)."""
    complete_at = np.empty((len(program.shape_kinds), *marked_at.shape[1:]), np.uint8)
    for times, (first, stop) in zip(complete_at, pairwise(program.shape_edges), strict=True):
        times[:] = marked_at[program.shape_cells[first]]
        for cell in program.shape_cells[first + 1 : stop]:
            np.maximum(times, marked_at[cell], out=times)
    if program.need == 1:
        return complete_at, complete_at.min(axis=0)

    # The time of the need-th shape, a bit at a time: the latest with too few shapes before it.
    won_at = np.zeros_like(complete_at[0])
    counter = np.min_scalar_type(len(complete_at))
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        before = (complete_at < won_at + bit).view(np.uint8).sum(axis=0, dtype=counter)
        won_at += (before < program.need) * np.uint8(bit)
    return complete_at, won_at
