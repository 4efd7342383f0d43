"""The arrays that the steps work in. Python makes them, since the kernel allocates nothing.

Each step has its own few, because the time to compile grows with the size of every tuple that a
function mentions. A field that is None leaves out the code that needs it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tally import Counts
from ..program import Bytes, Dealer, Program
from ..stream import QUARTET, Bits
from ..ticket_tables import TicketTables
from .lanes import GROUP, LANES, QUARTETS

ALONE = GROUP  # in place of a hand's row: one strip for each of the round's games
CELLS_IN_WORD = 8
_WORTH_A_HAND = 12  # strips; a hand takes about as long as so many that are dealt alone


class TicketMemory(NamedTuple):
    """The working arrays for the ticket that is being dealt, and for its strip."""

    outputs: Bits  # (2 × QUARTET, quartet)
    long_words: Bits  # (2, lane) a view of `outputs`
    stocks: NDArray[np.uint16]  # (lane,)
    places: NDArray[np.uint32]  # (lane,) in whichever table is being read
    slots: Bits  # (lane,)
    splits: NDArray[np.uint16]  # (lane,)
    layout_bits: NDArray[np.uint32]  # (1, lane)
    layouts: Bytes  # (column, lane) a bit for each row
    by_rank: Bytes  # (column, lane) `layouts`, with the columns sorted by how many balls are left
    drawn: Bytes  # (digit, lane) the samples of the columns, with the unused balls first
    left: Bytes  # (column, lane) how many balls the strip has not used


class DeckMemory(NamedTuple):
    """The working arrays for dealing from part of a deck, where each game has different cards."""

    urn: NDArray[np.uint32]  # (card of the deck,)
    digits: NDArray[np.uint32]  # (card in play,)
    chosen: NDArray[np.uint32]  # (game, card in play)
    words: NDArray[np.uint64]  # (word, card of the deck) a byte for each cell: ball minus `lowest`
    lowest: Bytes  # (cell,) the lowest ball that any card has there
    spans: NDArray[np.int64]  # (cell,) how many balls lie from that to the highest
    in_lane: NDArray[np.uint32]  # (lane,) the card being dealt
    word_in_lane: NDArray[np.uint64]  # (lane,) one of its words
    balls: Bytes  # (2 × CELLS_IN_WORD, lane) begins with `word_in_lane`, and has room to transpose


class Dealing(NamedTuple):
    """For calling and dealing a round of LANES games."""

    seeds: Bits  # (1, quartet)
    states: Bits  # (row of a hand or ALONE, quartet of lanes) where the first cards begin
    called_at: Bytes  # (ball, game)
    wild_turns: Bytes  # (place in its group, game) the turns that the wild balls drew
    marked_at: Bytes  # (cell, lane) for the card being scored, or its whole strip
    strips_in_hands: int  # the first so many; the others are dealt alone
    window_starts: Counts  # the balls from which a hand looks up GROUP at a time
    windows: Bytes  # (ball × row of a hand, lane) each game's times, from that ball on
    spare: Bytes  # (GROUP, lane) room to transpose
    deck: DeckMemory | None
    tickets: TicketMemory | None


class Scoring(NamedTuple):
    complete_at: Bytes  # (shape, lane) for the card being scored
    soonest: Bytes  # (need, lane) the times of that card's earliest shapes, in order
    kinds: int  # how many kinds of shape are recorded in each stage
    # (place in a strip × stage × (1 + kind) × strip of a hand, game): when a card has the pattern;
    # then the same for each kind of shape that gave it, and NEVER for the others.
    scores: Bytes
    kind_at: Bytes  # (stage × kind, game) when a card first won by each kind


class Settling(NamedTuple):
    """For settling and recording. "stage × card" is row stage * cards + card."""

    cards: int  # the most that are dealt
    won_at: Bytes  # (stage × card, game); no rows if nothing needs to know who won
    chosen: NDArray[np.uint32]  # the same array as in `DeckMemory`, or no rows
    ended_at: Bytes  # (stage, game)
    batch: Bytes  # (2, game) the winners among up to 255 cards; 1 if those beat all before them
    winners: Counts  # (game,) of the stage being settled
    spare: Counts  # (game,)


def allocate(program: Program, cards: int) -> tuple[Dealing, Scoring, Settling]:
    scorer, stages, kinds = program.scorer, len(program.kinds), max(program.kinds)
    name_winners = len(program.dealer.deck) > 0 or not program.first_card_wins
    dealing = _for_dealing(program, cards)
    scoring = Scoring(
        complete_at=_aligned(len(scorer.shape_kinds)),
        soonest=_aligned(int(scorer.needs.max())),
        kinds=kinds,
        scores=_aligned(len(program.dealer.places) * stages * (1 + kinds) * GROUP),
        kind_at=_aligned(stages * kinds),
    )
    settling = Settling(
        cards=cards,
        won_at=_aligned(stages * cards if name_winners else 0),
        chosen=dealing.deck.chosen if dealing.deck else np.zeros((0, 0), np.uint32),
        ended_at=_aligned(stages),
        batch=_aligned(2),
        winners=np.zeros(LANES, np.int64),
        spare=np.zeros(LANES, np.int64),
    )
    return dealing, scoring, settling


def _for_dealing(program: Program, cards: int) -> Dealing:
    caller, dealer, tickets = program.caller, program.dealer, program.dealer.tickets
    deck = _for_deck(dealer.deck, cards) if cards < len(dealer.deck) else None
    strips = -(-cards // len(dealer.places))
    hands = 0 if cards == len(dealer.deck) else (strips + GROUP - _WORTH_A_HAND) // GROUP
    cells = tickets.rows * tickets.per_row if tickets else dealer.places.size
    balls = len(caller.offsets)
    # Look-ups go up to GROUP rows past the end.
    return Dealing(
        seeds=np.zeros((1, QUARTETS), np.uint64),
        states=np.zeros((GROUP + 1, QUARTETS), np.uint64),
        called_at=_aligned(balls + GROUP),
        wild_turns=_aligned(len(np.unique(caller.wild_places))),
        marked_at=_aligned(cells),
        strips_in_hands=hands * GROUP,
        window_starts=_window_starts(dealer, deck),
        windows=_aligned(balls * GROUP if hands else 0),
        spare=_aligned(GROUP),
        deck=deck,
        tickets=_for_tickets(tickets) if tickets else None,
    )


def _window_starts(dealer: Dealer, deck: DeckMemory | None) -> Counts:
    if dealer.tickets:
        return dealer.tickets.first_balls.astype(np.int64)
    spans = [
        (pool * dealer.pool_size, dealer.pool_size) for pool in range(len(dealer.draws.samples))
    ]
    if deck:
        spans = list(zip(deck.lowest.tolist(), deck.spans.tolist(), strict=True))
    starts = {start for first, size in spans for start in range(first, first + size, GROUP)}
    return np.array(sorted(starts), np.int64)


def _for_deck(deck: Bytes, cards: int) -> DeckMemory:
    cells = deck.shape[1]
    lowest, highest = deck.min(axis=0), deck.max(axis=0)
    padded = np.zeros((len(deck), cells + -cells % CELLS_IN_WORD), np.uint8)
    padded[:, :cells] = deck - lowest
    balls = _aligned(2 * CELLS_IN_WORD)
    return DeckMemory(
        urn=np.arange(len(deck), dtype=np.uint32),
        digits=np.zeros(cards, np.uint32),
        chosen=np.zeros((LANES, cards + GROUP), np.uint32),  # the last hand may go past the end
        words=np.ascontiguousarray(padded.view(np.uint64).T),
        lowest=lowest,
        spans=highest.astype(np.int64) - lowest + 1,
        in_lane=np.zeros(LANES, np.uint32),
        word_in_lane=balls[:CELLS_IN_WORD].reshape(-1).view(np.uint64),
        balls=balls,
    )


def _for_tickets(tables: TicketTables) -> TicketMemory:
    outputs, columns = np.zeros((2 * QUARTET, QUARTETS), np.uint64), len(tables.column_sizes)
    return TicketMemory(
        outputs=outputs,
        long_words=outputs.reshape(2, LANES),
        stocks=np.zeros(LANES, np.uint16),
        places=np.zeros(LANES, np.uint32),
        slots=np.zeros(LANES, np.uint64),
        splits=np.zeros(LANES, np.uint16),
        layout_bits=np.zeros((1, LANES), np.uint32),
        layouts=_aligned(columns),
        by_rank=_aligned(GROUP),
        drawn=_aligned(len(tables.draws.bounds) + GROUP),
        left=_aligned(columns),
    )


def _aligned(rows: int) -> Bytes:
    """(rows, LANES) bytes in which no vector straddles two cache lines."""
    memory = np.zeros((rows + 1) * LANES, np.uint8)
    return memory[-memory.ctypes.data % LANES :][: rows * LANES].reshape(rows, LANES)
