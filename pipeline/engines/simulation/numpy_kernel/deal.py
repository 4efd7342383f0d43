"""Deal: put balls on the cards, and find when each cell is marked.

Cards go round as *hands*: the balls in the live cells of a few cards, (cell, card, game). If every
game has the same cards, the last axis has length 1.
"""

from collections.abc import Iterator

import numpy as np

from ....rules import Variant
from ..program import Bytes, Dealer, Program, blackout, compile_game
from ..stream import Stream
from .generators import Generators
from .sampling import Chosen, Source, choose, flat_indexes, sample
from .tickets import deal_tickets

_HAND = 2**16  # card-games, to hide NumPy's overhead yet stay in the cache
MOST_BYTES = 2**24  # the limit for any array that grows with the cards or the pattern


def deal(
    program: Program, stream: Stream, cards: int, shuffle_deck: bool = False
) -> tuple[Iterator[Bytes], Chosen | None]:
    """The stream's first so many cards, as hands, and their places if they are drawn from a deck.

    A whole deck is played in order, unless `shuffle_deck` is set.
    """
    dealer, after_calls = program.dealer, len(program.caller.draws.words)
    size, deck = _hand_size(program, stream.games), dealer.deck.T
    if not deck.size:
        return _random_hands(dealer, stream, cards, size, after_calls), None
    if cards == len(dealer.deck) and not shuffle_deck:
        return hands_of(program, deck[..., None], stream.games), None
    chosen = choose(stream, len(dealer.deck), cards, after_calls)
    hands = (dealer.deck.take(chosen[at : at + size], axis=0) for at in range(0, cards, size))
    return (np.ascontiguousarray(np.moveaxis(hand, -1, 0)) for hand in hands), chosen


def whole_cards(variant: Variant, strips: bool, stream: Stream, cards: int) -> Bytes:
    """The balls in every cell of random cards, (cell, card, game), with the cells row by row."""
    every_cell = blackout(variant, strips=strips)
    balls = np.zeros((variant.cells, cards, stream.games), np.uint8)
    hands, _ = deal(compile_game(every_cell), stream, cards)
    balls[list(every_cell.live_cells)] = np.concatenate(list(hands), axis=1)
    return balls


def hands_of(program: Program, balls: Bytes, games: int) -> Iterator[Bytes]:
    """Given cards, (cell, card, game or 1), as hands of a good size for so many games."""
    size = _hand_size(program, games)
    return (balls[:, first : first + size] for first in range(0, balls.shape[1], size))


def _hand_size(program: Program, games: int) -> int:
    size = max(min(_HAND, MOST_BYTES // len(program.scorer.shape_kinds)) // games, 1)
    return size + -size % len(program.dealer.places)  # whole strips


def _random_hands(
    dealer: Dealer, stream: Stream, cards: int, size: int, after_calls: int
) -> Iterator[Bytes]:
    strip_size, cells = dealer.places.shape
    for first in range(0, cards, size):
        strips = range(first // strip_size, -(-min(first + size, cards) // strip_size))
        places = [after_calls + strip * dealer.outputs for strip in strips]
        balls = deal_strips(Generators(stream, places), dealer)
        strip_by_strip = balls.reshape(cells, strip_size, len(strips), -1).swapaxes(1, 2)
        yield strip_by_strip.reshape(cells, -1, stream.games)[:, : cards - first]


def deal_strips(source: Source, dealer: Dealer) -> Bytes:
    """The balls on a random strip for each copy, (cell, card of the strip, copy)."""
    if dealer.tickets is not None:
        return np.asarray(deal_tickets(source, dealer.tickets)[dealer.places[0]])
    balls = sample(source, dealer.draws)
    for pool, (first, stop) in enumerate(dealer.draws.samples):
        balls[first:stop] += pool * dealer.pool_size
    return balls[:, None] if len(dealer.places) == 1 else balls[dealer.places.T]


def mark(called_at: Bytes, hand: Bytes) -> Bytes:
    """When each cell is marked, (cell, card, game), given when each ball is, (ball, game)."""
    if hand.shape[2] == 1:
        return np.asarray(called_at[hand[..., 0]])
    marked_at = np.empty(hand.shape, np.uint8)
    for cell, index in enumerate(flat_indexes(hand, called_at)):
        called_at.take(index, out=marked_at[cell], mode="clip")
    return marked_at
