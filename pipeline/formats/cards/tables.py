"""Tell from a table's first rows what form its cards have. The other rows must keep to that."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from statistics import mode

from ...rules import InputError, Variant
from ..table import Row
from .check import card_sizes, cell_name, count_wrong
from .grids import grid_entries
from .header import grid_header
from .limits import MAX_TITLES
from .one_line import line_entries
from .rows import DIGITS, Entry, Reading

_SAMPLE = 60
_NUMBER_AND_NAME = re.compile(r"\b\d{1,3}[\s\-–.:)]+[^\W\d]")


def table_entries(rows: Iterator[Row], reading: Reading) -> Iterator[Entry]:
    variant = reading.variant
    rows = _with_ids_marked(rows, variant)
    head, sample = _first_rows(rows, reading)
    if _names_every_cell(head[:1], variant):
        yield from line_entries(head, rows, reading)  # whatever the cells hold
        return
    if not sample:
        reading.skipped += [str(row) for row in head if not row.is_blank]
        return
    if len(sample) > 1 and _is_calls(sample[0], _usual_width(sample[1:], reading), reading):
        reading.warnings.append(f"{sample[0]} looks like a list of calls, and was skipped")
        head.remove(sample.pop(0))
    if len(sample) == 1 and (cards := _cards_in_turn(sample[0], reading)):
        at = head.index(sample[0])
        head[at : at + 1] = sample = cards
    width = _usual_width(sample, reading)
    side_by_side = _is_side_by_side(head[: head.index(sample[0])], sample, width, reading)
    # A grid's row may have two extra numbers, an id and a row number, or more if it has a header.
    is_headed = any(grid_header(row, variant) for row in head)
    is_grid = is_headed or width <= max(variant.rows, variant.columns) + 2
    if not side_by_side and (not width or is_whole_card(width, variant)):
        yield from line_entries(head, rows, reading)
    elif side_by_side or is_grid:
        yield from grid_entries(head, rows, sample, reading, side_by_side)
    else:
        noun = "words" if reading.of_words else "numbers"
        example = next(row for row in sample if len(reading.balls(row.cells)) == width)
        raise InputError(
            f"{example} has {width} {noun}, which is neither a {variant.size} card nor a row of "
            "one",
            f"give each card one line, or {variant.rows} lines of {variant.columns} {noun}",
        )


def is_whole_card(width: int, variant: Variant) -> bool:
    """Whether a line of `width` cells is nearer to a whole card than to a line of a grid."""
    side = max(variant.rows, variant.columns)
    return side == variant.cells or width > (side + variant.cells) / 2


def _cards_in_turn(row: Row, reading: Reading) -> list[Row]:
    """The cards of a row that holds several. Only column ranges can show where each begins."""
    cells, variant = row.cells, reading.variant
    for size in sorted(card_sizes(variant), reverse=True) if variant.has_column_ranges else ():
        parts = [cells[at : at + size] for at in range(0, len(cells), size)]
        is_several = len(cells) >= 2 * size
        if is_several and all(count_wrong(part, reading) <= 1 for part in parts[:2]):
            return [Row(row.place, part) for part in parts]
    return []


def _with_ids_marked(rows: Iterator[Row], variant: Variant) -> Iterator[Row]:
    """Put # before card numbers that stand above B I N G O, so that they are not read as balls."""
    for row, below in pairwise(chain(rows, [Row("", [])])):
        across = below.cells.count(variant.letters[0])
        is_over_letters = across > 1 and "".join(below.cells) == variant.letters * across
        if is_over_letters and len(row.text.split()) == across == sum(
            map(str.isdecimal, row.cells)
        ):
            row = Row(row.place, [f"#{cell}" if cell else "" for cell in row.cells])
        yield row


def _names_every_cell(rows: list[Row], variant: Variant) -> bool:
    names = {cell_name(cell, variant) for cell in range(variant.cells)}
    return any(names <= set(row.cells) for row in rows)


def _first_rows(rows: Iterator[Row], reading: Reading) -> tuple[list[Row], list[Row]]:
    """The top of the table, and those of its rows that hold balls."""
    head: list[Row] = []
    sample: list[Row] = []
    titles = 0
    for row in rows:
        if not row.is_blank or (head and not head[-1].is_blank):
            head.append(row)
        if row.is_blank:
            continue
        if reading.holds_balls(row):
            sample.append(row)
        elif not sample:
            titles += 1
        if len(sample) == _SAMPLE or len(head) > 10 * _SAMPLE or titles > MAX_TITLES:
            break
    named = [row for row in head if len(_NUMBER_AND_NAME.findall(row.text)) >= 3]
    if not sample and not reading.of_words and len(named) >= reading.variant.rows:
        raise InputError(
            f"{named[0]} has cells that mix a number and text", "keep only the numbers"
        )
    if titles > MAX_TITLES:
        raise InputError(
            f"has no numbers in its first {MAX_TITLES} lines, from {head[0]}",
            "write the cards as numbers, near the top",
        )
    return head, sample


def _usual_width(sample: list[Row], reading: Reading) -> int:
    """The commonest count of balls, so that one damaged card does not decide for the rest."""
    return mode([width for row in sample if (width := len(reading.balls(row.cells)))] or [0])


def _is_calls(row: Row, width: int, reading: Reading) -> bool:
    """Whether a row lists calls: different balls, over twice `width` of them, and not a card."""
    numbers, variant = DIGITS.findall(row.text), reading.variant
    if (
        reading.of_words
        or len(set(map(reading.ball, numbers))) < len(numbers)
        or abs(len(numbers) - variant.cells) <= 1
    ):
        return False
    return width > 0 and len(numbers) > 2 * width


def _is_side_by_side(titles: list[Row], sample: list[Row], width: int, reading: Reading) -> bool:
    """Whether rows that usually hold `width` balls are the rows of several cards."""
    variant, first = reading.variant, sample[0].cells
    sides, balls = (variant.rows, variant.columns), len(reading.balls(first))
    across, extra = divmod(balls, variant.columns)
    whole_bands = len(sample) == _SAMPLE or len(sample) % variant.rows == 0
    if extra or not whole_bands or not max(sides) < width <= balls or 1 in sides:
        return False
    if balls == variant.cells and variant.ticket:  # a ticket's gaps are just its blanks
        return False
    if balls == variant.cells:  # only gaps can show that this line is not one whole card
        groups = [len(list(cells)) for filled, cells in groupby(first, bool) if filled]
        return groups == [variant.columns] * across
    # Under the header of a single card, the other numbers are ids or notes.
    if any(len(DIGITS.findall(row.text)) >= max(variant.cells, across + 1) for row in titles):
        return False
    letters = [
        sum(cell.strip(" *:").upper() == variant.letters[0] for cell in row.cells) for row in titles
    ]
    return all(count in (0, across) for count in letters)
