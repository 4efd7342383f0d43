"""The part of a goal that calls can complete.

A goal may have 20,000 shapes, and a sweep may have hundreds of games with the same goal. So
whatever loops over the shapes is cached here, where those games share the result.
"""

import json
from functools import lru_cache
from typing import NamedTuple

from .variant import Variant

Cells = tuple[int, ...]


class LiveShapes(NamedTuple):
    shapes: tuple[tuple[Cells, str], ...]  # (cells to be called, kind), in a fixed order
    cells: frozenset[int]  # the cells that any of the shapes needs
    size: int  # the total number of cells in the shapes


@lru_cache(maxsize=64)
def find_live_shapes(
    shapes: tuple[Cells, ...],
    kinds: tuple[str, ...],
    variant: Variant,
    called_pools: frozenset[int],
    free_cell: int | None,
) -> LiveShapes:
    live = []
    for shape, kind in sorted(zip(shapes, kinds, strict=True)):
        cells = tuple(cell for cell in shape if cell != free_cell)
        if all(variant.pool_of(cell) in called_pools for cell in cells):
            live.append((cells, kind))
    needed = frozenset(cell for cells, _ in live for cell in cells)
    return LiveShapes(tuple(live), needed, sum(len(cells) for cells, _ in live))


@lru_cache(maxsize=64)
def sorted_json(shapes: tuple[Cells, ...]) -> str:
    return json.dumps(sorted(shapes))
