"""Read tables in which each card is a grid, below the previous card or beside it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from statistics import mode

from ...rules import InputError, Variant
from ..table import Row
from ..values import quote
from .cells import BLANK
from .header import Header, grid_header
from .rows import DIGITS, Entry, Order, Reading, margin

_CARD_ID = re.compile(
    r"(?:(?:bingo|card|ticket|board|serial|id|number|no|nr)\b[\s.:]*|#\s*)+([^\s:]*\d[^\s:]*)[\s:]*",
    re.IGNORECASE,
)

Block = tuple[list[Row], list[Row]]  # the rows of text above a grid, and the grid's rows


def grid_entries(
    head: list[Row], rest: Iterator[Row], sample: list[Row], reading: Reading, side_by_side: bool
) -> Iterator[Entry]:
    """The cards in `head` and the `rest` of a table. `sample` is the rows of `head` with balls."""
    variant, height, start = reading.variant, reading.variant.rows, margin(sample)
    headers = [header for row in head if (header := grid_header(row, variant))]
    if mode(len(reading.balls(row.cells)) for row in sample) == variant.rows and not headers:
        height = variant.columns  # each line is a column of the card
    rows: Iterable[Row] = chain(head, rest)
    if headers and all(row.at(headers[0].id) for row in sample):  # the ids separate the cards
        rows = (row for row in rows if not row.is_blank)
    blocks = _blocks(rows, height, reading)
    if side_by_side:
        blocks, start = (card for band in blocks for card in _cut_apart(*band, reading)), 0
    header = None
    card_titles: list[str] = []
    for texts, grid in blocks:
        titles = []
        for row in texts:
            if letters := grid_header(row, variant):
                header = letters
            else:
                titles.append(row)
        if len(titles) >= len(grid) > 2:  # enough lines to have been a card of words
            reading.skipped += map(str, titles)
        named = [title for title in titles if _CARD_ID.fullmatch(title.text)]
        own = (named or titles)[-1] if titles and grid else None
        for title in titles:
            is_left_over = not grid and _is_id_below(title.text, card_titles)
            if title is not own and (title in named or is_left_over):
                raise InputError(
                    f"{title} names a card, but no numbers follow", "put each id above its card"
                )
            if title is not own:
                reading.skip(title)
        if grid:
            card_titles.append(own.text if own else "")
            yield _entry(grid, card_titles[-1], header, start, variant)


def _is_id_below(text: str, card_titles: list[str]) -> bool:
    """Whether text after the last card is an id, which shows that ids stand below their cards."""
    if not card_titles or not DIGITS.search(text):
        return False
    first, last, this = (DIGITS.sub("0", each) for each in (card_titles[0], card_titles[-1], text))
    return this == last != first


def _blocks(rows: Iterable[Row], height: int, reading: Reading) -> Iterator[Block]:
    """Yield each grid with the text above it. The last grid is empty if only text is left."""
    texts: list[Row] = []
    grid: list[Row] = []
    for kind, run in groupby(rows, lambda row: _kind(row, reading)):
        while kind != "blank" and (some := list(islice(run, 10 * height))):  # to keep memory flat
            # A blank line may fall inside a card, but the lines after it must then complete it:
            # otherwise a card with a row too few would take one from the next.
            if grid and (kind == "text" or len(grid) + len(some) > height):
                yield texts, grid
                texts, grid = [], []
            (texts if kind == "text" else grid).extend(some)
            while len(grid) == height or len(grid) >= 2 * height - 1:  # else it has extra rows
                yield texts, grid[:height]
                texts, grid = [], grid[height:]
    yield texts, grid


def _kind(row: Row, reading: Reading) -> str:
    if row.is_blank:
        return "blank"
    if reading.holds_balls(row):
        return "grid"
    cells = list(filter(None, row.cells))
    damaged = sum(cell[0] in "#0123456789" or reading.ball(cell) == BLANK for cell in cells)
    return "grid" if len(cells) >= reading.variant.columns and damaged > len(cells) / 2 else "text"


def _cut_apart(texts: list[Row], grid: list[Row], reading: Reading) -> list[Block]:
    """The cards of a band in which they stand side by side, from left to right."""
    placed = (each for row in grid for each in enumerate(row.cells))
    used = sorted({column for column, cell in placed if reading.ball(cell) > BLANK})
    across = max(round(len(used) / reading.variant.columns), 1)
    if reading.variant.ticket:  # whose blanks may or may not have columns of their own
        balls = sum(len(reading.balls(row.cells)) for row in grid)
        across = max(round(balls / reading.variant.cells), 1)

    def parts(row: Row, cells: list[str]) -> list[Row]:
        edges = [len(cells) * card // across for card in range(across + 1)]
        return [Row(row.place, cells[edges[card] : edges[card + 1]]) for card in range(across)]

    above = []
    for row in texts:
        cells = list(filter(None, row.cells))
        cut = parts(row, cells)
        # Text that was only split at its spaces may be one title for the whole band.
        named = all(DIGITS.search(each.text) or grid_header(each, reading.variant) for each in cut)
        if len(cells) % across == 0 and (named or len(cells) < row.width or across == 1):
            above.append(cut)
        else:
            reading.skip(row)
    below = [parts(row, [row.cells[at] for at in used if at < len(row.cells)]) for row in grid]
    return [([cut[at] for cut in above], [cut[at] for cut in below]) for at in range(across)]


def _entry(
    grid: list[Row], title: str, header: Header | None, start: int, variant: Variant
) -> Entry:
    """`start` is the number of empty columns to the left of the cards."""
    lines, ids, row_numbers = [], [], []
    letters, fault = "", None
    for row in grid:
        if header and len(row.cells) >= header.width >= row.width:
            lines.append([row.cells[column] for column in header.cells])
            ids.append(row.at(header.id))
            row_numbers.append(row.at(header.row).zfill(2))
            continue
        cells = row.cells[start : max(row.width, start + min(variant.rows, variant.columns))]
        if any(row.cells[:start]):
            cells = row.cells[: row.width]
        if variant.ticket and len(cells) > variant.columns:  # its last blanks may have been cut off
            cells += [""] * (variant.printed_columns - len(cells))
        letter = cells[0].rstrip(":").upper() if cells else ""
        if len(letter) == 1 and letter in variant.letters:  # as in "B: 8 10 7 15 1"
            letters, cells = letters + letter, cells[1:]
        lines.append(cells)
    ids = list(dict.fromkeys(filter(None, ids)))
    if letters not in ("", variant.letters):
        fault = InputError(
            f"has lines marked {quote(letters)}", f"mark them {variant.letters}, in that order"
        )
    if row_numbers != sorted(row_numbers):
        fault = InputError("has its rows out of order", "sort the file by card and row")
    if len(ids) > 1:
        fault = InputError(
            f"has a row too few or too many: id {quote(ids[0])} runs into {quote(ids[1])}"
        )
    if match := _CARD_ID.fullmatch(title):
        ids.append(match[1])
    order: Order | None = "column" if letters else header.order if header else None
    return Entry(lines, grid[0].place, ids[0] if ids else "", title, order, fault)
