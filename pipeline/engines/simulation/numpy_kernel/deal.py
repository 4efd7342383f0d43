"""Deal: put balls on the cards, and find when each cell is marked."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..program import Bytes, Program
from .sampling import Source, decode, digits, flat_indexes, sample, step_over
from .streams import Streams
from .tickets import deal_tickets

Chosen = NDArray[np.uint32]  # (card in play, game) places in the deck

# These two decide which random words go where: see STREAM_VERSION before changing them.
_HAND = 2**16  # a hand has this many card-games, to hide NumPy's overhead yet stay in the cache
MOST_BYTES = 2**24  # the limit for any array that grows with the deck or the pattern


def deal_hands(
    rng: Source, program: Program, cards: int, called_at: Bytes, chosen: Chosen | None
) -> Iterator[Bytes]:
    """When the cells are marked, (cell, card, game), for a hand of a few cards at a time."""
    games, deck = called_at.shape[1], program.dealer.deck
    hand_size = max(min(_HAND, MOST_BYTES // len(program.scorer.shape_kinds)) // games, 1)
    hand_size += -hand_size % len(program.dealer.places)  # whole strips
    for first in range(0, cards, hand_size):
        stop = min(first + hand_size, cards)
        if chosen is not None:
            yield mark(called_at, deck.T[:, chosen[first:stop]])
        elif len(deck):
            yield called_at[deck[first:stop].T]
        else:
            yield mark(called_at, deal(rng, program, stop - first, games))


def deal(rng: Source, program: Program, cards: int, games: int) -> Bytes:
    """The balls on random cards, (cell, card, game)."""
    dealer = program.dealer
    strip_size, cells = dealer.places.shape
    strips = -(-cards // strip_size)
    if isinstance(rng, Streams):
        rng = rng.split(strips)
    balls: Bytes
    if dealer.tickets is not None:
        balls = deal_tickets(rng, dealer.tickets, strips * games)[dealer.places[0]]
    else:
        balls = sample(rng, dealer.draws, strips * games)
        for pool, (first, stop) in enumerate(dealer.draws.samples):
            balls[first:stop] += pool * dealer.pool_size
        if strip_size > 1:
            balls = balls[dealer.places.T]
    strip_by_strip = balls.reshape(cells, strip_size, strips, games).swapaxes(1, 2)
    return strip_by_strip.reshape(cells, -1, games)[:, :cards]


def mark(called_at: Bytes, balls: Bytes) -> Bytes:
    """When each cell is marked, (cell, card, game)."""
    marked_at = np.empty(balls.shape, np.uint8)
    for cell, index in enumerate(flat_indexes(balls, called_at)):
        called_at.take(index, out=marked_at[cell], mode="clip")
    return marked_at


def can_call_for_one_card(program: Program) -> bool:
    """Whether the card is a plain random one, and the balls are simply shuffled."""
    caller, dealer = program.caller, program.dealer
    shuffled = caller.stride == 1 and caller.turn_times is None and caller.wild is None
    return shuffled and len(dealer.deck) == 0 and len(dealer.places) == 1 and dealer.tickets is None


def call_for_one_card(rng: Source, program: Program, games: int) -> Bytes:
    """The same as `mark(call(...), deal(...))`, in half the time.

    Most of the work is decoding the calls, and one card holds only a third of the balls. So decode
    each pool alone, look up the card's balls, and adjust only those for the earlier pools' picks.
    """
    picks, size = digits(rng, program.caller.draws, games), program.dealer.pool_size
    population, within_pools = int(program.caller.draws.bounds[0]), picks.copy()
    for first in range(0, len(picks), size):
        decode(within_pools[first : first + size], population)
    marked_at = mark(within_pools, deal(rng, program, 1, games))
    for ball in reversed(range(len(picks) - size)):
        later_pools = program.dealer.draws.samples[ball // size, 1]
        step_over(marked_at[later_pools:], picks[ball], population)
    return marked_at
