"""Tables with one card a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ...rules import InputError, Variant
from ...support.terminal import counted
from .check import card_sizes, misfits, places, possible_orders
from .entry import BLANK, Entry, Order, ball, count_balls, quote, usual
from .header import id_column, read_header
from .hints import other_grid
from .rows import Notes, Row, holds_numbers, margin


class _Layout(NamedTuple):
    cells: Sequence[int]  # the columns that hold a card's cells
    id: int | None
    order: Order | None
    width: int  # nothing may stand beyond this many columns


def line_entries(
    head: list[Row], rest: Iterator[Row], variant: Variant, notes: Notes
) -> Iterator[Entry]:
    """The cards in `head`, which shows the layout, and in the `rest` of the table."""
    head = [row for row in head if not row.is_blank]
    layout, header, body = _split(head, variant, notes)
    sample = [row for row in body if count_balls(row.cells) > variant.cells / 2] or body
    if not sample:
        return
    layout = layout or _guess(sample, header, variant)
    # A line that stops short of the others' numbers may have lost a cell anywhere.
    needed = max(max(layout.cells) + 1, usual(map(_end_of_numbers, sample)))
    for row in chain(body, rest):
        if row.is_blank or (header and row.cells == header.cells):
            continue
        cells, id_ = [row.at(column) for column in layout.cells], row.at(layout.id)
        if not (any(cells) or id_ or holds_numbers(row, variant)):
            notes.skip(row)  # a note beside the table
            continue
        fault = ""
        if id_.lower().rstrip("s:") in ("total", "sum"):
            fault = "is a row of totals; delete it"
        elif len(row.cells) < needed or any(row.cells[layout.width :]):
            fault = (
                f"has {counted(row.width, 'cell')} ({quote(row.text)}), but this file's cards have "
                f"{layout.width}; correct the line, or delete it if it is not a card"
            )
            id_ = ""
        yield Entry([cells], row.place, id_, order=layout.order, fault=fault)


def _split(
    head: list[Row], variant: Variant, notes: Notes
) -> tuple[_Layout | None, Row | None, list[Row]]:
    """Pass the titles. Returns the layout if a header gives it, any header, and the rows below."""
    header = None
    for index, row in enumerate(head):
        if layout := _from_header(row, variant, notes):
            return layout, row, head[index + 1 :]
        if holds_numbers(row, variant) or _starts_like_a_card(row, head[index + 1 :], variant):
            return None, header, head[index:]
        header = row if sum(map(bool, row.cells)) >= variant.cells - 1 else None
        notes.skip(row)
    return None, None, []


def _starts_like_a_card(row: Row, below: list[Row], variant: Variant) -> bool:
    """Whether a row that has lost most of its numbers begins as the card below it does."""
    if not below or count_balls(below[0].cells) <= variant.cells / 2:
        return False
    mine, next_ = (each.at(margin([each])) for each in (row, below[0]))
    return ball(mine) > BLANK or re.sub(r"\d", "0", mine) == re.sub(r"\d", "0", next_)


def _from_header(row: Row, variant: Variant, notes: Notes) -> _Layout | None:
    try:
        header = read_header(row.cells, variant)
    except InputError as error:
        raise InputError(f"the header ({row.place}) {error}") from None
    if header is None:
        return None
    id_ = id_column(row.cells)
    names = [row.cells[column] for column in header.cells]
    if id_ is None and not _misfit_count(names, variant):
        notes.warnings.append(f"{row} was read as a card; if it is a header, delete it")
        return None
    if id_ is None and 0 not in header.cells:
        id_ = min(header.cells) - 1
    return _Layout(header.cells, id_, header.order, row.width)


def _guess(sample: list[Row], header: Row | None, variant: Variant) -> _Layout:
    """The run of columns that fits a card best. Beside it may stand one id, and any text."""
    start, width = margin(sample), usual(row.width for row in sample)
    named = id_column(header.cells) if header else None
    numeric = {
        column
        for column in range(start, width)
        if column != named and count_balls(row.at(column) for row in sample) > len(sample) / 2
    }
    runs = [
        range(first, first + size)
        for size in card_sizes(variant)
        for first in reversed(range(start, min(start + 3, width - size) + 1))
    ]
    may_be_id = {start} if named is None else set()
    runs = [run for run in runs if named not in run and numeric - may_be_id <= set(run)]
    if not runs:
        fix = "; give each card one line, under a header that names its cells"
        raise InputError(
            f"{sample[0]} starts a table of {width - start} columns, but a {variant.size} card "
            f"has {variant.cells} cells" + (other_grid(width - start, variant) or fix)
        )

    def cost(run: range) -> int:
        return sum(_misfit_count([row.at(at) for at in run], variant) for row in sample)

    # An id and no centre must fit clearly better than a whole card, or a bad first cell would pass.
    run = min(runs, key=lambda run: cost(run) + len(sample) * (len(run) < variant.cells) / 2)
    if variant.pools == 1 and named is None:
        _refuse_doubtful_ids(sample, run)
    id_ = named
    if id_ is None and start < run[0]:
        id_ = start
    elif id_ is None and len({row.at(run.stop) for row in sample}) == len(sample):
        id_ = run.stop  # text after the cells is a note, unless it differs on every line
    return _Layout(run, id_, None, max(width, header.width if header else 0))


def _refuse_doubtful_ids(sample: list[Row], run: range) -> None:
    """Without column ranges, ids that count up can pass for a card's first or last number."""
    for column in (run[0], run[-1]):
        numbers = [ball(row.at(column)) for row in sample]
        counts_up = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        if counts_up and len(numbers) > (1 if numbers[0] == 1 else 2):
            raise InputError(
                f"column {column + 1} counts up from {numbers[0]} ({sample[0].place}), so it may "
                "hold ids or the cards' numbers; add a header that names the cells"
            )


def _misfit_count(cells: list[str], variant: Variant) -> int:
    """How many of a card's cells are wrong, in the order that suits it best."""
    if len(cells) < variant.cells:
        cells = [*cells[: variant.cells // 2], "", *cells[variant.cells // 2 :]]
    readings = ([cells[at] for at in places(variant, order)] for order in possible_orders(variant))
    return min(len(misfits(reading, variant)) for reading in readings)


def _end_of_numbers(row: Row) -> int:
    return max((at for at, cell in enumerate(row.cells, 1) if ball(cell) > BLANK), default=0)
