"""Deal tickets, alone or in strips, from the tables that ticket_tables.py describes."""

import numpy as np
from numpy.typing import NDArray

from ....rules.ticket import MAX_ROWS
from ..program import Bytes
from ..ticket_tables import FRACTION_BITS, SPARE_BITS, TicketTables
from .sampling import Source, flat_indexes, sample

Stocks = NDArray[np.intp]
_NO_BALL = 255  # sorts after every ball


def deal_tickets(source: Source, tables: TicketTables) -> Bytes:
    """The balls on the tickets of some strips, (cell, ticket of the strip, strip)."""
    drawn = sample(source, tables.draws)
    strips = drawn.shape[1]
    starts, stops = tables.draws.samples.T.astype(np.uint8)[..., None]
    stocks = np.zeros(strips, np.intp)
    if tables.strip_size == 1:
        layouts, _ = _draw_layouts(source, tables, stocks)
        picks = drawn.reshape(-1, tables.rows, strips).swapaxes(0, 1)
        return _fill(tables, _by_row(tables, layouts), picks)[:, None]

    tickets = []
    next_ball = np.repeat(starts, strips, axis=1)  # (column, strip) a row of `drawn`
    for _ in range(tables.strip_size):
        layouts, stocks = _draw_layouts(source, tables, stocks)
        filled = _by_row(tables, _in_own_order(layouts, left=stops - next_ball))
        # These may run past the end of a column's balls, but `_fill` does not use those that do.
        places = flat_indexes((next_ball + row for row in range(tables.rows)), drawn)
        picks = np.array([drawn.take(place, mode="clip") for place in places])
        tickets.append(_fill(tables, filled, picks))
        next_ball += filled.sum(axis=0, dtype=np.uint8)
    return np.stack(tickets, axis=1)


def _draw_layouts(source: Source, tables: TicketTables, stocks: Stocks) -> tuple[Bytes, Stocks]:
    """Draw a layout from each stock. Returns them as row bits, (column, strip), and new stocks."""
    for_split, for_layout = source.long_words(), source.long_words()
    slots = tables.slots.shape[1]
    entry = tables.slots.take(stocks * slots + (for_split & (slots - 1)).astype(np.intp))
    keep = for_split >> SPARE_BITS < entry >> SPARE_BITS
    split = (np.where(keep, for_split, entry) & (slots - 1)).astype(np.intp)

    first, stop = tables.layout_edges.take(split), tables.layout_edges.take(split + 1)
    place = first + ((for_layout >> SPARE_BITS) * (stop - first) >> FRACTION_BITS)
    bits = tables.layouts.take(place.astype(np.intp))
    columns = range(len(tables.column_sizes))
    layouts = np.array([(bits >> MAX_ROWS * column).astype(np.uint8) for column in columns])
    return layouts, tables.next_stock[stocks, split].astype(np.intp)


def _in_own_order(layouts: Bytes, left: Bytes) -> Bytes:
    """Put layouts, (column, strip), in the ticket's order. They come sorted by the balls `left`."""
    ranks = np.zeros_like(left)
    for column in range(len(left)):
        ranks[:column] += left[column] < left[:column]
        ranks[column + 1 :] += left[column] <= left[column + 1 :]
    return np.array([layouts.take(index) for index in flat_indexes(ranks, layouts)])


def _by_row(tables: TicketTables, layouts: Bytes) -> Bytes:
    """1 where a number stands, (row, column, strip)."""
    return np.array([(layouts >> row) & 1 for row in range(tables.rows)])


def _fill(tables: TicketTables, filled: Bytes, picks: Bytes) -> Bytes:
    """The balls in the cells, (cell, strip).

    Both arguments are (row, column, strip): 1 where a number stands, and different balls of each
    column, counted within it. A column with two numbers takes the first two, in rising order.
    """
    counts = filled.sum(axis=0, dtype=np.uint8)
    balls = [
        (pick + tables.first_balls[:, None]) | (counts <= row).view(np.uint8) * np.uint8(_NO_BALL)
        for row, pick in enumerate(picks)
    ]
    for last in reversed(range(tables.rows)):
        for row in range(last):
            pair = balls[row : row + 2]
            balls[row : row + 2] = np.minimum(*pair), np.maximum(*pair)

    # Multiplying by 0 or 1 selects several times faster than np.where does.
    cells = np.zeros((tables.rows, tables.per_row, filled.shape[-1]), np.uint8)
    places = np.arange(1, tables.per_row + 1, dtype=np.uint8)[:, None]
    above = np.zeros_like(counts)
    for row, in_row in enumerate(filled):
        printed = in_row * sum(balls[n] * (above == n) for n in range(row + 1))
        above += in_row
        so_far = np.zeros_like(in_row[0])
        for column in range(len(in_row)):
            so_far += in_row[column]
            cells[row] += printed[column] * (so_far == places)
    return cells.reshape(-1, filled.shape[-1])
