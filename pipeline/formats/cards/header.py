"""What the names in a header, or the keys of a JSON card, say about the columns below them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...rules import InputError, Variant
from ..table import Row
from ..values import quote
from .check import card_sizes, cell_name
from .rows import Order

_ID = re.compile(
    r"(bingo)?(card|ticket|board)?(id|serial(number|no)?)"
    r"|(bingo)?(card|ticket|board)(number|num|no|nr|name)?|number|no|nr|name"
)
_TITLE = re.compile(
    r"(bingo)?(card|ticket|board)?"
    r"(title|label|tag|key|(bar)?code|ref(erence)?|[gu]?uid|sku|index|idx|num(ero)?)"
)
_ROW = re.compile(r"row(id|index|number|num|no|nr)?")
_ROW_COLUMN = re.compile(r"r(?:ow)?(\d{1,2})c(?:ol|olumn)?(\d{1,2})")
_LETTER_ROW = re.compile(r"([^\W\d])(\d{0,2})")
_NUMBERED = re.compile(r"([^\W\d]*)(\d{1,3})")


class Header(NamedTuple):
    """Which columns of a table hold what."""

    cells: Sequence[int]
    order: Order | None
    id: int | None = None
    title: int | None = None
    row: int | None = None  # the number of each row of a grid
    width: int = 0  # nothing may stand beyond this many columns


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.replace("#", "no")).lower()


def id_column(names: Sequence[str]) -> int | None:
    """The column that is named most like an id."""
    found = {plain(name): column for column, name in enumerate(names) if _ID.fullmatch(plain(name))}
    best = min(found, key=lambda name: (not name.endswith("id"), name == "name"), default=None)
    return None if best is None else found[best]


def title_column(names: Sequence[str]) -> int | None:
    """A column that may hold ids, or may describe the cards."""
    return next((at for at, name in enumerate(names) if _TITLE.fullmatch(plain(name))), None)


def row_column(names: Sequence[str]) -> int | None:
    """The column that numbers the rows of each card."""
    return next((at for at, name in enumerate(names) if _ROW.fullmatch(plain(name))), None)


def letter_columns(names: Sequence[str], variant: Variant) -> list[int] | None:
    """Where B, I, N, G and O are, if each is there once and no other letter is."""
    letters = [name.strip(" *:").upper() for name in names]
    single = [name for name in letters if len(name) == 1 and name.isalpha()]
    if sorted(single) != sorted(variant.letters):
        return None
    return [letters.index(letter) for letter in variant.letters]


def grid_header(row: Row, variant: Variant) -> Header | None:
    """The B I N G O or c1 … c9 above a grid, or None if `row` is something else."""
    names = [plain(name) for name in row.cells]
    cells: Sequence[int] | None = letter_columns(row.cells, variant)
    if cells is None and variant.ticket:
        cells = _numbered(names, (variant.columns, variant.printed_columns))
    if cells is None:
        return None
    return Header(cells, "row", id_column(row.cells), row=row_column(names), width=row.width)


def line_header(written: Sequence[str], variant: Variant) -> Header | None:
    """The header of a table with one card a line, or None if the names are something else."""
    names = [plain(name) for name in written]
    cells = _numbered(names, card_sizes(variant))
    header = Header(cells, None) if cells else _positioned(names, variant) or _other(names, variant)
    if header is None:
        return None
    id_ = id_column(names)
    if id_ is None and 0 not in header.cells:
        id_ = min(header.cells) - 1
    return header._replace(id=id_, title=title_column(names))


def _numbered(names: Sequence[str], sizes: Sequence[int]) -> list[int] | None:
    """The columns with names like cell1 … cell25 or 0 … 24. Those do not tell rows from columns."""
    series = defaultdict(list)
    for column, name in enumerate(names):
        if match := _NUMBERED.fullmatch(name):
            series[match[1]].append((int(match[2]), column))
    for stem, found in series.items():
        if stem:  # bare numbers are not sorted: if they are out of order, the row is a card
            found.sort()
        numbers = [number for number, _ in found]
        counts_up = numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[-1] + 1))
        if counts_up and len(found) in sizes and len(found) > len(names) / 2:
            return [column for _, column in found]
    return None


def _positioned(names: Sequence[str], variant: Variant) -> Header | None:
    """Read a header with names like B1 … O5, r1c1 … r5c5, or each letter once for every row."""
    found = _positions(names, variant)
    if variant.ticket and len(found) > variant.cells:  # the blanks have names too
        variant = Variant(variant.rows, variant.printed_columns, 1, variant.balls)
    if len(found) <= max(variant.cells / 2, 1):
        return None
    top = min(row for row, _ in found.values())
    left = min(1, *(column for _, column in found.values()))
    if top > 1 or max(row for row, _ in found.values()) > 2 * variant.rows:
        return None  # these are balls, such as B8 and I27, and not names
    if len(found) in card_sizes(variant) and max(at for _, at in found.values()) > variant.columns:
        return None  # the cells are all there, but the letters are not this variant's
    columns: dict[int, int] = {}
    for place, (row, column) in found.items():
        cell = (row - top) * variant.columns + column - left
        if row - top >= variant.rows or column - left >= variant.columns:
            raise InputError(
                f"names a cell {quote(names[place].upper())}, but a {variant.size} card has cells "
                f"{cell_name(0, variant)} to {cell_name(variant.cells - 1, variant)}",
                "rename the column",
            )
        if columns.setdefault(cell, place) != place:
            raise InputError(f"names cell {cell_name(cell, variant)} twice", "rename one column")
    missing = [cell for cell in range(variant.cells) if cell not in columns]
    if centre := variant.centre:
        below = range(centre, variant.cells, variant.columns)
        if missing == [below[-1]]:  # without a centre, the four that remain may be N1 … N4
            columns |= {cell + variant.columns: columns[cell] for cell in below[:-1]}
            columns.pop(centre, None)
            missing = []
        missing = [cell for cell in missing if cell != centre]
    if missing:
        raise InputError(
            f"has no column for cell {cell_name(missing[0], variant)}, which a {variant.size} card "
            "needs",
            "add it",
        )
    return Header([columns[cell] for cell in sorted(columns)], "row")


def _other(names: Sequence[str], variant: Variant) -> Header | None:
    """Read a header with names like A1 … E5 or cell_0_0, where either part may be the row."""
    side = min(max(variant.rows, variant.columns), 9)
    found = [at for at, name in enumerate(names) if re.fullmatch(rf"\D+[0-{side}]{{1,2}}", name)]
    if len(found) < 2 or len(found) not in card_sizes(variant):
        return None
    if not variant.has_column_ranges:
        raise InputError(
            f"has names such as {quote(names[found[0]])}, which do not show rows from columns",
            f"name the cells {cell_name(0, variant)} to {cell_name(variant.cells - 1, variant)}",
        )
    return Header(found, None)


def _positions(names: Sequence[str], variant: Variant) -> dict[int, tuple[int, int]]:
    """The (row, column) on the card of each name that gives one, counted from 0 or from 1."""
    found = {}
    letters = list(variant.letters.lower())
    repeats: Counter[str] = Counter()
    for place, name in enumerate(names):
        if match := _ROW_COLUMN.fullmatch(name):
            found[place] = int(match[1]), int(match[2])
        elif match := _LETTER_ROW.fullmatch(name):
            letter, row = match.groups()
            if letter not in letters:
                if not row:
                    continue
                letters.append(letter)  # a column beyond the card's
            repeats[letter] += 1
            found[place] = int(row or repeats[letter]), letters.index(letter) + 1
    return found
