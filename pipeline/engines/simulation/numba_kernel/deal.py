"""Deal: put balls on a card, and find when each of its cells is marked."""

from typing import Any

from ..draws import Draws
from ..program import Bytes, Dealer
from .hands import deal_hand
from .jit import glue, inline
from .lanes import GROUP, LANES, evens, load, odds, store, where
from .look_up import one_of_16
from .memory import CELLS_IN_WORD, LOOK_UP_ROWS, Dealing, DeckMemory
from .sampling import State, choose, choose_nested, sample
from .tickets import deal_ticket

# A game seldom needs the whole of its last hand, so hands pay only after this many single strips.
# It decides which random words go where: see STREAM_VERSION before changing it.
_BEFORE_HANDS = 6 * GROUP


@inline
def begin_dealing(deck: DeckMemory | None, rng: State, chosen: Any, begins_block: bool) -> None:
    """Choose each game's cards from a deck that has more. Call this at the start of a round."""
    if deck is not None:
        if deck.nested:
            choose_nested(rng, deck.spare_bits, deck.order, chosen)
        else:
            for card in range(len(deck.order) if begins_block else 0):
                deck.order[card] = card
            choose(rng, deck.spare_bits, deck.order, chosen)


@glue
def deal(dealer: Dealer, memory: Dealing, card: int) -> tuple[Bytes, Bytes]:
    """Deal the round's next card. Returns (times, rows): cell c is marked at times[rows[c]]."""
    pool_size, draws, deck, places, tickets = dealer
    rng, called_at, times = memory.rng, memory.called_at, memory.marked_at
    strip, place_in_strip = divmod(card, len(places))
    rows = places[place_in_strip]
    if tickets is not None:
        deal_ticket(tickets, memory.tickets, rng, called_at, card, times)
    elif memory.deck is not None:
        _mark_chosen(memory.deck, memory.chosen[card], called_at, times)
    elif len(deck):  # every game has this same card, so nothing need be copied
        times, rows = called_at, deck[card]
    elif memory.hand is not None and strip >= _BEFORE_HANDS:
        if place_in_strip == 0 and strip % GROUP == 0:
            deal_hand(memory.hand, draws, pool_size, rng, called_at, times)
        times = times[strip % GROUP * (len(times) // GROUP) :]
    elif place_in_strip == 0:
        sample(rng, draws, times)
        mark(draws, pool_size, called_at, times)
    return times, rows


@inline
def mark(draws: Draws, pool_size: int, called_at: Bytes, marked_at: Bytes) -> None:
    """Replace each ball in `marked_at`, counted within its pool, by the time of its call."""
    for pool in range(len(draws.samples)):
        for cell in range(draws.samples[pool, 0], draws.samples[pool, 1]):
            ball = load(marked_at, cell)
            store(marked_at, cell, _time_of(ball, pool * pool_size, pool_size, called_at))


@inline
def _time_of(ball: Any, first: int, balls: int, called_at: Bytes) -> Any:
    """When each game's ball is called. `ball` counts from `first`, and is less than `balls`."""
    time = one_of_16(called_at, first, ball)
    for skip in range(LOOK_UP_ROWS, balls, LOOK_UP_ROWS):
        time = where(ball >= skip, one_of_16(called_at, first + skip, ball), time)
    return time


@inline
def _mark_chosen(deck: DeckMemory | None, chosen: Any, called_at: Bytes, marked_at: Bytes) -> None:
    """Fill `marked_at` for each game's `chosen` card, which is fetched eight cells at a time."""
    if deck is not None:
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
