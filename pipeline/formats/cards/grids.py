"""Tables in which each card is a grid, one below the other."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...rules import InputError, Variant
from .entry import BLANK, Entry, Order, ball, count_balls, quote, usual
from .header import id_column, letter_columns, plain
from .hints import other_grid
from .rows import Notes, Row, holds_numbers, margin

_CARD_ID = re.compile(
    r"(?:(?:bingo|card|ticket|board|serial|id|number|no|nr)\b[\s.:]*|#\s*)+([^\s:]*\d[^\s:]*)[\s:]*",
    re.IGNORECASE,
)


class _Line(NamedTuple):
    """A row or a column of a card."""

    place: str
    cells: Sequence[str]
    id: str = ""
    letter: str = ""  # as in "B: 8 10 7 15 1"
    row: str = ""  # from a column named "row"


class _Columns(NamedTuple):
    """What a B I N G O header says about the lines below it."""

    cells: list[int]
    id: int | None
    row: int | None
    width: int


def block_entries(
    rows: Iterable[Row], sample: list[Row], variant: Variant, notes: Notes
) -> Iterator[Entry]:
    """The cards in `rows`, where `sample` is the first of the rows that hold numbers."""
    width = usual(count_balls(row.cells) for row in sample)
    if width > max(variant.rows, variant.columns) + 2:
        raise InputError(
            f"{sample[0]} has {width} numbers, which is neither a {variant.size} card nor a row "
            "of one; put each card on one line, or in a block below the last and not beside it"
            + other_grid(width, variant)
        )
    start = margin(sample)
    height = variant.rows
    if width == variant.rows != variant.columns:
        height = variant.columns  # each line is a column of the card
    columns = None
    block: list[_Line] = []
    titles: list[Row] = []
    for run in _runs(rows, variant):
        if isinstance(run, list):
            # A blank line may fall inside a card, but the lines after it must then complete it:
            # otherwise a card with a row too few would take one from the next.
            if block and len(block) + len(run) > height:
                yield _entry(block, titles, columns, variant, notes)
                block, titles = [], []
            for index, row in enumerate(run, 1):
                block.append(_line(row, start, columns, variant))
                if len(block) == height and not 0 < len(run) - index < height - 1:
                    yield _entry(block, titles, columns, variant, notes)
                    block, titles = [], []
            continue
        if block:
            yield _entry(block, titles, columns, variant, notes)
            block, titles = [], []
        if header := _columns(run, variant):
            columns, height = header, variant.rows
        else:
            titles.append(run)
    if block:
        yield _entry(block, titles, columns, variant, notes)
    else:
        _pass_titles(titles, notes)


def _runs(rows: Iterable[Row], variant: Variant) -> Iterator[Row | list[Row]]:
    """Each row of text, and each unbroken run of rows of numbers."""
    run: list[Row] = []
    for row in rows:
        blank = row.is_blank
        if not blank and (holds_numbers(row, variant) or _fills_a_row(row, variant)):
            run.append(row)
            if len(run) == 2 * variant.cells:  # whole cards are handed on, to keep memory flat
                yield run[: variant.cells]
                del run[: variant.cells]
            continue
        if run:
            yield run
            run = []
        if not blank:
            yield row
    if run:
        yield run


def _fills_a_row(row: Row, variant: Variant) -> bool:
    """Whether a row with too few numbers has as many cells as a card's, most of them no words."""
    cells = [cell for cell in row.cells if cell]
    damaged = sum(cell[0].isdigit() or cell[0] == "#" or ball(cell) == BLANK for cell in cells)
    return len(cells) >= variant.columns and damaged > len(cells) / 2


def _columns(row: Row, variant: Variant) -> _Columns | None:
    cells = letter_columns(row.cells, variant)
    if cells is None:
        return None
    names = [plain(name) for name in row.cells]
    numbered = names.index("row") if "row" in names else None
    return _Columns(cells, id_column(row.cells), numbered, row.width)


def _line(row: Row, start: int, columns: _Columns | None, variant: Variant) -> _Line:
    if columns and len(row.cells) >= columns.width >= row.width:
        cells = [row.cells[column] for column in columns.cells]
        return _Line(row.place, cells, row.at(columns.id), row=row.at(columns.row))
    cells = row.cells[start : max(row.width, start + min(variant.rows, variant.columns))]
    if any(row.cells[:start]):
        cells = row.cells[: row.width]
    letter = cells[0].rstrip(":").upper()
    if len(letter) == 1 and letter in variant.letters:
        return _Line(row.place, cells[1:], letter=letter)
    return _Line(row.place, cells)


def _entry(
    block: list[_Line], titles: list[Row], columns: _Columns | None, variant: Variant, notes: Notes
) -> Entry:
    order: Order | None = "row" if columns else None
    fault = ""
    if letters := "".join(line.letter for line in block):
        order = "column"
        if letters != variant.letters:
            fault = f"has lines marked {quote(letters)}; mark them {variant.letters}, in that order"
    ids = list(dict.fromkeys(line.id for line in block if line.id))
    if len(ids) > 1:
        fault = f"has a row too few or too many: id {quote(ids[0])} runs into {quote(ids[1])}"
    numbers = [line.row.zfill(2) for line in block]
    if numbers != sorted(numbers):
        fault = "has its rows out of order; sort the file by card and row"
    if len(titles) >= len(block) > 2:  # enough lines to have been a card of words
        notes.skipped += map(str, titles)
    own = _own_title(titles)
    _pass_titles([title for title in titles if title is not own], notes)
    title = own.text if own else ""
    if match := _CARD_ID.fullmatch(title):
        ids.append(match[1])
    lines = [line.cells for line in block]
    return Entry(lines, block[0].place, ids[0] if ids else "", title, order, fault)


def _own_title(titles: list[Row]) -> Row | None:
    """Of the lines above a card, the one that names it."""
    named = [title for title in titles if _CARD_ID.fullmatch(title.text)]
    return next(reversed(named or titles), None)


def _pass_titles(titles: list[Row], notes: Notes) -> None:
    for title in titles:
        if _CARD_ID.fullmatch(title.text):
            raise InputError(
                f"{title} names a card, but no numbers follow; put each id above its card"
            )
        notes.skip(title)
