"""Deal: put balls on a card, and find when each of its cells is marked."""

from typing import Any

from ..program import Bytes, Dealer
from .jit import glue, inline
from .lanes import LANES, evens, load, odds, store, where
from .look_up import one_of_16
from .memory import CELLS_IN_WORD, LOOK_UP_ROWS, DeckMemory, Memory
from .sampling import choose, choose_nested, sample
from .tickets import deal_ticket


@glue
def begin_dealing(memory: Memory) -> None:
    """Choose each game's cards from a deck that has more. Call this at the start of a round."""
    if len(memory.chosen) and memory.nested:
        choose_nested(memory.rng, memory.spare_bits, memory.deck_order, memory.chosen)
    elif len(memory.chosen):
        choose(memory.rng, memory.spare_bits, memory.deck_order, memory.chosen)


@glue
def deal(dealer: Dealer, memory: Memory, card: int) -> tuple[Bytes, Bytes]:
    """Deal the round's next card. Returns (times, rows): cell c is marked at times[rows[c]]."""
    place_in_strip = card % len(dealer.places)
    times, rows = memory.marked_at, dealer.places[place_in_strip]
    if dealer.tickets is not None:
        deal_ticket(dealer.tickets, memory.tickets, memory.rng, memory.called_at, card, times)
    elif len(dealer.deck) == 0:
        if place_in_strip == 0:
            sample(memory.rng, dealer.draws, memory.marked_at)
            mark(dealer, memory)
    elif len(memory.chosen):
        _mark_chosen(memory.deck, memory.chosen[card], memory.called_at, times)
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
            store(memory.marked_at, cell, _time_of(ball, pool * size, size, memory.called_at))


@inline
def _time_of(ball: Any, first: int, balls: int, called_at: Bytes) -> Any:
    """When each game's ball is called. `ball` counts from `first`, and is less than `balls`."""
    time = one_of_16(called_at, first, ball)
    for skip in range(LOOK_UP_ROWS, balls, LOOK_UP_ROWS):
        time = where(ball >= skip, one_of_16(called_at, first + skip, ball), time)
    return time


@inline
def _mark_chosen(deck: DeckMemory, chosen: Any, called_at: Bytes, marked_at: Bytes) -> None:
    """Fill `marked_at` for each game's `chosen` card, which is fetched eight cells at a time."""
    for cell in range(len(deck.lowest)):
        if cell % CELLS_IN_WORD == 0:
            for game in range(LANES):
                deck.word_by_game[game] = deck.words[chosen[game], cell // CELLS_IN_WORD]
            _by_cell(deck.shuffling)
        ball = load(deck.shuffling, CELLS_IN_WORD + cell % CELLS_IN_WORD)
        store(marked_at, cell, _time_of(ball, deck.lowest[cell], deck.spans[cell], called_at))


@inline
def _by_cell(rows: Bytes) -> None:
    """Transpose the first half of `rows`, (game, 8 cells), into the second, (8 cells, game).

    Each pass separates the even bytes from the odd ones, so three passes gather every eighth byte.
    """
    source, target = 0, CELLS_IN_WORD
    for _ in range(3):
        for pair in range(4):
            low, high = load(rows, source + 2 * pair), load(rows, source + 2 * pair + 1)
            store(rows, target + pair, evens(low, high))
            store(rows, target + 4 + pair, odds(low, high))
        source, target = target, source
