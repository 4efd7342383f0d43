"""A card as it was written, and what the text of a cell means."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ...rules.variant import MAX_BALLS

Order = Literal["row", "column"]

BLANK = 0
JUNK = -1

_NUMBER = re.compile(r"'?\+?(\d{1,20}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?)")
_BLANK = re.compile(r"\W*(free\W*(space|square)?|null|none|nan?|n/a|f|fs|x+)?\W*")


class Entry(NamedTuple):
    """A card that has not been checked yet."""

    lines: Sequence[Sequence[str]]  # the lines of a grid, or a single one with every cell
    place: str = ""  # such as "line 5"
    id: str = ""
    title: str = ""  # the text above a block, an id only if every block has one
    order: Order | None = None  # None leaves it to the column ranges
    fault: str = ""  # what is already known to be wrong, worded to follow "card 4"


@lru_cache(maxsize=4096)
def ball(cell: str) -> int:
    """The number in a cell, or BLANK for any way to write a free space, or else JUNK."""
    text = cell.strip().lower()
    if match := _NUMBER.fullmatch(text):
        number = float(match[1].replace(",", "."))
        return int(number) if number.is_integer() and number <= MAX_BALLS else JUNK
    return BLANK if len(text) < 20 and _BLANK.fullmatch(text) else JUNK


def count_balls(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if ball(cell) > BLANK])


def usual(counts: Iterable[int]) -> int:
    """The commonest value, so that one damaged card does not decide how the rest are read."""
    return Counter(counts).most_common(1)[0][0]


def quote(text: str, limit: int = 40) -> str:
    """The user's text, short and safe for a terminal."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
