"""Write cards as a CSV that spreadsheets open and `deck=` reads back."""

import csv
from collections.abc import Sequence
from io import StringIO

from ..rules import Deck
from .cards.check import cell_name
from .words import guarded


def cards_csv(deck: Deck, ids: Sequence[str]) -> bytes:
    """A card on each line, row by row, under a header that names the cells."""
    variant = deck.variant
    free = "" if variant.words else "FREE"  # which might be one of the words
    names = [free, *(guarded(variant.name_of(ball + 1)) for ball in range(variant.balls))]
    text = StringIO()
    # Quotes keep a spreadsheet that splits at semicolons from finding a formula within a word.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if variant.words else csv.QUOTE_MINIMAL)
    writer.writerow(["id", *(cell_name(cell, variant) for cell in range(variant.cells))])
    for id_, card in zip(ids, deck.cards.tolist(), strict=True):
        writer.writerow([guarded(id_), *(names[ball] for ball in card)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
