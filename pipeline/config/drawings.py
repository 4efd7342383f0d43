"""Read grids of X and dots, as people type them."""

import re
from itertools import groupby

from ..rules import Drawing, InputError
from ..rules.pattern import MAX_SHAPES
from .values import blaming, shown

_MARKED, _BLANK = "Xx#1", ".-_0"
_SEPARATOR = re.compile(r"[,;\t]")
_DECORATION = re.compile(r"""[\s,;|"']""")
_HEADING = re.compile(r"[^\W\d_xXoO].*[^\W\d_xXoO]")  # two letters that nobody means as marks


def parse_drawings(text: str) -> list[Drawing]:
    """The grids in `text`, which blank lines keep apart. A title may stand above any of them."""
    lines = text.replace("…", "...").split("\n")  # word processors join three dots
    paragraphs = [
        list(rows)
        for filled, rows in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip()))
        if filled
    ]
    grids = [rows for rows in map(_without_heading, paragraphs) if rows]
    if len(grids) > MAX_SHAPES:
        raise InputError(f"it has {len(grids):,} shapes; the limit is {MAX_SHAPES:,}")
    # A spreadsheet leaves unmarked cells empty.
    sparse = not any(mark in line for rows in grids for _, line in rows for mark in _BLANK)
    drawings = []
    for rows in grids:
        with blaming(f"the shape at line {rows[0][0]}"):
            drawings.append(_drawing([(line, _marks(line, row, sparse)) for line, row in rows]))
    return drawings


def _without_heading(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    while rows and _HEADING.search(rows[0][1]):
        rows = rows[1:]
    return rows


def _marks(line: int, row: str, sparse: bool) -> str:
    if sparse and _SEPARATOR.search(row):
        row = "".join(_DECORATION.sub("", cell) or "." for cell in _SEPARATOR.split(row))
    marks = _DECORATION.sub("", row)
    for mark in marks:
        if mark not in _MARKED + _BLANK:
            raise InputError(
                f"line {line}, {shown(row.strip())!r}, has {mark!r}; "
                "use X, # or 1 for a marked cell and ., -, _ or 0 for the others"
            )
    return marks


def _drawing(rows: list[tuple[int, str]]) -> Drawing:
    width = len(rows[0][1])
    for line, marks in rows:
        if len(marks) != width:
            raise InputError(f"line {line} has {len(marks)} cells, but the first row has {width}")
    cells = frozenset(
        (r, c)
        for r, (_, marks) in enumerate(rows)
        for c, mark in enumerate(marks)
        if mark in _MARKED
    )
    return Drawing(len(rows), width, cells)
