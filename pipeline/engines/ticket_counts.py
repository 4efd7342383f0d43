"""List a ticket's layouts, and count its tickets.

A layout says which places hold a number. Its split is how many numbers each column has. All the
layouts of one split make equally many tickets, since a column's numbers have only one order.
"""

from functools import lru_cache, reduce
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rules import Ticket
from ..rules.ticket import MAX_ROWS


class Layouts(NamedTuple):
    """Split s has the layouts bits[edges[s]:edges[s + 1]]."""

    bits: NDArray[np.uint32]  # (layout,) bit MAX_ROWS * column + row is set where a number stands
    edges: NDArray[np.uint32]
    splits: NDArray[np.int64]  # (split, column)

    @property
    def per_split(self) -> list[int]:
        return list(np.diff(self.edges).tolist())


@lru_cache(maxsize=4)
def list_layouts(ticket: Ticket) -> Layouts:
    fillings = np.array(list(combinations(range(ticket.columns), ticket.per_row)), np.uint32)
    # A split is coded with a digit for each column. In this base, adding up rows never carries.
    base = MAX_ROWS + 1
    row_bits = (1 << MAX_ROWS * fillings).sum(axis=1, dtype=np.uint32)
    row_codes = (base**fillings).sum(axis=1, dtype=np.uint32)
    bits = reduce(np.add.outer, [row_bits << row for row in range(ticket.rows)]).ravel()
    codes = reduce(np.add.outer, [row_codes] * ticket.rows).ravel()

    sizes = np.bincount(codes)
    (found,) = sizes.nonzero()
    splits = found[:, None] // base ** np.arange(ticket.columns) % base
    no_empty_column = splits.all(axis=1)
    valid = found[no_empty_column]
    # Small numbers sort in linear time. The layouts with an empty column go last, and are cut off.
    split_of_code = np.full(len(sizes), len(valid), np.uint16)
    split_of_code[valid] = range(len(valid))
    edges = np.cumsum([0, *sizes[valid]], dtype=np.uint32)
    in_order = np.argsort(split_of_code[codes], kind="stable")[: edges[-1]]
    return Layouts(bits[in_order], edges, splits[no_empty_column])


def tickets_by_split(ticket: Ticket) -> list[int]:
    """How many tickets have each split of `list_layouts`."""
    layouts = list_layouts(ticket)
    return [
        count * prod(map(comb, ticket.column_sizes, split))
        for count, split in zip(layouts.per_split, layouts.splits.tolist(), strict=True)
    ]
