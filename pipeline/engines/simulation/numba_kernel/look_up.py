"""Look up a different row of a table in each lane."""

from typing import Any

from ..program import Bytes
from .jit import inline
from .lanes import load, where


@inline
def one_of_16(table: Bytes, row: int, index: Any) -> Any:
    """table[row + index % 16] in each lane. A tree of selections is far faster than a gather."""
    even = (index & 4) == 0
    low = where(even, _one_of_4(table, row, index), _one_of_4(table, row + 4, index))
    high = where(even, _one_of_4(table, row + 8, index), _one_of_4(table, row + 12, index))
    return where((index & 8) == 0, low, high)


@inline
def _one_of_4(table: Bytes, row: int, index: Any) -> Any:
    even = (index & 1) == 0
    low = where(even, load(table, row), load(table, row + 1))
    high = where(even, load(table, row + 2), load(table, row + 3))
    return where((index & 2) == 0, low, high)
