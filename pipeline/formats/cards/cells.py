"""What the text of a cell means."""

import re
import unicodedata
from functools import lru_cache

from ...rules.variant import MAX_BALLS
from ..values import quote

BLANK = 0  # any of the usual ways to write a free space
WORD = -1  # other text without digits, which only the centre may hold
JUNK = -2

_NUMBER = re.compile(r"'?\+?(\d{1,20}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?)")
_BLANK = re.compile(r"\W*(free\W*(space|square)?|null|none|nan?|n/a|f|fs|x+|_+)?\W*")
_WORD = re.compile(r"[^#\d]\D*")  # a spreadsheet's errors begin with #


@lru_cache(maxsize=4096)
def numbered_ball(cell: str) -> int:
    """The number in a cell, or else BLANK, WORD or JUNK."""
    text = cell.strip().lower()
    if match := _NUMBER.fullmatch(text):
        number = float(match[1].replace(",", "."))
        return int(number) if number.is_integer() and number <= MAX_BALLS else JUNK
    if len(text) < 20 and _BLANK.fullmatch(unicodedata.normalize("NFKC", text)):  # full-width too
        return BLANK
    return WORD if _WORD.fullmatch(text) else JUNK


def shown_cell(text: str) -> str:
    return text if text.isdecimal() and len(text) < 10 else quote(text) if text else "nothing"
