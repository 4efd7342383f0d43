"""Deal: put balls on a card, and find when each of its cells is marked."""

from ..program import Bytes, Dealer
from .jit import glue, inline
from .lanes import LANES, load, store, where
from .look_up import one_of_16
from .memory import LOOK_UP_ROWS, Memory
from .sampling import choose, sample
from .tickets import deal_ticket


@glue
def begin_dealing(memory: Memory) -> None:
    """Once a round, before its first card: choose the cards in play from a larger deck."""
    if len(memory.chosen):
        choose(memory.rng, memory.spare_bits, memory.deck_order, memory.chosen)


@glue
def deal(dealer: Dealer, memory: Memory, card: int) -> tuple[Bytes, Bytes]:
    """The next card of the round, as (times, rows): its cell c is marked at times[rows[c]]."""
    place_in_strip = card % len(dealer.places)
    times, rows = memory.marked_at, dealer.places[place_in_strip]
    if dealer.tickets is not None:
        deal_ticket(dealer.tickets, memory.tickets, memory.rng, memory.called_at, card, times)
    elif len(dealer.deck) == 0:
        if place_in_strip == 0:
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
            time = one_of_16(memory.called_at, pool * size, ball)
            for skip in range(LOOK_UP_ROWS, size, LOOK_UP_ROWS):
                further = one_of_16(memory.called_at, pool * size + skip, ball)
                time = where(ball >= skip, further, time)
            store(memory.marked_at, cell, time)


@inline
def _mark_chosen(dealer: Dealer, memory: Memory, card: int) -> None:
    for game in range(LANES):
        balls = dealer.deck[memory.chosen[card, game]]
        for cell in range(len(balls)):
            memory.marked_at[cell, game] = memory.called_at[balls[cell], game]
