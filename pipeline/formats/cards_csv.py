"""Write cards as a CSV that spreadsheets open and `deck=` reads back."""

import csv
from collections.abc import Sequence
from io import StringIO

from ..rules import Deck, Variant
from .cards.check import cell_name
from .words import guarded


def cards_csv(deck: Deck, ids: Sequence[str]) -> bytes:
    """A card on each line, row by row, under a header that names the cells."""
    variant = deck.variant
    free = "" if variant.words or variant.ticket else "FREE"  # "FREE" might be one of the words
    names = [free, *(guarded(variant.name_of(ball + 1)) for ball in range(variant.balls))]
    text = StringIO()
    # Quotes keep a spreadsheet that splits at semicolons from finding a formula within a word.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if variant.words else csv.QUOTE_MINIMAL)
    writer.writerow(["id", *_cell_names(variant)])
    for id_, card in zip(ids, deck.grids.reshape(len(deck), -1).tolist(), strict=True):
        writer.writerow([guarded(id_), *(names[ball] for ball in card)])
    return text.getvalue().encode("utf-8-sig")  # without a byte order mark, Excel garbles accents


def _cell_names(variant: Variant) -> list[str]:
    if variant.ticket is None:
        return [cell_name(cell, variant) for cell in range(variant.cells)]
    columns = range(1, variant.ticket.columns + 1)
    return [f"r{row}c{column}" for row in range(1, variant.rows + 1) for column in columns]
