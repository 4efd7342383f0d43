"""The fast kernel: the NumPy kernel's method, on a round of LANES games held in vectors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tally import WINNER_BINS, Counts, Tally
from .jit import entry, inline
from .lanes import LANES, STREAMS, count, full, load, store, where
from .numba_random import choose, sample
from .program import NEVER, Program

Bytes = NDArray[np.uint8]
_LOOK_UP = 16  # rows that _look_up reads at a time
_MOST_TIES = 255  # cards that one byte can count


class Table(NamedTuple):
    """The working memory of a round. The last axis of a 2-D array is the game."""

    rng: NDArray[np.uint64]
    spare: NDArray[np.uint64]
    lane: Bytes  # (1, game) 0, 1, 2, ...
    called_at: Bytes  # (ball, game)
    marked_at: Bytes  # (cell, game) for the card being scored
    cells: Bytes  # (1, cell) 0, 1, 2, ...
    complete_at: Bytes  # (shape, game) for the card being scored
    soonest: Bytes  # (need, game) its first shapes, in order of time
    kind_at: Bytes  # (kind, game) when a card first won by each kind
    won_at: Bytes  # (card in play, game) for a deck
    order: NDArray[np.uint32]  # (card of the deck,)
    chosen: NDArray[np.uint32]  # (card in play, game) for part of a deck
    ended_at: Bytes  # (1, game)
    ties: Bytes  # (1, game) winners not yet added to `winners`
    winners: Counts  # (game,)


def _aligned(rows: int) -> Bytes:
    """(rows, LANES) bytes in which no vector straddles two cache lines."""
    memory = np.zeros((rows + 1) * LANES, np.uint8)
    return memory[-memory.ctypes.data % LANES :][: rows * LANES].reshape(rows, LANES)


def lay_table(program: Program, cards: int, kinds: int) -> Table:
    deck, cells = program.deck.shape
    return Table(
        rng=np.zeros((4, STREAMS), np.uint64),
        spare=np.zeros((1, STREAMS), np.uint64),
        lane=np.arange(LANES, dtype=np.uint8)[None],
        called_at=_aligned(len(program.call_offsets) + _LOOK_UP),
        marked_at=_aligned(cells),
        cells=np.arange(cells, dtype=np.uint8)[None],
        complete_at=_aligned(len(program.shape_kinds)),
        soonest=_aligned(program.need),
        kind_at=_aligned(kinds),
        won_at=_aligned(cards if deck else 0),
        order=np.zeros(deck, np.uint32),
        chosen=np.zeros((cards if cards < deck else 0, LANES), np.uint32),
        ended_at=_aligned(1),
        ties=_aligned(1),
        winners=np.zeros(LANES, np.int64),
    )


def play(
    program: Program, cards: int, seeds: NDArray[np.uint64], games: Counts, tally: Tally
) -> None:
    table = lay_table(program, cards, len(tally["won_by"]))
    _play_blocks(program, cards, seeds, games, table, tally.arrays)


@entry
def _play_blocks(
    program: Program,
    cards: int,
    seeds: NDArray[np.uint64],
    games: Counts,
    table: Table,
    counts: tuple[Counts, ...],
) -> None:
    for block in range(len(games)):
        for word in range(table.rng.size):
            table.rng[word // STREAMS, word % STREAMS] = seeds[block, word]
        for card in range(len(table.order)):
            table.order[card] = card
        for played in range(0, games[block], LANES):
            _call(program, table)
            play_round(program, cards, table)
            record(table, min(games[block] - played, LANES), counts)


@inline
def _call(program: Program, table: Table) -> None:
    """Give every ball the time of its call."""
    sample(table.rng, program.calls, table.called_at)
    if program.call_stride > 1:
        for ball in range(len(program.call_offsets)):
            turn = load(table.called_at, ball)
            store(table.called_at, ball, turn * program.call_stride + program.call_offsets[ball])


@inline
def play_round(program: Program, cards: int, table: Table) -> None:
    """Deal and score the cards against `called_at`, to find `ended_at` and `winners`."""
    deck = len(program.deck)
    if cards < deck:
        choose(table.rng, table.spare, table.order, table.chosen)
    for kind in range(len(table.kind_at)):
        store(table.kind_at, kind, full(NEVER))

    ended_at = full(NEVER)
    for batch in range(0, cards, _MOST_TIES):
        before, ties = ended_at, full(0)
        for card in range(batch, min(batch + _MOST_TIES, cards)):
            times, rows = table.marked_at, table.cells[0]
            if deck == 0:
                sample(table.rng, program.deal, table.marked_at)
                mark(program, table)
            elif cards < deck:
                _mark_chosen(program, table, card)
            else:  # every game has this same card, so its cells are rows of called_at
                times, rows = table.called_at, program.deck[card]
            won_at = _score(program, table, times, rows)
            if deck:
                store(table.won_at, card, won_at)
            if len(table.kind_at) and count(won_at <= ended_at):
                _note_kinds(program, table, won_at)
            ties = where(won_at < ended_at, full(1), where(won_at == ended_at, ties + 1, ties))
            ended_at = min(ended_at, won_at)
        store(table.ties, 0, ties)
        store(table.ended_at, 0, where(ended_at == before, full(1), full(0)))
        for game in range(LANES):  # earlier batches' winners stand if nobody won sooner
            table.winners[game] = (
                table.winners[game] * table.ended_at[0, game] + table.ties[0, game]
            )
    store(table.ended_at, 0, ended_at)


@inline
def _one_of_4(times: Bytes, row: int, index: Any) -> Any:
    even = (index & 1) == 0
    low = where(even, load(times, row), load(times, row + 1))
    high = where(even, load(times, row + 2), load(times, row + 3))
    return where((index & 2) == 0, low, high)


@inline
def _look_up(times: Bytes, row: int, index: Any) -> Any:
    """times[row + index % 16] in each lane. A tree of selections is far faster than a gather."""
    even = (index & 4) == 0
    low = where(even, _one_of_4(times, row, index), _one_of_4(times, row + 4, index))
    high = where(even, _one_of_4(times, row + 8, index), _one_of_4(times, row + 12, index))
    return where((index & 8) == 0, low, high)


@inline
def mark(program: Program, table: Table) -> None:
    """Replace each ball in `marked_at`, counted within its pool, by the time of its call."""
    pools, size = program.deal.samples, program.pool_size
    for pool in range(len(pools)):
        for cell in range(pools[pool, 0], pools[pool, 1]):
            ball = load(table.marked_at, cell)
            time = _look_up(table.called_at, pool * size, ball)
            for skip in range(_LOOK_UP, size, _LOOK_UP):
                further = _look_up(table.called_at, pool * size + skip, ball)
                time = where(ball >= skip, further, time)
            store(table.marked_at, cell, time)


@inline
def _mark_chosen(program: Program, table: Table, card: int) -> None:
    for game in range(LANES):
        balls = program.deck[table.chosen[card, game]]
        for cell in range(len(balls)):
            table.marked_at[cell, game] = table.called_at[balls[cell], game]


@inline
def _score(program: Program, table: Table, times: Bytes, rows: Bytes) -> Any:
    """When a card wins, given that its cell c is marked at times[rows[c]]."""
    edges, ranks = program.shape_edges, program.need - 1
    for rank in range(ranks):
        store(table.soonest, rank, full(NEVER))
    won_at = full(NEVER)
    for shape in range(len(edges) - 1):
        time = full(0)
        for entry_ in range(edges[shape], edges[shape + 1]):
            time = max(time, load(times, rows[program.shape_cells[entry_]]))
        if len(table.kind_at):
            store(table.complete_at, shape, time)
        for rank in range(ranks):  # insert it among the soonest; the latest of them drops out
            held = load(table.soonest, rank)
            store(table.soonest, rank, min(held, time))
            time = max(held, time)
        won_at = min(won_at, time)
    return won_at


@inline
def _note_kinds(program: Program, table: Table, won_at: Any) -> None:
    for shape in range(len(program.shape_kinds)):
        kind = program.shape_kinds[shape]
        if kind >= 0:
            time = where(load(table.complete_at, shape) == won_at, won_at, full(NEVER))
            store(table.kind_at, kind, min(load(table.kind_at, kind), time))


@inline
def record(table: Table, games: int, counts: tuple[Counts, ...]) -> None:
    """Add the first `games` games of the round to a tally's arrays."""
    histogram, winners_histogram, all_winners, won_by, card_wins = counts
    total = 0
    for game in range(games):
        histogram[table.ended_at[0, game]] += 1
        winners_histogram[min(table.winners[game], WINNER_BINS) - 1] += 1
        total += table.winners[game]
    all_winners[0] += total

    ended_at, played = load(table.ended_at, 0), load(table.lane, 0) < games
    for kind in range(len(won_by)):
        won_by[kind] += count((load(table.kind_at, kind) == ended_at) & played)
    for card in range(len(table.won_at)):
        wins = count((load(table.won_at, card) == ended_at) & played)
        if len(table.chosen) == 0:
            card_wins[card] += wins
        elif wins:
            for game in range(games):
                won = table.won_at[card, game] == table.ended_at[0, game]
                card_wins[table.chosen[card, game]] += won
