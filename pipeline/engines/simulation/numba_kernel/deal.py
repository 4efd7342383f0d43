"""Deal: put balls on a card, and find when each of its cells is marked."""

from typing import Any

from ..program import Bytes, Dealer
from .jit import glue, inline
from .lanes import LANES, load, store, where
from .memory import LOOK_UP_ROWS, Memory
from .sampling import choose, sample


@glue
def begin_dealing(memory: Memory) -> None:
    """Once a round, before its first card: choose the cards in play from a larger deck."""
    if len(memory.chosen):
        choose(memory.rng, memory.spare_bits, memory.deck_order, memory.chosen)


@glue
def deal(dealer: Dealer, memory: Memory, card: int) -> tuple[Bytes, Bytes]:
    """The next card of the round, as (times, rows): its cell c is marked at times[rows[c]]."""
    times, rows = memory.marked_at, memory.cell_numbers[0]
    if len(dealer.deck) == 0:
        sample(memory.rng, dealer.draws, memory.marked_at)
        mark(dealer, memory)
    elif len(memory.chosen):
        _mark_chosen(dealer, memory, card)
    else:  # every game has this same card, so nothing need be copied
        times, rows = memory.called_at, dealer.deck[card]
    return times, rows


@inline
def mark(dealer: Dealer, memory: Memory) -> None:
    """Replace each ball in `marked_at`, counted within its pool, by the time of its call."""
    pools, size = dealer.draws.samples, dealer.pool_size
    for pool in range(len(pools)):
        for cell in range(pools[pool, 0], pools[pool, 1]):
            ball = load(memory.marked_at, cell)
            time = _one_of_16(memory.called_at, pool * size, ball)
            for skip in range(LOOK_UP_ROWS, size, LOOK_UP_ROWS):
                further = _one_of_16(memory.called_at, pool * size + skip, ball)
                time = where(ball >= skip, further, time)
            store(memory.marked_at, cell, time)


@inline
def _one_of_16(times: Bytes, row: int, index: Any) -> Any:
    """times[row + index % 16] in each lane. A tree of selections is far faster than a gather."""
    even = (index & 4) == 0
    low = where(even, _one_of_4(times, row, index), _one_of_4(times, row + 4, index))
    high = where(even, _one_of_4(times, row + 8, index), _one_of_4(times, row + 12, index))
    return where((index & 8) == 0, low, high)


@inline
def _one_of_4(times: Bytes, row: int, index: Any) -> Any:
    even = (index & 1) == 0
    low = where(even, load(times, row), load(times, row + 1))
    high = where(even, load(times, row + 2), load(times, row + 3))
    return where((index & 2) == 0, low, high)


@inline
def _mark_chosen(dealer: Dealer, memory: Memory, card: int) -> None:
    for game in range(LANES):
        balls = dealer.deck[memory.chosen[card, game]]
        for cell in range(len(balls)):
            memory.marked_at[cell, game] = memory.called_at[balls[cell], game]
