"""The arrays that the steps work in. Python makes them, since the kernel allocates nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts
from ..program import Bytes, Program
from .lanes import LANES, STREAMS

LOOK_UP_ROWS = 16  # of `called_at`, that dealing reads at a time


class Memory(NamedTuple):
    """A round of LANES games. Rows marked "stage × card" hold a stage's cards, then the next's."""

    rng: NDArray[np.uint64]
    spare_bits: NDArray[np.uint64]
    # Call
    called_at: Bytes  # (ball, game)
    wild_turns: Bytes  # (place in its group, game) the turns that the wild balls drew
    # Deal
    deck_order: NDArray[np.uint32]  # (card of the deck,)
    chosen: NDArray[np.uint32]  # (card in play, game) for part of a deck
    marked_at: Bytes  # (cell, game) for the card being scored
    cell_numbers: Bytes  # (1, cell) 0, 1, 2, ...
    # Score
    complete_at: Bytes  # (shape, game) for the card being scored
    soonest: Bytes  # (need, game) its first shapes, in order of time
    kinds: int  # of shape, to note in each stage
    kind_at: Bytes  # (stage × kind, game) when a card first won by each kind
    won_at: Bytes  # (stage × card, game); no rows if nothing needs to know who won
    # Settle
    ended_at: Bytes  # (stage, game)
    batch_winners: Bytes  # (1, game) among as many cards as a byte can count
    batch_is_sooner: Bytes  # (1, game) 1 where that batch beat all the cards before it
    winners: Counts  # (game,) of the stage being settled
    # Record
    my_winners: Counts  # (game,)
    game_numbers: Bytes  # (1, game) 0, 1, 2, ...


def allocate(program: Program, cards: int, kinds: int) -> Memory:
    caller, scorer = program.caller, program.scorer
    deck_size, cells = program.dealer.deck.shape
    stages = len(scorer.needs)
    name_winners = deck_size > 0 or not program.first_card_wins
    return Memory(
        rng=np.zeros((4, STREAMS), np.uint64),
        spare_bits=np.zeros((1, STREAMS), np.uint64),
        called_at=_aligned(len(caller.offsets) + LOOK_UP_ROWS),
        wild_turns=_aligned(caller.wild.largest_group if caller.wild else 0),
        deck_order=np.zeros(deck_size, np.uint32),
        chosen=np.zeros((cards if cards < deck_size else 0, LANES), np.uint32),
        marked_at=_aligned(cells),
        cell_numbers=np.arange(cells, dtype=np.uint8)[None],
        complete_at=_aligned(len(scorer.shape_kinds)),
        soonest=_aligned(int(scorer.needs.max())),
        kinds=kinds,
        kind_at=_aligned(stages * kinds),
        won_at=_aligned(stages * cards if name_winners else 0),
        ended_at=_aligned(stages),
        batch_winners=_aligned(1),
        batch_is_sooner=_aligned(1),
        winners=np.zeros(LANES, np.int64),
        my_winners=np.zeros(LANES, np.int64),
        game_numbers=np.arange(LANES, dtype=np.uint8)[None],
    )


def _aligned(rows: int) -> Bytes:
    """(rows, LANES) bytes in which no vector straddles two cache lines."""
    memory = np.zeros((rows + 1) * LANES, np.uint8)
    return memory[-memory.ctypes.data % LANES :][: rows * LANES].reshape(rows, LANES)
