"""Deal tickets, alone or in strips, from the tables that ticket_tables.py describes."""

from typing import Any

import numpy as np

from ....rules.ticket import MAX_ROWS
from ..program import Bytes
from ..stream import QUARTET, STEP
from ..ticket_tables import FRACTION_BITS, SPARE_BITS, TicketTables
from .jit import glue, inline
from .lanes import LANES, QUARTETS, by_game, full, load, low_byte, store, where
from .look_up import one_of_16, time_of
from .memory import ALONE, TicketMemory
from .sampling import mix, sample

_NO_BALL = 255  # sorts after every ball


@inline
def deal_ticket(
    tables: TicketTables | None,
    memory: TicketMemory | None,
    states: Any,
    place: int,
    row: int,
    called_at: Bytes,
    windows: Bytes,
    marked_at: Bytes,
) -> None:
    """Fill `marked_at`, (cell, lane), for the ticket at a place in the strip of these `states`."""
    if tables is not None and memory is not None:
        if place == 0:
            sample(states, tables.draws, row, memory.drawn)
            memory.stocks.fill(0)
            for column in range(len(tables.column_sizes)):
                store(memory.left, column, full(tables.column_sizes[column]))
        outputs_before = len(tables.draws.words) + 2 * QUARTET * place
        _draw_layouts(tables, memory, states + np.uint64(outputs_before) * STEP, row)
        if tables.strip_size > 1:
            _put_in_own_order(memory)
        # Go from right to left, because each number pushes the others of its row one cell along.
        for column in range(len(tables.column_sizes) - 1, -1, -1):
            layout = load(memory.layouts, column)
            a, b, c = _take_balls(tables, memory, column, layout, tables.strip_size - 1 - place)
            for line in range(tables.rows):
                filled = (layout & (1 << line)) >= 1
                time = time_of(a, tables.first_balls[column], row, called_at, windows)
                for cell in range(line * tables.per_row, (line + 1) * tables.per_row):
                    pushed = load(marked_at, cell)
                    store(marked_at, cell, where(filled, time, pushed))
                    time = pushed
                a, b = where(filled, b, a), where(filled, c, b)


@glue
def _draw_layouts(tables: TicketTables, memory: TicketMemory, states: Any, row: int) -> None:
    """Draw each lane's next layout into `layouts`, and update `stocks` to the balls then left."""
    for output in range(2 * QUARTET):
        states = states + STEP
        store(memory.outputs, output, mix(states))
    words, last_slot = memory.long_words, np.uint64(tables.slots.shape[1] - 1)
    spare_bits, fraction_bits = np.uint64(SPARE_BITS), np.uint64(FRACTION_BITS)
    # A loop that looks in a large table does nothing else, so that many of its loads can overlap.
    for each in range(LANES):
        slot = words[0, each] & last_slot
        memory.places[each] = memory.stocks[each] * np.uint64(tables.slots.shape[1]) + slot
    for each in range(LANES):
        memory.slots[each] = tables.slots.flat[memory.places[each]]
    for each in range(LANES):
        keep = words[0, each] >> spare_bits < memory.slots[each] >> spare_bits
        memory.splits[each] = (words[0, each] if keep else memory.slots[each]) & last_slot
    if tables.strip_size > 1:
        for each in range(LANES):
            memory.stocks[each] = tables.next_stock[memory.stocks[each], memory.splits[each]]
    for game in range(QUARTET):  # the long words lie output by output, so game by game
        for quartet in range(QUARTETS):
            each = game * QUARTETS + quartet
            split = memory.splits[each]
            first, stop = tables.layout_edges[split], tables.layout_edges[split + np.uint16(1)]
            place = (words[1, each] >> spare_bits) * np.uint64(stop - first) >> fraction_bits
            memory.places[quartet * QUARTET + game] = first + place
    for lane in range(LANES):
        memory.layout_bits[0, lane] = tables.layouts[memory.places[lane]]
    for column in range(len(memory.layouts)):
        layout = low_byte(load(memory.layout_bits, 0) >> MAX_ROWS * column)
        store(memory.layouts, column, layout if row == ALONE else by_game(layout, layout))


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


@inline
def _take_balls(
    tables: TicketTables, memory: TicketMemory, column: int, layout: Any, later_tickets: int
) -> tuple[Any, Any, Any]:
    """Take a ball of the column for each number in its layout. Returns them in rising order."""
    count = (layout & 1) + ((layout >> 1) & 1) + ((layout >> 2) & 1)
    drawn, first = memory.drawn, np.intp(tables.draws.samples[column, 0])
    a = load(drawn, first)
    b = where(count >= 2, load(drawn, first + 1), full(_NO_BALL))
    c = where(count >= 3, load(drawn, first + 2), full(_NO_BALL))

    store(memory.left, column, load(memory.left, column) - count)
    still_needed = min(MAX_ROWS * later_tickets, tables.column_sizes[column] - 1)
    for ball in range(first, first + still_needed):  # the other balls move up to the front
        further = where(count >= 3, load(drawn, ball + 3), load(drawn, ball + 2))
        store(drawn, ball, where(count >= 2, further, load(drawn, ball + 1)))

    a, b = min(a, b), max(a, b)
    b, c = min(b, c), max(b, c)
    return min(a, b), max(a, b), c
