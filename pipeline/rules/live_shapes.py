"""The part of a goal that calls can complete.

A goal may have 20,000 shapes, and a sweep hundreds of games with the same ones. So all that takes
a pass over them is cached here, where those games share it.
"""

import json
from functools import lru_cache
from typing import NamedTuple

from .variant import Variant

Cells = tuple[int, ...]


class LiveShapes(NamedTuple):
    shapes: tuple[tuple[Cells, str], ...]  # (cells to be called, kind), in a fixed order
    cells: frozenset[int]  # those that any of them needs
    size: int  # their cells added up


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
