"""Deal: put balls on a card, and find when each of its cells is marked."""

from typing import Any

import numpy as np

from ..program import Bytes, Dealer
from ..stream import QUARTET, STEP
from .jit import glue, inline
from .lanes import GROUP, LANES, QUARTETS, load, store, where
from .look_up import time_of, transpose
from .memory import ALONE, CELLS_IN_WORD, Dealing, DeckMemory
from .sampling import choose, sample
from .tickets import deal_ticket


@glue
def begin_dealing(dealer: Dealer, memory: Dealing, after_calls: int) -> None:
    """Call this once a round's calls are made, which took so many outputs of each generator."""
    store(memory.states, ALONE, load(memory.seeds, 0) + np.uint64(after_calls) * STEP)
    _choose_cards(memory.deck, memory.states[ALONE])
    if memory.strips_in_hands:
        for place in range(GROUP * QUARTETS):
            quartet, strip = divmod(place, GROUP)
            state = memory.states[ALONE, quartet] + np.uint64(strip * dealer.outputs) * STEP
            memory.states[place // QUARTETS, place % QUARTETS] = state
        for first in memory.window_starts:
            for ball in range(GROUP):
                store(memory.spare, ball, load(memory.called_at, first + ball))
            transpose(memory.spare, GROUP, LANES, memory.windows[first * GROUP :])  # seven passes


@inline
def _choose_cards(deck: DeckMemory | None, states: Any) -> None:
    if deck is not None:
        for game in range(LANES):
            state = states[game // QUARTET] + np.uint64(game % QUARTET + 1) * STEP
            choose(state, deck.urn, deck.digits, deck.chosen[game])


@glue
def deal(dealer: Dealer, memory: Dealing, strip: int, place: int, row: int) -> tuple[Bytes, Bytes]:
    """Deal the card at a place in a strip, ALONE or in a row of the hand that the strip begins.

    A strip's cards are dealt in order. Returns (times, rows): cell c is marked at times[rows[c]].
    """
    pool_size, draws, deck, places, tickets, outputs = dealer
    called_at, windows, times = memory.called_at, memory.windows, memory.marked_at
    states = load(memory.states, row) + np.uint64(strip * outputs) * STEP
    rows = places[place]
    if tickets is not None:
        deal_ticket(tickets, memory.tickets, states, place, row, called_at, windows, times)
    elif memory.deck is not None:
        _mark_chosen(memory.deck, strip, row, called_at, windows, times)
    elif len(deck):  # every game has this same card, so nothing need be copied
        times, rows = called_at, deck[strip]
    elif place == 0:
        sample(states, draws, row, times)
        for pool in range(len(draws.samples)):
            for cell in range(draws.samples[pool, 0], draws.samples[pool, 1]):
                ball = load(times, cell)
                store(
                    times, cell, _mark(ball, pool * pool_size, pool_size, row, called_at, windows)
                )
    return times, rows


@inline
def _mark(ball: Any, first: int, balls: int, row: int, called_at: Bytes, windows: Bytes) -> Any:
    """When each lane's ball is called. `ball` counts from `first`, and is less than `balls`."""
    time = time_of(ball, first, row, called_at, windows)
    for skip in range(GROUP, balls, GROUP):
        time = where(ball >= skip, time_of(ball, first + skip, row, called_at, windows), time)
    return time


@inline
def _mark_chosen(
    deck: DeckMemory | None, card: int, row: int, called_at: Bytes, windows: Bytes, marked_at: Bytes
) -> None:
    """Fill `marked_at` for each lane's chosen card, which is fetched eight cells at a time."""
    if deck is not None:
        strips = 1 if row == ALONE else GROUP
        for game in range(LANES // strips):
            chosen = deck.chosen[row % GROUP * (LANES // GROUP) + game, card:]
            for strip in range(strips):
                deck.in_lane[np.uintp(game * strips + strip)] = chosen[strip]
        balls = deck.balls[CELLS_IN_WORD:]
        for cell in range(len(deck.lowest)):
            if cell % CELLS_IN_WORD == 0:
                words = deck.words[cell // CELLS_IN_WORD]
                for lane in range(LANES):
                    deck.word_in_lane[lane] = words[deck.in_lane[lane]]
                transpose(deck.balls, CELLS_IN_WORD, CELLS_IN_WORD, balls)  # three passes
            ball, first = load(balls, cell % CELLS_IN_WORD), deck.lowest[cell]
            store(marked_at, cell, _mark(ball, first, deck.spans[cell], row, called_at, windows))
