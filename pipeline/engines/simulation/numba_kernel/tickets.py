"""Deal tickets, alone or in strips, from the tables that ticket_tables.py describes."""

from typing import Any

import numpy as np

from ....rules.ticket import MAX_ROWS
from ..program import Bytes
from ..ticket_tables import FRACTION_BITS, SPARE_BITS, TicketTables
from .jit import glue, inline
from .lanes import LANES, full, load, low_byte, store, where
from .look_up import one_of_16
from .memory import TicketMemory
from .sampling import State, fill_with_bits, sample

_NO_BALL = 255  # sorts after every ball


@inline
def deal_ticket(
    tables: TicketTables | None,
    memory: TicketMemory | None,
    rng: State,
    called_at: Bytes,
    card: int,
    marked_at: Bytes,
) -> None:
    """Fill `marked_at`, (cell, game), for the next ticket of the round."""
    if tables is not None and memory is not None:
        if card % tables.strip_size == 0:
            _begin_strip(tables, memory, rng)
        _draw_layouts(tables, memory, rng)
        if tables.strip_size > 1:
            _put_in_own_order(memory)
        # Go from right to left, because each number pushes the others of its row one cell along.
        for column in range(len(tables.column_sizes) - 1, -1, -1):
            _mark_column(tables, memory, called_at, column, marked_at)


@glue
def _begin_strip(tables: TicketTables, memory: TicketMemory, rng: State) -> None:
    sample(rng, tables.draws, memory.drawn)
    for game in range(LANES):
        memory.stocks[game] = 0
    for column in range(len(tables.column_sizes)):
        store(memory.left, column, full(tables.column_sizes[column]))


@glue
def _draw_layouts(tables: TicketTables, memory: TicketMemory, rng: State) -> None:
    """Draw each game's next layout into `layouts`, and update `stocks` to the balls then left."""
    fill_with_bits(rng, memory.bits)
    words, last_slot = memory.words, np.uint64(tables.aliases.shape[1] - 1)
    spare_bits, fraction_bits = np.uint64(SPARE_BITS), np.uint64(FRACTION_BITS)
    # The loops are kept short, so that the processor can fetch many games' table entries at once.
    for game in range(LANES):
        stock, slot = memory.stocks[game], words[0, game] & last_slot
        keep = words[0, game] >> spare_bits < tables.keep_below[stock, slot]
        alias = np.uint64(tables.aliases[stock, slot])
        memory.splits[game] = alias + (slot - alias) * np.uint64(keep)  # a branch would mispredict
    if tables.strip_size > 1:
        for game in range(LANES):
            memory.stocks[game] = tables.next_stock[memory.stocks[game], memory.splits[game]]
    for game in range(LANES):
        split = memory.splits[game]
        first, stop = tables.layout_edges[split], tables.layout_edges[split + np.uint16(1)]
        place = (words[1, game] >> spare_bits) * np.uint64(stop - first) >> fraction_bits
        memory.layout_bits[0, game] = tables.layouts[first + place]
    for column in range(len(memory.layouts)):
        store(memory.layouts, column, low_byte(load(memory.layout_bits, 0) >> MAX_ROWS * column))


@glue
def _put_in_own_order(memory: TicketMemory) -> None:
    """Put the columns of `layouts` in the ticket's order. They come sorted by the balls left."""
    columns = len(memory.layouts)
    for column in range(columns):
        store(memory.by_rank, column, load(memory.layouts, column))
    for column in range(columns):
        left, rank = load(memory.left, column), full(0)
        for other in range(columns):
            wins_a_tie = 1 if other < column else 0
            rank = where(load(memory.left, other) < left + wins_a_tie, rank + 1, rank)
        store(memory.layouts, column, one_of_16(memory.by_rank, 0, rank))


@glue
def _mark_column(
    tables: TicketTables, memory: TicketMemory, called_at: Bytes, column: int, marked_at: Bytes
) -> None:
    """Put the times of a column's numbers at the front of their rows."""
    layout = load(memory.layouts, column)
    count = (layout & 1) + ((layout >> 1) & 1) + ((layout >> 2) & 1)
    first_row = tables.draws.samples[column, 0]
    if tables.strip_size == 1:
        a = load(memory.drawn, first_row)
        b = load(memory.drawn, first_row + 1)
        c = load(memory.drawn, first_row + 2)
    else:
        left = load(memory.left, column)
        store(memory.left, column, left - count)
        a = one_of_16(memory.drawn, first_row, left - 1)
        b = one_of_16(memory.drawn, first_row, left - 2)
        c = one_of_16(memory.drawn, first_row, left - 3)
    a, b, c = _sorted(a, where(count >= 2, b, full(_NO_BALL)), where(count >= 3, c, full(_NO_BALL)))

    for row in range(tables.rows):
        filled = (layout & (1 << row)) >= 1
        time = one_of_16(called_at, tables.first_balls[column], a)
        for cell in range(row * tables.per_row, (row + 1) * tables.per_row):
            pushed = load(marked_at, cell)
            store(marked_at, cell, where(filled, time, pushed))
            time = pushed
        a, b = where(filled, b, a), where(filled, c, b)


@inline
def _sorted(a: Any, b: Any, c: Any) -> tuple[Any, Any, Any]:
    a, b = min(a, b), max(a, b)
    b, c = min(b, c), max(b, c)
    return min(a, b), max(a, b), c
