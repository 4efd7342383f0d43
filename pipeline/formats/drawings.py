"""Read grids of X and dots, as people type them."""

import re
from itertools import dropwhile, groupby

from ..rules import Drawing, InputError
from ..rules.pattern import MAX_SHAPES
from .values import blaming, shown

_MARKED, _BLANK = "Xx#1", ".-_0"
_SEPARATOR = re.compile(r"[,;\t]")
_DECORATION = re.compile(r"""[\s,;|"']""")
_WORD = re.compile(r"[^\W\d_]+")
_HEADING = re.compile(r"[2-9] ?[x×] ?[2-9]|^\s*[xX]\s*:\s*$")  # such as "2x2" or "X:"

Rows = list[tuple[int, str]]  # line numbers, and what stands there


def parse_drawings(text: str) -> list[Drawing]:
    """The grids in `text`, which blank lines keep apart. A title may stand above any of them."""
    lines = text.replace("…", "...").split("\n")  # word processors join three dots
    # A spreadsheet leaves unmarked cells empty, so there a row of commas is no blank line.
    sparse = not any(mark in line for line in lines for mark in _BLANK if not _is_title(line))

    def is_filled(row: tuple[int, str]) -> bool:
        return bool(row[1].strip() if sparse else _DECORATION.sub("", row[1]))

    paragraphs = (rows for filled, rows in groupby(enumerate(lines, 1), is_filled) if filled)
    untitled = (list(dropwhile(lambda row: _is_title(row[1]), rows)) for rows in paragraphs)
    grids = [rows for rows in untitled if rows]
    if len(grids) > MAX_SHAPES:
        raise InputError(f"it has {len(grids):,} shapes", f"the limit is {MAX_SHAPES:,}")
    drawings: list[Drawing] = []
    for rows in grids:
        with blaming(f"the shape at line {rows[0][0]}"):
            marks = [(line, _marks(line, row, sparse)) for line, row in rows]
            drawings += map(_drawing, _squares(marks) if sparse else [marks])
    return drawings


def _is_title(line: str) -> bool:
    """Whether a line is in words, and not a row that is drawn with a wrong mark or two."""
    letters = [letter for letter in line.lower() if letter.isalpha()]
    if len(set(letters) - {"x"}) >= 3 or _HEADING.search(line):
        return True
    # A short word, such as Box, repeats no letter.
    return any(
        len(set(word)) == len(word) and len(word.replace("x", "")) >= 2
        for word in _WORD.findall(line.lower())
    )


def _squares(rows: Rows) -> list[Rows]:
    """Cut a spreadsheet's square shapes apart, if an empty row follows each."""
    step = len(rows[0][1]) + 1
    if (len(rows) + 1) % step or any(marks.strip(".") for _, marks in rows[step - 1 :: step]):
        return [rows]
    return [rows[first : first + step - 1] for first in range(0, len(rows), step)]


def _marks(line: int, row: str, sparse: bool) -> str:
    if sparse and _SEPARATOR.search(row):
        row = "".join(_DECORATION.sub("", cell) or "." for cell in _SEPARATOR.split(row))
    marks = _DECORATION.sub("", row)
    for mark in marks:
        if mark not in _MARKED + _BLANK:
            raise InputError(
                f"line {line}, {shown(row.strip())!r}, has {mark!r}",
                "use X, # or 1 for a marked cell and ., -, _ or 0 for the others, the centre too",
            )
    return marks


def _drawing(rows: Rows) -> Drawing:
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
