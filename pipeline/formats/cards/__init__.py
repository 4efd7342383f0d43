"""Read a file of real cards, in any of the layouts that people save.

Each format yields cards as they were written (`entry`), and all are checked alike (`check`):

    delimited, workbook → rows → table → one_line, blocks → entries → check → CardSet
    json_cards ───────────────────────────────────────────↗
"""

from .limits import MAX_BYTES
from .read import CardSet, read_cards

__all__ = ["MAX_BYTES", "CardSet", "read_cards"]
