"""A row of a text file or a sheet, and whether it may be passed over."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...rules import Variant
from .entry import BLANK, ball, count_balls, quote

_TOKEN = re.compile(r"""[^\s,;|"]+""")
_DIGITS = re.compile(r"\d+")
_RULE = re.compile(r"[\s\-=+_|:~─-╿]*")


class Row(NamedTuple):
    place: str  # such as "line 5"
    cells: list[str]  # without spaces around them

    @property
    def width(self) -> int:
        """The number of cells, up to the last that is not empty."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def is_blank(self) -> bool:
        """Empty, or only a ruled line."""
        return all(map(_RULE.fullmatch, filter(None, self.cells)))

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def __str__(self) -> str:
        return f"{self.place} {quote(self.text)}"


def holds_numbers(row: Row, variant: Variant) -> bool:
    """Whether this is a card or a part of one, however damaged, and so can never be a title."""
    if count_balls(row.cells) > max(len(row.cells) / 2, 1):
        return True
    tokens = _TOKEN.findall(row.text)  # split again, in case the line has the wrong separator
    balls = count_balls(tokens)
    words = sum(ball(token) < BLANK or token in ("-", "–") for token in tokens)
    if balls >= 2 and (balls > words or balls >= variant.cells / 2):
        return True
    enough = max(variant.cells - 1, 8)  # more than in a date and a time
    alike = max(Counter(tokens).values(), default=0)  # a row of #REF!
    return max(len(_DIGITS.findall(row.text)), alike) >= enough


def margin(rows: Iterable[Row]) -> int:
    """The number of empty columns to the left of every row."""
    return min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)


class Notes:
    """Things that the user should hear about a file that was read all the same."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.skipped: list[str] = []

    def skip(self, row: Row) -> None:
        """Pass over a title. One with digits might be what is left of a card, so it is reported."""
        if _DIGITS.search(row.text):
            self.skipped.append(str(row))
