"""The tables from which both kernels deal tickets. docs/method.md says why they are uniform.

A ticket takes a split, with a chance in proportion to the tickets that have it, then any layout of
that split, then any balls. A strip is dealt ticket by ticket from the balls that are left, and
there a split's chance is in proportion to the ways to finish the strip with it.

Those chances depend on the stock: how many balls each column has left. Columns with equally many
are interchangeable, so a strip's tables sort the columns by that number, which keeps them small.
"""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Ticket
from ..ticket_counts import Layouts, list_layouts, tickets_by_split
from .draws import Draws, plan_samples

# The high bits of a 64-bit random word make a fraction. The spare low bits may pick a slot.
FRACTION_BITS = 50
SPARE_BITS = 64 - FRACTION_BITS

Stock = tuple[int, ...]


class TicketTables(NamedTuple):
    """A split is drawn by Walker's alias method: pick a slot, then keep it or take its alias."""

    rows: int
    per_row: int
    strip_size: int  # 1 for independent tickets
    column_sizes: NDArray[np.uint8]  # (column,)
    first_balls: NDArray[np.uint8]  # (column,) counted from 0
    draws: Draws  # a sample of each column: a ball for each row, or all its balls for a strip
    layouts: NDArray[np.uint32]  # these two are `bits` and `edges` of `Layouts`
    layout_edges: NDArray[np.uint32]
    # (stock, slot) the fraction below which it is kept, and in the spare bits its alias.
    slots: NDArray[np.uint64]  # dealing starts from stock 0
    next_stock: NDArray[np.uint16]  # (stock, split)


class Choices(NamedTuple):
    """For one stock: the ways to finish the strip with each split, and the stock that it leaves."""

    ways: list[int]
    stocks_after: dict[int, Stock]  # for the splits that can be taken


@lru_cache(maxsize=4)
def ticket_tables(ticket: Ticket, strip_size: int) -> TicketTables:
    layouts, sizes = list_layouts(ticket), list(ticket.column_sizes)
    if strip_size == 1:
        choices = {ticket.column_sizes: Choices(tickets_by_split(ticket), {})}
        draws = plan_samples(sizes, [ticket.rows] * ticket.columns)
    else:
        choices = strip_choices(ticket)
        draws = plan_samples(sizes, sizes)

    numbers = {stock: number for number, stock in enumerate(choices)}
    next_stock = np.zeros((len(choices), len(layouts.splits)), np.uint16)
    for row, each in zip(next_stock, choices.values(), strict=True):
        # After a strip's last ticket comes the first of the next.
        row[list(each.stocks_after)] = [numbers.get(left, 0) for left in each.stocks_after.values()]
    keep_below, aliases = zip(*(alias_table(each.ways) for each in choices.values()), strict=True)
    return TicketTables(
        rows=ticket.rows,
        per_row=ticket.per_row,
        strip_size=strip_size,
        column_sizes=np.array(sizes, np.uint8),
        first_balls=np.array([balls.start - 1 for balls in ticket.ranges], np.uint8),
        draws=draws,
        layouts=layouts.bits,
        layout_edges=layouts.edges,
        # A slot that is always kept loses its top bit here, but it is its own alias.
        slots=np.array(keep_below, np.uint64) << SPARE_BITS | np.array(aliases, np.uint64),
        next_stock=next_stock,
    )


def strip_choices(ticket: Ticket) -> dict[Stock, Choices]:
    """The choices from every stock that a strip can come to, the full stock first."""
    layouts = list_layouts(ticket)
    choices: dict[Stock, Choices] = {}
    ways_to_finish = {(0,) * ticket.columns: 1}

    def count_ways(stock: Stock) -> int:
        if stock not in ways_to_finish:
            tickets, after = _next_tickets(ticket, layouts, stock)
            ways = [0] * len(layouts.splits)
            for split, count in tickets.items():
                ways[split] = count * count_ways(after[split])
            choices[stock], ways_to_finish[stock] = Choices(ways, after), sum(ways)
        return ways_to_finish[stock]

    count_ways(tuple(sorted(ticket.column_sizes)))
    return dict(reversed(choices.items()))


def _next_tickets(
    ticket: Ticket, layouts: Layouts, stock: Stock
) -> tuple[dict[int, int], dict[int, Stock]]:
    """For each split that lets the strip be finished: its number of tickets, and the next stock."""
    later_tickets = sum(stock) // ticket.numbers - 1
    left = np.sort(np.array(stock) - layouts.splits)
    fits = (left >= later_tickets) & (left <= later_tickets * ticket.rows)
    possible = np.flatnonzero(fits.all(axis=1))
    # The dtype `object` keeps Python's integers, which do not overflow.
    picks = np.array([[comb(n, k) for k in range(ticket.rows + 1)] for n in stock], object)
    fillings = picks[range(ticket.columns), layouts.splits[possible]].prod(axis=1)
    tickets = fillings * np.diff(layouts.edges)[possible].astype(object)
    splits = possible.tolist()
    return (
        dict(zip(splits, tickets, strict=True)),
        dict(zip(splits, map(tuple, left[possible].tolist()), strict=True)),
    )


def alias_table(weights: list[int]) -> tuple[list[int], list[int]]:
    """`keep_below` and `aliases` for one stock. The slots are a power of two, and equally likely.

    Each slot that is short of an equal share is filled up from one that has more.
    """
    slots, share = 1 << (len(weights) - 1).bit_length(), sum(weights)
    held = [weight * slots for weight in weights] + [0] * (slots - len(weights))
    aliases = list(range(slots))
    short = [slot for slot in range(slots) if held[slot] < share]
    ample = [slot for slot in range(slots) if held[slot] >= share]
    while short:
        slot, giver = short.pop(), ample[-1]
        aliases[slot] = giver
        held[giver] -= share - held[slot]
        if held[giver] < share:
            short.append(ample.pop())
    return [(each << FRACTION_BITS) // share for each in held], aliases
