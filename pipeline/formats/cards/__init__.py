"""Read a file of real cards, in any of the forms that people save.

`formats.table` turns bytes into rows of cells. The rows are sorted into cards as they were written
(entries), and all entries are checked alike:

    delimited, workbook → rows → tables → one_line, grids → entries → check → CardSet
    json_cards ────────────↗─────────────────────────────────↗

Cards of words take the same steps; `word_cards` tells the steps what a word is.
"""

from .limits import MAX_BYTES
from .read import CardSet, read_cards

__all__ = ["MAX_BYTES", "CardSet", "read_cards"]
