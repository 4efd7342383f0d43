"""The plain kernel.

Give each ball the time of its call. A shape is complete at the latest time among its cells, a
card wins at the soonest among its shapes, and the game ends at the soonest among the cards. Games
lie along the last axis as bytes, so each of those steps is one vector operation.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from ..tally import WINNER_BINS, Counts, Tally
from .numpy_random import choose, decode, digits, flat_indexes, sample, step_over
from .program import NEVER, Program

Bytes = NDArray[np.uint8]
Cards = NDArray[np.uint32]  # (card in play, game) places in the deck

# These two decide which random words go where: see STREAM_VERSION before changing them.
_HAND = 2**16  # card-games at a time: enough to hide NumPy's overhead, few enough to stay in cache
_MOST_BYTES = 2**24  # for any array that grows with the deck or the pattern


def play(
    program: Program, cards: int, seeds: NDArray[np.uint64], games: Counts, tally: Tally
) -> None:
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system
    # after every hand, only to fault them in again (a sixth of the time).
    np.empty(_MOST_BYTES, np.uint8)
    deck = len(program.deck)
    most = _MOST_BYTES // max(4 * cards * bool(deck), len(program.shape_kinds))
    for seed, total in zip(seeds, games, strict=True):
        rng = np.random.SFC64(seed[:4])
        for played in range(0, total, most):
            count = min(most, total - played)
            chosen = choose(rng, deck, cards, count) if cards < deck else None
            if cards == 1 and not deck and program.call_stride == 1:
                record(program, [call_for_one_card(rng, program, count)], chosen, tally)
            else:
                called_at = call(rng, program, count)
                record(program, hands(rng, program, cards, called_at, chosen), chosen, tally)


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


def hands(
    rng: BitGenerator, program: Program, cards: int, called_at: Bytes, chosen: Cards | None
) -> Iterator[Bytes]:
    """When the cells are marked, (cell, card, game), for a few cards at a time."""
    games = called_at.shape[1]
    size = max(min(_HAND, _MOST_BYTES // len(program.shape_kinds)) // games, 1)
    for first in range(0, cards, size):
        stop = min(first + size, cards)
        if chosen is not None:
            yield mark(called_at, program.deck.T[:, chosen[first:stop]])
        elif len(program.deck):
            yield called_at[program.deck[first:stop].T]
        else:
            yield mark(called_at, deal(rng, program, stop - first, games))


def call_for_one_card(rng: BitGenerator, program: Program, games: int) -> Bytes:
    """The same as `mark(call(...), deal(...))` for shuffled calling, in half the time.

    Most of the work is decoding the calls, and one card holds only a third of the balls. So decode
    within each pool, look the card up, and let only its cells step over the earlier pools' picks.
    """
    picks, size = digits(rng, program.calls, games), program.pool_size
    population, within_pools = int(program.calls.bounds[0]), picks.copy()
    for first in range(0, len(picks), size):
        decode(within_pools[first : first + size], population)
    marked_at = mark(within_pools, deal(rng, program, 1, games))
    for ball in reversed(range(len(picks) - size)):
        later_pools = program.deal.samples[ball // size, 1]
        step_over(marked_at[later_pools:], picks[ball], population)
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


def record(program: Program, hands: Iterable[Bytes], chosen: Cards | None, tally: Tally) -> None:
    """Score all the hands of some games, and add those games to `tally`."""
    ended_at: Bytes = np.full(1, NEVER, np.uint8)  # these three grow to (game,) with the first hand
    winners: Counts = np.zeros(1, np.int64)
    kind_at = [ended_at] * len(tally["won_by"])
    deck_won_at = []
    for marked_at in hands:
        complete_at, won_at = score(program, marked_at)
        before, ended_at = ended_at, np.minimum(ended_at, won_at.min(axis=0))
        # Earlier hands' winners stand if nobody won sooner.
        winners = winners * (ended_at == before) + (won_at == ended_at).sum(0, dtype=np.uint32)
        for kind, times in enumerate(kind_at):
            by_kind = (complete_at[program.shape_kinds == kind] == won_at).any(axis=0)
            kind_at[kind] = np.minimum(times, np.where(by_kind, won_at, NEVER).min(axis=0))
        if len(program.deck):
            deck_won_at.append(won_at)

    tally["histogram"][:] += np.bincount(ended_at, minlength=len(tally["histogram"]))
    bins = winners.clip(max=WINNER_BINS) - 1
    tally["winners_histogram"][:] += np.bincount(bins, minlength=WINNER_BINS)
    tally["winners"][:] += winners.sum()
    for kind, times in enumerate(kind_at):
        tally["won_by"][kind] += np.count_nonzero(times == ended_at)
    if deck_won_at:
        won = np.concatenate(deck_won_at) == ended_at
        if chosen is None:
            tally["card_wins"][:] += won.sum(axis=1)
        else:
            tally["card_wins"][:] += np.bincount(chosen[won], minlength=len(program.deck))
