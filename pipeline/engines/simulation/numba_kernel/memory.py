"""The arrays that the steps work in. Python makes them, since the kernel allocates nothing.

Each step has its own few, because the time to compile grows with the size of every tuple that a
function mentions. A field that is None leaves out the code that needs it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts
from ..program import Bytes, Program
from ..ticket_tables import TicketTables
from .lanes import GROUP, LANES, STREAMS

LOOK_UP_ROWS = 16  # a look-up reads this many rows at once, so its table needs spare rows
CELLS_IN_WORD = 8
_PADDING = 16  # rows a power of two apart would evict each other from the processor's cache


class TicketMemory(NamedTuple):
    """The working arrays for the ticket that is being dealt, and for its strip."""

    bits: NDArray[np.uint64]  # (row, STREAMS) random bits
    words: NDArray[np.uint64]  # (2, game) a view of `bits`, with two words for each game
    stocks: NDArray[np.uint16]  # (game,)
    splits: NDArray[np.uint16]  # (game,)
    layout_bits: NDArray[np.uint32]  # (1, game)
    layouts: Bytes  # (column, game) a bit for each row
    by_rank: Bytes  # (column, game) `layouts`, with the columns sorted by how many balls are left
    drawn: Bytes  # (digit, game) the samples of the columns
    left: Bytes  # (column, game) how many balls the strip has not used


class DeckMemory(NamedTuple):
    """The working arrays for dealing from part of a deck, where each game has different cards."""

    nested: bool
    order: NDArray[np.uint32]  # (card of the deck,)
    spare_bits: NDArray[np.uint64]
    words: NDArray[np.uint64]  # (card of the deck, word) a byte for each cell: ball minus `lowest`
    lowest: Bytes  # (cell,) the lowest ball that any card has there
    spans: NDArray[np.int64]  # (cell,) how many balls lie from that to the highest
    word_by_game: NDArray[np.uint64]  # (game,) one word of the card being dealt
    shuffling: Bytes  # (2 × CELLS_IN_WORD, game) room to transpose; begins with `word_by_game`


class Dealing(NamedTuple):
    """For calling and dealing a round of LANES games."""

    rng: NDArray[np.uint64]
    called_at: Bytes  # (ball, game)
    wild_turns: Bytes  # (place in its group, game) the turns that the wild balls drew
    marked_at: Bytes  # (cell, game) for the card being scored, or its whole strip or hand
    chosen: NDArray[np.uint32]  # (card in play, game) for part of a deck
    deck: DeckMemory | None
    tickets: TicketMemory | None
    hand: Bytes | None  # for nested random cards: 2 × GROUP spare rows, then a pool's times


class Scoring(NamedTuple):
    complete_at: Bytes  # (shape, game) for the card being scored
    soonest: Bytes  # (need, game) the times of that card's earliest shapes, in order
    kinds: int  # how many kinds of shape are recorded in each stage
    kind_at: Bytes  # (stage × kind, game) when a card first won by each kind


class Settling(NamedTuple):
    """For settling and recording. "stage × card" is row stage * cards + card."""

    cards: int  # the most that are dealt
    won_at: Bytes  # (stage × card, game); no rows if nothing needs to know who won
    chosen: NDArray[np.uint32]  # the same array as in `Dealing`
    ended_at: Bytes  # (stage, game)
    batch: Bytes  # (2, game) the winners among up to 255 cards; 1 if those beat all before them
    winners: Counts  # (game,) of the stage being settled
    spare: Counts  # (game,)


def allocate(program: Program, cards: int, kinds: int) -> tuple[Dealing, Scoring, Settling]:
    scorer, stages = program.scorer, len(program.scorer.needs)
    name_winners = len(program.dealer.deck) > 0 or not program.first_card_wins
    dealing = _for_dealing(program, cards)
    scoring = Scoring(
        complete_at=_aligned(len(scorer.shape_kinds)),
        soonest=_aligned(int(scorer.needs.max())),
        kinds=kinds,
        kind_at=_aligned(stages * kinds),
    )
    settling = Settling(
        cards=cards,
        won_at=_aligned(stages * cards if name_winners else 0),
        chosen=dealing.chosen,
        ended_at=_aligned(stages),
        batch=_aligned(2),
        winners=np.zeros(LANES, np.int64),
        spare=np.zeros(LANES, np.int64),
    )
    return dealing, scoring, settling


def _for_dealing(program: Program, cards: int) -> Dealing:
    caller, dealer, tickets = program.caller, program.dealer, program.dealer.tickets
    is_part_of_deck = cards < len(dealer.deck)
    has_hands = program.nested and not tickets and not len(dealer.deck)
    cells = tickets.rows * tickets.per_row if tickets else dealer.places.size
    return Dealing(
        rng=np.zeros((4, STREAMS), np.uint64),
        called_at=_aligned(len(caller.offsets) + LOOK_UP_ROWS),
        wild_turns=_aligned(caller.wild.largest_group if caller.wild else 0),
        marked_at=_aligned(GROUP * (cells | 1) if has_hands else cells),  # odd, as for _PADDING
        chosen=np.zeros((cards if is_part_of_deck else 0, LANES + _PADDING), np.uint32),
        deck=_for_deck(dealer.deck, program.nested) if is_part_of_deck else None,
        tickets=_for_tickets(tickets) if tickets else None,
        hand=_aligned(3 * GROUP + dealer.pool_size) if has_hands else None,
    )


def _for_deck(deck: Bytes, nested: bool) -> DeckMemory:
    cards, cells = deck.shape
    lowest, highest = deck.min(axis=0), deck.max(axis=0)
    padded = np.zeros((cards, cells + -cells % CELLS_IN_WORD), np.uint8)
    padded[:, :cells] = deck - lowest
    shuffling = _aligned(2 * CELLS_IN_WORD)
    return DeckMemory(
        nested=nested,
        order=np.arange(cards, dtype=np.uint32),
        spare_bits=np.zeros((1, STREAMS), np.uint64),
        words=padded.view(np.uint64),
        lowest=lowest,
        spans=highest.astype(np.int64) - lowest + 1,
        word_by_game=shuffling[:CELLS_IN_WORD].reshape(-1).view(np.uint64),
        shuffling=shuffling,
    )


def _for_tickets(tables: TicketTables) -> TicketMemory:
    words, columns = np.zeros((2, LANES), np.uint64), len(tables.column_sizes)
    return TicketMemory(
        bits=words.reshape(-1, STREAMS),
        words=words,
        stocks=np.zeros(LANES, np.uint16),
        splits=np.zeros(LANES, np.uint16),
        layout_bits=np.zeros((1, LANES), np.uint32),
        layouts=_aligned(columns),
        by_rank=_aligned(LOOK_UP_ROWS),
        drawn=_aligned(len(tables.draws.bounds) + LOOK_UP_ROWS),
        left=_aligned(columns),
    )


def _aligned(rows: int) -> Bytes:
    """(rows, LANES) bytes in which no vector straddles two cache lines."""
    memory = np.zeros((rows + 1) * LANES, np.uint8)
    return memory[-memory.ctypes.data % LANES :][: rows * LANES].reshape(rows, LANES)
