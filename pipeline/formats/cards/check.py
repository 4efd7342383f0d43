"""Turn a written card into its numbers, or say what is wrong with it."""

from collections.abc import Sequence
from functools import cache
from operator import contains
from typing import NamedTuple

from ...rules import InputError, Variant
from ...support.terminal import counted
from .entry import BLANK, Entry, Order, ball, quote, usual
from .hints import other_grid, other_ranges

_WORDS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Card(NamedTuple):
    numbers: bytes  # row by row
    centre_left_out: bool


def check(entry: Entry, variant: Variant) -> Card:
    """Errors are worded to follow the card's name: "card 4 (line 5)" "has 47 in column I"."""
    if entry.fault:
        raise InputError(entry.fault)
    cells, order = _flatten(entry, variant)
    left_out = len(cells) < variant.cells
    if left_out:
        cells.insert(variant.cells // 2, "")  # the centre is at the same place in either order
    written = list(map(ball, cells))
    allowed = allowed_balls(variant)
    orders = [order] if order else possible_orders(variant)
    for each in orders:
        numbers = [written[place] for place in places(variant, each)]
        if all(map(contains, allowed, numbers)) and len(set(numbers)) == len(numbers):
            return Card(bytes(numbers), left_out)
    readings = [[cells[place] for place in places(variant, each)] for each in orders]
    closest = min(readings, key=lambda reading: len(misfits(reading, variant)))
    raise InputError(_explain(closest, variant))


def possible_orders(variant: Variant) -> list[Order]:
    """Without column ranges nothing tells the two orders apart, and cards are read by row."""
    return ["row", "column"] if variant.pools > 1 else ["row"]


@cache
def places(variant: Variant, order: Order) -> Sequence[int]:
    """Where each cell comes among the cells of a card written in this order."""
    if order == "row":
        return range(variant.cells)
    rows, columns = range(variant.rows), range(variant.columns)
    return [column * variant.rows + row for row in rows for column in columns]


@cache
def allowed_balls(variant: Variant) -> Sequence[frozenset[int]]:
    """What each cell may hold."""
    allowed = [frozenset(variant.balls_of(variant.pool_of(cell))) for cell in range(variant.cells)]
    if variant.centre is not None:
        allowed[variant.centre] |= {BLANK}
    return allowed


def misfits(cells: Sequence[str], variant: Variant) -> list[int]:
    """The cells, given row by row, that hold something they may not."""
    allowed = allowed_balls(variant)
    return [cell for cell, text in enumerate(cells) if ball(text) not in allowed[cell]]


def cell_name(cell: int, variant: Variant) -> str:
    row, column = divmod(cell, variant.columns)
    return f"{variant.letters[column]}{row + 1}"


def card_sizes(variant: Variant) -> tuple[int, ...]:
    """How many cells a written card may have."""
    return (variant.cells, variant.cells - 1) if variant.centre else (variant.cells,)


def _flatten(entry: Entry, variant: Variant) -> tuple[list[str], Order | None]:
    """The cells as written, and their order if the header or the grid's shape gives it."""
    lengths = [len(line) for line in entry.lines]
    cells = [cell for line in entry.lines for cell in line]
    if len(lengths) == 1 and len(cells) in card_sizes(variant):
        return cells, entry.order
    orders: list[Order] = [entry.order] if entry.order else ["row", "column"]
    fitting = [order for order in orders if lengths in _line_lengths(variant, order)]
    if not fitting:
        raise InputError(_ragged(lengths, variant))
    return cells, fitting[0] if len(fitting) == 1 else None


@cache
def _line_lengths(variant: Variant, order: Order) -> list[list[int]]:
    """The lengths of a grid's lines, with its centre and without."""
    count = variant.rows if order == "row" else variant.columns
    length = variant.cells // count
    whole = [length] * count
    short = [length - (line == count // 2) for line in range(count)]
    return [whole, short] if variant.centre else [whole]


def _ragged(lengths: list[int], variant: Variant) -> str:
    rows, columns = variant.rows, variant.columns
    if len(lengths) <= 1:
        found, rule = counted(sum(lengths), "cell"), f"{variant.cells}"
    elif len(lengths) != rows:
        found, rule = counted(len(lengths), "row"), f"{rows}"
    else:
        odd = {row: length for row, length in enumerate(lengths, 1) if length != columns}
        if len(odd) == rows and len(set(lengths)) == 1:
            found = f"rows of {_spell(lengths[0])}"
        else:
            found = " and ".join(f"a row of {_spell(length)}" for length in odd.values())
            noun = "rows" if len(odd) > 1 else "row"
            found += f" ({noun} {', '.join(map(str, odd))})"
        rule = f"rows of {_spell(columns)}"
    fix = (
        other_grid(usual(lengths or [0]), variant)
        or "; add what is missing or remove what is extra"
    )
    return f"has {found}, but a {variant.size} card has {rule}{fix}"


def _spell(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else str(count)


def _explain(cells: list[str], variant: Variant) -> str:
    """The first thing wrong with a card of the right shape, given row by row."""
    numbers = list(map(ball, cells))
    if wrong := misfits(cells, variant):
        cell = wrong[0]
        text, name = cells[cell].strip(), cell_name(cell, variant)
        balls = variant.balls_of(variant.pool_of(cell))
        shown = text if text.isdecimal() and len(text) < 10 else quote(text) if text else "nothing"
        found = f"has {shown} in column {name[0]}, which holds {balls[0]}–{balls[-1]}"
        free = " (only the centre can be free)" if variant.centre and not numbers[cell] else ""
        hint = other_ranges(numbers, variant) if len(wrong) > variant.cells / 4 else ""
        return f"{found}{free}; correct cell {name}{hint}"
    second = next(cell for cell, number in enumerate(numbers) if number in numbers[:cell])
    first = numbers.index(numbers[second])
    return (
        f"has {numbers[first]} twice, in cells {cell_name(first, variant)} and "
        f"{cell_name(second, variant)}, but a card's numbers all differ; correct one of them"
    )
