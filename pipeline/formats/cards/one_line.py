"""Read tables that have one card on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import mode

from ...rules import InputError
from ...support.terminal import counted
from ..table import Row
from ..values import quote
from .cells import BLANK
from .check import card_sizes, count_wrong
from .header import Header, id_column, line_header
from .ids import are_titles_ids
from .rows import Entry, Reading, margin


def line_entries(head: list[Row], rest: Iterator[Row], reading: Reading) -> Iterator[Entry]:
    """The cards in `head`, which shows the form, and in the `rest` of the table."""
    header, names, body = _pass_titles([row for row in head if not row.is_blank], reading)
    sample = [row for row in body if _is_card(row, reading)] or body
    if not sample:
        return
    rows: Iterator[Row] = chain(body, rest)
    if header is None and (column := _labelled_column(sample, reading)) is not None:
        sample, first = [_split_label(row, column) for row in sample], sample[0]
        if _may_lack_centres(sample, column + 2, reading):
            cause = f"{first} has a colon, which may be part of an id or come before the first cell"
            fix = "add a header that names the cells, or put a separator in place of the colon"
            reading.doubts.append(InputError(cause, fix))
        rows = (_split_label(row, column) for row in rows)
    header = header or _guess(sample, names, reading)
    if not are_titles_ids([row.at(header.title) for row in sample], reading):
        header = header._replace(title=None)
    # A line that stops short of the others' numbers may have lost a cell anywhere.
    needed = max(header.cells) + 1
    if not reading.of_words:  # among words, a note would be counted as a ball
        needed = max(needed, mode(_end_of_balls(row, reading) for row in sample))
    for row in rows:
        if row.is_blank or (names and row.cells == names.cells):
            continue
        cells, id_ = [row.at(column) for column in header.cells], row.at(header.id)
        if not (any(cells) or id_ or reading.holds_balls(row)):
            reading.skip(row)  # a note beside the table
            continue
        fault = None
        if id_.lower().rstrip("s:") in ("total", "sum"):
            fault = InputError("is a row of totals", "delete it")
        elif len(row.cells) < needed or any(row.cells[header.width :]):
            fault = InputError(
                f"has {counted(row.width, 'cell')} ({quote(row.text)}), but this file's cards have "
                f"{header.width}",
                "correct the line, or delete it if it is not a card",
            )
            id_ = ""
        yield Entry([cells], row.place, id_, row.at(header.title), header.order, fault)


def _pass_titles(head: list[Row], reading: Reading) -> tuple[Header | None, Row | None, list[Row]]:
    """Skip the titles. Returns any header of cells, any row of column names, and the rows below."""
    names = None
    for index, row in enumerate(head):
        try:
            header = line_header(row.cells, reading.variant)
        except InputError as error:
            raise error.after(f"the header ({row.place}) ") from None
        is_in_doubt = id_column(row.cells) is None and not reading.of_words
        if header and is_in_doubt and not _misfits([row], header.cells, reading):
            fix = "delete it if it is a header, or else put one above it, such as B1,I1,N1,…"
            reading.doubts.append(InputError(f"{row} may be a header or a card", fix))
        elif header:
            return header._replace(width=row.width), row, head[index + 1 :]
        if reading.holds_balls(row) or _starts_like_a_card(row, head[index + 1 :], reading):
            return None, names, head[index:]
        names = row if sum(map(bool, row.cells)) >= reading.variant.cells - 1 else None
        reading.skip(row)
    return None, None, []


def _is_card(row: Row, reading: Reading) -> bool:
    return len(reading.balls(row.cells)) > reading.variant.cells / 2


def _starts_like_a_card(row: Row, below: list[Row], reading: Reading) -> bool:
    """Whether a row that has lost most of its numbers begins as the card below it does."""
    if reading.of_words or not below or not _is_card(below[0], reading):
        return False
    mine, next_ = (each.at(margin([each])) for each in (row, below[0]))
    return reading.ball(mine) > BLANK or re.sub(r"\d", "0", mine) == re.sub(r"\d", "0", next_)


def _labelled_column(sample: list[Row], reading: Reading) -> int | None:
    """The column in which a label and a colon come before each card's first ball: "Round 1:15"."""
    column = max((at for at, cell in enumerate(sample[0].cells) if ":" in cell), default=None)
    if column is None or column + min(card_sizes(reading.variant)) > sample[0].width:
        return None
    split = [_split_label(row, column) for row in sample]
    size = mode(_end_of_balls(row, reading) for row in split) - column - 1
    # An id such as "A:1" counts up, and so does not pass for a label and a ball.
    if size not in card_sizes(reading.variant) or _counts_up(split, column + 1, reading):
        return None
    wrong = _misfits(split, range(column + 1, column + 1 + size), reading)
    may_be_an_id = size - 1 in card_sizes(reading.variant)  # of a card without its centre
    return None if may_be_an_id and wrong > len(sample) / 2 else column


def _may_lack_centres(sample: list[Row], start: int, reading: Reading) -> bool:
    """Whether the cells from this column on would pass for cards that leave out their centres."""
    variant = reading.variant
    if variant.has_column_ranges or not variant.centre:
        return False
    return len(reading.balls(sample[0].cells[start:])) == variant.cells - 1


def _split_label(row: Row, column: int) -> Row:
    label, _, first = row.at(column).rpartition(":")
    return Row(row.place, [*row.cells[:column], label, first.strip(), *row.cells[column + 1 :]])


def _guess(sample: list[Row], names: Row | None, reading: Reading) -> Header:
    """Guess which adjacent columns hold the cells. Beside them may stand one id, and any text."""
    variant, start, width = reading.variant, margin(sample), mode(row.width for row in sample)
    id_ = id_column(names.cells) if names else None
    numeric = {
        column
        for column in range(start, width)
        if len(reading.balls(row.at(column) for row in sample)) > len(sample) / 2
    } - {start if id_ is None else id_}
    # A ticket may begin or end with blanks, which look like the table's empty surroundings.
    blanks = variant.printed_columns - variant.columns
    left, right = max(start - blanks, 0), min(width + blanks, max(len(row.cells) for row in sample))
    runs = [
        run
        for size in card_sizes(variant)
        for first in reversed(range(left, right - size + 1))
        if id_ not in (run := range(first, first + size)) and numeric <= set(run)
    ]
    if not runs:
        raise InputError(
            f"{sample[0]} starts a table of {width - start} columns, but a {variant.size} card has "
            f"{variant.cells} cells",
            "give each card one line, under a header that names its cells",
        )
    # Favour a whole card over an id and a card with no centre, or a bad first cell becomes an id.
    run = min(runs, key=lambda run: _misfits(sample, run, reading) - len(run) * len(sample) / 2)
    for column in (run[0], run[-1]):  # without column ranges, ids can pass for a card's numbers
        if not variant.has_column_ranges and id_ is None and _counts_up(sample, column, reading):
            raise InputError(
                f"column {column + 1} counts up from {sample[0].at(column)} ({sample[0].place}), "
                "so it may hold ids or the cards' numbers",
                "add a header that names the cells",
            )
    if id_ is None and start < run[0]:
        id_ = start
    elif id_ is None and len({row.at(run.stop) for row in sample}) == len(sample):
        id_ = run.stop  # text after the cells is a note, unless it differs on every line
    return Header(run, None, id_, width=max(width, run.stop, names.width if names else 0))


def _counts_up(sample: list[Row], column: int, reading: Reading) -> bool:
    numbers = [reading.ball(row.at(column)) for row in sample]
    enough = len(numbers) > (1 if numbers[0] == 1 else 2)
    return enough and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _misfits(sample: list[Row], columns: Sequence[int], reading: Reading) -> int:
    """How many cells would be wrong if the cards were in these columns."""
    cards = ([row.at(column) for column in columns] for row in sample)
    return sum(count_wrong(cells, reading) for cells in cards)


def _end_of_balls(row: Row, reading: Reading) -> int:
    return max((at for at, cell in enumerate(row.cells, 1) if reading.balls([cell])), default=0)
