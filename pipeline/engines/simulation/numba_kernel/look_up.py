"""Look up a different entry of a table in each lane, and turn tables round to suit that."""

from typing import Any

from ..program import Bytes
from .jit import inline
from .lanes import GROUP, evens, load, odds, pick, store, where
from .memory import ALONE


@inline
def time_of(ball: Any, first: int, row: int, called_at: Bytes, windows: Bytes) -> Any:
    """When ball `first + ball % GROUP` is called in each lane's game, in a hand's row or ALONE."""
    if row == ALONE:
        return one_of_16(called_at, first, ball)
    return pick(load(windows, first * GROUP + row), ball & (GROUP - 1))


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


@inline
def transpose(table: Bytes, rows: int, columns: int, other: Bytes) -> None:
    """Take the first `rows` of `table` as a matrix with so many columns, and transpose it.

    Each pass puts the even bytes before the odd ones, which halves the number of columns. The
    result lies in `table` after an even number of passes, and in `other` after an odd one.
    """
    source, target = table, other
    while columns > 1:
        for pair in range(rows // 2):
            low, high = load(source, 2 * pair), load(source, 2 * pair + 1)
            store(target, pair, evens(low, high))
            store(target, rows // 2 + pair, odds(low, high))
        source, target, columns = target, source, columns // 2
