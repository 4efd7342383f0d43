"""Turn a written card into its numbers, or say what is wrong with it."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import contains
from typing import TypeVar

from ...rules import InputError, Variant
from ...support.terminal import counted
from ..values import quote
from .cells import BLANK, JUNK, WORD, shown_cell
from .rows import Entry, Order, Reading
from .tickets import check_ticket, misplaced

Cell = TypeVar("Cell")

_SPELLED = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def check(entry: Entry, reading: Reading) -> tuple[bytes, str]:
    """Returns the numbers row by row, and a reason to doubt that the centre is free, or "".

    The reason and any error are worded to follow the card's name, as in "has 47 in column I".
    """
    if entry.fault:
        raise InputError(entry.fault.cause, entry.fault.fix)
    if reading.variant.ticket:
        return check_ticket(entry, reading.variant.ticket, reading), ""
    variant, centre = reading.variant, reading.variant.cells // 2
    cells, order = _flatten(entry, variant)
    allowed = _allowed_balls(variant)
    for numbers in _arrangements(list(map(reading.ball, cells)), BLANK, order, variant):
        if all(map(contains, allowed, numbers)) and len(set(numbers)) == len(numbers):
            doubt = ""
            if len(cells) < variant.cells:
                doubt = "is a cell short, and it may not be the centre"
            elif numbers[centre] == WORD:
                doubt = f"has {quote(cells[centre])} in the centre, which may not be a free space"
                numbers[centre] = BLANK
            return bytes(numbers), doubt
    raise _explain(*_closest_fit(cells, order, reading), reading)


def count_wrong(cells: list[str], reading: Reading) -> int:
    """How many of a whole card's cells are wrong, in the order that suits them best."""
    if reading.variant.ticket:
        return misplaced(cells, reading.variant.ticket)
    return len(_closest_fit(cells, None, reading)[1])


def _closest_fit(
    cells: list[str], order: Order | None, reading: Reading
) -> tuple[list[str], list[int]]:
    """The cells row by row, in the order that suits them best, and which of them are wrong."""
    allowed = _allowed_balls(reading.variant)
    fits = [
        (each, [at for at, text in enumerate(each) if reading.ball(text) not in allowed[at]])
        for each in _arrangements(cells, "", order, reading.variant)
    ]
    return min(fits, key=lambda fit: len(fit[1]))


def cell_name(cell: int, variant: Variant) -> str:
    row, column = divmod(cell, variant.columns)
    return f"{variant.letters[column]}{row + 1}"


def card_sizes(variant: Variant) -> tuple[int, ...]:
    """How many cells a written card may have."""
    if variant.ticket:
        return variant.cells, variant.rows * variant.printed_columns
    return (variant.cells, variant.cells - 1) if variant.centre else (variant.cells,)


def _arrangements(
    cells: list[Cell], blank: Cell, order: Order | None, variant: Variant
) -> Iterator[list[Cell]]:
    """Yield the cells row by row, once for each order in which they may have been written."""
    if len(cells) < variant.cells:  # the centre is at the same place in either order
        cells = [*cells[: variant.cells // 2], blank, *cells[variant.cells // 2 :]]
    if order != "column":
        yield cells
    if order == "column" or (order is None and variant.pools > 1):
        yield [cell for row in range(variant.rows) for cell in cells[row :: variant.rows]]


@cache
def _allowed_balls(variant: Variant) -> Sequence[frozenset[int]]:
    """What each cell may hold."""
    allowed = [frozenset(variant.balls_of(variant.pool_of(cell))) for cell in range(variant.cells)]
    if variant.centre is not None:
        allowed[variant.centre] |= {BLANK, WORD}
    return allowed


def _flatten(entry: Entry, variant: Variant) -> tuple[list[str], Order | None]:
    """The cells as written, and their order if the header or the grid's shape gives it."""
    lengths = [len(line) for line in entry.lines]
    cells = [cell for line in entry.lines for cell in line]
    if len(lengths) == 1 and len(cells) in card_sizes(variant):
        return cells, entry.order
    orders: list[Order] = [entry.order] if entry.order else ["row", "column"]
    fitting = [order for order in orders if lengths in _line_lengths(variant, order)]
    if not fitting:
        found, rule = _ragged(lengths, variant)
        raise InputError(
            f"has {found}, but a {variant.size} card has {rule}",
            "add what is missing or remove what is extra",
        )
    return cells, fitting[0] if len(fitting) == 1 else None


@cache
def _line_lengths(variant: Variant, order: Order) -> list[list[int]]:
    """The lengths of a grid's lines, with its centre and without."""
    count = variant.rows if order == "row" else variant.columns
    length = variant.cells // count
    short = [length - 1 if line == count // 2 else length for line in range(count)]
    return [[length] * count, short] if variant.centre else [[length] * count]


def _ragged(lengths: list[int], variant: Variant) -> tuple[str, str]:
    """For a card of the wrong shape, words for what it has and for what it should have."""
    if len(lengths) <= 1:
        return counted(sum(lengths), "cell"), str(variant.cells)
    if len(set(lengths)) == 1 and lengths[0] != variant.columns:
        found = f"{len(lengths)} rows of {_spell(lengths[0])}"
        return found, f"{variant.rows} of {_spell(variant.columns)}"
    if len(lengths) != variant.rows:
        return counted(len(lengths), "row"), str(variant.rows)
    odd = {str(row): length for row, length in enumerate(lengths, 1) if length != variant.columns}
    found = " and ".join(f"a row of {_spell(length)}" for length in odd.values())
    return f"{found} (row {', row '.join(odd)})", f"rows of {_spell(variant.columns)}"


def _spell(count: int) -> str:
    return _SPELLED[count] if count < len(_SPELLED) else str(count)


def _explain(cells: list[str], wrong: list[int], reading: Reading) -> InputError:
    """The first thing wrong with a card of the right shape, given row by row."""
    variant, numbers = reading.variant, list(map(reading.ball, cells))
    if not wrong:
        noun = "words" if reading.of_words else "numbers"
        second = next(cell for cell, number in enumerate(numbers) if number in numbers[:cell])
        first = numbers.index(numbers[second])
        return InputError(
            f"has {shown_cell(cells[first])} twice, in cells {cell_name(first, variant)} and "
            f"{cell_name(second, variant)}, but a card's {noun} all differ",
            "correct one of them",
        )
    reading.doubts_ranges = len(wrong) > 1
    cell = wrong[0]
    text, name = cells[cell].strip(), cell_name(cell, variant)
    if reading.of_words:
        rule = "which is not in the list of words" if text else "but only the centre can be free"
        return InputError(f"has {shown_cell(text)} in cell {name}, {rule}", "correct it")
    balls = variant.balls_of(variant.pool_of(cell))
    why = ""
    if numbers[cell] == BLANK and text.isdecimal():
        why = " (balls start at 1)"
    elif numbers[cell] == BLANK and variant.centre:
        why = " (only the centre can be free)"
    elif numbers[cell] == JUNK and text[0] != "#" and any(map(str.isalpha, text)):
        why = " (the cell mixes a number and text)"
    others = f" and {len(wrong) - 1} more" if len(wrong) > 1 else ""
    found = f"has {shown_cell(text)} in column {name[0]}, which holds {balls[0]}–{balls[-1]}"
    return InputError(found + why, f"correct cell {name}{others}")
